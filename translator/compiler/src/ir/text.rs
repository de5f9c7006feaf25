//! Prints a function, for people and for the optimiser's file tests.
//!
//! ```text
//! *block2(v5, v6):
//! *    v9 = load32 [v5 + array] may_fault
//! *    v10 = add v6, v9
//! *    v11 = overflows.add v6, v9
//! *    check add_overflow v11, v10, v9
//! *    branch v14, block2(v12, v10), block3
//! ```
//!
//! The lines of hot blocks in loops begin with `*`. A type is given where it is not `i32`.

use std::fmt::{self, Debug};

use cranelift_entity::EntitySet;
use mariner_runtime::image::{Address, Image, Program};
use mariner_runtime::mips::Register;

use super::cfg::Cfg;
use super::loops::Loop;
use super::{Access, Area, Callee, Edge, Exit, ExitKind, Function, Kind, Type, Unary, Value, Variable};

/// A function, with the image whose registers and labels it names.
pub struct Text<'a>(pub &'a Function, pub &'a Image);

/// `ShiftLeft` as `shift_left`.
fn name(variant: impl Debug) -> String {
    let words = format!("{variant:?}").replace('(', ".").replace(')', "");
    let spaced = words.char_indices().flat_map(|(index, letter)| {
        let starts_word = letter.is_uppercase() && words[..index].ends_with(char::is_lowercase);
        starts_word.then_some('_').into_iter().chain(letter.to_lowercase())
    });
    spaced.collect()
}

impl Text<'_> {
    fn value(&self, value: Value) -> String {
        match (self.0.as_constant(value), self.0[value].ty) {
            (None, _) => value.to_string(),
            (Some(bits), Type::F32) => format!("{:?}", f32::from_bits(bits as u32)),
            (Some(bits), Type::F64) => format!("{:?}", f64::from_bits(bits as u64)),
            (Some(small @ -0xffff..=0xffff), _) => small.to_string(),
            (Some(bits), ty) => format!("{:#x}", ty.unsigned(bits)),
        }
    }

    fn list(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn variable(&self, variable: Variable) -> String {
        match (variable, Register::all().nth(variable.index()), &self.1.program) {
            (Variable::FUEL, ..) => "fuel".into(),
            (Variable::JUMPED_FROM, ..) => "jumped_from".into(),
            (Variable::TARGET, ..) => "target".into(),
            (Variable::THREAD_POINTER, ..) => "thread_pointer".into(),
            (Variable::FLOAT_STATUS, ..) => "float_status".into(),
            (Variable::LINK, ..) => "link".into(),
            (_, None, _) => format!("class{}", variable.0 - Variable::class_counter(0).0),
            (_, Some(register), Program::Mips(_) | Program::Linux(_)) => register.to_string().replace(' ', ""),
            (_, Some(_), Program::Marie(_)) => "AC".into(),
        }
    }

    fn address(&self, root: Value, access: Access) -> String {
        let is_absolute = self.0.as_constant(root).is_some();
        let (unit, may_be_label) = match self.1.program {
            Program::Mips(_) | Program::Linux(_) => (1, is_absolute || access.offset > 0xffff),
            Program::Marie(_) => (2, is_absolute),
        };
        let label = self.1.symbols.at(Address(access.offset as u32 / unit)).filter(|_| may_be_label);
        let offset = match label {
            Some(label) => label.name.clone(),
            None if may_be_label => format!("{:#x}", access.offset),
            None => access.offset.to_string(),
        };
        match access.offset {
            _ if is_absolute => format!("[{offset}]"),
            0 => format!("[{root}]"),
            _ => format!("[{root} + {offset}]").replace("+ -", "- "),
        }
    }

    fn access(&self, verb: &str, access: Access, args: &[Value]) -> String {
        let operands = [self.address(args[0], access)].into_iter().chain(args[1..].iter().map(|&it| self.value(it)));
        let flags = [
            (access.signed, " signed"),
            (access.area == Area::Frame, " frame"),
            (access.area == Area::Unnamed, " unnamed"),
            (access.area == Area::Marks, " marks"),
            (access.may_fault, " may_fault"),
            (access.no_wrap, " no_wrap"),
            (access.scales, " scales"),
        ];
        let flags: String = flags.into_iter().filter_map(|(holds, flag)| holds.then_some(flag)).collect();
        format!("{verb}{} {}{flags}", 8 * access.bytes, operands.collect::<Vec<_>>().join(", "))
    }

    fn call(&self, callee: Callee, args: &[Value]) -> String {
        match callee {
            Callee::Direct(entry) => match self.1.symbols.at(entry) {
                Some(label) => format!("{}({})", label.name, self.list(args)),
                None => format!("{:#x}({})", entry.0, self.list(args)),
            },
            Callee::Indirect => format!("[{}]({})", self.value(args[0]), self.list(&args[1..])),
            Callee::ReadFloatStatus | Callee::WriteFloatStatus => format!("{}({})", name(callee), self.list(args)),
            Callee::Service(memory) => format!("service({}) memory.{}", self.list(args), name(memory)),
        }
    }

    /// One node, as a line without its indentation.
    pub fn node(&self, value: Value) -> String {
        let node = &self.0[value];
        let args = self.list(&node.args);
        let computed = match node.kind {
            Kind::Store(access) => return self.access("store", access, &node.args),
            Kind::Spill(variable) => return format!("spill {}, {args}", self.variable(variable)),
            Kind::Check(fault) => return format!("check {} {args}", name(fault)),
            Kind::RecordCall => return format!("record_call {args}"),
            Kind::Load(access) => self.access("load", access, &node.args),
            Kind::Reload(variable) => format!("reload {}", self.variable(variable)),
            Kind::Call(callee) => format!("call {}", self.call(callee, &node.args)),
            Kind::Unary(Unary::Unmapped(span)) => format!("unmapped {args}, {}", span.more + 1),
            Kind::Unary(op) => format!("{} {args}", name(op)),
            Kind::Binary(op) => format!("{} {args}", name(op)),
            Kind::Compare(op) => format!("{} {args}", name(op)),
            other => format!("{} {args}", name(other)),
        };
        format!("{} = {}", self.definition(value), computed.trim_end())
    }

    fn definition(&self, value: Value) -> String {
        match self.0[value].ty {
            Type::I32 => value.to_string(),
            ty => format!("{value}: {}", name(ty)),
        }
    }

    fn edge(&self, edge: &Edge) -> String {
        if edge.args.is_empty() { edge.to.to_string() } else { format!("{}({})", edge.to, self.list(&edge.args)) }
    }

    fn exit(&self, exit: &Exit) -> String {
        let (args, edges) = (self.list(&exit.args), exit.edges.iter().map(|edge| self.edge(edge)).collect::<Vec<_>>());
        match &exit.kind {
            ExitKind::Jump => format!("jump {}", edges.join(", ")),
            ExitKind::Branch => format!("branch {args}, {}", edges.join(", ")),
            ExitKind::Table => format!("table {args}, {}", edges.join(", ")),
            ExitKind::Return => format!("return {args}"),
            ExitKind::TailCall(callee) => format!("tail_call {}", self.call(*callee, &exit.args)),
        }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut in_loop = EntitySet::new();
        Loop::find(self.0).iter().flat_map(|found| &found.blocks).for_each(|&block| _ = in_loop.insert(block));
        for id in Cfg::new(self.0).order {
            let block = &self.0[id];
            let margin = if !block.cold && in_loop.contains(id) { '*' } else { ' ' };
            let params: Vec<_> = block.params.iter().map(|&param| self.definition(param)).collect();
            let params = if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
            writeln!(out, "{margin}{id}{params}:{}", if block.cold { " cold" } else { "" })?;
            block.body.iter().try_for_each(|&value| writeln!(out, "{margin}    {}", self.node(value)))?;
            writeln!(out, "{margin}    {}", self.exit(&block.exit))?;
        }
        Ok(())
    }
}
