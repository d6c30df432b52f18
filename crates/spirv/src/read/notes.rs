//! Names and decorations, which come before what they describe and wait for it here.

use std::num::NonZeroU32;

use lapidary_grammar::{Count, Decoration, EnumKind, Kind, Opcode, Operand};
use lapidary_ir::float::FAST_MATH_BITS;
use lapidary_ir::{Annotation, Flags, Op, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::ids::{Def, Operands};
use super::words::{Raw, Words};
use super::{Reader, Step};
use crate::mapping::FLAG_DECORATIONS;

/// One more than an index into [`Notes`].
pub type NoteId = NonZeroU32;

#[derive(Clone, Copy)]
pub struct Note<'a> {
    pub is_name: bool,
    /// The member of a struct that it describes.
    pub member: Option<u32>,
    /// The name, or the decoration and its operands.
    pub words: Words<'a>,
    pub offset: usize,
    earlier: Option<NoteId>,
}

impl Note<'_> {
    /// The decoration, if it is one, and its operands.
    pub fn decoration(&self) -> Option<(Decoration, &[u32])> {
        let (&kind, operands) = self.words.0.split_first().filter(|_| !self.is_name)?;
        Some((Decoration(kind), operands))
    }
}

#[derive(Default)]
pub struct Notes<'a> {
    all: Vec<Note<'a>>,
    /// Decorations with ids, which may be defined after the decorated value.
    deferred: Vec<(Value, Note<'a>)>,
    has_groups: bool,
}

impl<'a> Notes<'a> {
    pub fn with_capacity(notes: usize) -> Self {
        Self { all: Vec::with_capacity(notes), ..Self::default() }
    }

    /// The notes of one id, in the module's order.
    #[inline(always)]
    pub fn list(&self, mut last: Option<NoteId>) -> SmallVec<[Note<'a>; 4]> {
        let mut notes = SmallVec::<[Note; 4]>::new();
        while let Some(id) = last {
            let note = self.all[id.get() as usize - 1];
            notes.push(note);
            last = note.earlier;
        }
        notes.reverse();
        // A decoration may come through several groups, but may be written out only once.
        if self.has_groups {
            let mut seen = FxHashSet::default();
            notes.retain(|note| seen.insert((note.is_name, note.member, note.words.0)));
        }
        notes
    }
}

impl<'a> Reader<'a> {
    /// Files an `OpName`, an `OpDecorate` or one of their kin under its target.
    #[inline]
    pub(super) fn note(&mut self, Raw { opcode, offset, mut words }: Raw<'a>) -> Step {
        use Opcode as O;
        let target = words.next()?;
        let of_member =
            !matches!(opcode, O::Name | O::Decorate | O::DecorateId | O::DecorateString);
        let member = of_member.then(|| words.next()).transpose()?;
        let is_name = matches!(opcode, O::Name | O::MemberName);
        self.file(target, Note { is_name, member, words, offset, earlier: None })
    }

    /// Gives each target of an `OpGroupDecorate` or `OpGroupMemberDecorate` the group's notes.
    pub(super) fn apply_group(&mut self, Raw { opcode, mut words, .. }: Raw<'a>) -> Step {
        let group = words.next()?;
        if self.ids.get(group) != Def::DecorationGroup {
            return self.ids.mistaken(group, "a decoration group");
        }
        self.notes.has_groups = true;
        let notes = self.notes.list(self.ids.entry(group)?.note);
        while let Some(&target) = words.0.split_off_first() {
            let of_member = opcode == Opcode::GroupMemberDecorate;
            let member = of_member.then(|| words.next()).transpose()?;
            for note in notes.iter().filter(|note| !note.is_name) {
                self.file(target, Note { member, ..*note })?;
            }
            if self.notes.all.len() > 8 * self.words.len() {
                unsupported!("decoration groups that expand to many times the module's size");
            }
        }
        Ok(())
    }

    #[inline]
    fn file(&mut self, target: u32, note: Note<'a>) -> Step {
        let entry = self.ids.entry(target)?;
        if !note.is_name && entry.def != Def::None {
            invalid!("%{target} is decorated after its definition");
        }
        self.notes.all.push(Note { earlier: entry.note, ..note });
        entry.note = NoteId::new(self.notes.all.len() as u32);
        Ok(())
    }

    /// Makes `id` stand for a new value of this declared type, and gives that its notes.
    #[inline(always)]
    pub(super) fn define(&mut self, id: u32, value: Value, declared: Type) -> Step {
        let signed = self.module.types.is_signed(declared);
        match self.ids.define(id, Def::Value { value, signed })? {
            None => Ok(()),
            notes => self.annotate(value, signed, notes),
        }
    }

    /// Makes `id` another name for a value, or for a copy if decorations set the two apart.
    pub(super) fn alias(&mut self, id: u32, value: Value, declared: Type) -> Step {
        if self.module[value].ty != self.module.types.signless(declared) {
            invalid!("%{id} is not of its operand's type");
        }
        if self.notes.list(self.ids.entry(id)?.note).iter().all(|note| note.is_name) {
            return self.define(id, value, declared);
        }
        let copy = self.module.add(Op::Copy, self.module[value].ty, &[value]);
        self.append(copy);
        self.define(id, copy, declared)
    }

    #[inline(never)]
    fn annotate(&mut self, value: Value, signed: bool, last: Option<NoteId>) -> Step {
        let offset = self.offset;
        // A constant is shared, so it has no flags, and a stand-in takes its decorations.
        let is_constant = self.module[value].op.is_constant();
        let mut holder = (!is_constant).then_some(value);
        for mut note in self.notes.list(last) {
            self.offset = note.offset;
            if note.member.is_some() {
                invalid!("only a struct has members");
            } else if note.is_name {
                let name = self.module.text(&note.words.bytes()?);
                self.module.names[value].get_or_insert(name);
            } else if let Some(flags) = flags_of(&note) {
                if !is_constant {
                    self.module[value].flags |= flags;
                }
            } else if !(is_constant && self.scopes.in_function()) {
                // A body cannot hold a stand-in, and what decorates an `OpUndef` there changes nothing.
                let holder = *holder.get_or_insert_with(|| {
                    let declare = self.module.add(Op::Declare, Type::VOID, &[value]);
                    self.append(declare)
                });
                self.decorate(holder, note)?;
            }
        }
        // A relaxed integer is widened by its sign (SPIR-V 2.14).
        if signed && self.module[value].flags.contains(Flags::RELAXED) {
            self.module[value].flags |= Flags::SIGNED;
        }
        self.offset = offset;
        Ok(())
    }

    pub(super) fn has_ids(&self, note: &Note) -> bool {
        self.words[note.offset] & 0xffff == Opcode::DecorateId.0
    }

    fn decorate(&mut self, value: Value, note: Note<'a>) -> Step {
        if self.has_ids(&note) {
            self.notes.deferred.push((value, note));
        } else {
            let decoration = self.decoration(note)?;
            self.module.decorate(value, decoration);
        }
        Ok(())
    }

    pub(super) fn decorate_deferred(&mut self) -> Step {
        for (value, note) in std::mem::take(&mut self.notes.deferred) {
            self.offset = note.offset;
            let decoration = self.decoration(note)?;
            self.module.decorate(value, decoration);
        }
        Ok(())
    }

    pub(super) fn decoration(&mut self, note: Note) -> Step<Annotation<Decoration>> {
        self.annotation(EnumKind::Decoration, note.words, Decoration)
    }

    /// An enumerant with its parameters.
    pub(super) fn annotation<K>(
        &mut self,
        kind: EnumKind,
        words: Words,
        wrap: fn(u32) -> K,
    ) -> Step<Annotation<K>> {
        let mut operands = Operands::new();
        let grammar = [Operand { kind: Kind::Enum(kind), count: Count::One }];
        self.by_grammar(&grammar, words, false, &mut operands)?;
        if operands.iter().any(|&operand| !self.scopes.is_global(operand)) {
            invalid!("a decoration names a value inside a function");
        }
        Ok(Annotation { kind: wrap(words.0[0]), operands: SmallVec::from_slice(&operands[1..]) })
    }
}

/// The flags that say all that a decoration says, if there are any.
fn flags_of(note: &Note) -> Option<Flags> {
    match note.decoration()? {
        (Decoration::FPFastMathMode, &[mode]) => {
            let given = FAST_MATH_BITS.iter().filter(|(bit, _)| mode & bit.0 != 0);
            let all_known = given.clone().count() as u32 == mode.count_ones();
            all_known.then(|| given.fold(Flags::FAST_MATH, |flags, &(_, flag)| flags | flag))
        }
        (kind, []) => FLAG_DECORATIONS.iter().find(|row| row.0 == kind).map(|row| row.1),
        _ => None,
    }
}
