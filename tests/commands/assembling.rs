//! What the assemblers make of source, through the library.

use mariner_assembler::assemble::{self, Options};
use mariner_assembler::listing;
use mariner_runtime::image::{Address, MipsProgram, Program};
use mariner_runtime::marie::IoMode;
use mariner_runtime::mips::table::TABLE;

fn words_with(source: &str, options: &Options) -> String {
    listing::words(&assemble::text("a.txt", source, options).unwrap().image).trim().replace('\n', " ")
}

fn words(source: &str) -> String {
    words_with(source, &Options::default())
}

fn mips(source: &str, options: &Options) -> MipsProgram {
    match assemble::text("a.asm", source, options).unwrap().image.program {
        Program::Mips(program) => program,
        _ => panic!("taken for MARIE"),
    }
}

fn data(source: &str) -> Vec<(u32, Vec<u8>)> {
    mips(source, &Options::default()).data.into_iter().map(|segment| (segment.start.0, segment.contents)).collect()
}

#[test]
fn immediates_choose_the_form_by_their_value() {
    assert_eq!(words("li $t0, 32767\nli $t0, 32768\nli $t0, 0xffffffff"), "24087fff 34088000 2408ffff");
    assert_eq!(words("li $t0, 65536"), "3c010001 34280000");
    assert_eq!(words("lw $t0, 32768($t1)"), "34018000 00290821 8c280000");
    assert_eq!(words("lwc1 $f0, 32768($t1)"), "3c010001 00290821 c4208000");
    assert_eq!(words("x: ble $t0, 5, x"), "2101ffff 28210005 1420fffd");
}

#[test]
fn every_instruction_disassembles_to_source_for_the_same_word() {
    let image = assemble::text("a.asm", "here: nop", &Options::default()).unwrap().image;
    for row in TABLE {
        // All ones makes a branch lead to itself.
        let fields = if ["j", "jal"].contains(&row.mnemonic) { 0x0010_0000 } else { 0x0146_ffff };
        let word = row.pattern | !row.mask & if row.mnemonic == "break" { 0xffc0 } else { fields };
        let text = listing::disassemble_mips(word, Address(0x0040_0000), &image);
        assert_eq!(words(&format!(".text\nhere: {text}")), format!("{word:08x}"), "{text}");
    }
}

#[test]
fn substitution_replaces_tokens_and_can_give_a_number_its_sign() {
    let source =
        ".macro m(%n, %n2)\nl: bltz $t0, l\naddi $t0, $t0, -%n2\nli $t0, LATE\n.end_macro\nm(1, 2)\n.eqv LATE 3";
    assert_eq!(words(source), "0500ffff 2108fffe 24080003");
}

#[test]
fn padding_moves_labels_and_later_data_covers_earlier() {
    let source = ".data\n.byte 1\nnode: .word node, node\n.data 0x10010005\n.byte 9";
    assert_eq!(data(source), [(0x1001_0000, vec![1]), (0x1001_0004, vec![1, 9, 1, 0x10, 4, 0, 1, 0x10])]);
    assert_eq!(data(".kdata\n.byte 1\n.half 2")[1].0, 0x9000_0004);
}

#[test]
fn a_branch_past_its_reach_keeps_its_target() {
    let program = mips("b far\n.text 0x00440000\nfar: nop", &Options::default());
    assert_eq!(Vec::from_iter(program.far_branches), [(Address(0x0040_0000), Address(0x0044_0000))]);
}

#[test]
fn spim_source_starts_at_main() {
    let spim = Options { spim: true, ..Options::default() };
    let source = "N=5\n.rdata\nx: .word N\n.text\nf: j $ra\nmain: add $s8, N; slt $t0, $t0, 1\nli.s $f0, 1.0";
    assert_eq!(words_with(source, &spim), "03e00008 23de0005 24010001 0101402a 3c013f80 34210000 44810000");
    assert_eq!(mips(source, &spim).entry, Address(0x0040_0004));
}

#[test]
fn the_machine_is_told_from_the_content() {
    assert_eq!(words("/ doubles\nORG 100\nAdd X\nHalt\nX, DEC -1"), "3102 7000 ffff");
    assert_eq!(words("add $t0, $t0, $t0"), "01084020");
}

#[test]
fn a_comment_gives_settings_unless_the_caller_does() {
    let source = "/ mariner: --input hex --output=char --speed 9\nHalt";
    let modes = |options: Options| match assemble::text("a.mas", source, &options).unwrap().image.program {
        Program::Marie(program) => (program.input, program.output),
        _ => panic!("taken for MIPS"),
    };
    assert_eq!(modes(Options { input: Some(IoMode::Oct), ..Options::default() }), (IoMode::Oct, IoMode::Char));
    assert_eq!(modes(Options { ignore_comments: true, ..Options::default() }), (IoMode::Dec, IoMode::Dec));
    assert_eq!(assemble::text("a.mas", source, &Options::default()).unwrap().comment_flags, ["--speed", "9"]);
}

#[test]
fn dumps_are_told_apart_by_content() {
    for text in [&b"2408fffb\r\n0000000c\r\n"[..], b"\xfb\xff\x08\x24\x0c\0\0\0"] {
        let image = assemble::dump_bytes(("t", text), Some(("d", b"Hi!\n")), &Options::default()).unwrap().image;
        assert_eq!(listing::words(&image), "2408fffb\n0000000c\n");
        assert!(matches!(image.program, Program::Mips(program) if program.data[0].contents == b"Hi!\n"));
    }
}

#[test]
fn a_listing_sets_words_beside_their_source() {
    let listing = |name, source| listing::listing(&assemble::text(name, source, &Options::default()).unwrap().image);
    assert_eq!(
        listing("a.asm", "top: blt $t0, $t1, top # again"),
        "top:\n  00400000  0109082a  slt $at, $t0, $t1                 a.asm:1  blt $t0, $t1, top\n  \
         00400004  1420fffe  bne $at, $zero, top\n"
    );
    assert_eq!(
        listing("a.mas", "load X\nX, hex FFFF"),
        "  000  1001  Load X                a.mas:1  load X\nX:\n  001  FFFF  DEC -1                a.mas:2  hex FFFF\n"
    );
}
