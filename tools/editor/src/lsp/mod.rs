//! `mariner lsp`: the language server. It only ever assembles, and never runs a program.

mod completion;
mod diagnostics;
mod hover;
mod names;
mod program;
mod uri;
mod workspace;

use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::workspace::Workspace;
use crate::frames;

type Failure = (ErrorCode, String);

#[derive(Default)]
struct Server {
    workspace: Workspace,
    published: diagnostics::Published,
    is_initialised: bool,
    is_shut_down: bool,
}

/// Serves until the client says to exit, or goes. Gives whether it asked for a shutdown first.
pub fn serve() -> bool {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || frames::read_all(|message| sender.send(message).is_ok()));
    let mut server = Server::default();
    // Diagnostics wait for a pause, so that fast typing never leaves a queue.
    while let Ok(message) = inbox.try_recv().or_else(|_| {
        server
            .published
            .refresh(&mut server.workspace)
            .into_iter()
            .for_each(|it| notify(notification::PublishDiagnostics::METHOD, it));
        inbox.recv()
    }) {
        let id = message.as_ref().map_or(Value::Null, |message| message["id"].clone());
        let parsed =
            message.map_err(|why| (ErrorCode::ParseError, why)).and_then(|it| parse(it, ErrorCode::InvalidRequest));
        match parsed {
            Ok(Message::Request(request)) => send(server.answer(request).into()),
            Ok(Message::Notification(notice)) if notice.method == notification::Exit::METHOD => break,
            Ok(Message::Notification(notice)) => {
                if let Err((_, message)) = server.note(notice) {
                    notify(notification::LogMessage::METHOD, json!({"type": 1, "message": message}));
                }
            }
            Ok(Message::Response(_)) => {}
            Err((code, message)) => {
                frames::write(&json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": message}}));
            }
        }
    }
    server.is_shut_down
}

fn send(message: Message) {
    #[derive(serde::Serialize)]
    struct Versioned {
        jsonrpc: &'static str,
        #[serde(flatten)]
        message: Message,
    }
    frames::write(&Versioned { jsonrpc: "2.0", message });
}

fn notify(method: &str, params: impl serde::Serialize) {
    send(Notification::new(method.into(), params).into());
}

fn parse<T: DeserializeOwned>(value: Value, code: ErrorCode) -> Result<T, Failure> {
    serde_json::from_value(value).map_err(|error| (code, error.to_string()))
}

fn params<T: DeserializeOwned>(value: Value) -> Result<T, Failure> {
    parse(value, ErrorCode::InvalidParams)
}

impl Server {
    fn answer(&mut self, request: Request) -> Response {
        match self.result(&request.method, request.params) {
            Ok(result) => Response { id: request.id, response_result: Ok(result) },
            Err((code, message)) => Response::new_err(request.id, code as i32, message),
        }
    }

    fn result(&mut self, method: &str, given: Value) -> Result<Value, Failure> {
        let workspace = &mut self.workspace;
        Ok(match method {
            request::Initialize::METHOD => self.initialise(&given)?,
            _ if !self.is_initialised => {
                return Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into()));
            }
            _ if self.is_shut_down => return Err((ErrorCode::InvalidRequest, "the server has been shut down".into())),
            request::Shutdown::METHOD => {
                self.is_shut_down = true;
                Value::Null
            }
            request::HoverRequest::METHOD => json!(workspace.cursor(params(given)?).and_then(|it| hover::at(&it))),
            request::Completion::METHOD => json!(workspace.cursor(params(given)?).map(|it| completion::at(&it))),
            request::GotoDefinition::METHOD => {
                json!(workspace.cursor(params(given)?).and_then(|it| names::definition(&it)))
            }
            request::References::METHOD => {
                let asked: lsp_types::ReferenceParams = params(given)?;
                let cursor = workspace.cursor(asked.text_document_position);
                json!(cursor.map(|it| names::references(&it, asked.context.include_declaration)))
            }
            request::PrepareRenameRequest::METHOD => {
                json!(workspace.cursor(params(given)?).and_then(|it| names::range_to_rename(&it)))
            }
            request::Rename::METHOD => {
                let asked: lsp_types::RenameParams = params(given)?;
                let edit = workspace.cursor(asked.text_document_position).map(|it| names::rename(&it, &asked.new_name));
                json!(edit.transpose().map_err(|why| (ErrorCode::RequestFailed, why))?)
            }
            request::DocumentSymbolRequest::METHOD => {
                let asked: lsp_types::DocumentSymbolParams = params(given)?;
                json!(workspace.file(&asked.text_document.uri).map(|(program, file)| names::outline(program, file)))
            }
            request::CodeActionRequest::METHOD => {
                let asked: lsp_types::CodeActionParams = params(given)?;
                let found = workspace.file(&asked.text_document.uri);
                json!(found.map(|(program, file)| diagnostics::fixes(program, file, asked.range)))
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        })
    }

    fn initialise(&mut self, given: &Value) -> Result<Value, Failure> {
        let flags: Option<Vec<String>> = params(given["initializationOptions"]["flags"].clone())?;
        self.workspace.set_flags(&flags.unwrap_or_default()).map_err(|why| (ErrorCode::InvalidParams, why))?;
        self.is_initialised = true;
        let capabilities = json!({
            "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true},
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": ["$", "."]},
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "codeActionProvider": true,
        });
        let about = json!({"name": "mariner", "version": env!("CARGO_PKG_VERSION")});
        Ok(json!({"capabilities": capabilities, "serverInfo": about}))
    }

    fn note(&mut self, notice: Notification) -> Result<(), Failure> {
        match notice.method.as_str() {
            notification::DidOpenTextDocument::METHOD => {
                self.workspace.open(params::<DidOpenTextDocumentParams>(notice.params)?.text_document);
            }
            notification::DidChangeTextDocument::METHOD => {
                let mut changed: DidChangeTextDocumentParams = params(notice.params)?;
                let Some(last) = changed.content_changes.pop().filter(|change| change.range.is_none()) else {
                    return Err((ErrorCode::InvalidParams, "a change must give the document's whole text".into()));
                };
                self.workspace.change(&changed.text_document.uri, last.text);
            }
            notification::DidCloseTextDocument::METHOD => {
                self.workspace.close(&params::<DidCloseTextDocumentParams>(notice.params)?.text_document.uri);
            }
            notification::DidSaveTextDocument::METHOD | notification::DidChangeWatchedFiles::METHOD => {
                self.workspace.forget()
            }
            _ => {}
        }
        Ok(())
    }
}
