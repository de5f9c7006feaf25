//! The paths that an editor's URIs stand for.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::identity;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// Every way of naming a file gives one path. A buffer that is no file gets a path that no file has.
pub fn path(uri: &Uri) -> PathBuf {
    let decoded = percent_decode_str(uri.as_str()).decode_utf8_lossy();
    let Some(path) = decoded.strip_prefix("file://") else { return decoded.replace('/', "_").into() };
    identity(Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { path }))
}

pub fn of_file(path: &Path) -> Option<Uri> {
    let path = path.to_string_lossy();
    let path = if cfg!(windows) { format!("/{}", path.replace('\\', "/")) } else { path.into() };
    format!("file://{}", percent_encode(path.as_bytes(), ESCAPED)).parse().ok()
}
