// Assembles a program, translates it to native code, and runs it.

use mariner_translator::assemble;
use mariner_translator::engine::Tally;
use mariner_translator::runtime::{Ending, Host, Machine};
use mariner_translator::translate::{Options, Translation};

const SOURCE: &str = "
        li    $v0, 5            # Reads a number,
        syscall
again:  addu  $a0, $a0, $v0     # sums all up to it,
        addi  $v0, $v0, -1
        bgtz  $v0, again
        li    $v0, 1            # and prints the sum.
        syscall
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let assembled = assemble::text("sum.asm", SOURCE, &assemble::Options::default());
    let image = assembled.map_err(|errors| errors.render(false))?.image;
    let code = Translation::new(&image, &Options::default())?;

    let mut machine = Machine::new(&image, Host::in_memory("1000\n"), &[]);
    let ending = code.run(&mut machine, u64::MAX, &mut Tally::default());
    let printed = str::from_utf8(machine.host().captured())?;
    println!("{printed}");
    assert_eq!((ending, printed), (Some(Ending::Exit(0)), "500500"));
    Ok(())
}
