//! Puts the program's input and output in the editor's terminal.
//!
//! The editor runs a second mariner there, which relays both to the adapter through a port of this machine. Any user
//! could connect to that, so the relay first sends a key. It reads both from a private file, since a command's arguments
//! are public and Helix drops its environment.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use super::client::{Client, Incoming};

/// The editor may have to start a shell first.
const PATIENCE: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(10);

/// What is typed there comes to the client's inbox. `None` if the editor has opened none.
pub(super) fn open(client: &mut Client) -> Option<TcpStream> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).ok()?;
    listener.set_nonblocking(true).ok()?;
    // The standard library draws its hashers' keys from the system.
    let key: String = [(); 2].map(|()| format!("{:016x}", RandomState::new().hash_one(()))).concat();
    let mut invitation = tempfile::NamedTempFile::new().ok()?;
    write!(invitation, "{} {key}", listener.local_addr().ok()?.port()).ok()?;
    let (mariner, folder) = (std::env::current_exe().ok()?, std::env::current_dir().ok()?);
    let command = [mariner.to_str()?, "dap", "--terminal", invitation.path().to_str()?];
    let asked = json!({"kind": "integrated", "title": "mariner", "cwd": folder.to_str()?, "args": command});
    client.outbox.send("request", json!({"command": "runInTerminal", "arguments": asked}));
    let start = Instant::now();
    let stream = loop {
        if let Some(stream) = listener.accept().ok().and_then(|(stream, _)| with_key(stream, &key)) {
            break stream;
        }
        match client.inbox.recv_timeout(TICK) {
            Ok(Incoming::Response(false)) => return None,
            Ok(Incoming::End) => return client.sender.send(Incoming::End).ok().and(None),
            Ok(other) => client.put_off.push_back(other),
            Err(_) if start.elapsed() > PATIENCE => return None,
            Err(_) => {}
        }
    };
    let (mut typed, sender) = (stream.try_clone().ok()?, client.sender.clone());
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = typed.read(&mut buffer) {
            let _ = sender.send(Incoming::Typed(buffer[..count].into()));
        }
        sender.send(Incoming::Typed(Vec::new()))
    });
    Some(stream)
}

fn with_key(mut stream: TcpStream, key: &str) -> Option<TcpStream> {
    let mut sent = vec![0; key.len()];
    stream.set_nonblocking(false).and_then(|()| stream.set_read_timeout(Some(Duration::from_secs(2)))).ok()?;
    stream.read_exact(&mut sent).and_then(|()| stream.set_read_timeout(None)).ok()?;
    (sent == key.as_bytes()).then_some(stream)
}

/// The terminal's side. It ends when the adapter does.
pub fn relay(invitation: &Path) -> io::Result<()> {
    let text = std::fs::read_to_string(invitation)?;
    let parsed = text.split_once(' ').and_then(|(port, key)| Some((port.parse::<u16>().ok()?, key)));
    let (port, key) = parsed.ok_or(io::ErrorKind::InvalidData)?;
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.write_all(key.as_bytes())?;
    let mut typed = stream.try_clone()?;
    std::thread::spawn(move || io::copy(&mut io::stdin(), &mut typed).and_then(|_| typed.shutdown(Shutdown::Write)));
    let (mut buffer, mut output) = ([0; 4096], io::stdout());
    // A prompt has no line end, so each piece is flushed.
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        output.write_all(&buffer[..count]).and_then(|()| output.flush())?;
    }
    Ok(())
}
