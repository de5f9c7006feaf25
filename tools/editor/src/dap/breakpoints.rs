//! Breakpoints and watches. Each request replaces all of one group: a file's, or all of one other kind.

use std::collections::HashMap;

use dapts::{Request, SetBreakpointsArguments, SetDataBreakpointsArguments, SetFunctionBreakpointsArguments};
use mariner_inspect::debug::{Command, Point, Reply, Session};
use mariner_runtime::image::Image;
use serde_json::{Value, json};

use super::client::Answer;
use super::code::{address_of, path_of};

/// The session's numbers for each group's points.
#[derive(Default)]
pub struct Breakpoints(HashMap<String, Vec<usize>>);

/// A point or why there is none, and the line that it is at, if it was asked for by one.
type Wanted = (Result<Point, String>, Option<u32>);

fn with_condition(session: &Session, point: Point, condition: Option<&str>) -> Result<Point, String> {
    match (point, condition.filter(|text| !text.trim().is_empty())) {
        (Point::Break(addresses), Some(text)) => Ok(Point::BreakIf(addresses, session.condition(text)?)),
        (point, _) => Ok(point),
    }
}

impl Breakpoints {
    pub fn at_lines(
        &mut self,
        session: &mut Session,
        image: &Image,
        first_line: u32,
        asked: SetBreakpointsArguments,
    ) -> Value {
        let path = crate::identity(asked.source.path.unwrap_or_default().as_ref());
        let file = image.source_map.files.iter().position(|file| path_of(file) == path);
        let wanted = asked.breakpoints.unwrap_or_default().into_iter().map(|asked| {
            let Some(file) = file else { return (Err("this file is not part of the program".into()), None) };
            let point = session
                .breakpoint_at_line(&image.source_map.files[file].name, asked.line.saturating_add(1 - first_line));
            let origin =
                if let Ok(Point::Break(addresses)) = &point { image.source_map.origin(addresses[0]) } else { None };
            let spans = origin.into_iter().flat_map(|origin| [Some(origin.span), origin.macro_call]).flatten();
            let lines = spans.filter(|span| span.file.0 as usize == file).map(|span| span.line + first_line - 1);
            let line = lines.filter(|&line| line >= asked.line).min();
            (point.and_then(|point| with_condition(session, point, asked.condition.as_deref())), line)
        });
        let wanted = wanted.collect();
        self.replace(session, format!("file {}", path.display()), wanted)
    }

    pub fn at_labels(&mut self, session: &mut Session, asked: SetFunctionBreakpointsArguments) -> Value {
        let point =
            |name, condition| session.breakpoint_at(name).and_then(|point| with_condition(session, point, condition));
        let wanted = asked.breakpoints.iter().map(|it| (point(&it.name, it.condition.as_deref()), None)).collect();
        self.replace(session, "labels".into(), wanted)
    }

    /// An offset may be negative, which the crate's type for these does not allow.
    pub fn at_addresses(&mut self, session: &mut Session, request: &Request) -> Answer {
        let asked = request.arguments["breakpoints"].as_array().ok_or("`breakpoints` must be a list")?;
        let point = |asked: &Value| {
            let address = address_of(asked["instructionReference"].as_str().unwrap_or_default())?;
            let point = Point::Break(vec![address.offset(asked["offset"].as_i64().unwrap_or(0) as i32)]);
            with_condition(session, point, asked["condition"].as_str())
        };
        let wanted = asked.iter().map(|asked| (point(asked), None)).collect();
        Ok(self.replace(session, "addresses".into(), wanted))
    }

    pub fn on_data(&mut self, session: &mut Session, asked: SetDataBreakpointsArguments) -> Value {
        let wanted =
            asked.breakpoints.iter().map(|it| (session.storage(&it.data_id).map(Point::Watch), None)).collect();
        self.replace(session, "data".into(), wanted)
    }

    fn replace(&mut self, session: &mut Session, group: String, wanted: Vec<Wanted>) -> Value {
        let numbers = self.0.entry(group).or_default();
        numbers.drain(..).for_each(|number| _ = session.obey(Command::Delete(number)));
        let add = |(point, line): Wanted| {
            let mut described = match point.map(|point| session.obey(Command::Add(point))) {
                Ok(Ok(Reply::Added(number))) => {
                    numbers.push(number);
                    json!({"id": number, "verified": true})
                }
                other => json!({"verified": false, "message": other.err()}),
            };
            line.into_iter().for_each(|line| described["line"] = json!(line));
            described
        };
        json!({"breakpoints": wanted.into_iter().map(add).collect::<Vec<_>>()})
    }
}
