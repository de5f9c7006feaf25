//! What differs between systems in the making of files.

use std::fs::OpenOptions;

/// For a file that is created. Only Unix has them.
pub fn with_permissions(options: &mut OpenOptions, permissions: u32) -> &mut OpenOptions {
    cfg_select! {
        unix => std::os::unix::fs::OpenOptionsExt::mode(options, permissions & 0o777),
        _ => {
            let _ = permissions;
            options
        }
    }
}
