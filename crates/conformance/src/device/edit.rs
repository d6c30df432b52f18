//! Makes small changes to the declarations of a module, and leaves its code alone.
//!
//! This works on the words, so that a fault in our reader or writer cannot hide itself.

use anyhow::{Context, Result};
use lapidary_grammar::{Decoration, Opcode, StorageClass, instructions};
use lapidary_judges::files;

const HEADER_WORDS: usize = 5;
const BOUND: usize = 3;

/// What decorations apply to: an id, or a member of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub id: u32,
    pub member: Option<u32>,
}

impl From<u32> for Target {
    fn from(id: u32) -> Self {
        Self { id, member: None }
    }
}

/// A module, as a list of instructions, and one of its entry points.
pub struct Editor {
    header: Vec<u32>,
    pub instructions: Vec<(Opcode, Vec<u32>)>,
    /// The id of the entry point's function.
    pub function: u32,
}

impl Editor {
    pub fn new(words: &[u32], entry: &str) -> Result<Self> {
        let all: Vec<_> =
            instructions(words).map(|(_, op, operands)| (op, operands.to_vec())).collect();
        let mut entries = all.iter().filter(|it| it.0 == Opcode::EntryPoint);
        let is_named =
            |name| files::bytes(name).split(|&it| it == 0).next() == Some(entry.as_bytes());
        let found = entries.find(|it| is_named(&it.1[2..]));
        let function = found.with_context(|| format!("it has no entry point `{entry}`"))?.1[1];
        Ok(Self { header: words[..HEADER_WORDS].into(), instructions: all, function })
    }

    pub fn finish(self) -> Vec<u32> {
        let mut words = self.header;
        for (opcode, operands) in self.instructions {
            words.push((operands.len() as u32 + 1) << 16 | opcode.0);
            words.extend(operands);
        }
        words
    }

    /// The operands of each instruction with this opcode.
    pub fn all(&self, opcode: Opcode) -> impl Iterator<Item = &[u32]> {
        self.instructions.iter().filter(move |it| it.0 == opcode).map(|it| &it.1[..])
    }

    /// Adds an instruction to the section that it belongs in.
    pub fn add(&mut self, opcode: Opcode, operands: &[u32]) {
        let find = |test: fn(Opcode) -> bool| self.instructions.iter().position(|it| test(it.0));
        let position = match opcode {
            Opcode::Capability => Some(0),
            Opcode::Extension => find(|it| it != Opcode::Capability),
            Opcode::ExecutionMode => {
                self.instructions.iter().rposition(|it| it.0 == Opcode::EntryPoint).map(|it| it + 1)
            }
            Opcode::Decorate | Opcode::MemberDecorate => find(is_type),
            _ => find(|it| it == Opcode::Function),
        };
        let position = position.expect("a module has an entry point, with a function and its type");
        self.instructions.insert(position, (opcode, operands.into()));
    }

    /// Declares a type, or with `ty` a constant or a variable, and gives its id.
    pub fn declare(&mut self, opcode: Opcode, ty: Option<u32>, operands: &[u32]) -> u32 {
        // Only aggregates and pointers may be declared twice.
        let is_unique = matches!(opcode, Opcode::TypeInt | Opcode::TypeFloat);
        if let Some(old) = self.all(opcode).find(|it| is_unique && it[1..] == *operands) {
            return old[0];
        }
        let id = self.header[BOUND];
        self.header[BOUND] += 1;
        self.add(opcode, &[ty.as_slice(), &[id], operands].concat());
        id
    }

    /// The opcode of a type, and its operands after its id.
    pub fn ty(&self, id: u32) -> (Opcode, &[u32]) {
        let found = self.instructions.iter().find(|it| is_type(it.0) && it.1[0] == id);
        found.map_or((Opcode::Nop, &[]), |(opcode, operands)| (*opcode, &operands[1..]))
    }

    fn entry_point(&self) -> usize {
        let is_ours = |it: &(_, Vec<_>)| it.0 == Opcode::EntryPoint && it.1[1] == self.function;
        self.instructions.iter().position(is_ours).expect("`new` found it")
    }

    /// The entry point's variables of one storage class, each with the type that it holds.
    pub fn interface(&self, class: StorageClass) -> Vec<(u32, u32)> {
        let operands = &self.instructions[self.entry_point()].1[2..];
        // The last word of the name is the first that ends with a zero.
        let listed = &operands[operands.iter().take_while(|&&it| it >> 24 != 0).count() + 1..];
        let variables =
            self.all(Opcode::Variable).filter(|it| it[2] == class.0 && listed.contains(&it[1]));
        variables.filter_map(|it| Some((it[1], *self.ty(it[0]).1.get(1)?))).collect()
    }

    pub fn add_to_interface(&mut self, variable: u32) {
        let position = self.entry_point();
        self.instructions[position].1.push(variable);
    }

    /// The operands of a decoration, if the target has it.
    pub fn decoration(&self, target: impl Into<Target>, kind: Decoration) -> Option<&[u32]> {
        let (opcode, start) = target.into().decorated(kind);
        self.all(opcode).find_map(|operands| operands.strip_prefix(&start[..]))
    }

    /// The only operand of a decoration.
    pub fn word(&self, target: impl Into<Target>, kind: Decoration) -> Option<u32> {
        self.decoration(target, kind)?.first().copied()
    }

    pub fn undecorate(&mut self, target: impl Into<Target>, kind: Decoration) {
        let (opcode, start) = target.into().decorated(kind);
        self.instructions.retain(|it| it.0 != opcode || !it.1.starts_with(&start));
    }

    /// Adds a decoration, in place of any of its kind.
    pub fn decorate(&mut self, target: impl Into<Target>, kind: Decoration, operands: &[u32]) {
        let target = target.into();
        self.undecorate(target, kind);
        let (opcode, start) = target.decorated(kind);
        self.add(opcode, &[&start, operands].concat());
    }
}

impl Target {
    /// How an instruction starts that gives it a decoration.
    fn decorated(self, kind: Decoration) -> (Opcode, Vec<u32>) {
        match self.member {
            Some(member) => (Opcode::MemberDecorate, vec![self.id, member, kind.0]),
            None => (Opcode::Decorate, vec![self.id, kind.0]),
        }
    }
}

fn is_type(opcode: Opcode) -> bool {
    (Opcode::TypeVoid.0..=Opcode::TypeFunction.0).contains(&opcode.0)
}
