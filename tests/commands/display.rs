//! The display, keyboard and sound with no screen: scripts, pictures and recordings, on every engine.

use std::io::{Read, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use mariner_display::{Picture, Size};

use crate::engines::Engine;
use crate::snapshots::Case;
use crate::support::{Outcome, Process, Scratch, outcome, repository};

/// A row of four units, one pixel each.
const STRIP: &str = "--display-size 4x1 --display-unit 1 --display-base";

pub fn with_games() -> Scratch {
    let scratch = Scratch::with(&[]);
    for path in
        ["programs/snake.asm", "tests/games/snake.keys", "tests/display/echo.asm"].map(|it| repository().join(it))
    {
        scratch.write(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
    }
    scratch
}

/// The status and output of a run and the file `saved` that it leaves, which every engine must agree on.
fn on_every_engine(scratch: &Scratch, arguments: &str, input: &str, saved: &str) -> (i32, String, Vec<u8>) {
    let [first, others @ ..] = Engine::ALL.map(|engine| {
        let Outcome { status, stdout, stderr } = outcome(&mut engine.command(scratch, arguments), input);
        let bytes = std::fs::read(scratch.path(saved)).unwrap_or_else(|_| panic!("{engine:?}: {stderr}"));
        std::fs::remove_file(scratch.path(saved)).unwrap();
        (status, stdout, bytes)
    });
    assert!(others.iter().all(|other| *other == first), "the engines differ on {arguments}");
    first
}

fn screenshot(source: (&str, &str), flags: &str) -> (i32, Picture) {
    let arguments = format!("{} --screenshot a.png {flags}", source.0);
    let (status, _, png) = on_every_engine(&Scratch::with(&[source]), &arguments, "", "a.png");
    (status, Picture::from_png(&png).unwrap())
}

/// The first row of each frame of the recording.
fn recorded_rows(source: (&str, &str), flags: &str, input: &str) -> Vec<Vec<u32>> {
    let arguments = format!("{} --record a.gif {flags}", source.0);
    let (.., bytes) = on_every_engine(&Scratch::with(&[source]), &arguments, input, "a.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let (mut row, mut rows) = (vec![0; decoder.width().into()], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let pixels = frame.buffer.chunks(4).take(frame.width.into()).filter(|_| frame.top == 0);
        for (pixel, rgba) in row[frame.left.into()..].iter_mut().zip(pixels) {
            *pixel = u32::from_be_bytes([0, rgba[0], rgba[1], rgba[2]]);
        }
        rows.push(row.clone());
    }
    rows
}

#[test]
fn a_scripted_game_of_snake_ends_in_the_recorded_picture() {
    let scratch = with_games();
    let (status, printed, png) =
        on_every_engine(&scratch, "snake.asm --keys snake.keys --screenshot a.png", "", "a.png");
    assert_eq!((status, printed.lines().last()), (0, Some("Score: 9. Space plays again.")));
    let expected = std::fs::read(repository().join("tests/games/snake.png")).unwrap();
    assert!(Picture::from_png(&png).unwrap() == Picture::from_png(&expected).unwrap());
    let strict = scratch.mariner("run --strict snake.asm --keys snake.keys", "");
    assert_eq!((strict.stdout, strict.stderr), (printed, String::new()));
}

#[test]
fn the_last_frame_is_saved_at_a_fault_and_at_a_limit_without_the_strings_under_it() {
    let source = |end: &str| {
        format!(".data\n.asciiz \"noise, noise\"\n.text\nagain: addi $t0, $t0, 1\nsw $t0, 0x10010004\n{end}\n")
    };
    let flags = "--display-size 8x2 --display-unit 2 --display-base static --max-steps 20001";
    for (end, status, blue) in [("blt $t0, 200, again\nlw $t0, ($zero)", 70, 200), ("j again", 124, 5000)] {
        let pixels = [0, 0, blue, blue, 0, 0, 0, 0].repeat(2);
        assert_eq!(screenshot(("a.asm", &source(end)), flags), (status, Picture { size: Size::new(8, 2), pixels }));
    }
}

#[test]
fn a_frame_is_taken_at_each_sleep_so_that_erasing_never_shows() {
    for (base, address) in [("gp", "0x10008000"), ("mmio", "0xffff0000")] {
        let source = format!(
            "again: sw $zero, {address}\nli $t1, 30000\nwork: sw $t1, ($sp)\naddi $t1, $t1, -1\nbnez $t1, work\n\
             addi $t0, $t0, 1\nsw $t0, {address}\nli $a0, 50\nli $v0, 32\nsyscall\nblt $t0, 4, again\n"
        );
        let rows = recorded_rows(("a.asm", &source), &format!("{STRIP} {base}"), "");
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row[0])), [0, 1, 2, 3, 4], "{base}");
    }
}

#[test]
fn a_game_that_polls_while_erased_and_waits_by_counting_is_seen() {
    let source = "again: sw $zero, ($gp)\nlw $t1, 0xffff0000\naddi $t0, $t0, 1\nsw $t0, ($gp)\n\
                  li $t1, 50000\nwait: addi $t1, $t1, -1\nbnez $t1, wait\nblt $t0, 4, again\n";
    let rows = recorded_rows(("a.asm", source), &format!("{STRIP} gp"), "");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row[0]).skip_while(|&blue| blue == 0)), [1, 2, 3, 4]);
}

#[test]
fn a_program_that_never_waits_is_shown_steadily() {
    let source = "again: addi $t0, $t0, 1\nsrl $t1, $t0, 8\nsw $t1, ($gp)\nj again\n";
    // A second at MARS's speed.
    let rows = recorded_rows(("a.asm", source), &format!("{STRIP} gp --max-steps 2000000"), "");
    assert!((40..=60).contains(&rows.len()) && rows.is_sorted(), "{rows:?}");
}

#[test]
fn the_clock_is_right_after_long_work_however_the_time_is_asked_for() {
    // The work takes 750 ms at MARS's speed, and reading the clock takes one more.
    let work = "li $t0, 750000\nagain: addi $t0, $t0, -1\nbgtz $t0, again";
    for asking in ["li $v0, 30\nsyscall", "li $v0, 1\naddi $v0, $v0, 29\nsyscall"] {
        let source = format!("{asking}\nmove $s0, $a0\n{work}\n{asking}\nsubu $a0, $a0, $s0\nsw $a0, ($gp)\n");
        let (status, picture) = screenshot(("a.asm", &source), &format!("{STRIP} gp"));
        assert_eq!((status, picture.pixels[0]), (0, 751), "{asking}");
    }
}

#[test]
fn marie_paints_five_bits_of_each_colour() {
    let source = "/ Paints the display's first and last pixels.\n\
                  Load Red\nStore 0F00\nLoad Teal\nStoreI Last\nHalt\nRed, HEX 7C00\nTeal, HEX 0210\nLast, HEX 0FFF\n";
    let (status, Picture { size, pixels }) = screenshot(("a.mas", source), "");
    assert_eq!((status, size, pixels[0], pixels[1], pixels[255]), (0, Size::new(16, 16), 0xff0000, 0, 0x008484));
}

#[test]
fn marie_is_shown_while_it_runs() {
    let source = "Next, Load Blue\nAdd One\nStore Blue\nStore 0F00\nLoadImmi 00F\nWait, Subt One\nSkipcond 400\nJump Wait\n\
                  Load Blue\nSubt Three\nSkipcond 400\nJump Next\nHalt\nBlue, DEC 0\nOne, DEC 1\nThree, DEC 3\n";
    let rows = recorded_rows(("a.mas", source), "--speed 200", "");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row[0]).skip_while(|&blue| blue == 0)), [8, 16, 25]);
}

#[test]
fn the_keyboard_and_its_interrupts_work_on_every_engine() {
    let recorded = std::fs::read_to_string(repository().join("tests/running/services.txt")).unwrap();
    let cases: Vec<_> = Case::all(&recorded).filter(|case| case.arguments.starts_with("run --key")).collect();
    assert!(cases.len() >= 3);
    for case in cases {
        let (scratch, arguments) = (Scratch::with(&case.files), &case.arguments["run ".len()..]);
        let interpreted = scratch.mariner(case.arguments, case.input());
        for engine in [Engine::Native, Engine::Built].into_iter().filter(|_| interpreted.status == 0) {
            assert_eq!(outcome(&mut engine.command(&scratch, arguments), case.input()), interpreted, "{engine:?}");
        }
    }
}

#[test]
fn a_polling_loop_goes_no_faster_than_in_mars_and_sees_the_key() {
    let source = "li $v0, 1\nsyscall\npoll: addiu $s0, $s0, 1\nlw $t0, 0xffff0000\nbeqz $t0, poll\n\
                  move $a0, $s0\nsyscall\n";
    let scratch = Scratch::with(&[("a.asm", source)]);
    for engine in Engine::ALL {
        let mut command = engine.command(&scratch, "--keyboard a.asm");
        let start = Instant::now();
        let mut child = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::thread::sleep(Duration::from_millis(200));
        child.stdin.as_mut().unwrap().write_all(b"k").unwrap();
        let polls: f64 = String::from_utf8(child.finish().stdout).unwrap().parse().unwrap();
        // A loaded machine only polls less.
        assert!(polls < 500_000.0 * (start.elapsed().as_secs_f64() + 0.05), "{engine:?} polled {polls} times");
    }
}

#[test]
fn a_speed_and_a_waiting_note_hold_the_program_back() {
    let scratch = Scratch::with(&[
        ("counts.asm", "li $t0, 1500\nwait: addi $t0, $t0, -1\nbnez $t0, wait\n"),
        ("plays.asm", "li $a1, 250\nli $v0, 33\nsyscall\n"),
    ]);
    for engine in Engine::ALL {
        for arguments in ["--speed 10000 counts.asm", "--mute plays.asm"] {
            let (mut command, start) = (engine.command(&scratch, arguments), Instant::now());
            assert_eq!(outcome(&mut command, "").status, 0);
            assert!(start.elapsed() >= Duration::from_millis(250), "{engine:?} {arguments}");
        }
    }
}

#[test]
fn notes_are_saved_at_their_times() {
    // A note that is waited for, a rest, and two that start together.
    let source = "li $a0, 69\nli $a1, 200\nli $a2, 73\nli $a3, 127\nli $v0, 33\nsyscall\n\
                  li $a0, 200\nli $v0, 32\nsyscall\nli $a0, 60\nli $v0, 31\nsyscall\nli $a0, 64\nsyscall\n";
    let (status, _, wav) = on_every_engine(&Scratch::with(&[("a.asm", source)]), "--audio a.wav a.asm", "", "a.wav");
    let (header, samples) = wav.split_at(44);
    assert_eq!((status, &header[..4], &header[40..]), (0, &b"RIFF"[..], &(samples.len() as u32).to_le_bytes()[..]));
    let bytes_a_second = u32::from_le_bytes(header[28..32].try_into().unwrap()) as usize;
    let fifths = samples.chunks(bytes_a_second / 5).map(|fifth| fifth.iter().any(|&byte| byte != 0));
    assert_eq!(Vec::from_iter(fifths), [true, false, true]);
}

#[test]
fn with_its_output_piped_a_game_has_no_display_and_no_keyboard() {
    let scratch = with_games();
    for engine in Engine::ALL {
        let ran = outcome(&mut engine.command(&scratch, "echo.asm --max-steps 1000"), "e");
        assert!(ran.status == 124 && ran.stdout.is_empty() && !ran.stderr.contains("display"), "{engine:?}: {ran:?}");
    }
}

/// Shows a 2, and prints the code of the first key that it finds in row 1.
const KEYPAD: &str = "li $t0, 0x5b\nsb $t0, 0xffff0010
scan: li $t0, 2\nsb $t0, 0xffff0012\nlbu $a0, 0xffff0014\nbeqz $a0, scan\nli $v0, 1\nsyscall";

#[test]
fn the_lab_shows_its_digits_and_answers_a_scan_of_the_held_keys_row() {
    let scratch = Scratch::with(&[("a.asm", KEYPAD), ("keys", "100 1, 200 6, 300 end")]);
    let (status, printed, png) = on_every_engine(&scratch, "a.asm --lab --keys keys --screenshot a.png", "", "a.png");
    assert_eq!((status, printed.as_str()), (0, "66"));
    let picture = Picture::from_png(&png).unwrap();
    let is_lit = |(x, y): (u32, u32)| picture.pixels[(8 * y * picture.size.width + 8 * x) as usize] >> 16 == 0xff;
    // Segments a to g of the right digit, and a of the left.
    let segments = [(24, 5), (29, 10), (29, 22), (24, 27), (19, 22), (19, 10), (24, 16), (7, 5)];
    assert_eq!(segments.map(is_lit), [true, true, false, true, true, false, true, false]);
}

#[test]
fn the_labs_timer_and_keypad_interrupt() {
    let handler = ".ktext 0x80000180\nmove $a0, $s0\nli $v0, 1\nsyscall\nmfc0 $a0, $13\nli $v0, 34\nsyscall
        addi $s1, $s1, 1\nbeq $s1, 2, stop\neret\nstop: li $v0, 10\nsyscall";
    let timer = format!("li $t0, 1\nsb $t0, 0xffff0013\n{}{handler}", "addi $s0, $s0, 1\n".repeat(99));
    let keypad = format!("li $t0, 0x80\nsb $t0, 0xffff0012\nwait: j wait\n{handler}");
    for (source, expected) in [(timer, "290x00000400590x00000400"), (keypad, "00x0000080000x00000800")] {
        let scratch = Scratch::with(&[("a.asm", &source), ("keys", "10 a, 20 a, 30 a, 50 end")]);
        assert_eq!(on_every_engine(&scratch, "a.asm --lab --keys keys --screenshot a.png", "", "a.png").1, expected);
    }
}

#[test]
fn a_store_that_changes_nothing_is_painted() {
    let source = ".data\nimage: .word 1, 2, 3, 4\n.text\nlw $t0, image+4\nsw $t0, image+4\nlw $t0, image+8";
    assert_eq!(screenshot(("a.asm", source), &format!("{STRIP} static")).1.pixels, [0, 2, 0, 0]);
}

#[test]
fn a_script_may_end_its_lines_with_cr() {
    let scratch = with_games();
    let typed = ["\n", "\r", "\r\n"].map(|end| {
        scratch.write("keys", ["100 a", "200 b", "300 end", ""].join(end));
        scratch.mariner("run echo.asm --keyboard --keys keys", "")
    });
    assert!(typed.iter().all(|it| *it == typed[0] && it.status == 0 && !it.stdout.is_empty()), "{typed:?}");
}

#[test]
fn an_animation_that_is_over_at_once_gets_a_note() {
    let scratch = Scratch::with(&[("a.mas", "Load Red\nStore 0F00\nHalt\nRed, HEX 7C00")]);
    let notes =
        ["", "--speed 1000"].map(|flag| scratch.mariner(&format!("run a.mas --display terminal {flag}"), "").stderr);
    assert_eq!(notes.map(|text| text.contains("`--speed 1000`")), [true, false]);
}

#[test]
fn a_store_that_changes_nothing_is_painted_however_late() {
    let source = ".data\nrow: .word 1, 2, 3, 4\n.text\nli $t0, 1500000\nx: addi $t0, $t0, -1\nbnez $t0, x\n\
                  ldc1 $f0, row\nsdc1 $f0, row\nsb $zero, row+13";
    assert_eq!(screenshot(("a.asm", source), &format!("{STRIP} static")).1.pixels, [1, 2, 0, 4]);
}

#[test]
fn a_number_that_is_only_computed_with_asks_for_no_sound() {
    let plays = |source: &str| {
        let image = mariner_assembler::assemble::text("a.asm", source, &Default::default()).unwrap().image;
        matches!(&image.program, mariner_runtime::image::Program::Mips(it) if mariner_display::detect::plays_notes(it))
    };
    for (after, expected) in [
        ("li $a0, 60\nsyscall", true),
        ("jal play\nplay: syscall", true),
        ("sw $v0, 0($sp)\nsyscall", false),
        ("li $v0, 1\nsyscall", false),
        ("jr $ra", false),
    ] {
        assert_eq!(plays(&format!("li $v0, 31\n{after}")), expected, "{after}");
    }
}
