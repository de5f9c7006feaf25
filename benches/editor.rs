//! How soon the language server answers on a program of 10,000 lines, against `mariner check` on the same.

#[path = "../tests/commands/editor/connection.rs"]
#[expect(dead_code, reason = "the rest is for the debug adapter")]
mod connection;

use std::process::Command;
use std::time::Instant;

use connection::Connection;
use serde_json::json;

const MARINER: &str = env!("CARGO_BIN_EXE_mariner");
const ROUNDS: usize = 20;

fn slowest_milliseconds(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..ROUNDS).map(time).fold(0.0, f64::max)
}

fn main() {
    let routine = |n| format!("r{n}: addi $t0, $t0, STEP\nla $a0, r{n}\nblt $t0, 100, r0\njr $ra\n");
    let source = format!(".eqv STEP 4\n{}", (0..2500).map(routine).collect::<String>());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.asm");
    std::fs::write(&path, &source).unwrap();
    let check = slowest_milliseconds(|| {
        assert!(Command::new(MARINER).arg("check").arg(&path).output().unwrap().status.success())
    });

    let (mut server, uri) = (Connection::start(Command::new(MARINER).arg("lsp")), format!("file://{}", path.display()));
    server.call("initialize", json!({}));
    server.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "languageId": "mips", "version": 0, "text": source}}),
    );
    println!("| after a change | slowest of {ROUNDS} | against `mariner check` |\n|---|---|---|");
    let asked = json!({"textDocument": {"uri": uri}, "position": {"line": 1, "character": 1}, "newName": "first"});
    for method in ["hover", "completion", "rename", "documentSymbol"] {
        let time = slowest_milliseconds(|| {
            let change = json!({"textDocument": {"uri": uri, "version": 1}, "contentChanges": [{"text": source}]});
            server.notify("textDocument/didChange", change);
            assert!(!server.call(&format!("textDocument/{method}"), asked.clone())["result"].is_null());
        });
        println!("| {method} | {time:.0} ms | {:.1} |", time / check);
    }
}
