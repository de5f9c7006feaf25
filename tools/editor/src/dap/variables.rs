//! Registers and labelled data, as the editor's tree of variables. Each is known by the name that a user would type.

use dapts::{DataBreakpointInfoArguments, EvaluateArguments, SetVariableArguments, ValueFormat, VariablesArguments};
use mariner_inspect::debug::{Declared, Session, Storage};
use mariner_runtime::image::Address;
use mariner_runtime::mips::Register;
use serde_json::{Value, json};

use super::client::Answer;
use super::code::reference;

/// No more of a label's words are listed.
const MOST_WORDS: u32 = 1024;

/// What can be opened.
#[derive(Clone, PartialEq)]
enum Node {
    Registers,
    Floats,
    Coprocessor,
    Data,
    /// A label's words.
    Words(String),
    /// One register or word, in each format.
    Formats(String),
}

/// A node's reference is its position, from 1.
#[derive(Default)]
pub struct Variables(Vec<Node>);

fn is_marie(session: &Session) -> bool {
    session.data_path().is_some()
}

fn wants_hex(format: Option<ValueFormat>) -> bool {
    format.is_some_and(|format| format.hex == Some(true))
}

impl Variables {
    fn reference(&mut self, node: Node) -> usize {
        1 + self.0.iter().position(|known| *known == node).unwrap_or_else(|| {
            self.0.push(node);
            self.0.len() - 1
        })
    }

    fn node(&self, reference: u32) -> Option<Node> {
        self.0.get((reference as usize).checked_sub(1)?).cloned()
    }

    pub fn scopes(&mut self, session: &Session) -> Value {
        let mut scopes = vec![("Registers", Node::Registers), ("Data", Node::Data)];
        scopes.extend((!is_marie(session)).then_some(("Floating point", Node::Floats)));
        scopes.extend((!session.control_registers().is_empty()).then_some(("Coprocessor 0", Node::Coprocessor)));
        let scope =
            |(name, node)| json!({"name": name, "variablesReference": self.reference(node), "expensive": false});
        json!({"scopes": scopes.into_iter().map(scope).collect::<Vec<_>>()})
    }

    pub fn list(&mut self, session: &Session, asked: VariablesArguments) -> Answer {
        let is_flag = |register| (0..8).map(Register::flag).any(|flag| flag == register);
        let is_float = |storage| matches!(storage, Storage::Register(it) if it.is_float() || is_flag(it));
        let registers =
            |floats| session.registers().into_iter().filter(move |it| is_float(it.storage) == floats).map(|it| it.name);
        let names: Vec<String> = match self.node(asked.variables_reference).ok_or("there is no such variable")? {
            Node::Registers => ["$pc".into()].into_iter().chain(registers(false)).collect(),
            Node::Floats => registers(true).collect(),
            Node::Coprocessor => session.control_registers().into_iter().map(|it| it.name).collect(),
            Node::Data => session
                .labels()
                .filter(|it| it.declared != Declared::Code)
                .take(MOST_WORDS as usize)
                .map(|it| it.name)
                .collect(),
            Node::Words(name) => {
                let (size, stride) =
                    (session.label(&name).map_or(0, |label| label.size), if is_marie(session) { 1 } else { 4 });
                (0..size).step_by(stride).take(MOST_WORDS as usize).map(|offset| format!("{name}+{offset}")).collect()
            }
            Node::Formats(name) => return Ok(json!({"variables": formats(session, &name)?})),
        };
        let is_hex = wants_hex(asked.format);
        let variables: Vec<_> = names.iter().filter_map(|name| self.describe(session, name, is_hex).ok()).collect();
        Ok(json!({"variables": variables}))
    }

    fn describe(&mut self, session: &Session, name: &str, is_hex: bool) -> Answer {
        let value = session.value(session.storage(name)?).ok_or("that has no value")?;
        let label = session.label(name).filter(|label| label.declared != Declared::Code);
        let is_long = label.as_ref().is_some_and(|label| label.size > if is_marie(session) { 1 } else { 4 });
        let address = match (value.storage, &label) {
            (_, Some(label)) => label.address,
            (Storage::Word(address), _) => address,
            _ => Address(value.bits as u32),
        };
        let text = match label {
            _ if is_hex && !is_long => format!("{:#x}", value.bits),
            Some(label) if !label.contents.is_empty() => label.contents,
            _ => value.text,
        };
        let children = self.reference(if is_long { Node::Words(name.into()) } else { Node::Formats(name.into()) });
        Ok(json!({
            "name": name, "evaluateName": name, "value": text,
            "variablesReference": children, "memoryReference": reference(address)
        }))
    }

    /// The register or word that a child of that node stands for.
    fn meant(&self, parent: u32, child: String) -> String {
        if let Some(Node::Formats(name)) = self.node(parent) { name } else { child }
    }

    pub fn set(&mut self, session: &mut Session, asked: SetVariableArguments) -> Answer {
        let name = self.meant(asked.variables_reference, asked.name.clone());
        for command in session.assignment(&name, asked.value.trim())? {
            session.obey(command).map_err(|refusal| refusal.to_string())?;
        }
        let in_format = formats(session, &name)?.into_iter().find(|it| name != asked.name && it["name"] == asked.name);
        in_format.map_or_else(|| self.describe(session, &name, wants_hex(asked.format)), Ok)
    }

    pub fn evaluate(&mut self, session: &Session, asked: EvaluateArguments) -> Answer {
        let mut described = self.describe(session, asked.expression.trim(), wants_hex(asked.format))?;
        described["result"] = described["value"].take();
        Ok(described)
    }

    pub fn watchable(&self, session: &Session, asked: DataBreakpointInfoArguments) -> Value {
        let name = self.meant(asked.variables_reference.unwrap_or(0), asked.name);
        match session.storage(&name) {
            Ok(_) => json!({"dataId": name, "description": name, "accessTypes": ["write"]}),
            Err(why) => json!({"dataId": null, "description": why}),
        }
    }
}

fn formats(session: &Session, name: &str) -> Result<Vec<Value>, String> {
    let storage = session.storage(name)?;
    let bits = session.value(storage).ok_or("that has no value")?.bits as u32;
    let (signed, width) = if is_marie(session) { ((bits as i16).into(), 16) } else { (bits as i32, 32) };
    let mut all = vec![
        ("decimal", signed.to_string()),
        ("unsigned", bits.to_string()),
        ("hexadecimal", format!("0x{bits:0digits$x}", digits = width / 4)),
        ("binary", format!("{bits:0width$b}")),
        ("character", format!("{:?}", char::from(bits as u8))),
    ];
    all.extend((!is_marie(session)).then(|| ("float", format!("{:?}", f32::from_bits(bits)))));
    if let Storage::Register(register) = storage
        && register.is_float()
        && register.index() % 2 == 0
    {
        all.extend(session.value(Storage::Double(register)).map(|double| ("double", double.text)));
    }
    // Only these are read back as they are shown.
    let can_be_set = |format| {
        matches!(format, "decimal" | "unsigned" | "hexadecimal" | "character")
            && !matches!(storage, Storage::Register(it) if it.is_float())
    };
    let variable = |(format, text): (&'static str, String)| {
        let attributes = Vec::from_iter((!can_be_set(format)).then_some("readOnly"));
        json!({"name": format, "value": text, "variablesReference": 0, "presentationHint": {"attributes": attributes}})
    };
    Ok(all.into_iter().map(variable).collect())
}
