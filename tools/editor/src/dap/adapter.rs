//! Runs the program in short slices between the editor's requests, and says why it has stopped.

use dapts::Request;
use mariner_inspect::debug::{Command, Direction, Motion, Point, Reason, Reply, Session};
use mariner_runtime::Ending;
use mariner_runtime::driver::Pacer;
use mariner_runtime::image::Image;
use mariner_runtime::report::Message;
use serde_json::{Value, json};

use super::breakpoints::Breakpoints;
use super::client::{Answer, Client, Incoming, arguments};
use super::code;
use super::variables::Variables;

/// How many instructions run between two looks for a request.
const SLICE: u64 = 20_000;
const THREAD: u32 = 1;

/// What the program does next.
#[derive(Clone, PartialEq)]
enum State {
    Stopped,
    Running(Command),
    AwaitsInput,
}

pub struct Adapter<'a> {
    client: Client,
    image: &'a Image,
    pub session: Session<'a>,
    state: State,
    breakpoints: Breakpoints,
    variables: Variables,
    /// The program's input is typed in the debug console.
    is_in_console: bool,
    /// The fault or the finding at which the program has stopped.
    message: Option<Message>,
    /// To go on from a fault ends the session.
    is_at_fault: bool,
}

impl<'a> Adapter<'a> {
    pub fn new(client: Client, image: &'a Image, session: Session<'a>, is_in_console: bool) -> Self {
        let (breakpoints, variables) = Default::default();
        Self {
            client,
            image,
            session,
            state: State::Stopped,
            breakpoints,
            variables,
            is_in_console,
            message: None,
            is_at_fault: false,
        }
    }

    /// Comes back when the editor disconnects.
    pub fn run(&mut self, stops_on_entry: bool, mut pacer: Option<&mut dyn Pacer>) {
        self.client.outbox.event("initialized", json!({}));
        loop {
            let incoming = match self.state.clone() {
                State::Running(command) => {
                    self.advance(command, &mut pacer);
                    let Some(incoming) = self.client.put_off.pop_front().or(self.client.inbox.try_recv().ok()) else {
                        continue;
                    };
                    incoming
                }
                _ => self.client.wait().unwrap_or(Incoming::End),
            };
            match incoming {
                Incoming::End => return,
                Incoming::Request(request) if request.command == "disconnect" => {
                    return self.client.respond(&request, Ok(json!({})));
                }
                Incoming::Request(request) => self.serve(&request, stops_on_entry),
                Incoming::Typed(bytes) => self.feed(&bytes),
                Incoming::Response(_) => {}
            }
        }
    }

    fn serve(&mut self, request: &Request, stops_on_entry: bool) {
        let answer = self.answer(request);
        self.client.respond(request, answer);
        // An event that a request causes comes after its response.
        let pc = self.session.machine().pc();
        let is_here = |(_, point): (_, &Point)| matches!(point, Point::Break(addresses) if addresses.contains(&pc));
        match request.command.as_str() {
            "configurationDone" if stops_on_entry => self.stop("entry", None),
            "configurationDone" if self.session.points().any(is_here) => self.stop("breakpoint", None),
            "configurationDone" => self.start(Motion::Continue),
            "pause" if self.state != State::Stopped => self.stop("pause", None),
            _ => {}
        }
    }

    fn answer(&mut self, request: &Request) -> Answer {
        let (session, image, client) = (&mut self.session, self.image, &self.client);
        let by_instruction = request.arguments["granularity"] == "instruction";
        let motion = match request.command.as_str() {
            "continue" => Motion::Continue,
            "reverseContinue" => Motion::Reverse,
            "next" | "stepIn" if by_instruction => Motion::Instruction,
            "stepBack" if by_instruction => Motion::InstructionBack,
            "next" => Motion::Over,
            "stepIn" => Motion::Into,
            "stepOut" if session.calls().is_empty() => Motion::Continue,
            "stepOut" => Motion::Out,
            "stepBack" => Motion::Back,
            "configurationDone" | "pause" | "setExceptionBreakpoints" => return Ok(json!({})),
            "threads" => return Ok(json!({"threads": [{"id": THREAD, "name": "program"}]})),
            "setBreakpoints" => {
                return Ok(self.breakpoints.at_lines(session, image, client.first_line, arguments(request)?));
            }
            "setFunctionBreakpoints" => return Ok(self.breakpoints.at_labels(session, arguments(request)?)),
            "setInstructionBreakpoints" => return self.breakpoints.at_addresses(session, request),
            "setDataBreakpoints" => return Ok(self.breakpoints.on_data(session, arguments(request)?)),
            "dataBreakpointInfo" => return Ok(self.variables.watchable(session, arguments(request)?)),
            "stackTrace" => return Ok(code::stack(session, image, client, arguments(request)?)),
            "disassemble" => return code::disassemble(session, image, client, arguments(request)?),
            "readMemory" => return code::read_memory(session, image, arguments(request)?),
            "scopes" => return Ok(self.variables.scopes(session)),
            "variables" => return self.variables.list(session, arguments(request)?),
            "setVariable" => {
                self.is_at_fault = false;
                return self.variables.set(session, arguments(request)?);
            }
            "evaluate"
                if self.state == State::AwaitsInput && self.is_in_console && request.arguments["context"] == "repl" =>
            {
                self.feed(format!("{}\n", request.arguments["expression"].as_str().unwrap_or_default()).as_bytes());
                return Ok(json!({"result": "", "variablesReference": 0}));
            }
            "evaluate" => return self.variables.evaluate(session, arguments(request)?),
            "exceptionInfo" => return self.exception(),
            other => return Err(format!("`{other}` is not supported")),
        };
        self.start(motion);
        Ok(json!({}))
    }

    fn exception(&self) -> Answer {
        let message = self.message.as_ref().ok_or("the program has not stopped at a mistake")?;
        let text = message.render(self.image, false);
        let details = json!({"message": message.title, "stackTrace": text.split_once('\n').map(|(_, rest)| rest)});
        Ok(json!({"exceptionId": "mariner", "description": message.title, "breakMode": "always", "details": details}))
    }

    fn feed(&mut self, bytes: &[u8]) {
        let host = self.session.machine_mut().host_mut();
        if bytes.is_empty() {
            host.end_input()
        } else {
            host.feed(bytes)
        }
        if self.state == State::AwaitsInput {
            self.state = State::Running(Command::Resume);
        }
    }

    fn start(&mut self, motion: Motion) {
        self.is_at_fault &= motion.direction() == Direction::Forward;
        (self.state, self.message) = (State::Running(Command::Move { motion, times: 1 }), None);
    }

    fn advance(&mut self, command: Command, pacer: &mut Option<&mut dyn Pacer>) {
        let session = &mut self.session;
        let before = session.machine().steps();
        session.pause_after(Some(pacer.as_mut().map_or(SLICE, |pacer| pacer.slice(session.machine()).min(SLICE))));
        let reasons = match session.obey(command) {
            Ok(Reply::Stopped(stopped)) => stopped.reasons,
            _ => Vec::new(),
        };
        if let Some(pacer) = pacer {
            let steps = session.machine().steps().saturating_sub(before);
            if let Err(ending) = pacer.after_slice(session.machine_mut(), steps) {
                return self.end(&ending);
            }
            if reasons != [Reason::Paused] {
                pacer.show(session.machine());
            }
        }
        self.explain(&reasons);
    }

    fn explain(&mut self, reasons: &[Reason]) {
        let finding =
            reasons.iter().find_map(|it| if let Reason::Finding(message) = it { Some(message.clone()) } else { None });
        match (reasons.last(), finding) {
            (Some(Reason::Ended(ending)), _) if self.is_at_fault || matches!(ending, Ending::Exit(_)) => {
                self.end(ending)
            }
            (Some(Reason::Ended(ending)), _) => match self.session.explanation() {
                Some(message) => {
                    self.is_at_fault = true;
                    self.stop_at(message);
                }
                None => self.end(ending),
            },
            (_, Some(message)) => self.stop_at(message),
            (Some(Reason::Paused), _) => self.state = State::Running(Command::Resume),
            (Some(Reason::NeedsInput), _) => {
                self.state = State::AwaitsInput;
                self.client.print(
                    "console",
                    if self.is_in_console { "The program is waiting for input. Type it here.\n" } else { "" },
                );
            }
            (Some(Reason::Breakpoint(_)), _) => self.stop("breakpoint", None),
            (Some(Reason::Watch { .. }), _) => self.stop("data breakpoint", None),
            (Some(Reason::Start), _) => self.stop("entry", Some("This is the start of the program".into())),
            (Some(Reason::EndOfHistory(steps)), _) => {
                self.stop("step", Some(format!("Only the last {steps} instructions can be undone")))
            }
            _ => self.stop("step", None),
        }
    }

    fn stop_at(&mut self, message: Message) {
        self.client.print("stderr", &message.render(self.image, false));
        self.stop("exception", Some(message.title.clone()));
        self.message = Some(message);
    }

    fn stop(&mut self, reason: &str, description: Option<String>) {
        let mut body = json!({"reason": reason, "threadId": THREAD, "allThreadsStopped": true});
        if let Some(description) = description.map(Value::from) {
            (body["description"], body["text"]) = (description.clone(), description);
        }
        self.state = State::Stopped;
        self.client.outbox.event("stopped", body);
    }

    fn end(&mut self, ending: &Ending) {
        self.state = State::Stopped;
        self.client.outbox.event("exited", json!({"exitCode": ending.status()}));
        self.client.outbox.event("terminated", json!({}));
    }
}
