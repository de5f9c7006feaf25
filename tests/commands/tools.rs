//! Helps tests that drive an outside tool.

use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Far more than any step needs, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(90);

/// Looks again and again until `look` succeeds. Its error says what it saw instead.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(seen) => assert!(start.elapsed() < PATIENCE, "gave up waiting: {seen}"),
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
