//! Names and decorations, which come before what they describe and wait for it here.

use std::num::NonZeroU32;

use lapidary_grammar::{Count, Decoration, EnumKind, Kind, Opcode, Operand};
use lapidary_ir::float::FAST_MATH_BITS;
use lapidary_ir::{Annotation, Flags, Op, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::ids::{Def, Operands};
use super::words::{Raw, Words};
use super::{Parsed, Reader};
use crate::mapping::FLAG_DECORATIONS;

/// One more than an index into [`Annotations`].
pub type RawAnnotationId = NonZeroU32;

#[derive(Clone, Copy)]
pub struct RawAnnotation<'a> {
    pub is_name: bool,
    /// The member of a struct that it describes.
    pub member: Option<u32>,
    /// The name, or the decoration and its operands.
    pub words: Words<'a>,
    pub offset: usize,
    /// Those of one id form a ring, so the last leads to the first.
    next: RawAnnotationId,
    /// Whether an earlier one says the same, in a module with groups.
    is_repeat: bool,
}

impl RawAnnotation<'_> {
    /// The decoration, if it is one, and its operands.
    pub fn decoration(&self) -> Option<(Decoration, &[u32])> {
        let (&kind, operands) = self.words.0.split_first().filter(|_| !self.is_name)?;
        Some((Decoration(kind), operands))
    }
}

/// What is left of the annotations of one id, in the module's order: the one before them, and the last.
#[derive(Clone, Copy)]
pub struct List(Option<[RawAnnotationId; 2]>);

#[derive(Default)]
pub struct Annotations<'a> {
    all: Vec<RawAnnotation<'a>>,
    /// Decorations with ids, which may be defined after the decorated value.
    deferred: Vec<(Value, RawAnnotation<'a>)>,
    has_groups: bool,
}

impl<'a> Annotations<'a> {
    pub fn with_capacity(annotations: usize) -> Self {
        Self { all: Vec::with_capacity(annotations), ..Self::default() }
    }

    /// The annotations that end with `last`.
    #[inline]
    pub fn list(&mut self, last: Option<RawAnnotationId>) -> List {
        if self.has_groups
            && let Some(last) = last
        {
            self.mark_repeats(last);
        }
        List(last.map(|last| [last; 2]))
    }

    /// Takes the first of a list.
    #[inline(always)]
    pub fn take(&self, list: &mut List) -> Option<RawAnnotation<'a>> {
        loop {
            let [before, last] = list.0?;
            let first = self.all[index(before)].next;
            list.0 = (first != last).then_some([first, last]);
            let annotation = self.all[index(first)];
            if !annotation.is_repeat {
                return Some(annotation);
            }
        }
    }

    #[inline]
    pub fn iter(&self, mut list: List) -> impl Iterator<Item = RawAnnotation<'a>> {
        std::iter::from_fn(move || self.take(&mut list))
    }

    /// A decoration may come through several groups, but may be written out only once.
    #[cold]
    fn mark_repeats(&mut self, last: RawAnnotationId) {
        let (mut seen, mut at) = (FxHashSet::default(), last);
        loop {
            at = self.all[index(at)].next;
            let it = &mut self.all[index(at)];
            it.is_repeat = !seen.insert((it.is_name, it.member, it.words.0));
            if at == last {
                break;
            }
        }
    }
}

fn index(id: RawAnnotationId) -> usize {
    id.get() as usize - 1
}

impl<'a> Reader<'a> {
    /// Files an `OpName`, an `OpDecorate` or one of their kin under its target.
    #[inline]
    pub(super) fn record_annotation(
        &mut self,
        Raw { opcode, offset, mut words }: Raw<'a>,
    ) -> Parsed {
        use Opcode as O;
        let target = words.next()?;
        let of_member =
            !matches!(opcode, O::Name | O::Decorate | O::DecorateId | O::DecorateString);
        let member = of_member.then(|| words.next()).transpose()?;
        let is_name = matches!(opcode, O::Name | O::MemberName);
        let (next, is_repeat) = (RawAnnotationId::MIN, false);
        self.file(target, RawAnnotation { is_name, member, words, offset, next, is_repeat })
    }

    /// Gives each target of an `OpGroupDecorate` or `OpGroupMemberDecorate` the group's annotations.
    pub(super) fn apply_group(&mut self, Raw { opcode, mut words, .. }: Raw<'a>) -> Parsed {
        let group = words.next()?;
        if self.ids.get(group) != Def::DecorationGroup {
            return self.ids.mistaken(group, "a decoration group");
        }
        self.annotations.has_groups = true;
        let annotations = self.annotations.list(self.ids.entry(group)?.annotation);
        let decorations =
            Vec::from_iter(self.annotations.iter(annotations).filter(|it| !it.is_name));
        while let Some(&target) = words.0.split_off_first() {
            let of_member = opcode == Opcode::GroupMemberDecorate;
            let member = of_member.then(|| words.next()).transpose()?;
            for &annotation in &decorations {
                self.file(target, RawAnnotation { member, ..annotation })?;
            }
            if self.annotations.all.len() > 8 * self.words.len() {
                unsupported!("decoration groups that expand to many times the module's size");
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn file(&mut self, target: u32, annotation: RawAnnotation<'a>) -> Parsed {
        let entry = self.ids.entry(target)?;
        if !annotation.is_name && entry.def != Def::None {
            invalid!("%{target} is decorated after its definition");
        }
        let all = &mut self.annotations.all;
        let id = RawAnnotationId::MIN.saturating_add(all.len() as u32);
        let last = entry.annotation.replace(id);
        let next = last.map_or(id, |last| std::mem::replace(&mut all[index(last)].next, id));
        all.push(RawAnnotation { next, ..annotation });
        Ok(())
    }

    /// Makes `id` stand for a new value of this declared type, and gives that its annotations.
    #[inline(always)]
    pub(super) fn define(&mut self, id: u32, value: Value, declared: Type) -> Parsed {
        self.define_with_sign(id, value, self.module.types.is_signed(declared))
    }

    #[inline(always)]
    pub(super) fn define_with_sign(&mut self, id: u32, value: Value, signed: bool) -> Parsed {
        match self.ids.define(id, Def::Value { value, signed })? {
            None => Ok(()),
            annotations => self.annotate(value, signed, annotations),
        }
    }

    /// Makes `id` another name for a value, or for a copy if decorations set the two apart.
    pub(super) fn alias(&mut self, id: u32, value: Value, declared: Type) -> Parsed {
        if self.module[value].ty != self.module.types.signless(declared) {
            invalid!("%{id} is not of its operand's type");
        }
        let annotations = self.annotations.list(self.ids.entry(id)?.annotation);
        if self.annotations.iter(annotations).all(|annotation| annotation.is_name) {
            return self.define(id, value, declared);
        }
        let copy = self.module.add(Op::Copy, self.module[value].ty, &[value]);
        self.append(copy);
        self.define(id, copy, declared)
    }

    #[inline(never)]
    fn annotate(&mut self, value: Value, signed: bool, last: Option<RawAnnotationId>) -> Parsed {
        let offset = self.offset;
        // A constant is shared, so it has no flags, and a stand-in takes its decorations.
        let is_constant = self.module[value].op.is_constant();
        let mut holder = (!is_constant).then_some(value);
        let mut annotations = self.annotations.list(last);
        while let Some(mut annotation) = self.annotations.take(&mut annotations) {
            self.offset = annotation.offset;
            if annotation.member.is_some() {
                invalid!("only a struct has members");
            } else if annotation.is_name {
                let name = self.module.text(&annotation.words.bytes()?);
                let first = *self.module.names[value].get_or_insert(name);
                if first != name && self.module[value].op == Op::Spec {
                    self.module.aliases.entry(value).or_default().push(name);
                }
            } else if let Some(flags) = flags_of(&annotation) {
                if !is_constant {
                    self.module[value].flags |= flags;
                }
            } else if !(is_constant && self.scopes.in_function()) {
                // A body cannot hold a stand-in, and what decorates an `OpUndef` there changes nothing.
                let holder = *holder.get_or_insert_with(|| {
                    let declare = self.module.add(Op::Declare, Type::VOID, &[value]);
                    self.append(declare)
                });
                self.decorate(holder, annotation)?;
            }
        }
        // A relaxed integer is widened by its sign (SPIR-V 2.14).
        if signed && self.module[value].flags.contains(Flags::RELAXED) {
            self.module[value].flags |= Flags::SIGNED;
        }
        self.offset = offset;
        Ok(())
    }

    pub(super) fn has_ids(&self, annotation: &RawAnnotation) -> bool {
        self.words[annotation.offset] & 0xffff == Opcode::DecorateId.0
    }

    fn decorate(&mut self, value: Value, annotation: RawAnnotation<'a>) -> Parsed {
        if self.has_ids(&annotation) {
            self.annotations.deferred.push((value, annotation));
        } else {
            let decoration = self.decoration(annotation)?;
            self.module.decorate(value, decoration);
        }
        Ok(())
    }

    pub(super) fn decorate_deferred(&mut self) -> Parsed {
        for (value, annotation) in std::mem::take(&mut self.annotations.deferred) {
            self.offset = annotation.offset;
            let decoration = self.decoration(annotation)?;
            self.module.decorate(value, decoration);
        }
        Ok(())
    }

    pub(super) fn decoration(
        &mut self,
        annotation: RawAnnotation,
    ) -> Parsed<Annotation<Decoration>> {
        self.annotation(EnumKind::Decoration, annotation.words, Decoration)
    }

    /// An enumerant with its parameters.
    pub(super) fn annotation<K>(
        &mut self,
        kind: EnumKind,
        words: Words,
        wrap: fn(u32) -> K,
    ) -> Parsed<Annotation<K>> {
        if let &[number, ref rest @ ..] = words.0
            && kind.enumerant(number).is_some_and(|it| Words(rest).are_literals(it.parameters))
        {
            let mut operands = SmallVec::new();
            rest.iter().for_each(|&word| operands.push(self.module.literal(word)));
            return Ok(Annotation { kind: wrap(number), operands });
        }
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
fn flags_of(annotation: &RawAnnotation) -> Option<Flags> {
    match annotation.decoration()? {
        (Decoration::FPFastMathMode, &[mode]) => {
            let given = FAST_MATH_BITS.iter().filter(|(bit, _)| mode & bit.0 != 0);
            let all_known = given.clone().count() as u32 == mode.count_ones();
            all_known.then(|| given.fold(Flags::FAST_MATH, |flags, &(_, flag)| flags | flag))
        }
        (kind, []) => FLAG_DECORATIONS.iter().find(|row| row.0 == kind).map(|row| row.1),
        _ => None,
    }
}
