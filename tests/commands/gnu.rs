//! `--gnu`: compilers' assembly.

use crate::support::Scratch;

const PRINT: &str = "li $v0, 1\nsyscall\njr $ra\n";

fn run(flags: &str, source: &str) -> (String, String) {
    let ran = Scratch::with(&[("a.s", source)]).mariner(&format!("run {flags} a.s"), "");
    (ran.stdout, ran.stderr)
}

#[test]
fn a_delay_slot_is_the_sources_after_noreorder_and_never_lost_in_silence() {
    let source =
        format!("main: move $s0, $ra\njal seven\nmove $ra, $s0\n{PRINT}.set noreorder\nseven: jr $ra\nli $a0, 7\n");
    assert_eq!(run("--gnu", &source), ("7".into(), String::new()));
    for flags in ["", "--spim"] {
        assert!(run(flags, &source).1.contains("delayed branching is off"), "{flags}");
    }
    assert!(
        run("--gnu", ".set noreorder\nmain: jr $ra\nli $v0, 0x12345\n").1.contains("only one fits in a delay slot")
    );
}

#[test]
fn numeric_labels_sections_and_data_are_gnus() {
    let source = ".section .rodata.str,\"aMS\",@progbits,1\n$LC0: .asciz \"\\101\\x42\\\\\"\n.previous\n\
        .section .debug_info\n.uleb128 $unknown\n.data\n.byte 1\n.p2align 3\nwide: .8byte -0x100000002\n.2byte 010\n.text\n\
        main: li $t0, 2\n1: lui $t1, %hi(wide+8)\nlh $t1, %lo(wide+8)($t1)\nb 1f\nli $t0, 99\n\
        1: addiu $t0, $t0, -1\nbgtz $t0, 1b\nla $a0, $LC0\nli $v0, 4\nsyscall\nlw $a0, wide+4\nmul $a0, $a0, $t1\n";
    assert_eq!(run("--gnu", &format!("{source}{PRINT}")), ("AB\\-16".into(), String::new()));
    assert!(run("", &format!("{source}{PRINT}")).1.contains("assembles with `--gnu`"));
    assert!(run("--gnu", "main: b 1b\n1: jr $ra\n").1.contains("no label `1` in that direction"));
}

#[cfg(target_os = "linux")]
mod compiled {
    use std::process::Command;

    use crate::support::{Scratch, repository};
    use crate::tools::{has_tools, printed_by};

    const GCC: &str = "mipsel-linux-gnu-gcc";
    /// Written for MARS.
    const BY_HAND: &str =
        ".data\n.globl bias\nbias: .word 13\n.text\n.globl print_word\nprint_word: li $v0, 36\nsyscall\njr $ra\n";

    fn tool(scratch: &Scratch, words: &str) -> String {
        let mut words = words.split(' ');
        printed_by(Command::new(words.next().unwrap()).args(words).current_dir(scratch.path(""))).unwrap()
    }

    fn with_mixed_c() -> Scratch {
        let source = std::fs::read_to_string(repository().join("tests/compilers/mixed.c")).unwrap();
        Scratch::with(&[("mixed.c", &source), ("hand.s", BY_HAND)])
    }

    #[test]
    fn compiled_c_beside_hand_written_source_prints_what_its_native_build_does() {
        if !has_tools(&[GCC, "cc"]) {
            return;
        }
        let scratch = with_mixed_c();
        scratch.write(
            "hand.c",
            "#include <stdio.h>\nint bias = 13;\nvoid print_word(unsigned word) { printf(\"%u\", word); }",
        );
        tool(&scratch, "cc -fsigned-char -ffp-contract=off mixed.c hand.c -o native");
        let expected = printed_by(&mut Command::new(scratch.path("native"))).unwrap();
        for flags in ["-O0 -g", "-O1 -march=mips2", "-O2 -g", "-O3 -mbranch-likely -mfp32", "-Os -G0 -fcommon"] {
            let builtin = if flags.contains("mips2") || flags.contains("-Os") {
                "-D__builtin_bswap32(x)=(x>>24|x<<24|(x>>8&0xff00)|(x<<8&0xff0000))"
            } else {
                "-w"
            };
            tool(&scratch, &format!("{GCC} -S -fno-pic -mno-abicalls {flags} {builtin} mixed.c"));
            scratch.write("clz.s", "__clzsi2: clz $v0, $a0\njr $ra\n");
            for engine in ["--strict", "--native"] {
                let ran = scratch.mariner(&format!("run --gnu {engine} mixed.s hand.s clz.s"), "");
                assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (expected.as_str(), ""), "{flags} {engine}");
            }
        }
    }

    #[test]
    fn a_compiled_routine_is_graded_and_keeps_the_convention() {
        if !has_tools(&[GCC]) {
            return;
        }
        let suite = "flags = '--gnu'\n[[case]]\ncall = 'fib'\nconvention = true\nset = { a0 = 10 }\nexpect = { v0 = 55, calls = 177 }";
        let source = "int calls; int fib(int n) { calls++; return n < 2 ? n : fib(n - 1) + fib(n - 2); }";
        let scratch = Scratch::with(&[("a.c", source), ("suite.toml", suite)]);
        for level in ["-O0", "-O2"] {
            tool(&scratch, &format!("{GCC} -S -fno-pic -mno-abicalls {level} a.c"));
            let graded = scratch.mariner("test suite.toml a.s", "");
            assert_eq!(graded.status, 0, "{level}: {graded:?}");
        }
    }

    #[test]
    fn the_words_are_those_of_gnu_as() {
        if !has_tools(&[GCC]) {
            return;
        }
        let source = ".set noreorder\nmain: move $2, $3; li $4, 0x120000; li $4, 0x12345; li $4, -5; li $4, 0xffff\n\
            1: b 1b; negu $2, $3; bal 1b; not $2, $3; beql $2, $3, 1b; sltu $2, $3, 7; bc1tl $fcc2, 1b; addu $2, $3, -8\n\
            teq $4, $0, 7; break 7; clz $2, $3; ext $2, $3, 4, 5; ins $2, $3, 4, 5; seb $2, $3; seh $2, $3; wsbh $2, $3\n\
            ror $2, $3, 9; ror $2, $3, $4; sll $2, $3, $4; div $0, $4, $5; sync; pref 1, -4($2); mthc1 $2, $f4; mfhc1 $2, $f4\n\
            ldxc1 $f2, $3($4); swxc1 $f3, $3($4); c.ult.d $fcc1, $f2, $f4; c.un.s $f1, $f2; nmsub.d $f0, $f2, $f4, $f6\n\
            rsqrt.s $f1, $f2; movt $2, $3, $fcc3; l.d $f2, 8($sp); lui $2, %hi(0x12348000); lw $2, %lo(0x12348000)($2)\n\
            jalr $25; nop; j $31; nop\n";
        let scratch = Scratch::with(&[("a.s", source)]);
        tool(&scratch, &format!("{GCC} -c -fno-pic -mno-abicalls -mfp32 -Wa,-mno-fix-loongson3-llsc a.s"));
        tool(&scratch, "mipsel-linux-gnu-objcopy -O binary -j .text a.o text");
        let bytes = std::fs::read(scratch.path("text")).unwrap();
        let expected: String =
            bytes.as_chunks().0.iter().map(|&word| format!("{:08x}\n", u32::from_le_bytes(word))).collect();
        let made = scratch.mariner("build --gnu --emit words a.s", "");
        assert_eq!(
            made.stdout.trim_end_matches("00000000\n"),
            expected.trim_end_matches("00000000\n"),
            "{}",
            made.stderr
        );
    }

    #[test]
    fn code_that_needs_the_linker_is_told_what_to_do() {
        if !has_tools(&[GCC]) {
            return;
        }
        let scratch = Scratch::with(&[("a.c", "#include <stdio.h>\nint main(void) { puts(\"hi\"); }")]);
        for (flags, advice) in
            [("-O2", "-fno-pic -mno-abicalls"), ("-fno-pic -mno-abicalls", "`puts` is in the C library")]
        {
            tool(&scratch, &format!("{GCC} -S {flags} a.c"));
            for dialect in ["", "--gnu"] {
                let errors = scratch.mariner(&format!("run {dialect} a.s"), "").stderr;
                assert!(
                    errors.contains(advice) && errors.contains("-static") && errors.matches("error:").count() == 1,
                    "{errors}"
                );
            }
        }
    }
}
