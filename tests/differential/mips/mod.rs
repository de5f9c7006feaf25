//! Makes MIPS programs that mostly run for a while: ordinary ones, with a share of every kind of mischief.
//!
//! `$s0` to `$s2` count loops, `$s3` and `$s4` are pointers, `$t8` is scratch, and `$t6` is a checksum that keeps a
//! wrong value from being overwritten unseen. Any other register is fair game.

mod control;
mod data;
mod edges;
pub mod executable;
mod expression;
mod memory;
mod shapes;

use crate::random::Dice;

const PROCEDURES: i32 = 3;
const VALUES: [&str; 10] = ["$t0", "$t1", "$t2", "$t3", "$t4", "$a0", "$a1", "$v0", "$v1", "$s5"];

struct Generator<'a> {
    dice: &'a mut Dice,
    text: String,
    labels: u32,
    /// How many words of the frame temporaries have had.
    temporaries: i32,
    /// Jump tables, to be put with the data.
    tables: String,
    /// Calls that never run, and so only make the translator cut procedures where they lead.
    dead_code: String,
    delayed: bool,
    self_modifying: bool,
    is_executable: bool,
    is_gnu: bool,
    /// The procedure being written, which calls only later ones; 0 is the main program.
    procedure: i32,
    called: [bool; PROCEDURES as usize + 1],
    loop_depth: i32,
    /// How many more statements may be written.
    budget: i32,
    /// One value or address in this many is likely to fault.
    mischief: i32,
    /// The registers last named, the latest first. Passes go wrong where one value is used again and again.
    recent: [&'static str; 3],
}

macro_rules! emit {
    ($generator:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $generator.text += &line.replace("; ", "\n");
        $generator.text.push('\n');
    }};
}
use emit;

pub fn generate(dice: &mut Dice) -> String {
    write(dice, false, false)
}

/// As [`generate`], but one in four is for [`executable::convert`], and some for [`executable::add_release2`].
pub fn generate_either(dice: &mut Dice) -> String {
    let kind = dice.between(0, 11);
    write(dice, kind < 3, kind == 3)
}

fn write(dice: &mut Dice, is_executable: bool, is_gnu: bool) -> String {
    let delayed = is_executable || is_gnu || dice.one_in(8);
    let [self_modifying, has_handler, is_compact] = [24, 6, 20].map(|odds| !is_executable && dice.one_in(odds));
    let handles_signals = is_executable && dice.one_in(3);
    let layout = if is_compact { dice.pick(&["compact-data", "compact-text"]) } else { "default" };
    let (spim, is_huge) = (!is_compact && !is_executable && dice.one_in(6), !is_compact && dice.one_in(400));
    let mut generator = Generator {
        mischief: if has_handler || handles_signals { 6 } else { dice.pick(&[10, 60, 1000]) },
        budget: if is_huge { dice.between(400, 1500) } else { dice.between(4, 22) },
        dice,
        text: String::new(),
        labels: 0,
        temporaries: 0,
        tables: String::new(),
        dead_code: String::new(),
        delayed,
        self_modifying,
        is_executable,
        is_gnu,
        procedure: 0,
        called: Default::default(),
        loop_depth: 0,
        recent: [VALUES[0]; 3],
    };
    let switch = |on: bool, flag: &'static str| if on { flag } else { "" };
    let flags =
        [switch(delayed, "--delayed-branching"), switch(self_modifying, "--self-modifying"), switch(spim, "--spim")]
            .join(" ");
    emit!(generator, "# mariner: --memory-config {layout} {flags}");
    emit!(generator, "{}", switch(is_executable, executable::MARK));
    emit!(generator, "{}", switch(is_gnu, executable::GNU));
    if is_executable && generator.dice.one_in(2) {
        emit!(generator, "{}", executable::BIG_ENDIAN);
    }
    emit!(generator, ".text; main:");
    if handles_signals {
        generator.install_signal_handlers();
    }
    generator.program();
    if has_handler {
        emit!(generator, ".ktext {}", if layout == "default" { "0x80000180" } else { "0x4180" });
        emit!(generator, "mfc0 $k0, $14; addiu $k0, $k0, 4; mtc0 $k0, $14; mfc0 $k1, $13; addu $v1, $v1, $k1; eret");
    }
    generator.data();
    generator.text
}

impl Generator<'_> {
    fn label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    fn register(&mut self) -> &'static str {
        if self.dice.one_in(30) {
            return "$zero";
        }
        let register = if self.dice.one_in(2) { self.dice.pick(&self.recent) } else { self.dice.pick(&VALUES) };
        self.recent = [register, self.recent[0], self.recent[1]];
        register
    }

    fn observe(&mut self, register: &str) {
        emit!(self, "sll $t8, $t6, 5; subu $t6, $t8, $t6; addu $t6, $t6, {register}");
    }

    fn is_mischievous(&mut self) -> bool {
        self.dice.one_in(self.mischief)
    }

    fn program(&mut self) {
        if self.dice.one_in(8) {
            // Frames above the data, as some compilers have them.
            emit!(
                self,
                "la $sp, text + 2048; srl $sp, $sp, 3; sll $sp, $sp, 3; la $fp, doubles + 2048; sw $zero, 0($fp)"
            );
        }
        emit!(self, "addiu $fp, $sp, -68; addiu $sp, $sp, -132; la $s3, array; la $s4, array+32");
        for _ in 0..self.dice.between(2, 7) {
            self.set_value();
        }
        while self.budget > 0 {
            self.statement();
        }
        emit!(self, "finish: sw $t6, far");
        for _ in 0..self.dice.between(0, 3) {
            self.print();
        }
        let ending = self.dice.pick(&["li $v0, 10; syscall", "li $v0, 17; syscall", "j last; nop"]);
        emit!(self, "{}", if self.is_executable { "move $a0, $t6; li $v0, 4246; syscall" } else { ending });
        let after_main = self.text.len();
        for procedure in 1..=PROCEDURES {
            if self.called[procedure as usize] {
                (self.procedure, self.budget) = (procedure, self.dice.between(1, 6));
                self.procedure_body();
            }
        }
        self.text.insert_str(after_main, &self.dead_code);
        emit!(self, "last:");
    }

    fn statements(&mut self, most: i32) {
        for _ in 0..self.dice.between(1, most) {
            self.statement();
        }
    }

    fn statement(&mut self) {
        self.budget -= 1;
        let may_nest = self.budget > 0;
        match self.dice.between(if may_nest { 0 } else { 26 }, 120) {
            118.. if !self.is_executable => self.device(),
            114.. => self.edge(),
            107..=109 => self.unaligned(),
            110..=111 if self.is_executable => self.position_independent(),
            110..=113 => self.neighbours(),
            97..=99 | 105.. if self.is_executable => self.linux_call(),
            40..=52 if self.is_executable || self.is_gnu => self.release2(),
            0..=11 if self.loop_depth < 3 => self.counted_loop(),
            0..=19 => self.conditional(),
            20..=21 => self.jump_table(),
            22..=25 => self.unusual_control(),
            26..=31 if self.procedure < PROCEDURES => self.call(),
            26..=47 => self.any_instruction(),
            48..=55 => self.arithmetic(),
            56..=58 => self.twins(),
            59..=60 if self.loop_depth > 0 => self.multiple_of_counter(),
            59..=64 => self.expression(),
            65..=66 => self.related_tests(),
            67 if self.loop_depth > 0 => self.temporaries(),
            67..=78 => self.slot(),
            79..=86 => self.indexed(),
            87..=90 => self.pointer(),
            91..=93 => self.floats(),
            94..=96 => self.set_value(),
            97 => self.read(),
            98..=99 => self.file_or_dialog(),
            100..=104 if may_nest => self.shape(),
            _ => self.print(),
        }
        if self.self_modifying && self.dice.one_in(8) {
            self.unusual_control();
        }
        if self.dice.one_in(3) {
            let register = self.dice.pick(&self.recent);
            self.observe(register);
        }
    }
}
