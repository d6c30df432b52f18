//! Constants and immediates. All but texts are interned, so equal ones are one value.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::compact::Renumbering;
use crate::{Class, Flags, Inst, Module, Op, Type, Value};

/// Literals below this, which are nearly all of them, are found without hashing.
const SMALL_WORDS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Interner {
    small_words: [Option<Value>; SMALL_WORDS],
    /// Scalars, and under [`Type::VOID`] the larger literals.
    by_bits: FxHashMap<(Type, u64), Value>,
    /// Each with its hash, so that growing needs no look at the module.
    by_operands: HashTable<(u64, Value)>,
    bits: Vec<u64>,
    texts: Vec<Range<u32>>,
    bytes: Vec<u8>,
}

impl Interner {
    /// Makes room for the constants and names that usually come with so many values.
    pub fn reserve(&mut self, values: usize) {
        let each = values / 16 + 12;
        self.by_bits.reserve(each);
        self.bits.reserve(each);
        self.texts.reserve(2 * each);
        self.bytes.reserve(24 * each);
    }
}

impl Module {
    /// A scalar constant. Bits beyond the type's width are ignored.
    pub fn scalar(&mut self, ty: Type, bits: u64) -> Value {
        let (ty, shape) = (self.types.signless(ty), self.types.shape(ty));
        debug_assert!(shape.lanes == 1 && shape.class != Class::Other);
        let bits = bits & (u64::MAX >> (64 - shape.bits));
        let Interner { by_bits, bits: all_bits, .. } = &mut self.interner;
        *by_bits.entry((ty, bits)).or_insert_with(|| {
            let data = all_bits.len() as u32;
            all_bits.push(bits);
            self.insts.push(Inst { op: Op::Scalar, flags: Flags::empty(), ty, data, len: 0 })
        })
    }

    /// The scalar constant of this signless type with these bits, if it has been made.
    pub fn find_scalar(&self, ty: Type, bits: u64) -> Option<Value> {
        self.interner.by_bits.get(&(ty, bits)).copied()
    }

    /// `true` or `false`.
    pub fn boolean(&mut self, value: bool) -> Value {
        self.scalar(Type::BOOL, value.into())
    }

    /// An integer constant of 32 bits.
    pub fn int(&mut self, value: u32) -> Value {
        self.scalar(Type::I32, value.into())
    }

    /// A constant made of one constant for each member.
    pub fn composite(&mut self, ty: Type, members: &[Value]) -> Value {
        self.intern(Op::Composite, self.types.signless(ty), members)
    }

    /// The constant of a scalar or vector type that has these bits in every lane.
    pub fn splat(&mut self, ty: Type, bits: u64) -> Value {
        let lane = self.scalar(self.types.lane(ty), bits);
        match self.types.shape(ty).lanes {
            1 => lane,
            lanes => self.composite(ty, &SmallVec::<[Value; 4]>::from_elem(lane, lanes.into())),
        }
    }

    /// The null value of a type.
    pub fn zero(&mut self, ty: Type) -> Value {
        match self.types.shape(ty).class {
            Class::Other => self.intern(Op::Zero, ty, &[]),
            _ => self.splat(ty, 0),
        }
    }

    /// An undefined value.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(Op::Undef, self.types.signless(ty), &[])
    }

    /// A type, as an operand.
    pub fn type_name(&mut self, ty: Type) -> Value {
        self.intern(Op::TypeName, ty, &[])
    }

    /// A list of detached values, as one operand.
    pub fn list(&mut self, items: &[Value]) -> Value {
        self.intern(Op::List, Type::VOID, items)
    }

    /// A literal word, as an operand.
    #[inline]
    pub fn literal(&mut self, word: u32) -> Value {
        match self.interner.small_words.get(word as usize) {
            Some(&Some(value)) => value,
            _ => self.rare_literal(word),
        }
    }

    fn rare_literal(&mut self, word: u32) -> Value {
        let key = (Type::VOID, u64::from(word));
        if let Some(&value) = self.interner.by_bits.get(&key) {
            return value;
        }
        let value = self.add_payload(Op::Literal, Type::VOID, word);
        match self.interner.small_words.get_mut(word as usize) {
            Some(slot) => *slot = Some(value),
            None => _ = self.interner.by_bits.insert(key, value),
        }
        value
    }

    /// A new [`Op::Text`]. SPIR-V asks for UTF-8, but source text in other encodings must survive.
    pub fn text(&mut self, bytes: &[u8]) -> Value {
        let start = self.interner.bytes.len() as u32;
        self.interner.bytes.extend_from_slice(bytes);
        self.interner.texts.push(start..start + bytes.len() as u32);
        self.add_payload(Op::Text, Type::VOID, self.interner.texts.len() as u32 - 1)
    }

    /// A new [`Op::String`].
    pub fn string(&mut self, bytes: &[u8]) -> Value {
        let value = self.text(bytes);
        self[value].op = Op::String;
        value
    }

    pub(crate) fn intern(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let hash = FxBuildHasher.hash_one((op, ty, operands));
        let same = |&(_, other): &(u64, Value)| {
            self[other].op == op && self[other].ty == ty && self.operands(other) == operands
        };
        if let Some(&(_, value)) = self.interner.by_operands.find(hash, same) {
            return value;
        }
        let value = self.add(op, ty, operands);
        self.interner.by_operands.insert_unique(hash, (hash, value), |entry| entry.0);
        value
    }

    /// Forgets the constants that [compaction](Self::compact) has dropped, and files the rest anew.
    pub(crate) fn renumber_interned(&mut self, numbers: &Renumbering) {
        let Interner { small_words, by_bits, by_operands, .. } = &mut self.interner;
        small_words.iter_mut().for_each(|it| *it = it.and_then(|old| numbers[old]));
        by_bits.retain(|_, it| numbers[*it].map(|new| *it = new).is_some());
        for value in std::mem::take(by_operands).into_iter().filter_map(|it| numbers[it.1]) {
            let hash =
                FxBuildHasher.hash_one((self[value].op, self[value].ty, self.operands(value)));
            self.interner.by_operands.insert_unique(hash, (hash, value), |entry| entry.0);
        }
    }

    /// The bits of an [`Op::Scalar`], extended with zeros.
    #[inline]
    pub fn bits(&self, value: Value) -> Option<u64> {
        let inst = &self[value];
        (inst.op == Op::Scalar).then(|| self.interner.bits[inst.data as usize])
    }

    /// The word of an [`Op::Literal`].
    #[inline]
    pub fn word(&self, value: Value) -> Option<u32> {
        let inst = &self[value];
        (inst.op == Op::Literal).then_some(inst.data)
    }

    /// The bytes of an [`Op::Text`] or [`Op::String`].
    pub fn bytes(&self, value: Value) -> Option<&[u8]> {
        let inst = &self[value];
        matches!(inst.op, Op::Text | Op::String).then(|| {
            let Range { start, end } = self.interner.texts[inst.data as usize];
            &self.interner.bytes[start as usize..end as usize]
        })
    }

    /// A name as it is shown to users, unless it is empty.
    pub fn readable(&self, name: Option<Value>) -> Option<String> {
        let bytes = self.bytes(name?).filter(|bytes| !bytes.is_empty())?;
        Some(String::from_utf8_lossy(bytes).into_owned())
    }

    /// A member of a constant. The caller sees to it that `index` is in range.
    pub fn constant_member(&mut self, constant: Value, index: u32) -> Option<Value> {
        let member_type = self.types.member(self[constant].ty, index)?;
        match self[constant].op {
            Op::Composite => self.operands(constant).get(index as usize).copied(),
            Op::Zero => Some(self.zero(member_type)),
            Op::Undef => Some(self.undef(member_type)),
            _ => None,
        }
    }
}
