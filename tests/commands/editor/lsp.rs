//! `mariner lsp`.

use std::process::Command;

use serde_json::{Value, json};

use super::connection::Connection;
use crate::support::{MARINER, Scratch};

struct Editor {
    server: Connection,
    scratch: Scratch,
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Self {
        let mut server = Connection::start(Command::new(MARINER).arg("lsp"));
        assert_eq!(server.call("initialize", json!({}))["result"]["capabilities"]["hoverProvider"], true);
        Self { server, scratch: Scratch::with(files) }
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{}", self.scratch.path("").canonicalize().unwrap().display(), name.replace(' ', "%20"))
    }

    /// Gives the file's diagnostics.
    fn open(&mut self, name: &str, text: &str) -> Vec<Value> {
        let (uri, language) = (self.uri(name), if name.ends_with(".mas") { "marie" } else { "mips" });
        let document = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        self.server.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.diagnostics(name)
    }

    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        self.server.receive(|message| message["params"]["uri"] == uri)["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    fn ask(&mut self, method: &str, name: &str, (line, character): (u32, u32), mut more: Value) -> Value {
        (more["textDocument"], more["position"]) =
            (json!({"uri": self.uri(name)}), json!({"line": line, "character": character}));
        let mut response = self.server.call(&format!("textDocument/{method}"), more);
        if response["error"].is_null() { response["result"].take() } else { response["error"]["message"].take() }
    }

    fn hover(&mut self, name: &str, place: (u32, u32)) -> String {
        self.ask("hover", name, place, json!({}))["contents"]["value"].as_str().unwrap_or_default().into()
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn a_typo_in_an_unsaved_buffer_has_a_fix_at_its_utf16_columns() {
    let mut editor = Editor::with(&[("my lab.asm", "nop\n")]);
    let found = editor.open("my lab.asm", "loop: nop\r\n.data\r\n\u{1d465}: .word lopo\r\n");
    assert_eq!((found.len(), &found[0]["range"], &found[0]["severity"]), (1, &range(2, 10, 14), &json!(1)));
    assert_eq!(found[0]["message"], "there is no label `lopo`\nhelp: did you mean `loop`?");
    let fixes = editor.ask(
        "codeAction",
        "my lab.asm",
        (0, 0),
        json!({"range": range(2, 0, 0), "context": {"diagnostics": []}}),
    );
    assert_eq!(
        fixes[0]["edit"]["changes"][editor.uri("my lab.asm")],
        json!([{"range": range(2, 10, 14), "newText": "loop"}])
    );

    let change =
        json!({"textDocument": {"uri": editor.uri("my lab.asm"), "version": 2}, "contentChanges": [{"text": ""}]});
    editor.server.notify("textDocument/didChange", change);
    assert_eq!(editor.diagnostics("my lab.asm"), [] as [Value; 0]);
}

#[test]
fn an_included_file_is_seen_as_part_of_its_program() {
    let main = "# mariner: --spim\n.include \"lib.asm\"\nmain: jal twice\nshow(SIZE)\ndone: j $ra\n";
    let library = "SIZE = 4\n.macro show(%n)\nagain: li $a0, %n\nbltz $a0, again\n.end_macro\ntwice: show(2)\nj done\n";
    let mut editor = Editor::with(&[("main.asm", main), ("lib.asm", "")]);
    assert_eq!(editor.open("lib.asm", library), [] as [Value; 0]);
    let place = |editor: &Editor, name, range| json!({"uri": editor.uri(name), "range": range});
    assert_eq!(editor.ask("definition", "lib.asm", (6, 3), json!({})), place(&editor, "main.asm", range(4, 0, 4)));
    assert_eq!(editor.ask("definition", "main.asm", (3, 6), json!({})), place(&editor, "lib.asm", range(0, 0, 4)));
    let uses = editor.ask("references", "lib.asm", (1, 8), json!({"context": {"includeDeclaration": false}}));
    assert_eq!(uses, json!([place(&editor, "main.asm", range(3, 0, 4)), place(&editor, "lib.asm", range(5, 7, 11))]));

    let renamed = editor.ask("rename", "lib.asm", (3, 12), json!({"newName": "retry"}));
    let edits = [range(2, 0, 5), range(3, 10, 15)].map(|range| json!({"range": range, "newText": "retry"}));
    assert_eq!(renamed["changes"], json!({editor.uri("lib.asm"): edits}));
    for refused in ["done", "add", "2x", "a b"] {
        assert!(
            editor.ask("rename", "lib.asm", (5, 1), json!({"newName": refused})).as_str().unwrap().contains(refused)
        );
    }
    let outline = editor.ask("documentSymbol", "lib.asm", (0, 0), json!({}));
    assert_eq!(
        Vec::from_iter(outline.as_array().unwrap().iter().map(|it| &it["name"])),
        ["SIZE", "show", "again", "twice"]
    );
}

#[test]
fn hover_and_completion_know_both_machines() {
    let mut editor = Editor::with(&[]);
    editor.open("a.asm", "top: blt $t0, 5, top # add\nli $v0, 4\nsyscall\n");
    assert!(
        editor.hover("a.asm", (0, 6)).contains("This line becomes:\n      slti $at, $t0, 5\n      bne $at, $zero, top")
    );
    assert!(editor.hover("a.asm", (0, 10)).contains("$t0 ($8"));
    assert_eq!(editor.hover("a.asm", (0, 24)), "");
    assert!([(1, 8), (2, 1)].iter().all(|&place| editor.hover("a.asm", place).contains("print_string")));
    let mut offers = |name, place, label: &str| {
        editor.ask("completion", name, place, json!({})).as_array().unwrap().iter().any(|item| item["label"] == label)
    };
    assert!(offers("a.asm", (0, 18), "top") && offers("a.asm", (0, 10), "$sp") && !offers("a.asm", (0, 10), "addi"));
    assert!(offers("a.asm", (2, 0), "addi") && offers("a.asm", (1, 8), "10 exit") && !offers("a.asm", (2, 0), "push"));

    let found = editor.open("b.mas", "Load count\nOutpt\nHalt\ncount, DEC 3\n");
    assert!(found[0]["message"].as_str().unwrap().contains("`Output`"));
    assert!(editor.hover("b.mas", (0, 1)).contains("MARIE instruction"));
    assert_eq!(editor.ask("definition", "b.mas", (0, 7), json!({}))["range"], range(3, 0, 5));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::with(&[]);
    for (body, code) in [
        ("{", -32700),
        ("[1]", -32600),
        (r#"{"id": 900, "method": "textDocument/hover"}"#, -32602),
        (r#"{"id": 901, "method": "x"}"#, -32601),
    ] {
        editor.server.send(body);
        assert_eq!(editor.server.receive(|message| !message["error"].is_null())["error"]["code"], code, "{body}");
    }
    let source = ".macro m(%a\n.eqv\nx: .word \"é\n.include \"a.asm\"\nlw $t0, 4($";
    assert!(!editor.open("a.asm", source).is_empty());
    for method in ["hover", "completion", "definition", "prepareRename"] {
        for place in [(0, 9), (2, 11), (4, 11), (4, u32::MAX), (u32::MAX, 0)] {
            assert!(!editor.ask(method, "a.asm", place, json!({})).is_string(), "{method} at {place:?}");
        }
    }
}
