//! Classes of MIPS instructions and their weights, for courses that score a compiler by what its output executes.

use mariner_runtime::driver::{CLASS_COUNT, Tally};
use mariner_runtime::mips::Class;
use mariner_runtime::mips::table::{Row, TABLE};

/// Indexed by what [`standard_class`] gives.
const STANDARD: [&str; 5] = ["divide", "multiply", "jump", "memory", "other"];

fn standard_class(row: &Row) -> u8 {
    match row.class() {
        Class::Divide => 0,
        Class::Multiply => 1,
        Class::Branch | Class::Jump | Class::Call => 2,
        Class::LoadStore(_) => 3,
        _ => 4,
    }
}

pub struct Classes {
    /// Each class's name and weight.
    classes: Vec<(String, f64)>,
    by_op: Vec<u8>,
}

impl Default for Classes {
    fn default() -> Self {
        let classes = STANDARD.iter().map(|&name| (name.to_owned(), 1.0)).collect();
        Self { classes, by_op: TABLE.iter().map(standard_class).collect() }
    }
}

impl Classes {
    /// The class of each `Op`, as the translator takes it.
    pub fn by_op(&self) -> Vec<u8> {
        self.by_op.clone()
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.classes.iter().position(|(known, _)| known == name)
    }

    /// Takes `NAME=MNEMONIC,...`, and moves those instructions into that class, which may be new.
    pub fn assign(&mut self, setting: &str) -> Result<(), String> {
        let (name, mnemonics) = setting.split_once('=').ok_or(format!("`{setting}` is not NAME=MNEMONIC,..."))?;
        let class = self.find(name).unwrap_or_else(|| {
            self.classes.push((name.to_owned(), 1.0));
            self.classes.len() - 1
        });
        if class >= CLASS_COUNT {
            return Err(format!("there can be at most {CLASS_COUNT} classes"));
        }
        for mnemonic in mnemonics.split(',').map(str::trim) {
            let row = TABLE.iter().find(|row| row.mnemonic.eq_ignore_ascii_case(mnemonic)).ok_or(format!(
                "`{mnemonic}` is not a machine instruction; a pseudo-instruction counts as what it expands to"
            ))?;
            self.by_op[row.op as usize] = class as u8;
        }
        Ok(())
    }

    /// Takes `NAME=WEIGHT`.
    pub fn weigh(&mut self, setting: &str) -> Result<(), String> {
        let parts = setting.split_once('=').and_then(|(name, weight)| Some((name, weight.parse::<f64>().ok()?)));
        let (name, weight) = parts.filter(|(_, it)| it.is_finite()).ok_or(format!("`{setting}` is not NAME=NUMBER"))?;
        let names: Vec<_> = self.classes.iter().map(|(name, _)| name.as_str()).collect();
        let class = self.find(name).ok_or(format!("there is no class `{name}`; there are {}", names.join(", ")))?;
        self.classes[class].1 = weight;
        Ok(())
    }

    /// What all the instructions cost.
    pub fn cost(&self, tally: &Tally) -> f64 {
        rounded(self.classes.iter().zip(tally.classes).map(|((_, weight), count)| weight * count as f64).sum())
    }

    /// A table with a row for each class, and one for the total.
    pub fn report(&self, tally: &Tally) -> String {
        let row = |name: &str, count: &str, weight: &str, cost: &str| {
            format!("{name:<10} {count:>14} {weight:>8} {cost:>16}\n")
        };
        let mut table = row("class", "count", "weight", "cost");
        for ((name, weight), count) in self.classes.iter().zip(tally.classes) {
            table += &row(name, &count.to_string(), &weight.to_string(), &rounded(weight * count as f64).to_string());
        }
        table + &row("total", &tally.classes.iter().sum::<u64>().to_string(), "", &self.cost(tally).to_string())
    }
}

/// To six places, so that three at 0.1 cost 0.3.
fn rounded(cost: f64) -> f64 {
    format!("{cost:.6}").parse().unwrap_or(cost)
}
