//! Tells `mariner`'s build script where this crate's source is, so that it can build it as a static library.

fn main() {
    println!("cargo::metadata=root={}", std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets this"));
    println!("cargo::rerun-if-changed=build.rs");
}
