//! What each id stands for.

use lapidary_grammar::{Operand, Word};
use lapidary_ir::debug::RecordId;
use lapidary_ir::{Op, Type, Value};
use smallvec::SmallVec;

use super::annotations::RawAnnotationId;
use super::words::Words;
use super::{Parsed, Reader};

pub type Operands = SmallVec<[Value; 8]>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Def {
    #[default]
    None,
    /// `signed` is what its type said before it became signless.
    Value {
        value: Value,
        signed: bool,
    },
    Type(Type),
    /// A struct that so far only a forward pointer has named.
    Promised(Type),
    /// An `OpTypeFunction`, at this offset.
    Signature(u32),
    Block(u32),
    GlslSet,
    /// `NonSemantic.Shader.DebugInfo`
    DebugSet,
    Record(RecordId),
    /// Another set of debug instructions, or a debug instruction that nothing can name.
    Dropped,
    DecorationGroup,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub def: Def,
    /// The last of its names and decorations.
    pub annotation: Option<RawAnnotationId>,
}

#[derive(Default)]
pub struct Ids {
    entries: Vec<Entry>,
    bound: u32,
}

impl Ids {
    /// The table grows with the ids that turn up, whatever bound the header claims.
    pub fn new(bound: u32, module_words: usize) -> Self {
        Self { entries: vec![Entry::default(); module_words.min(bound as usize)], bound }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Def {
        let Some(entry) = self.entries.get(id as usize) else {
            std::hint::cold_path();
            return Def::None;
        };
        entry.def
    }

    #[inline]
    pub fn entry(&mut self, id: u32) -> Parsed<&mut Entry> {
        if id != 0 && (id as usize) < self.entries.len() {
            return Ok(&mut self.entries[id as usize]);
        }
        self.grow(id)
    }

    #[cold]
    fn grow(&mut self, id: u32) -> Parsed<&mut Entry> {
        if id == 0 || id >= self.bound {
            invalid!("id %{id} is not between 0 and the bound of {}", self.bound);
        }
        self.entries.resize(id as usize + 1, Entry::default());
        Ok(&mut self.entries[id as usize])
    }

    /// Gives the last of the id's annotations.
    #[inline]
    pub fn define(&mut self, id: u32, def: Def) -> Parsed<Option<RawAnnotationId>> {
        let entry = self.entry(id)?;
        if entry.def != Def::None {
            invalid!("%{id} is defined twice");
        }
        entry.def = def;
        Ok(entry.annotation)
    }

    /// Refuses an id that is not what its place needs.
    #[cold]
    pub fn mistaken<T>(&self, id: u32, wanted: &str) -> Parsed<T> {
        match self.get(id) {
            Def::None | Def::Promised(_) => invalid!("%{id} is used where it is not defined"),
            _ => invalid!("%{id} is not {wanted}"),
        }
    }

    #[inline]
    pub fn ty(&self, id: u32) -> Parsed<Type> {
        match self.get(id) {
            Def::Type(ty) => Ok(ty),
            _ => self.mistaken(id, "a type"),
        }
    }
}

impl Reader<'_> {
    /// The value of `id`, as the next instruction may use it.
    #[inline(always)]
    pub(super) fn value(&mut self, id: u32) -> Parsed<Value> {
        match self.ids.get(id) {
            Def::Value { value, .. } if self.scopes.sees(value) => Ok(value),
            _ => self.distant_value(id),
        }
    }

    #[cold]
    fn distant_value(&mut self, id: u32) -> Parsed<Value> {
        match self.ids.get(id) {
            Def::Value { value, .. } => match self.bring_into_scope(value) {
                Some(value) => Ok(value),
                None => invalid!("the definition of %{id} does not dominate its use"),
            },
            _ => self.ids.mistaken(id, "a value"),
        }
    }

    /// Appends the operands that the grammar describes. Any id will do, a type's too.
    ///
    /// With `keep_signs`, a signed integer comes through [`Op::Signed`].
    pub(super) fn by_grammar(
        &mut self,
        grammar: &[Operand],
        words: Words,
        keep_signs: bool,
        operands: &mut Operands,
    ) -> Parsed {
        words.classify(grammar, |word| {
            operands.push(match word {
                Word::Literal(word) => self.module.literal(word),
                Word::String(words) => self.module.text(&Words(words).bytes()?),
                Word::Id(id) => match self.ids.get(id) {
                    Def::Type(ty) => self.module.type_name(ty),
                    Def::Value { signed: true, .. } if keep_signs => {
                        let value = self.value(id)?;
                        let ty = self.module.types.signed(self.module[value].ty);
                        let signed = self.module.add(Op::Signed, ty, &[value]);
                        self.append(signed)
                    }
                    _ => self.value(id)?,
                },
            });
            Ok(())
        })
    }
}
