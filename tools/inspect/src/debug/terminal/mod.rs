//! The debugger's front end for a terminal: a line of text in, and the text of the answer out.

mod text;
mod verbs;

use mariner_assembler::assemble::Isa;
use mariner_assembler::explain;
use mariner_runtime::report::printable;
use mariner_runtime::{Host, Machine};
use verbs::Verb;

use super::command::{Command, Motion, Point, Reply};
use super::session::Session;

/// How many words `memory` shows, unless told, and at most.
const USUAL_WORDS: u32 = 8;
const MOST_WORDS: u32 = 4096;

pub struct Debugger<'a> {
    pub session: Session<'a>,
    last_move: String,
    colour: bool,
    start: Box<dyn FnMut(Host) -> Machine + 'a>,
}

impl<'a> Debugger<'a> {
    /// `start` makes a new machine from the old one's host, for `restart`.
    pub fn new(session: Session<'a>, colour: bool, start: impl FnMut(Host) -> Machine + 'a) -> Self {
        Self { session, last_move: String::new(), colour, start: Box::new(start) }
    }

    pub fn greeting(&self) -> String {
        "Type `help` for the commands.\n".to_owned() + &text::here(&self.session)
    }

    /// Carries out one line of input. `None` means that the user is done.
    pub fn obey(&mut self, line: &str) -> Option<String> {
        let line = if line.trim().is_empty() { self.last_move.clone() } else { line.into() };
        let mut words = line.split_whitespace();
        let Some(name) = words.next() else { return Some(String::new()) };
        let verb = verbs::verb(name);
        match verb {
            Ok(Verb::Quit) if words.clone().next().is_none() => return None,
            Ok(Verb::Move(_)) => self.last_move.clone_from(&line),
            _ => {}
        }
        let answer = verb.and_then(|verb| self.answer(verb, &words.collect::<Vec<_>>()));
        Some(answer.unwrap_or_else(|problem| format!("error: {}\n", printable(&problem))))
    }

    fn answer(&mut self, verb: Verb, words: &[&str]) -> Result<String, String> {
        let (session, is_marie) = (&self.session, matches!(self.session.machine(), Machine::Marie(_)));
        Ok(match (verb, words) {
            (Verb::Move(Motion::Transfer | Motion::TransferBack), _) if !is_marie => {
                return Err("only MARIE has register transfers; `stepi` runs one machine instruction".into());
            }
            (Verb::Move(motion), [] | [_]) => self.send(Command::Move { motion, times: count(words.first(), 1)? })?,
            (Verb::Break, []) => session.points().map(|point| text::point(session, point)).collect(),
            (Verb::Break, [_] | [_, "if", _, ..]) => {
                self.send(Command::Add(session.breakpoint_at(&words.join(" "))?))?
            }
            (Verb::Watch, [what]) => self.send(Command::Add(Point::Watch(session.storage(what)?)))?,
            (Verb::Delete, [number]) => {
                let number = number.parse().or(Err(format!("there is no breakpoint or watch {number}")))?;
                self.send(Command::Delete(number))?
            }
            (Verb::Delete, []) => self.send(Command::DeleteAll)?,
            (Verb::Print, [what]) => text::named(session, what)?,
            (Verb::Set, [what, value] | [what, "=", value]) if !what.contains('=') && !value.starts_with('=') => {
                self.set(what, value)?
            }
            (Verb::Set, _) if let Some((what, value)) = words.join(" ").split_once('=') => {
                self.set(what.trim(), value.trim())?
            }
            (Verb::Registers, []) => text::registers(session),
            (Verb::Coprocessor, []) if is_marie => return Err("MARIE has no coprocessor".into()),
            (Verb::Coprocessor, []) => text::coprocessor(session),
            (Verb::Labels, []) => text::labels(session),
            (Verb::Memory, [start] | [start, _]) => {
                text::memory(session, session.address(start)?, count(words.get(1), USUAL_WORDS)?.min(MOST_WORDS))
            }
            (Verb::Calls, []) => text::calls(session),
            (Verb::List, []) => text::list(session),
            (Verb::Strict, [] | ["on" | "off"]) => {
                self.session.check_strictly(words != ["off"]);
                format!("The strict checks are {}.\n", words.first().unwrap_or(&"on"))
            }
            (Verb::Restart, []) => {
                self.session.restart(&mut self.start);
                text::here(&self.session)
            }
            (Verb::Help, []) => verbs::help(),
            (Verb::Help, _) => help_on(&words.join(" "), if is_marie { Isa::Marie } else { Isa::Mips })?,
            _ => return Err(format!("this command is written `{}`", verbs::form(verb))),
        })
    }

    fn set(&mut self, what: &str, value: &str) -> Result<String, String> {
        for command in self.session.assignment(what, value)? {
            self.send(command)?;
        }
        text::named(&self.session, what)
    }

    fn send(&mut self, command: Command) -> Result<String, String> {
        let reply = self.session.obey(command).map_err(|refusal| refusal.to_string())?;
        let session = &self.session;
        Ok(match reply {
            Reply::Stopped(stopped) => text::stopped(session, &stopped, self.colour),
            Reply::Added(added) => {
                session.points().filter(|(number, _)| *number == added).map(|it| text::point(session, it)).collect()
            }
            Reply::Deleted | Reply::Set => String::new(),
        })
    }
}

/// `break` is both a command and an instruction.
fn help_on(name: &str, isa: Isa) -> Result<String, String> {
    let mut pages: Vec<_> = verbs::verb(name).map(verbs::usage).into_iter().collect();
    match explain::find(name, Some(isa)) {
        Ok(entries) => pages.extend(entries.iter().map(ToString::to_string)),
        Err(unknown) if pages.is_empty() => return Err(unknown.to_string()),
        Err(_) => {}
    }
    Ok(pages.join("\n"))
}

fn count(text: Option<&&str>, usual: u32) -> Result<u32, String> {
    text.map_or(Ok(usual), |text| text.parse().or(Err(format!("`{text}` is no count"))))
}
