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
pub use locate::{files_with_extension, find_include, project_files, unwrapped};
pub use mariner_runtime::image::Text;
pub(crate) use refusal::Refusal;
pub use store::{Disk, FileStore, InMemory, is_input};

pub fn read(path: &Path) -> Result<Text, ReadError> {
    decode(Disk.read(path)?)
}
