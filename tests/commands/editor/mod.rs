//! The language server and the debug adapter, through their protocols, and the extension's grammars.

#[cfg_attr(not(unix), expect(dead_code, reason = "some of it is only for the language server"))]
mod connection;
mod dap;
mod grammars;
#[cfg(unix)]
mod lsp;
