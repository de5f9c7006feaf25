//! The language server and the debug adapter, through their protocols, and the extension's grammars.

mod connection;
mod dap;
mod grammars;
#[cfg(unix)]
mod lsp;
