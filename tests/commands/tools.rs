//! Helps tests that drive an outside tool.
#![cfg(unix)]

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Far more than any step needs, even on a loaded machine.
const TIMEOUT: Duration = Duration::from_secs(90);

/// Whether a test that needs these programs can go on. It is skipped without them, except in CI.
pub fn has_tools(names: &[&str]) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_missing = |name: &&&str| !std::env::split_paths(&folders).any(|folder| folder.join(name).is_file());
    let Some(missing) = names.iter().find(is_missing) else { return true };
    assert!(std::env::var_os("CI").is_none_or(|value| value != "true"), "`{missing}` is not installed");
    // Unlike `eprintln!`, this is not captured by the test harness.
    let _ = writeln!(std::io::stderr(), "skipped: `{missing}` is not installed");
    false
}

/// Polls until `poll` succeeds. Its error says what it saw instead.
#[track_caller]
pub fn eventually<T>(mut poll: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match poll() {
            Ok(found) => return found,
            Err(seen) => assert!(start.elapsed() < TIMEOUT, "gave up waiting: {seen}"),
        }
        sleep(Duration::from_millis(20));
    }
}

/// What a tool prints, if it succeeds.
pub fn printed_by(command: &mut Command) -> Result<String, String> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("{command:?}: {error}"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr))),
    }
}

/// Compiles the C program `source` to the static MIPS executable `name`. Outside CI, says if there is no compiler.
#[cfg(target_os = "linux")]
pub fn compile_c(scratch: &crate::support::Scratch, name: &str, source: &str) -> bool {
    const COMPILER: &str = "mipsel-linux-gnu-gcc";
    let headers =
        ["fcntl", "stdio", "sys/mman", "sys/stat", "unistd"].map(|it| format!("#include <{it}.h>\n")).concat();
    scratch.write("source.c", headers + source);
    let mut command = Command::new(COMPILER);
    command.args(["-static", "-w", "-g", "source.c", "-o", name]).current_dir(scratch.path("."));
    has_tools(&[COMPILER]) && printed_by(&mut command).map(|_| true).unwrap()
}
