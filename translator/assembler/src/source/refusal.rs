//! The ELF files that cannot be run, each with what to do about it.

use super::error::ReadError;

/// What the file is.
pub struct Refusal(&'static str);

const RECOMPILE: &str = "compile its source with `mipsel-linux-gnu-gcc -static`";

macro_rules! refusals {
    ($($name:ident $kind:literal $advice:expr;)*) => {
        impl Refusal {
            $(pub const $name: Self = Self($kind);)*

            /// For the kind that a [`ReadError::Binary`] names, if it is one of these.
            pub fn advice(kind: &str) -> Option<&'static str> {
                match kind {
                    $($kind => Some($advice),)*
                    _ => None,
                }
            }
        }
    };
}

refusals! {
    CUT "an executable that is cut short" "copy or link it again";
    CORRUPT "a corrupt executable, or one that is cut short" "copy or link it again";
    MISPLACED "an executable whose segments overlap, or lie outside the limits"
        "they must lie from 0x00010000 to 0x70000000, with the code within 128 MiB; take large arrays from `malloc`";
    NO_ENTRY "an executable whose entry point is not in its code" "link it with a `main`, or a `__start`";
    FOREIGN "an executable for another processor than MIPS" RECOMPILE;
    WIDE "an executable for 64-bit MIPS" RECOMPILE;
    HUGE "an executable of more than 1 GiB" "strip it, and keep large data in a file of its own";
    MUCH_CODE "an executable whose code spans more than 128 MiB" "link it with `--gc-sections`, and with the usual linker script";
    OBJECT "an object file, not an executable" "link it: `mipsel-linux-gnu-gcc -static FILE.o`";
    DYNAMIC "a dynamically linked executable, or a shared library" "link it with `-static`";
    OTHER "an ELF file, but not an executable" RECOMPILE;
    RELEASE_6 "an executable for release 6 of MIPS32" "compile it with `-march=mips32r2`";
    MIPS16 "an executable with MIPS16 code" "compile it without `-mips16`";
    MICROMIPS "an executable with microMIPS code" "compile it without `-mmicromips`";
    NEW_NANS "an executable that uses the NaNs of IEEE 754-2008" "compile it without `-mnan=2008`";
    WIDE_FLOATS "an executable that needs 64-bit float registers" "compile it without `-mfp64`";
}

impl From<object::Error> for Refusal {
    fn from(_: object::Error) -> Self {
        Self::CORRUPT
    }
}

impl From<Refusal> for ReadError {
    fn from(Refusal(kind): Refusal) -> Self {
        Self::Binary(Some(kind))
    }
}
