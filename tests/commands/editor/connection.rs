//! An editor's end of either protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

/// Far more than any answer needs, even on a loaded machine.
const TIMEOUT: Duration = Duration::from_secs(90);

pub struct Connection {
    server: Child,
    inbox: Receiver<Value>,
    /// What has come, and has not been asked for yet.
    unread: Vec<Value>,
    number: u64,
}

impl Connection {
    pub fn start(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).is_ok_and(|count| count > 0) && output.skip_until(b'\n').is_ok() {
                let mut body =
                    vec![
                        0;
                        std::mem::take(&mut header).strip_prefix("Content-Length:").unwrap().trim().parse().unwrap()
                    ];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { server, inbox, unread: Vec::new(), number: 0 }
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(message.as_bytes()).unwrap();
    }

    /// The first message of which `is_wanted` holds.
    #[track_caller]
    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(index);
        }
        loop {
            let Ok(message) = self.inbox.recv_timeout(TIMEOUT) else {
                panic!("nothing more came after {:#?}", self.unread)
            };
            if is_wanted(&message) {
                return message;
            }
            self.unread.push(message);
        }
    }

    /// Gives a language server's response.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.number += 1;
        let id = self.number;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        self.receive(|message| message["id"] == id)
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Gives a debug adapter's response.
    pub fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.number += 1;
        let number = self.number;
        self.send(json!({"seq": number, "type": "request", "command": command, "arguments": arguments}));
        self.receive(|message| message["request_seq"] == number)
    }

    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        self.receive(|message| message["event"] == name)["body"].take()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
