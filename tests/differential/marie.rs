//! Makes MARIE programs: loops, subroutines, pointers that may hit anything, and code that patches itself.

use crate::random::Dice;

const VARIABLES: [&str; 5] = ["a", "b", "c", "d", "first"];
const CONSTANTS: [&str; 4] = ["one", "two", "big", "odd"];
const POINTERS: [&str; 2] = ["p", "q"];
const SUBROUTINES: i32 = 2;

struct Generator<'a> {
    dice: &'a mut Dice,
    lines: Vec<String>,
    /// Words that statements need, to be put after the code.
    words: Vec<String>,
    labels: u32,
    subroutine: i32,
    called: [bool; SUBROUTINES as usize + 1],
    budget: i32,
}

pub fn generate(dice: &mut Dice) -> String {
    if dice.one_in(12) {
        return noise(dice);
    }
    let budget = dice.between(3, 14);
    let mut generator = Generator {
        dice,
        lines: Vec::new(),
        words: Vec::new(),
        labels: 0,
        subroutine: 0,
        called: Default::default(),
        budget,
    };
    generator.program();
    generator.lines.join("\n")
}

/// Words at random, with operands that mostly stay among them, perhaps at the end of memory.
fn noise(dice: &mut Dice) -> String {
    let (origin, length) = (dice.pick(&[0, 0x100, 0xfe8]), dice.between(4, 24));
    let mut word = || dice.between(0, 15) << 12 | (origin + dice.between(0, length + 2)) & 0xfff;
    format!("ORG {origin:03X}\n{}", (0..length).map(|_| format!("HEX 0{:04X}\n", word())).collect::<String>())
}

impl Generator<'_> {
    fn emit(&mut self, lines: &str) {
        self.lines.extend(lines.split("; ").map(String::from));
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    fn word(&mut self, contents: &str) -> String {
        let label = self.label();
        self.words.push(format!("{label}, {contents}"));
        label
    }

    fn source(&mut self) -> &'static str {
        if self.dice.one_in(2) { self.dice.pick(&VARIABLES) } else { self.dice.pick(&CONSTANTS) }
    }

    /// Somewhere for a pointer to start: mostly an array, but also a variable, a constant or code.
    fn target(&mut self) -> &'static str {
        self.dice.pick(&["first", "first", "800", "800", "0FFC", "second", "a", "c", "two", "start"])
    }

    fn program(&mut self) {
        let origin = self.dice.pick(&["000", "100"]);
        self.emit(&format!("ORG {origin}; start, Clear"));
        self.body();
        self.emit("Load a; Output; Halt");
        for subroutine in 1..=SUBROUTINES {
            if self.called[subroutine as usize] {
                (self.subroutine, self.budget) = (subroutine, self.dice.between(1, 4));
                self.emit(&format!("s{subroutine}, HEX 0"));
                self.body();
                if self.dice.one_in(8) {
                    self.emit(&format!("Load s{subroutine}; Add one; Store s{subroutine}"));
                }
                self.emit(&format!("JumpI s{subroutine}"));
            }
        }
        let [a, b, odd] = [(); 3].map(|()| self.dice.pick(&[0, 1, -1, 5, 32767, -32768, 4096]));
        let (p, q) = (self.target(), self.target());
        self.lines.append(&mut self.words);
        self.emit(&format!(
            "p, ADR {p}; q, ADR {q}; a, DEC {a}; b, DEC {b}; c, DEC 3; one, DEC 1; two, DEC 2; d, DEC 0"
        ));
        self.emit(&format!("big, HEX 7FF0; odd, DEC {odd}; first, DEC 4; second, DEC -2; DEC 9; last, DEC 0"));
    }

    fn body(&mut self) {
        while self.budget > 0 {
            self.statement();
        }
    }

    fn statements(&mut self, most: i32) {
        (0..self.dice.between(1, most)).for_each(|_| self.statement());
    }

    fn statement(&mut self) {
        self.budget -= 1;
        let (source, variable, pointer) = (self.source(), self.dice.pick(&VARIABLES), self.dice.pick(&POINTERS));
        let line = match self.dice.between(if self.budget > 0 { 0 } else { 6 }, 24) {
            0..=2 => return self.counted_loop(),
            3 if self.dice.one_in(3) => return self.sweep_to_edge(),
            3 => return self.sweep(),
            4..=5 => return self.conditional(),
            6..=7 => return self.patch(),
            8 => return self.computed_jump(),
            24 => return self.threaded_dispatch(),
            9..=10 if self.subroutine < SUBROUTINES => {
                let callee = self.dice.between(self.subroutine + 1, SUBROUTINES);
                self.called[callee as usize] = true;
                format!("JnS s{callee}; Add one")
            }
            9..=13 => format!("Load {variable}; {} {source}; Store {variable}", self.dice.pick(&["Add", "Subt"])),
            14..=16 => format!("{} {pointer}", self.dice.pick(&["LoadI", "StoreI", "AddI"])),
            17..=18 => {
                format!("Load {pointer}; Add {}; Store {pointer}", self.dice.pick(&["one", "one", "two", "odd"]))
            }
            19 => format!("Store {variable}"),
            20 => format!("{}; {} {source}", self.skip(), self.dice.pick(&["Add", "Load", "Subt"])),
            21 => format!("LoadImmi {:04X}", self.dice.between(0, 0xfff)),
            _ => self.dice.pick(&["Output", "Output", "Input", "Clear"]).into(),
        };
        self.emit(&line);
    }

    fn skip(&mut self) -> String {
        format!("Skipcond {}", self.dice.pick(&["000", "400", "800", "0C00"]))
    }

    fn conditional(&mut self) {
        let (end, source, skip) = (self.label(), self.source(), self.skip());
        self.emit(&format!("Subt {source}; {skip}; Jump {end}"));
        self.statements(2);
        self.emit(&format!("{end}, Add one"));
    }

    fn counted_loop(&mut self) {
        let trips = format!("DEC {}", self.dice.pick(&[1, 2, 5, 12, 60]));
        let (top, counter, trips) = (self.label(), self.word("DEC 0"), self.word(&trips));
        self.emit(&format!("Load {trips}; {top}, Store {counter}"));
        self.statements(4);
        self.emit(&format!("Load {counter}; Subt one; Skipcond 400; Jump {top}"));
    }

    /// A pointer that moves until a counter says stop, and may run off either end of its array on the way.
    fn sweep(&mut self) {
        let start = self.dice.pick(&["800", "0FF8", "0FFD", "first", "last", "last"]);
        let (from, limit) = (self.dice.between(-6, 9), self.dice.pick(&["", "", "Subt c; ", "Add two; "]));
        let [start, from, pointer, counter] =
            [&format!("ADR {start}"), &format!("DEC {from}"), "HEX 0", "DEC 0"].map(|contents| self.word(contents));
        let (top, end, skip, access) =
            (self.label(), self.label(), self.skip(), self.dice.pick(&["LoadI", "StoreI", "StoreI"]));
        let [pace, count] =
            [["Add one", "Subt one", "Add two", "Subt two"], ["Add one", "Subt one", "Subt one", "Subt two"]]
                .map(|ways| self.dice.pick(&ways));
        let test = format!("Load {counter}; {count}; Store {counter}; {limit}{skip}");
        let work = format!("{access} {pointer}; Add a; Store a; Load {pointer}; {pace}; Store {pointer}");
        self.emit(&format!("Load {from}; Store {counter}; Load {start}; Add two; Store {pointer}"));
        let turn = match self.dice.one_in(2) {
            true => format!("{work}; {test}; Jump {top}"),
            false => format!("{test}; Jump {end}; {work}; Jump {top}"),
        };
        self.emit(&format!("{top}, {turn}; {end}, Load a"));
    }

    /// A pointer whose last store is within a word of the end of memory, on either side.
    fn sweep_to_edge(&mut self) {
        let trips = self.dice.between(2, 9);
        let start = 0x1000 - trips + self.dice.between(-1, 2);
        let [start, trips, pointer, counter] =
            [&format!("HEX {start:05X}"), &format!("DEC {trips}"), "HEX 0", "DEC 0"].map(|it| self.word(it));
        let top = self.label();
        self.emit(&format!("Load {trips}; Store {counter}; Load {start}; Store {pointer}"));
        self.emit(&format!("{top}, Load {counter}; StoreI {pointer}; Load {pointer}; Add one; Store {pointer}"));
        self.emit(&format!("Load {counter}; Subt one; Store {counter}; Skipcond 400; Jump {top}"));
    }

    /// The textbook's array walk, or an instruction made up in an empty word.
    fn patch(&mut self) {
        let (slot, op, target) =
            (self.label(), self.dice.pick(&["Load", "Store", "Add", "Subt", "LoadImmi", "LoadI"]), self.target());
        if self.dice.one_in(3) {
            let (template, before) =
                (self.word(&format!("{op} {target}")), self.dice.pick(&["HEX 0", "Load a", "Halt"]));
            self.emit(&format!("Load {template}; Store {slot}; Load b; {slot}, {before}"));
        } else {
            let step = self.dice.pick(&["one", "one", "one", "two", "odd"]);
            self.emit(&format!("{slot}, {op} {target}; Store d; Load {slot}; Add {step}; Store {slot}"));
        }
    }

    /// Handlers that each end in a `JumpI` of their own.
    fn threaded_dispatch(&mut self) {
        let (end, handlers) = (self.label(), [(); 3].map(|()| self.label()));
        let thread: Vec<String> = (0..self.dice.between(2, 12)).map(|_| self.dice.pick(&handlers)).collect();
        let cells: Vec<String> = thread.iter().chain([&end]).map(|label| self.word(&format!("ADR {label}"))).collect();
        let [start, at, target] = [&format!("ADR {}", cells[0]), "HEX 0", "HEX 0"].map(|contents| self.word(contents));
        let next = format!("LoadI {at}; Store {target}; Load {at}; Add one; Store {at}; JumpI {target}");
        self.emit(&format!("Load {start}; Store {at}; {next}"));
        for handler in handlers {
            let (variable, source) = (self.dice.pick(&VARIABLES), self.source());
            self.emit(&format!("{handler}, Add {variable}; Add {source}; Store {variable}; {next}"));
        }
        self.emit(&format!("{end}, Load a"));
    }

    fn computed_jump(&mut self) {
        let (row, end, skip) = (self.label(), self.label(), self.skip());
        let (cell, how, base) = match self.dice.one_in(2) {
            true => (self.label(), true, self.word(&format!("Jump {row}"))),
            false => (self.word("HEX 0"), false, self.word(&format!("ADR {row}"))),
        };
        let jump = if how { format!("{cell}, Jump {row}") } else { format!("JumpI {cell}") };
        self.emit(&format!("Load a; {skip}; Clear; Skipcond 400; Load one; Add {base}; Store {cell}; {jump}"));
        self.emit(&format!("{row}, Jump {end}; Output; {end}, Store c"));
    }
}
