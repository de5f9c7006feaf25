//! The calls of a case: what each is given, and what it must leave.

use serde_spanned::Spanned;

use super::file::{Assignments, CallFile};
use super::mistake::{Mistake, with_choices};
use crate::key::{register, split_offset};
use crate::value::{Value, Written};

pub struct Call {
    /// Without one, the whole program runs.
    pub routine: Option<String>,
    pub set: Vec<(String, Value)>,
    /// What is pushed, from `0($sp)` up.
    pub stack: Vec<Value>,
    pub expect: Vec<(String, Value)>,
    /// What a model solution is to add to `expect`.
    pub record: Vec<String>,
    /// Names for later calls to use, each with the register or label that gives its value.
    pub keep: Vec<(String, String)>,
}

pub fn blocks(written: Option<Assignments>) -> Result<Vec<(String, Value)>, Mistake> {
    let block = |(name, written): (String, Spanned<Written>)| Ok((new_name(name, &written)?, value(&written, &[])?));
    written.unwrap_or_default().into_iter().map(block).collect()
}

pub fn sequence(written: impl Iterator<Item = CallFile>) -> Result<Vec<Call>, Mistake> {
    let mut calls: Vec<Call> = Vec::new();
    for call in written {
        let kept: Vec<_> = calls.iter().flat_map(|call| &call.keep).map(|(name, _)| name.as_str()).collect();
        let assignment = |(key, written): (String, Spanned<Written>)| {
            check_key(&key, &written)?;
            Ok((key, value(&written, &kept)?))
        };
        let assignments = |written: Option<Assignments>| {
            written.unwrap_or_default().into_iter().map(assignment).collect::<Result<Vec<_>, Mistake>>()
        };
        // As in a register, except that `space` leaves a gap.
        let argument = |written: &Spanned<Written>| {
            Ok(match value(written, &kept)? {
                Value::Whole(_, number) => Value::Whole(4, number),
                value if value.is_indirect() && !matches!(value, Value::Space(_)) => value.pointer(),
                value => value,
            })
        };
        let keep = |(name, key): (String, Spanned<String>)| {
            check_key(key.get_ref(), &key)?;
            Ok((new_name(name, &key)?, key.into_inner()))
        };
        calls.push(Call {
            routine: call.call,
            set: assignments(call.set)?,
            stack: call.stack.iter().flatten().map(argument).collect::<Result<_, Mistake>>()?,
            expect: assignments(call.expect)?,
            record: call.record.unwrap_or_default(),
            keep: call.keep.unwrap_or_default().into_iter().map(keep).collect::<Result<_, Mistake>>()?,
        });
    }
    Ok(calls)
}

fn value(written: &Spanned<Written>, kept: &[&str]) -> Result<Value, Mistake> {
    let value = Value::new(written.get_ref()).map_err(|why| (why.to_owned(), written.span()))?;
    if let Some(name) = value.kept_names().into_iter().find(|name| !kept.contains(name)) {
        return Err((with_choices(&format!("no earlier call keeps `{name}`"), name, kept), written.span()));
    }
    Ok(value)
}

fn check_key<T>(key: &str, beside: &Spanned<T>) -> Result<(), Mistake> {
    let (base, _) = split_offset(key);
    if base.starts_with('$') && !base.ends_with(':') && register(base).is_none() {
        return Err((format!("there is no register `{base}`"), beside.span()));
    }
    Ok(())
}

/// A name that can be told from a register and from an address.
fn new_name<T>(name: String, beside: &Spanned<T>) -> Result<String, Mistake> {
    let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if !is_word || register(&name).is_some() || name.eq_ignore_ascii_case("ac") {
        let help = "a name is a letter, then letters, digits and `_`, and is not that of a register";
        return Err((format!("`{name}` cannot be a name\n{help}"), beside.span()));
    }
    Ok(name)
}
