//! Finding source files and reading them as people save them.

mod encoding;
mod error;
pub mod limits;
mod locate;
mod refusal;
mod store;

use std::path::Path;

pub use encoding::decode;
pub use error::ReadError;
pub use locate::{assembly_files_in, locate_include, project_files, unwrapped};
pub(crate) use locate::{find_include, project_files_in};
pub use mariner_runtime::image::Text;
pub(crate) use refusal::Refusal;
pub use store::{Disk, FileStore, InMemory, check_access, is_input, read_bytes};

pub fn read(path: &Path) -> Result<Text, ReadError> {
    decode(read_bytes(path)?)
}
