//! What the web page runs in its worker: the command's own assembler, debugger and devices behind JSON requests.
//!
//! Nothing here reads a clock or blocks: the worker brings the time with each slice of a run.

#[cfg(target_family = "wasm")]
mod abi;
mod answer;
mod devices;
mod folder;
mod journal;
mod message;
mod request;
mod run;
mod source;
mod stack;
#[cfg(test)]
mod tests;
mod view;

use journal::Event;
use request::Request;
use run::Run;
use serde_json::{Value, json};

/// An answer in JSON, with what is too bulky for that.
#[derive(Default)]
pub struct Reply {
    pub json: String,
    /// The display as RGBA, if it has changed.
    pub pixels: Vec<u8>,
    /// Sound, as 16-bit samples.
    pub samples: Vec<u8>,
}

#[derive(Default)]
pub struct Server {
    run: Option<Run>,
}

impl Server {
    /// The answer is `{"Ok": …}`, or `{"Err": …}` for a request that the page should never have made.
    pub fn serve(&mut self, request: &[u8]) -> Reply {
        let mut reply = Reply::default();
        let answer = serde_json::from_slice(request).map(|request| self.answer(request, &mut reply));
        reply.json = json!(answer.map_err(|error| error.to_string())).to_string();
        reply
    }

    fn answer(&mut self, request: Request, reply: &mut Reply) -> Value {
        match (request, &mut self.run) {
            (Request::Decode { name, base64 }, _) => return json!(source::decode(name, base64.0)),
            (Request::Analyse { source }, _) => return json!(source.analysis()),
            (Request::Reference { isa, spim }, _) => return json!(source::reference(isa, spim)),
            (Request::Load(load), _) => {
                // The last machine that assembled stays on the screen while the source is wrong.
                return json!(Run::load(load).map(|run| view::loaded(self.run.insert(run))));
            }
            (Request::Advance(slice), run) => {
                return json!(run.as_mut().map(|run| run.advance(slice)).unwrap_or_default());
            }
            (_, None) => {}
            (Request::Configure { flags }, Some(run)) => run.configure(&flags),
            (Request::Breakpoints { lines }, Some(run)) => run.set_breakpoints(lines),
            (Request::Begin { motion }, Some(run)) => run.begin(motion),
            (Request::Pause {}, Some(run)) => run.pause(),
            (Request::StopChecks {}, Some(run)) => run.stop_checks(),
            (Request::Input { text }, Some(run)) => run.receive(Event::Input(text)),
            (Request::Answer { text }, Some(run)) => run.receive(Event::Answer(text)),
            (Request::Key { code }, Some(run)) => run.receive(Event::Key(code)),
            (Request::Keypad { key }, Some(run)) => run.receive(Event::Keypad(key)),
            (Request::Set { name, bits }, Some(run)) => return json!(run.set(&name, bits).err()),
            (Request::Peek { name }, Some(run)) => return json!(view::peek(run.session(), &name)),
            (Request::Locate { text }, Some(run)) => return json!(run.session().address(&text).ok().map(|it| it.0)),
            (Request::Written { name }, Some(run)) => return json!(run.folder.base64(&name)),
            (Request::View { wanted, samples }, Some(run)) => {
                let view = view::view(run, wanted);
                (reply.pixels, reply.samples) = run.devices.lock().take_media(samples);
                return json!(view);
            }
        }
        Value::Null
    }
}
