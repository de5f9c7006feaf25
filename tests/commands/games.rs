//! The games in programs/: whole scripted plays, and the MARIE game's routines one at a time.

use std::process::Command;

use mariner_assembler::assemble::{self, Options};
use mariner_runtime::image::Image;
use mariner_runtime::marie::{Instruction, Op};
use mariner_runtime::{Ending, Host, Machine};

use crate::support::{MARINER, files_under, outcome, repository};

const ROCK_SCISSORS_PAPER: &str = "programs/rock-scissors-paper.mas";

#[test]
fn scripted_games_print_what_the_reference_did_and_strict_says_nothing() {
    for (scripts, program) in
        [("multiplication", "programs/multiplication/Main.asm"), ("rock-scissors-paper", ROCK_SCISSORS_PAPER)]
    {
        for script in files_under(&repository().join("tests/games").join(scripts), "in") {
            let name = script.file_stem().unwrap().to_str().unwrap();
            let seed = name.rsplit_once("-seed-").map_or("0", |(_, seed)| seed);
            let mut command = Command::new(MARINER);
            command.args(["run", "--strict", "--seed", seed, program]).current_dir(repository());
            let played = outcome(&mut command, &std::fs::read_to_string(&script).unwrap());
            let recorded = std::fs::read_to_string(script.with_extension("out")).unwrap();
            assert_eq!((played.status, played.stderr.as_str(), played.stdout), (0, "", recorded), "{name}");
        }
    }
}

fn game() -> Image {
    assemble::files(&[repository().join(ROCK_SCISSORS_PAPER)], &Options::default()).unwrap().image
}

/// A routine that has been called and has returned.
struct Call<'a> {
    game: &'a Image,
    machine: mariner_runtime::marie::Machine,
}

impl<'a> Call<'a> {
    /// Sets the labelled words, and calls `routine` from two spare words at the top of memory.
    fn new(game: &'a Image, routine: &str, arguments: &[(&str, i16)], input: &str) -> Self {
        let Machine::Marie(mut machine) = Machine::new(game, Host::in_memory(input), &[]) else { unreachable!() };
        for &(label, value) in arguments {
            machine.memory[usize::from(address(game, label))] = value as u16;
        }
        let caller =
            [Instruction { op: Op::JnS, operand: address(game, routine) }, Instruction { op: Op::Halt, operand: 0 }];
        machine.memory[0xffe..].copy_from_slice(&caller.map(Instruction::encode));
        machine.pc.0 = 0xffe;
        assert_eq!((machine.run(100_000, |_| false), machine.pc.0), (Some(Ending::Exit(0)), 0xfff));
        Self { game, machine }
    }

    fn result(&self) -> i16 {
        self.machine.accumulator as i16
    }

    fn printed(&self) -> &str {
        str::from_utf8(self.machine.host.captured()).unwrap()
    }

    fn word(&self, label: &str) -> u16 {
        self.machine.memory[usize::from(address(self.game, label))]
    }
}

fn address(game: &Image, label: &str) -> u16 {
    game.symbols.named(label).unwrap().address.0 as u16
}

#[test]
fn print_string_prints_up_to_the_zero() {
    let game = game();
    let print = |offset| Call::new(&game, "PrintString", &[("Text", address(&game, "TieText") as i16 + offset)], "");
    assert_eq!([print(0).printed(), print(4).printed()], ["Tie\n", ""]);
}

#[test]
fn take_turn_stores_the_choice_of_that_player_only() {
    let game = game();
    let first = Call::new(&game, "TakeTurn", &[("Player", 1)], "3");
    assert_eq!((first.printed(), first.word("Choice1"), first.word("Choice2")), ("1's turn\n", 3, 0));
    let second = Call::new(&game, "TakeTurn", &[("Player", 2)], "4 0 1");
    assert_eq!(second.printed(), "2's turn\nChoose 1, 2 or 3\n".repeat(2) + "2's turn\n");
    assert_eq!((second.word("Choice1"), second.word("Choice2")), (0, 1));
}

#[test]
fn each_pair_routine_judges_its_own_pair_only() {
    let game = game();
    // By player 1's choice, then player 2's.
    let verdicts = [
        ("RockScissors", [[0, 1, 0], [-1, 0, 0], [0, 0, 0]]),
        ("ScissorsPaper", [[0, 0, 0], [0, 0, 1], [0, -1, 0]]),
        ("PaperRock", [[0, 0, -1], [0, 0, 0], [1, 0, 0]]),
    ];
    for (routine, expected) in verdicts {
        let judge = |first, second| Call::new(&game, routine, &[("Choice1", first), ("Choice2", second)], "").result();
        assert_eq!([1, 2, 3].map(|first| [1, 2, 3].map(|second| judge(first, second))), expected, "{routine}");
    }
}

#[test]
fn player_win_announces_and_adds_one() {
    let game = game();
    let call = Call::new(&game, "playerWin", &[("Player", 2), ("Wins", 3)], "");
    assert_eq!((call.printed(), call.result()), ("2 wins\n", 4));
}
