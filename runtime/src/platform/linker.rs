//! How to call this system's linker.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub const HOW_TO_INSTALL: &str = cfg_select! {
    target_os = "macos" => "run `xcode-select --install`",
    target_env = "msvc" => "install Visual Studio's C++ build tools",
    windows => "install MinGW-w64's gcc",
    _ => "install gcc (`sudo apt install gcc`)",
};

fn usual_compiler() -> Command {
    cfg_select! {
        // Outside a developer prompt it is not on the PATH, and needs its environment set.
        target_env = "msvc" => find_msvc_tools::find("x86_64", "cl.exe").unwrap_or_else(|| Command::new("cl")),
        windows => Command::new("gcc"),
        _ => Command::new("cc"),
    }
}

/// `libraries` is rustc's list of what the runtime needs. `CC` names another compiler, perhaps with flags.
pub fn command(inputs: &[&Path], libraries: &str, output: &Path) -> Command {
    let named = std::env::var("CC").unwrap_or_default();
    let mut words =
        if Path::new(&named).is_file() { vec![named.as_str()] } else { named.split_whitespace().collect() }.into_iter();
    let mut command = words.next().map_or_else(usual_compiler, Command::new);
    command.args(words).args(inputs);
    let libraries = libraries.split_whitespace();
    if cfg!(target_env = "msvc") {
        let mut named_output = OsString::from("/Fe");
        named_output.push(output);
        command.arg(named_output).args(["/nologo", "/link", "/OPT:REF"]).args(libraries);
    } else if cfg!(target_os = "macos") {
        // The linker also signs the executable, which Apple's processors demand.
        command.arg("-o").arg(output).arg("-Wl,-dead_strip").args(libraries);
    } else {
        // With the unwinder inside, an executable loads one library fewer.
        command.arg("-o").arg(output).args(["-static-libgcc", "-Wl,--gc-sections,--as-needed"]);
        command.args(libraries.filter(|&library| library != "-lgcc_s"));
    }
    command
}

/// Lets the owner, and whoever may read it, run `file`.
pub fn allow_running(file: &std::fs::File) -> std::io::Result<()> {
    cfg_select! {
        unix => {
            use std::os::unix::fs::PermissionsExt;
            let mode = file.metadata()?.permissions().mode();
            file.set_permissions(std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
        }
        _ => file.metadata().map(drop),
    }
}
