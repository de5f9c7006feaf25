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

    let back = (0..13).map(|_| page.go("back")).last().unwrap();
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

fn line(view: &Value) -> u64 {
    view["place"]["line"].as_u64().unwrap()
}

#[test]
fn an_edit_is_a_step_of_its_own() {
    let mut page = Page::load("a.asm", "li $t0, 1\naddi $t0, $t0, 1\nnop\nnop", &[]);
    (0..2).for_each(|_| _ = page.go("into"));
    page.ask("set", json!({ "name": "$t0", "bits": 5 }));
    let seen = ["back", "back", "over", "over", "over"].map(|motion| page.go(motion));
    assert_eq!(
        seen.each_ref().map(|view| (line(view), register(view, "$t0"))),
        [(3, 2), (2, 1), (3, 2), (3, 5), (4, 5)]
    );
    assert_eq!(
        (&seen[0]["note"], &seen[3]["note"]),
        (&json!("Your edit is undone"), &json!("Your edit is made again"))
    );
}

#[test]
fn halt_is_fetched_however_it_is_reached() {
    for (motion, times) in [("run", 1), ("into", 2), ("transfer", 14)] {
        let mut page = Page::load("a.mas", "Load X\nHalt\nX, DEC 1", &[]);
        let view = (0..times).map(|_| page.go(motion)).last().unwrap();
        assert_eq!((&view["status"], register(&view, "IR"), register(&view, "PC")), (&json!("ended"), 0x7000, 2));
        let back = page.go("back");
        assert_eq!((register(&back, "IR"), register(&back, "PC")), (0x1002, 1));
    }
}

#[test]
fn in_and_out_are_right_after_a_fast_forward() {
    let source = "Loop, Add One\nSkipcond 400\nJump Loop\nInput\nAdd One\nOutput\nHalt\nOne, DEC 1";
    let mut page = Page::load("a.mas", source, &[]);
    page.ask("input", json!({ "text": "5\n" }));
    let view = page.go("run");
    assert_eq!(["IN", "OUT", "IR"].map(|name| register(&view, name)), [5, 6, 0x7000]);
}

#[test]
fn a_delay_slot_belongs_to_the_procedure_that_it_is_written_in() {
    let source = "main: jal f\nnop\nbreak\nf: addi $sp, $sp, -8\njr $ra\naddi $sp, $sp, 8";
    let load = || Page::load("a.asm", source, &["--delayed-branching"]);
    assert_eq!(line(&load().go("over")), 3);
    let mut page = load();
    let frames =
        [(); 5].map(|()| page.go("into")["stack"]["frames"][0].take()).map(|it| json!([it["name"], it["size"]]));
    assert_eq!(json!(frames), json!([["main", 0], ["f", 0], ["f", 2], ["f", 2], ["main", 0]]));
}

#[test]
fn over_passes_a_macro_unless_it_has_been_entered() {
    let mut page = Page::load("a.asm", ".macro m\nnop\nnop\nnop\n.end_macro\nm\nm\nnop", &[]);
    assert_eq!(["over", "into", "over"].map(|motion| page.go(motion)["steps"].take()), [3, 4, 5]);
}

#[test]
fn going_back_from_a_fault_undoes_only_its_line() {
    let mut page = Page::load("a.asm", "li $t0, 1\nlw $t1, ($t0)", &[]);
    let (fault, back) = (page.go("run"), page.go("back"));
    assert_eq!((line(&back), register(&back, "$t0"), &back["changes"]), (2, 1, &json!([])));
    assert_eq!((register(&back, "cause"), &page.go("into")["messages"]), (0, &fault["messages"]));
}

#[test]
fn a_mistyped_number_is_asked_for_again() {
    let mut page = Page::load("a.asm", "li $v0, 5\nsyscall", &[]);
    page.ask("input", json!({ "text": "l2\n" }));
    assert_eq!(page.go("run")["status"], "faulted");
    page.go("back");
    assert_eq!(page.go("run")["status"], "waiting");
    page.ask("input", json!({ "text": "12\n" }));
    assert_eq!(register(&page.settle(), "$v0"), 12);
}

#[test]
fn every_call_of_an_endless_recursion_is_counted() {
    let view = Page::load("a.asm", "f: addi $s0, $s0, 1\naddi $sp, $sp, -4\nsw $ra, ($sp)\njal f", &[]).go("run");
    let listed = view["stack"]["frames"].as_array().unwrap().len() as u64;
    assert_eq!(view["stack"]["omitted"], register(&view, "$s0") - listed);
}

#[test]
fn a_finding_comes_again_after_going_back_and_does_not_stop_a_game() {
    let source = "nop\nadd $a0, $t1, $zero\nli $v0, 1\nsyscall";
    let mut page = Page::load("a.asm", source, &["--strict"]);
    let first = page.go("run");
    page.go("back");
    assert_eq!((&first["status"], &page.go("run")["messages"]), (&json!("paused"), &first["messages"]));
    let game = Page::load("a.asm", source, &["--strict", "--display-unit", "8"]).go("run");
    assert_eq!((&game["status"], &game["findings"]), (&json!("ended"), &first["messages"]));
}

#[test]
fn syscall_12_takes_keys_that_came_early_or_late() {
    let mut page = Page::load("a.asm", "li $v0, 12\nsyscall\nmove $s0, $v0\nli $v0, 12\nsyscall", &[]);
    page.ask("key", json!({ "code": 97 }));
    assert_eq!(page.go("run")["status"], "waiting");
    page.ask("key", json!({ "code": 98 }));
    let view = page.settle();
    assert_eq!((register(&view, "$s0"), register(&view, "$v0")), (97, 98));
}

#[test]
fn the_search_for_the_way_back_can_be_paused() {
    let mut page = Page::load("a.asm", "li $t0, 300000\nloop: addi $t0, $t0, -1\nbnez $t0, loop\nbreak", &[]);
    let fault = page.go("run");
    page.ask("begin", json!({ "motion": "back" }));
    (0..3).for_each(|_| assert!(page.slice()));
    page.ask("pause", json!({}));
    let paused = page.settle();
    assert_eq!((&paused["status"], &paused["steps"]), (&json!("paused"), &fault["steps"]));
    assert_eq!([(); 2].map(|()| line(&page.go("back"))), [4, 3]);
}

#[test]
fn a_held_key_stays_down_over_old_ground() {
    let mut page = Page::load("a.asm", "nop\nnop\nnop\nbreak", &["--lab"]);
    page.go("run");
    (0..2).for_each(|_| _ = page.go("back"));
    page.ask("keypad", json!({ "key": 7 }));
    assert_eq!(["back", "run"].map(|motion| page.go(motion)["lab"]["heldKey"].take()), [7, 7]);
}

fn analyse(files: &[(&str, &str)]) -> Value {
    let all = Vec::from_iter(files.iter().map(|(name, text)| json!({ "name": name, "text": text })));
    let source = json!({ "files": all, "paths": [files[0].0], "flags": [] });
    Page { server: Server::default(), now: 0, output: String::new() }.ask("analyse", json!({ "source": source }))
}

#[test]
fn another_spelling_of_a_name_hides_no_file() {
    let files = [("a.asm", ".include \"b.asm\""), ("b.asm", "nop"), ("./a.asm", "wrong"), ("./b.asm", "wrong")];
    let analysis = analyse(&files);
    assert_eq!((&analysis["messages"], analysis["unused"].as_array().unwrap().len()), (&json!([]), 2));
}

#[test]
fn half_a_line_does_not_make_a_program_marie() {
    let isa = |text| analyse(&[("a.asm", text)])["isa"].take();
    assert_eq!([" add", "main:\n add t", "Halt", "Load X\nHalt"].map(isa), ["mips", "mips", "marie", "marie"]);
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
