//! Builds the runtime as two static libraries, with and without the display, for `mariner` to carry.
//!
//! An installed `mariner` then needs no checkout and no Cargo. This works from packaged crates too, where
//! there is no workspace: each runtime crate says where its source is, and a throwaway package wraps it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn main() {
    let out = PathBuf::from(variable("OUT_DIR"));
    let (runtime, display) = (variable("DEP_MARINER_RUNTIME_ROOT"), variable("DEP_MARINER_DISPLAY_ROOT"));
    for (name, source) in [("runtime", &runtime), ("display", &display)] {
        println!("cargo::rerun-if-changed={source}/src");
        println!("cargo::rerun-if-changed={source}/Cargo.toml");
        let package = out.join(name);
        write_package(&package, name, source, &runtime);
        build(&package, name, &out);
    }
    shorten_start();
}

/// Relocating the command and loading the unwinder would take a fifth of a short program's run.
fn shorten_start() {
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if variable("TARGET").ends_with("linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    }
}

fn write_package(package: &Path, name: &str, source: &str, runtime: &str) {
    let manifest = format!(
        r#"
        [package]
        name = "{name}-archive"
        edition = "2024"
        [lib]
        path = "lib.rs"
        crate-type = ["staticlib"]
        [dependencies]
        mariner-{name} = {{ path = {source:?}, features = ["main"] }}
        [patch.crates-io]
        mariner-runtime = {{ path = {runtime:?} }}
        [workspace]
        [profile.dev]
        debug = false
        panic = "abort"
        [profile.release]
        codegen-units = 1
        lto = true
        panic = "abort"
        "#
    );
    fs::create_dir_all(package).expect("OUT_DIR is writable");
    for (file, text) in [("Cargo.toml", manifest), ("lib.rs", format!("use mariner_{name} as _;\n"))] {
        if fs::read_to_string(package.join(file)).ok().as_ref() != Some(&text) {
            fs::write(package.join(file), text).expect("OUT_DIR is writable");
        }
    }
}

/// Leaves `NAME.a` in `out`, and in `NAME.libs` the system libraries that it needs.
fn build(package: &Path, name: &str, out: &Path) {
    let (target, is_release) = (variable("TARGET"), variable("PROFILE") == "release");
    let mut cargo = Command::new(variable("CARGO"));
    // Cargo stays in this crate's folder, where it finds the same configuration, such as vendored sources.
    cargo.args(["rustc", "--offline", "--target", &target, "--manifest-path"]).arg(package.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(out.join("target"));
    cargo.args(is_release.then_some("--release"));
    cargo.arg("--").arg(format!("--print=native-static-libs={}", out.join(format!("{name}.libs")).display()));
    // Lints and instrumentation meant for the command would only get in the way here.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER").env_remove("CARGO_ENCODED_RUSTFLAGS").env_remove("RUSTFLAGS");
    cargo.env_remove("CARGO_BUILD_BUILD_DIR");
    let mut builds = || cargo.status().expect("Cargo can be started").success();
    // An install without `--locked` may have downloaded other versions than the lock file's. Then those will do.
    let lock = package.join("Cargo.lock");
    if !(fs::copy("Cargo.lock", &lock).is_ok() && builds()) {
        let _ = fs::remove_file(lock);
        assert!(builds(), "the {name} archive did not build");
    }

    let folder = out.join("target").join(&target).join(if is_release { "release" } else { "debug" });
    let file = if target.ends_with("msvc") { format!("{name}_archive.lib") } else { format!("lib{name}_archive.a") };
    let archive = out.join(format!("{name}.a"));
    fs::copy(folder.join(file), &archive).expect("Cargo left the archive in its usual place");
    if target.contains("linux") {
        strip(&archive);
        drop_symboliser(&archive, &target);
    }
}

/// Drops the standard library's debug information, which would be most of every executable.
fn strip(archive: &Path) {
    let sysroot = Command::new(variable("RUSTC")).arg("--print=sysroot").output().expect("rustc can be started").stdout;
    let tools =
        Path::new(String::from_utf8_lossy(&sysroot).trim()).join("lib/rustlib").join(variable("HOST")).join("bin");
    let strips = |tool: PathBuf| {
        let flags = ["--strip-unneeded", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"];
        Command::new(tool).args(flags).arg(archive).status().is_ok_and(|status| status.success())
    };
    if ![tools.join("rust-objcopy"), "objcopy".into()].into_iter().any(strips) {
        println!("cargo::warning=no objcopy was found, so built executables will be larger than they need be");
    }
}

/// Makes the function that names a panic's frames return at once. A stripped archive has no names to give, and the
/// linker then drops the DWARF reader behind it, which is a third of a small executable.
fn drop_symboliser(archive: &Path, target: &str) {
    let return_instruction: &[u8] = match target.split('-').next() {
        Some("x86_64") => &[0xc3],
        Some("aarch64") => &0xd65f_03c0_u32.to_le_bytes(),
        _ => return,
    };
    let original = fs::read(archive).expect("the archive was just written");
    let (members, mut bytes) =
        (ArchiveFile::parse(&*original).expect("rustc writes archives").members(), original.clone());
    for member in members.flatten() {
        let Ok(object) = member.data(&*original).and_then(object::File::parse) else { continue };
        for section in object.sections() {
            let (name, (offset, size)) = (section.name().unwrap_or_default(), section.file_range().unwrap_or_default());
            if !["9symbolize5gimli", "5Cache11with_global"].iter().all(|part| name.contains(part)) {
                continue;
            }
            let contents = &mut bytes[(member.file_range().0 + offset) as usize..][..size as usize];
            if name.starts_with(".text.") {
                contents[..return_instruction.len()].copy_from_slice(return_instruction);
            } else if name.starts_with(".rela.text.") {
                // A relocation of all zeros does nothing.
                contents.fill(0);
            }
        }
    }
    fs::write(archive, bytes).expect("OUT_DIR is writable");
}
