//! The files that a program opens. It sees copies, so nothing that it writes can touch the user's own.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use mariner_runtime::host::{self, OpenMode, Stream};

use crate::answer::Written;
use crate::devices::Shared;
use crate::request::File;

/// A program can make no more files than this.
const MOST_WRITTEN: usize = 64;

#[derive(Clone, Default)]
pub struct Folder {
    given: Arc<BTreeMap<String, Arc<[u8]>>>,
    written: Shared<BTreeMap<String, Vec<u8>>>,
}

impl Folder {
    pub fn new(files: &[File]) -> Self {
        let given = files.iter().map(File::name_and_bytes).map(|(name, bytes)| (name.into(), bytes.into()));
        Self { given: Arc::new(given.collect()), written: Shared::default() }
    }

    /// As it was before the program wrote anything.
    pub fn afresh(&self) -> Self {
        Self { given: Arc::clone(&self.given), written: Shared::default() }
    }

    pub fn list_written(&self) -> Vec<Written> {
        self.written.lock().iter().map(|(name, bytes)| Written { name: name.clone(), size: bytes.len() }).collect()
    }

    pub fn base64(&self, name: &str) -> String {
        self.written.lock().get(name).map(|bytes| BASE64_STANDARD.encode(bytes)).unwrap_or_default()
    }

    /// A browser drops the folders of the files that it is given, so the last part of a path is enough.
    fn given(&self, name: &str) -> Option<Arc<[u8]>> {
        self.given.get(name).or_else(|| self.given.get(name.rsplit(['/', '\\']).next()?)).cloned()
    }
}

impl host::Folder for Folder {
    fn open(&mut self, name: &str, mode: OpenMode) -> Option<Box<dyn Stream>> {
        let name = name.trim_start_matches("./");
        let (given, mut written) = (self.given(name), self.written.lock());
        let exists = given.is_some() || written.contains_key(name);
        let has_room = written.len() < MOST_WRITTEN || written.contains_key(name) || !mode.may_change();
        if name.is_empty() || !has_room || if exists { mode.creates && mode.must_be_new } else { !mode.creates } {
            return None;
        }
        let given = given.unwrap_or_default();
        if mode.may_change() {
            let bytes = written.entry(name.into()).or_insert_with(|| given.to_vec());
            bytes.truncate(if mode.truncates { 0 } else { usize::MAX });
        }
        Some(Box::new(Open { name: name.into(), given, position: 0, appends: mode.appends, folder: self.clone() }))
    }
}

struct Open {
    name: String,
    /// What it holds until the program changes it.
    given: Arc<[u8]>,
    position: usize,
    appends: bool,
    folder: Folder,
}

impl Read for Open {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let written = self.folder.written.lock();
        let bytes = written.get(&self.name).map_or(&*self.given, Vec::as_slice);
        bytes.get(self.position..).unwrap_or_default().read(buffer).inspect(|count| self.position += count)
    }
}

impl Write for Open {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = self.folder.written.lock();
        let mut file = io::Cursor::new(written.entry(self.name.clone()).or_default());
        let start = if self.appends { file.get_ref().len() } else { self.position };
        file.set_position(start as u64);
        file.write(bytes).inspect(|count| self.position = start + count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
