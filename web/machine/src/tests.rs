//! Drives the server as the worker does. The page's own tests do the same to the WebAssembly build.

use serde_json::{Value, json};
use ts_rs::{Config, TS, TypeVisitor};

use crate::Server;
use crate::answer::Answers;
use crate::request::Request;

struct Page {
    server: Server,
    now: u64,
    output: String,
}

impl Page {
    fn load(name: &str, text: &str, flags: &[&str]) -> Self {
        let mut page = Self { server: Server::default(), now: 1000, output: String::new() };
        let files = json!([{ "name": name, "text": text }, { "name": "data.txt", "text": "given" }]);
        let source = json!({ "files": files, "paths": [name], "flags": flags });
        let loaded = page.ask("load", json!({ "source": source, "args": [], "seed": 7, "isWindow": true }));
        assert!(loaded.is_object(), "{}", page.ask("analyse", json!({ "source": source })));
        page
    }

    fn ask(&mut self, kind: &str, fields: Value) -> Value {
        let reply = self.server.serve(json!({ kind: fields }).to_string().as_bytes());
        serde_json::from_str::<Result<Value, String>>(&reply.json).unwrap().unwrap()
    }

    /// Each slice takes a millisecond.
    fn slice(&mut self) -> bool {
        let slice = json!({ "steps": 30_000, "byLine": false, "mayFastForward": true, "now": self.now });
        let rest = self.ask("advance", slice)["rest"].as_u64();
        self.now += rest.unwrap_or(0).max(1);
        rest.is_some()
    }

    fn settle(&mut self) -> Value {
        while self.slice() {}
        let view = self.ask("view", json!({ "wanted": { "pane": "stack" }, "samples": 0 }));
        self.output += view["output"].as_str().unwrap();
        view
    }

    fn go(&mut self, motion: &str) -> Value {
        self.ask("begin", json!({ "motion": motion }));
        self.settle()
    }
}

fn register(view: &Value, name: &str) -> u64 {
    view["registers"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["bits"].as_u64().unwrap()
}

#[test]
fn going_back_after_a_fast_forward_finds_the_same_run() {
    // $s0 sums all that comes from outside: input, a dialog, the time, random numbers and keys.
    let source = "li $v0, 5\nsyscall\nmove $s0, $v0\nla $a0, text\nli $v0, 51\nsyscall\naddu $s0, $s0, $a0
        li $s1, 60000
        loop: li $v0, 30\nsyscall\naddu $s0, $s0, $a0\nli $a0, 0\nli $v0, 41\nsyscall\naddu $s0, $s0, $a0
        lw $t0, 0xffff0000\nbeqz $t0, none\nlw $t0, 0xffff0004\nmul $s0, $s0, $t0\naddiu $s3, $s3, 1
        none: addi $s1, $s1, -1\nbnez $s1, loop
        li $a0, 50\nli $v0, 32\nsyscall\nli $v0, 1\nsyscall
        move $s2, $s0\nlw $t0, 1\n.data\ntext: .asciiz \"?\"";
    let mut page = Page::load("a.asm", source, &["--keyboard"]);
    assert_eq!(page.go("run")["waitsFor"]["isOneKey"], false);
    page.ask("input", json!({ "text": "12\n" }));
    assert_eq!(page.settle()["dialog"], json!({ "kind": "ask", "message": "?" }));
    page.ask("answer", json!({ "text": "30" }));
    for code in [3, 5, 7] {
        (0..5).for_each(|_| assert!(page.slice()));
        page.ask("key", json!({ "code": code }));
    }
    let fault = page.settle();
    assert_eq!((&fault["status"], register(&fault, "$s3")), (&json!("faulted"), 3));

    let back = (0..12).map(|_| page.go("back")).last().unwrap();
    assert_eq!((&back["note"], register(&back, "$s2"), register(&back, "$s1")), (&Value::Null, 0, 1));
    let again = page.go("run");
    assert_eq!((&again["registers"], &again["status"]), (&fault["registers"], &fault["status"]));
    assert_eq!(page.output, "50");
}

#[test]
fn a_long_run_says_where_the_checks_stopped() {
    let source = "li $t0, 600000\nloop: addi $t0, $t0, -1\nbnez $t0, loop\nadd $t1, $t2, $t3";
    let view = Page::load("a.asm", source, &["--strict"]).go("run");
    assert_eq!((&view["status"], &view["checkedUntil"]), (&json!("ended"), &json!(1_020_000)));
}

#[test]
fn a_sleep_takes_its_time_before_the_next_instruction() {
    let mut page = Page::load("a.asm", "li $a0, 500\nli $v0, 32\nsyscall\nli $v0, 30\nsyscall", &[]);
    let view = page.go("run");
    assert_eq!((register(&view, "$a0"), &view["steps"]), (1500, &json!(5)));
}

#[test]
fn enter_is_a_key_and_errors_reach_the_console() {
    let source = "li $v0, 12\nsyscall\nsb $v0, ($gp)\nli $a0, 2\nmove $a1, $gp\nli $a2, 1\nli $v0, 15\nsyscall";
    let mut page = Page::load("a.asm", source, &[]);
    assert_eq!(page.go("run")["waitsFor"]["isOneKey"], true);
    page.ask("input", json!({ "text": "\n" }));
    assert_eq!((&page.settle()["status"], &*page.output), (&json!("ended"), "\n"));
}

#[test]
fn endless_output_keeps_only_its_end() {
    let mut page = Page::load("a.asm", "li $v0, 35\nloop: syscall\nj loop", &[]);
    page.ask("begin", json!({ "motion": "run" }));
    (0..10).for_each(|_| assert!(page.slice()));
    page.ask("pause", json!({}));
    let dropped = page.settle()["dropped"].as_u64().unwrap() as usize;
    assert_eq!((page.output.len(), page.output.len() + dropped), (256 << 10, 150_000 * 32));
}

#[test]
fn a_program_appends_to_a_copy_of_a_given_file() {
    let source = "la $a0, name\nli $a1, 9\nli $v0, 13\nsyscall\nmove $a0, $v0\nla $a1, name\nli $a2, 1\nli $v0, 15
        syscall\n.data\nname: .asciiz \"data.txt\"";
    let mut page = Page::load("a.asm", source, &[]);
    assert_eq!(page.go("run")["written"], json!([{ "name": "data.txt", "size": 6 }]));
    assert_eq!(page.ask("written", json!({ "name": "data.txt" })), "Z2l2ZW5k");
}

#[test]
fn frames_follow_each_way_of_moving_the_stack_pointer() {
    let source = "main: subi $sp, $sp, 4\njal outer
        outer: addiu $sp, $sp, -8\nsw $ra, 4($sp)\nbeqz $a0, on\naddiu $sp, $sp, 8\njr $ra\non: jal inner
        inner: move $fp, $sp\nsubu $sp, $sp, 64\naddi $sp, $fp, -12\nsw $s0, -4($fp)\nbreak";
    let view = Page::load("a.asm", source, &[]).go("run");
    let frames = view["stack"]["frames"].as_array().unwrap();
    let sizes: Value = frames.iter().map(|frame| json!([frame["name"], frame["size"]])).collect();
    assert_eq!(sizes, json!([["inner", 3], ["outer", 2], ["main", 1]]));
    assert_eq!(frames[0]["words"][2]["note"], "saved $s0");
    assert_eq!(frames[1]["words"][1]["note"], "saved $ra  (outer)");
}

#[test]
fn a_frame_that_grows_in_a_loop_claims_no_size() {
    let source = "jal f\nf: li $t0, 3\nloop: addi $sp, $sp, -4\naddi $t0, $t0, -1\nbnez $t0, loop\nbreak";
    let frame = &Page::load("a.asm", source, &[]).go("run")["stack"]["frames"][0];
    assert_eq!((&frame["size"], frame["words"].as_array().unwrap().len()), (&Value::Null, 3));
}

#[test]
fn a_breakpoint_on_the_first_line_stops_a_new_run() {
    let mut page = Page::load("what if.mas", "Output\nHalt", &[]);
    page.ask("breakpoints", json!({ "lines": [{ "file": "what if.mas", "line": 1 }] }));
    assert_eq!(page.go("run")["steps"], 0);
    assert_eq!((&page.go("run")["status"], &*page.output), (&json!("ended"), "0\n"));
}

/// The declaration of each type that it visits, and of those that they use, by name.
struct Declarations(Config, std::collections::BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
            self.1.insert(T::ident(&self.0), text);
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_page_has_the_types_of_the_requests_and_answers() {
    let mut all = Declarations(Config::new().with_large_int("number"), Default::default());
    all.visit::<Request>();
    all.visit::<Answers>();
    let heading = "// Written from web/machine's types by `UPDATE_SNAPSHOTS=1 cargo test -p mariner-web`.\n";
    let text = heading.to_owned() + &String::from_iter(all.1.into_values());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/machine/wire.ts");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "{path} is out of date; its first line says what to do");
}
