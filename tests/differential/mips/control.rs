//! Statements that branch, loop and call, by the rules and against them.

use super::{Generator, PROCEDURES, emit};

impl Generator<'_> {
    /// A branch or jump, with something in its delay slot if it has one.
    pub(super) fn transfer(&mut self, instruction: &str) {
        emit!(self, "{instruction}");
        match self.dice.between(0, 3) {
            _ if !self.delayed => {}
            0 => self.any_instruction(),
            1 => self.arithmetic(),
            2 if self.is_mischievous() => emit!(self, "beqz {}, finish", self.register()),
            _ => emit!(self, "nop"),
        }
    }

    /// Gives a register that it tests.
    pub(super) fn branch(&mut self, target: &str) -> &'static str {
        let (left, right) = (self.register(), self.register());
        let test = match self.dice.between(0, 9) {
            0..=2 => {
                format!("{} {left}, {right},", self.dice.pick(&["beq", "bne", "blt", "bge", "bgt", "bltu", "bgeu"]))
            }
            3..=5 => format!(
                "{} {left}, {},",
                self.dice.pick(&["beq", "bne", "blt", "bge", "bgtu"]),
                self.dice.between(-1, 9)
            ),
            6..=8 => format!("{} {left},", self.dice.pick(&["bltz", "bgez", "bgtz", "blez", "beqz"])),
            _ if self.procedure == 0 && self.dice.one_in(2) => {
                format!("{} {left},", self.dice.pick(&["bgezal", "bltzal"]))
            }
            _ => self.dice.pick(&["bc1t", "bc1f", "bc1t 1,"]).into(),
        };
        self.transfer(&format!("{test} {target}"));
        left
    }

    fn branch_on_result(&mut self, target: &str) -> &'static str {
        let (from, result) = (self.register(), self.register());
        self.operation(result, from);
        let against = self.dice.pick(&["$zero", "$zero", "$zero", "1", from]);
        let test = self.dice.pick(&["beq", "bne", "beq", "bne", "bgt", "bltu"]);
        self.transfer(&format!("{test} {result}, {against}, {target}"));
        self.dice.pick(&[result, result, from])
    }

    /// Code that may depend on what its branch has shown.
    fn arm(&mut self, tested: &str) {
        if self.dice.one_in(2) {
            let result = self.register();
            self.operation(result, tested);
            self.observe(result);
        }
        if self.dice.one_in(4) { self.arithmetic() } else { self.statements(2) }
    }

    /// Tests of one pair of values, nested and in a row, so that some decide or contradict others.
    pub(super) fn related_tests(&mut self) {
        let (left, other) = (self.register(), self.register());
        let right = self.dice.pick(&["$zero", "$zero", "1", other]);
        let families = [["eq", "ne", "eq", "ne"], ["lt", "ge", "gt", "le"], ["eq", "ne", "lt", "geu"]];
        let (tests, mut open) = (self.dice.pick(&families), Vec::new());
        for _ in 0..self.dice.between(3, 5) {
            let test = self.dice.pick(&tests);
            match self.dice.between(0, 3) {
                0 if test != "lt" => emit!(self, "s{test} $t8, {left}, {right}; addu $t6, $t6, $t8"),
                _ => {
                    open.push(self.label());
                    self.transfer(&format!("b{test} {left}, {right}, {}", open[open.len() - 1]));
                    self.observe(left);
                }
            }
            if let Some(label) = open.pop_if(|_| self.dice.one_in(2)) {
                emit!(self, "{label}:");
            }
        }
        open.into_iter().rev().for_each(|label| emit!(self, "{label}: addiu $t6, $t6, 1"));
    }

    pub(super) fn conditional(&mut self) {
        let (otherwise, end) = (self.label(), self.label());
        let tested = if self.dice.one_in(2) { self.branch_on_result(&otherwise) } else { self.branch(&otherwise) };
        self.arm(tested);
        if self.dice.one_in(2) {
            let jump = self.dice.pick(&["j", "b"]);
            self.transfer(&format!("{jump} {end}"));
            emit!(self, "{otherwise}:");
            self.arm(tested);
            emit!(self, "{end}:");
        } else {
            emit!(self, "{otherwise}:");
        }
    }

    pub(super) fn counted_loop(&mut self) {
        let (top, middle, end, counter) = (self.label(), self.label(), self.label(), format!("$s{}", self.loop_depth));
        let (trips, step) = (self.dice.pick(&[1, 3, 4, 8, 17, 40]), self.dice.pick(&[1, 1, 1, 2, 4]));
        let start = if self.is_mischievous() { self.dice.pick(&[i32::MAX - 5, -3, 1 << 29]) } else { 0 };
        let limit =
            if self.dice.one_in(2) { start.wrapping_add(trips * step).to_string() } else { self.register().into() };
        let (style, add) = (self.dice.between(0, 3), self.dice.pick(&["addi", "addi", "addiu"]));
        match style {
            0 => emit!(self, "li {counter}, {trips}"),
            _ if self.dice.one_in(5) => emit!(self, "move {counter}, {}", self.register()),
            _ => emit!(self, "li {counter}, {start}"),
        }
        // A second way in makes the loop irreducible.
        if self.dice.one_in(12) {
            self.branch(&middle);
        }
        // A loop need not be entered from above.
        let from_below = self.dice.one_in(8);
        if from_below {
            self.transfer(&format!("j {top}_entry"));
        }
        emit!(self, "{top}:");
        if style == 1 {
            self.transfer(&format!("bge {counter}, {limit}, {end}"));
        }
        self.loop_depth += 1;
        if self.dice.one_in(10) {
            self.temporaries()
        } else {
            self.statements(4)
        }
        self.loop_depth -= 1;
        if self.dice.one_in(6) {
            self.branch(&end);
        }
        emit!(self, "{middle}: {add} {counter}, {counter}, {}", if style == 0 { -1 } else { step });
        let back = match style {
            0 => format!("{} {counter},", self.dice.pick(&["bgtz", "bnez"])),
            1 => "j".into(),
            2 if !limit.starts_with('$') => format!("bne {counter}, {limit},"),
            _ => format!("blt {counter}, {limit},"),
        };
        self.transfer(&format!("{back} {top}"));
        if from_below {
            self.transfer(&format!("j {end}"));
            self.transfer(&format!("{top}_entry: j {top}"));
        }
        emit!(self, "{end}:");
    }

    pub(super) fn jump_table(&mut self) {
        let (table, end, cases) = (self.label(), self.label(), [(); 4].map(|()| self.label()));
        self.tables += &format!("{table}: .word {}\n", cases.join(", "));
        emit!(self, "andi $t8, {}, 3; sll $t8, $t8, 2; lw $t8, {table}($t8)", self.register());
        if self.is_mischievous() {
            emit!(self, "addiu $t8, $t8, {}", self.dice.pick(&[4, 4, 2, 8]));
        }
        self.transfer("jr $t8");
        for case in cases {
            emit!(self, "{case}:");
            self.arithmetic();
            if self.dice.one_in(2) {
                self.transfer(&format!("j {end}"));
            }
        }
        emit!(self, "{end}:");
    }

    pub(super) fn unusual_control(&mut self) {
        let (first, second) = (self.label(), self.label());
        match self.dice.between(0, 4) {
            _ if self.self_modifying => {
                let patch = self.dice.pick(&[
                    "lw $t9, 0($t8); xori $t9, $t9, 5; sw $t9, 0($t8)",
                    "move $a0, $t8; li $a1, 2; li $v0, 8; syscall",
                    "li $a0, 0; move $a1, $t8; li $a2, 1; li $v0, 14; syscall",
                ]);
                emit!(self, "la $t8, {first}; {patch}; {first}: addiu $t6, $t6, 1");
            }
            // `jal` as a goto.
            0 => {
                self.transfer(&format!("jal {first}"));
                self.arithmetic();
                emit!(self, "{first}:");
            }
            // A computed jump to a word that has no label, perhaps inside a pseudo-instruction.
            1 => {
                emit!(self, "la $t8, {first}; addiu $t8, $t8, {}", 4 * self.dice.between(1, 3));
                let jump = self.dice.pick(&["jr $t8", "jalr $t9, $t8"]);
                self.transfer(jump);
                emit!(self, "{first}: li $t0, 0x12345; li $t1, 0x54321");
            }
            // Two coroutines that hand over a few times.
            2 => {
                emit!(self, "la $t8, {first}; li $t7, 3; {second}: move $t9, $t8");
                self.transfer("jalr $t8, $t9");
                emit!(self, "addiu $t7, $t7, -1");
                self.transfer(&format!("bgtz $t7, {second}"));
                self.transfer(&format!("j {first}_end"));
                emit!(self, "{first}:");
                self.arithmetic();
                emit!(self, "move $t9, $t8");
                self.transfer("jalr $t8, $t9");
                self.transfer(&format!("j {first}"));
                emit!(self, "{first}_end:");
            }
            // A place for `longjmp` to come back to.
            3 if self.procedure == 0 => {
                emit!(self, "la $s6, {first}; move $s7, $sp");
                self.call();
                emit!(self, "{first}: li $s6, 0");
            }
            _ => _ = self.branch("finish"),
        }
    }

    pub(super) fn call(&mut self) {
        let callee = self.dice.between(self.procedure + 1, PROCEDURES);
        self.called[callee as usize] = true;
        emit!(self, "li $a3, {}", self.dice.pick(&[0, 1, 2, 5, 30]));
        let call = match self.dice.between(0, 7) {
            0 => format!("la $t9, p{callee}; jalr $t9"),
            1 => format!("bgezal $zero, p{callee}"),
            _ => format!("jal p{callee}"),
        };
        self.transfer(&call);
        self.arithmetic();
    }

    pub(super) fn procedure_body(&mut self) {
        let (name, done) = (format!("p{}", self.procedure), self.label());
        // The last procedure calls no other, so it can do without a frame.
        let has_frame = self.procedure < PROCEDURES || self.dice.one_in(2);
        emit!(self, "{name}:");
        if has_frame {
            emit!(self, "addi $sp, $sp, -48; sw $ra, 44($sp); sw $fp, 40($sp); sw $s0, 36($sp); addiu $fp, $sp, 32");
        }
        self.loop_depth = if has_frame { 0 } else { 2 };
        while self.budget > 0 {
            self.statement();
        }
        if has_frame && self.dice.one_in(3) {
            emit!(self, "addi $a3, $a3, -1");
            self.transfer(&format!("bltz $a3, {done}"));
            self.transfer(&format!("jal {name}"));
            self.arithmetic();
        }
        emit!(self, "{done}:");
        if has_frame {
            emit!(self, "lw $s0, 36($sp); lw $fp, 40($sp); lw $ra, 44($sp); addi $sp, $sp, 48");
        }
        self.leave_procedure();
    }

    fn leave_procedure(&mut self) {
        match self.dice.between(0, 11) {
            0 => emit!(self, "addiu $ra, $ra, 4"),
            1 => emit!(self, "movn $ra, $s6, $s6; movn $sp, $s7, $s6"),
            2 => return self.transfer("move $t9, $ra; jr $t9"),
            3 if self.procedure < PROCEDURES => {
                self.called[PROCEDURES as usize] = true;
                return self.transfer(&format!("j p{PROCEDURES}"));
            }
            _ => {}
        }
        self.transfer("jr $ra");
    }
}
