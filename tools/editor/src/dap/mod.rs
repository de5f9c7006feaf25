//! `mariner dap`: the debug adapter. It puts a [`Session`](mariner_inspect::debug::Session) into the protocol's words.

mod adapter;
mod breakpoints;
mod client;
mod code;
mod terminal;
mod variables;

use std::path::PathBuf;

use dapts::InitializeRequestArguments;
use mariner_inspect::debug::Session;
use mariner_runtime::driver::Pacer;
use mariner_runtime::image::Image;
use mariner_runtime::{Ending, Host, Machine};
use serde::Deserialize;
use serde_json::json;

use self::adapter::Adapter;
use self::client::{Client, Incoming, arguments};
pub use self::terminal::relay;

/// The arguments of a `launch` request.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub program: PathBuf,
    /// As on the command line of `mariner debug`.
    #[serde(default)]
    pub flags: Vec<String>,
    #[serde(default)]
    pub args: Vec<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    stop_on_entry: bool,
    /// `internalConsole` keeps the program's input and output in the debug console.
    console: Option<String>,
}

/// A program that is ready to start.
pub struct Prepared {
    pub image: Image,
    pub host: Host,
    pub max_steps: Option<u64>,
    pub is_strict: bool,
    pub display: Option<mariner_display::Settings>,
    pub warnings: String,
}

/// Serves one debugging session. An error of `prepare` is shown to the user. Call this on the main thread.
pub fn serve(prepare: impl Fn(&Launch) -> Result<Prepared, String>) {
    let mut client = Client::connect();
    while let Some(incoming) = client.wait() {
        let Incoming::Request(request) = incoming else { continue };
        let answer = match request.command.as_str() {
            "initialize" => arguments::<InitializeRequestArguments>(&request).map(|given| client.initialise(&given)),
            "launch" => match arguments(&request)
                .and_then(|launch| Ok((enter_folder(&launch).and_then(|launch| prepare(&launch))?, launch)))
            {
                Ok((prepared, launch)) => {
                    client.respond(&request, Ok(json!({})));
                    return debug(client, prepared, &launch);
                }
                Err(why) => Err(why),
            },
            "disconnect" => return client.respond(&request, Ok(json!({}))),
            other => Err(format!("`{other}` needs a program to have been launched")),
        };
        client.respond(&request, answer);
    }
}

/// The program's files are found from `cwd`, or else from its own folder. Gives the request with the program's whole path.
fn enter_folder(launch: &Launch) -> Result<Launch, String> {
    let program = launch.cwd.clone().unwrap_or_default().join(&launch.program);
    let program =
        std::path::absolute(&program).map_err(|error| format!("cannot find {}: {error}", program.display()))?;
    if let Some(folder) = launch.cwd.as_deref().or(program.parent()) {
        std::env::set_current_dir(folder).map_err(|error| format!("cannot run in {}: {error}", folder.display()))?;
    }
    Ok(Launch { program, flags: launch.flags.clone(), args: launch.args.clone(), cwd: None, console: None, ..*launch })
}

fn debug(mut client: Client, prepared: Prepared, launch: &Launch) {
    let Prepared { image, host, max_steps, is_strict, display, warnings } = prepared;
    client.print("console", &warnings);
    let in_terminal = (client.has_terminal && launch.console.as_deref() != Some("internalConsole"))
        .then(|| terminal::open(&mut client));
    let (is_in_console, mut output) = match in_terminal.flatten() {
        Some(stream) => (false, Some(Box::new(stream) as Box<dyn std::io::Write + Send>)),
        None => (true, Some(Box::new(client.console()) as _)),
    };
    let mut machine = Machine::new(&image, host.with_errors_in_output(), &launch.args);
    let outbox = client.console();
    let work = |machine: &mut Machine, pacer: Option<&mut dyn Pacer>| {
        // Standard input and output carry the protocol.
        machine.host_mut().read_from(Box::new(std::io::empty()));
        output.take().into_iter().for_each(|output| machine.host_mut().write_to(output));
        machine.host_mut().open_input();
        let running = std::mem::replace(machine, Machine::new(&image, Host::in_memory(""), &[]));
        let mut session = Session::new(&image, running, max_steps);
        session.check_strictly(is_strict);
        let mut adapter = Adapter::new(client, &image, session, is_in_console);
        adapter.run(launch.stop_on_entry, pacer);
        std::mem::swap(machine, adapter.session.machine_mut());
        // The client has gone, so no window is to stay open.
        Ending::OutputClosed
    };
    if let Ending::DisplayFailed(why) = mariner_display::accompany(&image, &mut machine, display.as_ref(), work) {
        outbox.event("output", json!({"category": "important", "output": why + "\n"}));
        outbox.event("terminated", json!({}));
    }
}
