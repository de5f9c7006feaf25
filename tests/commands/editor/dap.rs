//! `mariner dap`.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::connection::Connection;
use crate::support::{MARINER, Process, Scratch};

const SUM: &str = "\
.data
table: .word 3, 4, 5
.text
main: li $s0, 0
turn: jal fetch
addi $s0, $s0, 4
bne $s0, 12, turn
lw $t0, 1($zero)
fetch: lw $t1, table($s0)
add $t2, $t2, $t1
jr $ra
";

struct Debugger {
    adapter: Connection,
    scratch: Scratch,
}

impl Debugger {
    fn launch(name: &str, source: &str, mut launch: Value) -> Self {
        let (scratch, mut adapter) =
            (Scratch::with(&[(name, source)]), Connection::start(Command::new(MARINER).arg("dap")));
        let client = json!({"adapterID": "mariner", "supportsRunInTerminalRequest": launch["console"].is_string()});
        assert_eq!(adapter.request("initialize", client)["body"]["supportsStepBack"], true);
        launch["program"] = json!(scratch.path(name));
        let mut debugger = Self { adapter, scratch };
        debugger.ask("launch", launch);
        debugger
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let mut response = self.adapter.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    /// Gives why it stopped, and the line.
    #[track_caller]
    fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({"threadId": 1}));
        let reason = self.adapter.event("stopped")["reason"].take();
        format!(
            "{} {}",
            reason.as_str().unwrap(),
            self.ask("stackTrace", json!({"threadId": 1}))["stackFrames"][0]["line"]
        )
    }

    fn value(&mut self, expression: &str) -> Value {
        self.ask("evaluate", json!({"expression": expression}))["result"].take()
    }

    fn children(&mut self, parent: &Value) -> Value {
        self.ask("variables", json!({"variablesReference": parent["variablesReference"]}))["variables"].take()
    }
}

#[test]
fn breakpoints_watches_and_steps_go_both_ways() {
    let mut debugger = Debugger::launch("a.asm", SUM, json!({}));
    let wanted = json!([{"line": 10, "condition": "$t1 == 4"}, {"line": 99}, {"line": 2, "condition": "?"}]);
    let set = debugger
        .ask("setBreakpoints", json!({"source": {"path": debugger.scratch.path("a.asm")}, "breakpoints": wanted}));
    assert_eq!([0, 1, 2].map(|index| &set["breakpoints"][index]["verified"]), [true, false, false]);
    assert_eq!(debugger.go("configurationDone"), "breakpoint 10");
    let frames = debugger.ask("stackTrace", json!({"threadId": 1}))["stackFrames"].take();
    assert_eq!(
        (&frames[0]["name"], &frames[1]["line"], debugger.value("$t2")),
        (&json!("fetch"), &json!(5), json!("3"))
    );
    assert_eq!([debugger.go("stepOut"), debugger.go("next"), debugger.go("stepBack")], ["step 6", "step 7", "step 6"]);

    debugger.ask("setDataBreakpoints", json!({"breakpoints": [{"dataId": "$t2"}]}));
    assert_eq!((debugger.go("continue"), debugger.value("$t2")), ("data breakpoint 11".into(), json!("12")));
    assert_eq!(debugger.go("continue"), "exception 8");
    assert!(debugger.ask("exceptionInfo", json!({"threadId": 1}))["description"].as_str().unwrap().contains("align"));
    assert_eq!((debugger.go("reverseContinue"), debugger.value("$t2")), ("data breakpoint 10".into(), json!("7")));
}

#[test]
fn data_can_be_shown_in_formats_and_set() {
    let mut debugger = Debugger::launch("a.asm", SUM, json!({"stopOnEntry": true}));
    assert_eq!(debugger.go("configurationDone"), "entry 4");
    let scopes = debugger.ask("scopes", json!({"frameId": 0}))["scopes"].take();
    let table = debugger.children(&scopes[1])[0].take();
    assert_eq!((&table["name"], &table["value"]), (&json!("table"), &json!("3, 4, 5")));
    let second = debugger.children(&table)[1].take();
    let change = json!({"variablesReference": second["variablesReference"], "name": "decimal", "value": "-2"});
    assert_eq!(debugger.ask("setVariable", change)["value"], "-2");
    assert_eq!(
        (debugger.children(&second)[2]["value"].take(), debugger.value("table")),
        (json!("0xfffffffe"), json!("3, -2, 5"))
    );
    let bytes =
        debugger.ask("readMemory", json!({"memoryReference": table["memoryReference"], "offset": 3, "count": 3}));
    assert_eq!(bytes["data"], "AP7/");
    let code = debugger
        .ask("disassemble", json!({"memoryReference": "0x00400004", "instructionOffset": -2, "instructionCount": 3}));
    assert_eq!([1, 2].map(|index| &code["instructions"][index]["instruction"]), ["addiu $s0, $zero, 0", "jal fetch"]);
}

#[test]
fn an_endless_loop_can_be_paused_and_input_comes_from_the_console() {
    let mut debugger = Debugger::launch("a.mas", "Input\nOutput\nagain, Jump again\n", json!({}));
    debugger.ask("configurationDone", json!({}));
    assert!(debugger.adapter.event("output")["output"].as_str().unwrap().contains("waiting for input"));
    debugger.ask("evaluate", json!({"expression": "42", "context": "repl"}));
    assert!(debugger.adapter.event("output")["output"].as_str().unwrap().starts_with("42"));
    assert_eq!(debugger.go("pause"), "pause 3");
    assert!(debugger.value("AC").as_str().unwrap().starts_with("42"));
}

#[test]
fn the_program_talks_through_the_editors_terminal() {
    let source = "li $v0, 5\nsyscall\nsll $a0, $v0, 1\nli $v0, 1\nsyscall\nli $v0, 17\nsyscall\n";
    let mut debugger = Debugger::launch("a.asm", source, json!({"console": "integratedTerminal"}));
    let asked = debugger.adapter.receive(|message| message["command"] == "runInTerminal")["arguments"].take();
    let words = Vec::from_iter(asked["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
    let mut terminal =
        Process::start(Command::new(words[0]).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()));
    terminal.stdin.take().unwrap().write_all(b"21\n").unwrap();
    debugger.adapter.event("initialized");
    debugger.ask("configurationDone", json!({}));
    assert_eq!(debugger.adapter.event("exited")["exitCode"], 42);
    debugger.ask("disconnect", json!({}));
    assert_eq!(terminal.finish().stdout, b"42");
}

#[test]
fn a_strict_finding_stops_the_program() {
    let mut debugger =
        Debugger::launch("a.asm", "move $a0, $t5\nli $v0, 1\nsyscall\nnop\n", json!({"flags": ["--strict"]}));
    assert!(debugger.go("configurationDone").starts_with("exception"));
    assert!(
        debugger.adapter.receive(|it| it["body"]["category"] == "stderr")["body"]["output"]
            .as_str()
            .unwrap()
            .contains("$t5")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_executable_stops_at_a_line_of_c() {
    let scratch = Scratch::with(&[]);
    if !crate::tools::compile_c(&scratch, "a.out", "int main(void) {\nputs(\"hi\");\nfflush(stdout);\nreturn 3;\n}") {
        return;
    }
    let mut debugger = Debugger { adapter: Connection::start(Command::new(MARINER).arg("dap")), scratch };
    debugger.ask("launch", json!({"program": debugger.scratch.path("a.out")}));
    debugger.ask(
        "setBreakpoints",
        json!({"source": {"path": debugger.scratch.path("source.c")}, "breakpoints": [{"line": 9}]}),
    );
    assert_eq!(debugger.go("configurationDone"), "breakpoint 9");
    assert_eq!(debugger.adapter.event("output")["output"], "hi\n");
    debugger.ask("continue", json!({"threadId": 1}));
    assert_eq!(debugger.adapter.event("exited")["exitCode"], 3);
}

#[test]
fn a_bad_request_or_program_gets_an_error_and_the_adapter_goes_on() {
    let (scratch, mut adapter) =
        (Scratch::with(&[("a.asm", "j nowhere")]), Connection::start(Command::new(MARINER).arg("dap")));
    adapter.send("{");
    assert_eq!(adapter.receive(|_| true)["success"], false);
    for (command, arguments, complaint) in [
        ("next", json!({}), "launched"),
        ("launch", json!({}), "program"),
        ("launch", json!({"program": scratch.path("a.asm")}), "nowhere"),
        ("launch", json!({"program": scratch.path("a.asm"), "flags": ["--quick"]}), "--quick"),
    ] {
        assert!(adapter.request(command, arguments)["message"].as_str().unwrap().contains(complaint), "{complaint}");
    }
    let mut debugger = Debugger::launch("a.asm", SUM, json!({}));
    for (command, arguments) in [
        ("variables", json!({"variablesReference": 77})),
        ("readMemory", json!({"memoryReference": "x"})),
        ("goto", json!({})),
    ] {
        assert_eq!(debugger.adapter.request(command, arguments)["success"], false, "{command}");
    }
    assert_eq!(debugger.go("configurationDone"), "exception 8");
}
