//! The connection to the editor.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use dapts::{InitializeRequestArguments, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::frames;

/// A response's body, or why there is none.
pub type Answer = Result<Value, String>;

pub enum Incoming {
    Request(Request),
    /// Whether the editor has done what it was asked.
    Response(bool),
    /// What was typed in the program's terminal. Nothing stands for the end.
    Typed(Vec<u8>),
    End,
}

/// Numbers what is sent. As a writer, it is the debug console.
#[derive(Clone, Default)]
pub struct Outbox(Arc<Mutex<i64>>);

impl Outbox {
    pub fn send(&self, kind: &str, mut message: Value) {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *last += 1;
        (message["seq"], message["type"]) = (json!(*last), json!(kind));
        frames::write(&message);
    }

    pub fn event(&self, name: &str, body: Value) {
        self.send("event", json!({"event": name, "body": body}));
    }

    fn respond(&self, number: i64, command: &str, answer: Answer) {
        let mut response = json!(match answer {
            Ok(body) => Response::success(number, body),
            Err(why) => Response::error(number, Some(why), None),
        });
        response["command"] = json!(command);
        self.send("response", response);
    }
}

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.event("output", json!({"category": "stdout", "output": String::from_utf8_lossy(bytes)}));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Client {
    pub outbox: Outbox,
    pub inbox: Receiver<Incoming>,
    pub sender: Sender<Incoming>,
    /// What came while something else was awaited.
    pub put_off: VecDeque<Incoming>,
    pub has_terminal: bool,
    /// What the editor calls the first line, and the first column.
    pub first_line: u32,
    pub first_column: u32,
}

pub fn arguments<T: DeserializeOwned>(request: &Request) -> Result<T, String> {
    T::deserialize(&request.arguments)
        .map_err(|error| format!("the arguments of `{}` are wrong: {error}", request.command))
}

impl Client {
    pub fn connect() -> Self {
        let ((sender, inbox), outbox) = (mpsc::channel(), Outbox::default());
        let (deliver, refuse) = (sender.clone(), outbox.clone());
        std::thread::spawn(move || {
            frames::read_all(|message| {
                let fields = message.clone().unwrap_or_default();
                let parsed = message.and_then(|message| match message["type"].as_str() {
                    Some("response") => Ok(Incoming::Response(message["success"] == true)),
                    _ => serde_json::from_value(message).map(Incoming::Request).map_err(|error| error.to_string()),
                });
                match parsed {
                    Ok(incoming) => return deliver.send(incoming).is_ok(),
                    Err(why) => refuse.respond(
                        fields["seq"].as_i64().unwrap_or(0),
                        fields["command"].as_str().unwrap_or(""),
                        Err(why),
                    ),
                }
                true
            });
            deliver.send(Incoming::End)
        });
        Self { outbox, inbox, sender, put_off: VecDeque::new(), has_terminal: false, first_line: 1, first_column: 1 }
    }

    /// `None` once the editor has gone.
    pub fn wait(&mut self) -> Option<Incoming> {
        self.put_off.pop_front().or_else(|| self.inbox.recv().ok()).filter(|it| !matches!(it, Incoming::End))
    }

    pub fn respond(&self, request: &Request, answer: Answer) {
        self.outbox.respond(request.seq, &request.command, answer);
    }

    pub fn print(&self, category: &str, text: &str) {
        if !text.is_empty() {
            self.outbox.event("output", json!({"category": category, "output": text}));
        }
    }

    pub fn console(&self) -> Outbox {
        self.outbox.clone()
    }

    /// Gives the adapter's capabilities.
    pub fn initialise(&mut self, given: &InitializeRequestArguments) -> Value {
        self.has_terminal = given.supports_run_in_terminal_request == Some(true);
        [self.first_line, self.first_column] =
            [given.lines_start_at1, given.columns_start_at1].map(|it| it.unwrap_or(true).into());
        json!({
            "supportsConditionalBreakpoints": true,
            "supportsConfigurationDoneRequest": true,
            "supportsDataBreakpoints": true,
            "supportsDisassembleRequest": true,
            "supportsEvaluateForHovers": true,
            "supportsExceptionInfoRequest": true,
            "supportsFunctionBreakpoints": true,
            "supportsInstructionBreakpoints": true,
            "supportsReadMemoryRequest": true,
            "supportsSetVariable": true,
            "supportsStepBack": true,
            "supportsSteppingGranularity": true,
            "supportsValueFormattingOptions": true,
        })
    }
}
