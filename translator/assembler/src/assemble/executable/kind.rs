//! Tells the ELF files that mariner runs from all others.

use object::read::elf::{FileHeader, ProgramHeader};
use object::{Endianness, elf};

use crate::source::Refusal;

const CLASS_OFFSET: usize = 4;
/// In the header's flags.
const MIPS16: u32 = 0x0400_0000;
const MICROMIPS: u32 = 0x0200_0000;
/// In the segment of ABI flags: where the float ABI is, and its values for 64-bit float registers.
const FLOAT_ABI_OFFSET: usize = 7;
const WIDE_FLOAT_ABIS: [u8; 3] = [4, 6, 7];

/// Refuses all but a static executable for MIPS32, up to release 2, with the o32 ABI.
pub fn check(bytes: &[u8]) -> Result<(), Refusal> {
    let refuse = |holds: bool, refusal| if holds { Err(refusal) } else { Ok(()) };
    // Both classes of header begin alike, so the shorter tells the machine of either.
    let (header, _) = object::from_bytes::<elf::FileHeader32<Endianness>>(bytes).map_err(|()| Refusal::CUT)?;
    let endian = header.endian()?;
    refuse(header.e_machine(endian) != elf::EM_MIPS, Refusal::FOREIGN)?;
    refuse(bytes[CLASS_OFFSET] == elf::ELFCLASS64, Refusal::WIDE)?;
    let (kind, flags) = (header.e_type(endian), header.e_flags(endian));
    refuse(kind == elf::ET_REL, Refusal::OBJECT)?;
    let segments = header.program_headers(endian, bytes)?;
    let segment = |kind: u32| segments.iter().find(|segment| segment.p_type(endian) == kind);
    refuse(kind == elf::ET_DYN || segment(elf::PT_INTERP).is_some(), Refusal::DYNAMIC)?;
    refuse(kind != elf::ET_EXEC, Refusal::OTHER)?;

    let architecture = flags & elf::EF_MIPS_ARCH;
    refuse(architecture == elf::EF_MIPS_ARCH_32R6, Refusal::RELEASE_6)?;
    let known = [elf::EF_MIPS_ARCH_1, elf::EF_MIPS_ARCH_2, elf::EF_MIPS_ARCH_32, elf::EF_MIPS_ARCH_32R2];
    let is_o32 = flags & elf::EF_MIPS_ABI2 == 0 && [0, elf::EF_MIPS_ABI_O32].contains(&(flags & elf::EF_MIPS_ABI));
    refuse(!is_o32 || !known.contains(&architecture), Refusal::WIDE)?;
    refuse(flags & MIPS16 != 0, Refusal::MIPS16)?;
    refuse(flags & MICROMIPS != 0, Refusal::MICROMIPS)?;
    refuse(flags & elf::EF_MIPS_NAN2008 != 0, Refusal::NEW_NANS)?;
    let float_abi = segment(elf::PT_MIPS_ABIFLAGS).and_then(|it| it.data(endian, bytes).ok()?.get(FLOAT_ABI_OFFSET));
    refuse(
        flags & elf::EF_MIPS_FP64 != 0 || float_abi.is_some_and(|it| WIDE_FLOAT_ABIS.contains(it)),
        Refusal::WIDE_FLOATS,
    )
}
