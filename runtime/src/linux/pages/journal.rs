//! Notes pages before they change. The debugger goes back by this, and the child of `vfork` learns what to send its
//! parent.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{PAGE_BYTES, Pages, READ, RIGHTS, SHARED, WRITE};
use crate::image::Address;

/// Some pages as they once were, by their numbers: the flags, and the contents unless those are all zero.
#[derive(Default, Serialize, Deserialize)]
pub struct Journal(BTreeMap<u32, (u8, Vec<u8>)>);

impl Pages {
    /// From now on, each page is noted as it is before it first changes. Only the interpreter's stores are seen.
    pub fn begin_journal(&mut self) {
        self.journal = Some(Journal::default());
        self.choose_quick_flags();
    }

    pub fn take_journal(&mut self) -> Journal {
        let journal = self.journal.take().unwrap_or_default();
        self.choose_quick_flags();
        journal
    }

    /// Exchanges the journal's pages with those in memory: once undoes the changes, and twice redoes them.
    pub fn swap_journal(&mut self, journal: &mut Journal) -> io::Result<()> {
        for (&page, entry) in &mut journal.0 {
            let (flags, contents) = std::mem::replace(entry, self.snapshot(page));
            // What a shared page holds belongs to others too.
            if self.flags(page) & SHARED == 0 && self.protect(page..page + 1, READ | WRITE).is_ok() {
                let place = self.bytes_from_mut(Address(page * PAGE_BYTES)).unwrap_or_default();
                place
                    .iter_mut()
                    .zip(contents.into_iter().chain(std::iter::repeat(0)))
                    .for_each(|(to, from)| *to = from);
            }
            self.protect(page..page + 1, flags & RIGHTS)?;
            self.set_flags(page..page + 1, |_| flags);
        }
        Ok(())
    }

    /// The pages that have changed since the journal began, as they are now.
    #[cfg(unix)]
    pub(crate) fn changes(&self) -> Journal {
        let changed = self.journal.iter().flat_map(|journal| journal.0.keys());
        Journal(changed.map(|&page| (page, self.snapshot(page))).collect())
    }

    fn snapshot(&self, page: u32) -> (u8, Vec<u8>) {
        let contents = self.bytes_from(Address(page * PAGE_BYTES)).filter(|it| it.iter().any(|&byte| byte != 0));
        (self.flags(page), contents.unwrap_or_default().into())
    }

    pub(super) fn record(&mut self, pages: Range<u32>) {
        let Some(mut journal) = self.journal.take() else { return };
        for page in pages {
            journal.0.entry(page).or_insert_with(|| self.snapshot(page));
        }
        self.journal = Some(journal);
    }
}
