//! The globals of a module: their names, types and decorations.
//!
//! This reads the words itself, so that a fault of our reader cannot reach the unoptimised tests.

use std::collections::{HashMap, HashSet};

use lapidary_grammar::{
    Decoration, InstructionClass, Opcode, StorageClass, Word, classify, instructions,
};
use lapidary_judges::files::string;

/// A global variable.
#[derive(Clone, Copy)]
pub struct Variable {
    pub id: u32,
    /// The type that it holds.
    pub ty: u32,
    pub class: StorageClass,
}

/// What a path such as `[1].colour` picks out of a type.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The locations before it.
    pub location: u32,
    /// The bytes before it, in a block.
    pub offset: u32,
    pub matrix_stride: u32,
    pub is_row_major: bool,
}

/// How to count locations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// A matrix takes one.
    Uniform,
    /// A matrix takes one for each column.
    Attribute,
    /// As an attribute, but a vector of over 16 bytes takes two.
    Varying,
}

/// An id, or a member of a struct.
type Target = (u32, Option<u32>);

/// A valid module's declarations.
#[derive(Default)]
pub struct Interface<'a> {
    words: &'a [u32],
    pub variables: Vec<Variable>,
    names: HashMap<Target, String>,
    /// Where each decoration's last word is, which is its value if it has one.
    decorations: HashMap<(Target, Decoration), usize>,
    /// Each type and constant, without its result.
    definitions: HashMap<u32, (Opcode, &'a [u32])>,
    used: HashSet<u32>,
}

impl<'a> Interface<'a> {
    pub fn read(words: &'a [u32]) -> Self {
        let mut this = Self { words, ..Self::default() };
        let mut in_code = false;
        for (offset, opcode, operands) in instructions(words) {
            in_code |= opcode == Opcode::Function;
            let last = offset + operands.len();
            match (opcode, operands) {
                _ if in_code => this.note_uses(opcode, operands),
                (Opcode::Name, [id, text @ ..]) => {
                    _ = this.names.insert((*id, None), string(text).0)
                }
                (Opcode::MemberName, [id, member, text @ ..]) => {
                    this.names.insert((*id, Some(*member)), string(text).0);
                }
                (Opcode::Decorate, &[id, kind, ..]) => {
                    this.decorations.insert(((id, None), Decoration(kind)), last);
                }
                (Opcode::MemberDecorate, &[id, member, kind, ..]) => {
                    this.decorations.insert(((id, Some(member)), Decoration(kind)), last);
                }
                (Opcode::Variable, &[pointer, id, class, ..]) => {
                    let ty = this.definitions[&pointer].1[1];
                    this.variables.push(Variable { id, ty, class: StorageClass(class) });
                }
                (Opcode::Constant | Opcode::SpecConstant, [_, id, rest @ ..]) => {
                    this.definitions.insert(*id, (opcode, rest));
                }
                (_, [id, rest @ ..]) if opcode.class() == InstructionClass::TypeDeclaration => {
                    this.definitions.insert(*id, (opcode, rest));
                }
                _ => {}
            }
        }
        this
    }

    fn note_uses(&mut self, opcode: Opcode, operands: &[u32]) {
        let Some(info) = opcode.info() else { return };
        let rest = &operands[usize::from(info.has_type) + usize::from(info.has_result)..];
        _ = classify(info.operands, rest, |word| {
            if let Word::Id(id) = word {
                self.used.insert(id);
            }
        });
    }

    /// Whether any function mentions the variable. The driver drops those that none does.
    pub fn is_used(&self, variable: Variable) -> bool {
        self.used.contains(&variable.id)
    }

    /// What stages match it by: a block's name, or else its own.
    pub fn name(&self, variable: Variable) -> &str {
        let id = self.block(variable).unwrap_or(variable.id);
        self.names.get(&(id, None)).map_or("", String::as_str)
    }

    /// The block that the variable is, or is an array of.
    pub fn block(&self, variable: Variable) -> Option<u32> {
        let (ty, _) = self.elements(variable.ty);
        let has = |kind| self.position(ty, kind).is_some();
        (has(Decoration::Block) || has(Decoration::BufferBlock)).then_some(ty)
    }

    pub fn is_uniform_buffer(&self, variable: Variable) -> bool {
        let (ty, _) = self.elements(variable.ty);
        variable.class == StorageClass::Uniform && self.position(ty, Decoration::Block).is_some()
    }

    /// Whether the variable, or the block that it is, has one value for a whole patch.
    pub fn is_patch(&self, variable: Variable) -> bool {
        let member = (self.elements(variable.ty).0, Some(0));
        let targets = [(variable.id, None), member];
        targets.iter().any(|&target| self.decorations.contains_key(&(target, Decoration::Patch)))
    }

    /// Where the value of an id's decoration is among the words.
    pub fn position(&self, id: u32, kind: Decoration) -> Option<usize> {
        self.decorations.get(&((id, None), kind)).copied()
    }

    pub fn decoration(&self, id: u32, kind: Decoration) -> Option<u32> {
        self.value((id, None), kind)
    }

    fn value(&self, target: Target, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(target, kind)).map(|&position| self.words[position])
    }

    /// An array's element type and length.
    pub fn array(&self, ty: u32) -> Option<(u32, u32)> {
        let (Opcode::TypeArray, &[element, length]) = self.definitions[&ty] else { return None };
        Some((element, self.definitions.get(&length).map_or(1, |(_, value)| value[0])))
    }

    /// The type under all arrays, and how many of it they hold.
    pub fn elements(&self, ty: u32) -> (u32, u32) {
        let Some((element, length)) = self.array(ty) else { return (ty, 1) };
        let (innermost, count) = self.elements(element);
        (innermost, count * length)
    }

    /// How many locations a type takes.
    pub fn locations(&self, ty: u32, counting: Counting) -> u32 {
        let (ty, count) = self.elements(ty);
        let each = |ty| self.locations(ty, counting);
        let one = match (self.definitions[&ty], counting) {
            ((Opcode::TypeStruct, members), _) => members.iter().copied().map(each).sum(),
            (_, Counting::Uniform) => 1,
            ((Opcode::TypeMatrix, &[column, columns]), _) => columns * each(column),
            ((Opcode::TypeVector, &[scalar, lanes]), Counting::Varying) => {
                (self.definitions[&scalar].1.first().unwrap_or(&32) * lanes).div_ceil(128)
            }
            _ => 1,
        };
        count * one
    }

    /// Follows the steps of a path, which are indices and members' names.
    pub fn part(&self, mut ty: u32, steps: &[&str], counting: Counting) -> Option<Part> {
        let mut part = Part::default();
        for step in steps {
            if let Some((element, length)) = self.array(ty) {
                let index = step.parse().ok().filter(|&index: &u32| index < length)?;
                part.location += index * self.locations(element, counting);
                part.offset += index * self.decoration(ty, Decoration::ArrayStride).unwrap_or(0);
                ty = element;
                continue;
            }
            let (Opcode::TypeStruct, members) = self.definitions[&ty] else { return None };
            let is_named =
                |&index: &u32| self.names.get(&(ty, Some(index))).is_some_and(|name| name == step);
            let index = (0..members.len() as u32).find(is_named)?;
            let value = |kind| self.value((ty, Some(index)), kind);
            let before = members[..index as usize].iter();
            part.location += before.map(|&ty| self.locations(ty, counting)).sum::<u32>();
            part.offset += value(Decoration::Offset).unwrap_or(0);
            part.matrix_stride = value(Decoration::MatrixStride).unwrap_or(0);
            part.is_row_major = value(Decoration::RowMajor).is_some();
            ty = members[index as usize];
        }
        Some(part)
    }
}
