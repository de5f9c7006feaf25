//! The assembler and the debugger, through the two protocols that editors speak: [`lsp`] and [`dap`].

pub mod dap;
mod frames;
pub mod lsp;

use std::path::{Path, PathBuf};

/// One path for every way of naming a file, in the form that editors use.
fn identity(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}
