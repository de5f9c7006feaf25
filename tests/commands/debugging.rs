//! The debugger on compiled executables.
#![cfg(target_os = "linux")]

use crate::support::Scratch;
use crate::tools::compile_c;

/// The lines with which `print` answers, when `commands` debug `source` on the input `*`.
fn printed(source: &str, commands: &str) -> Option<Vec<String>> {
    let scratch = Scratch::with(&[("input", "*")]);
    compile_c(&scratch, "a.out", source).then(|| {
        let said = scratch.mariner("debug --stdin input a.out", commands).stderr;
        let values = said.lines().filter_map(|line| line.split_once("[value] = ")).map(|(_, value)| value);
        values.map(|value| value.split(' ').next().unwrap().to_owned()).collect()
    })
}

#[test]
fn going_back_undoes_what_a_system_call_wrote() {
    let source = "int value = 7; void mark() {} int main() { mark(), read(0, &value, 1), mark(); }";
    let commands = "break mark\ncontinue\ncontinue\nprint value\nreverse\nprint value\ncontinue\nprint value\n";
    if let Some(values) = printed(source, commands) {
        assert_eq!(values, ["42", "7", "42"]);
    }
}

#[test]
fn going_back_undoes_a_signal_handler_and_the_program_can_run_afresh() {
    let source = "#include <signal.h>
        int value = 7;
        void mark() {}
        void handle(int signal) { value += signal; }
        int main() { signal(SIGINT, handle), mark(), raise(SIGINT), mark(); }";
    let commands = "break mark\ncontinue\ncontinue\nprint value\nreverse\nset value = 20\ncontinue\nprint value\n";
    if let Some(values) = printed(source, commands) {
        assert_eq!((values[0].as_str(), values.last().unwrap().as_str()), ("9", "22"));
    }
}
