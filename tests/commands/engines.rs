//! Starts one program in each of the ways that a user can.

use std::process::Command;

use crate::support::{MARINER, Scratch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Interpreted,
    Native,
    Built,
}

impl Engine {
    pub const ALL: [Self; 3] = [Self::Interpreted, Self::Native, Self::Built];

    /// The command that runs a program in `scratch`, once it is built if it has to be.
    ///
    /// `arguments` are those that `run` and `build` share, split at white space.
    pub fn command(self, scratch: &Scratch, arguments: &str) -> Command {
        let mut command = match self {
            Self::Built => {
                let built = scratch.mariner(&format!("build -o built.exe {arguments}"), "");
                assert_eq!(built.status, 0, "{}", built.stderr);
                Command::new(scratch.path("built.exe"))
            }
            _ => {
                let mut command = Command::new(MARINER);
                command.args(["run", if self == Self::Native { "--native" } else { "--interpret" }]);
                command.args(arguments.split_whitespace());
                command
            }
        };
        command.current_dir(scratch.path("."));
        command
    }
}
