//! What qualifies a load, a store or a copy.
//!
//! It is stored after the other operands: a literal mask, then the alignment and the scopes that
//! the mask names. A copy may have two such lists, its target's and then its source's.

use smallvec::{SmallVec, smallvec};

use crate::{Module, Op, TexFlags, TexOperand, Value};

bitflags::bitflags! {
    /// What qualifies an access to memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AccessFlags: u32 {
        /// Never merged or removed.
        const VOLATILE = 1 << 0;
        /// Has an [alignment](MemoryOperands::alignment).
        const ALIGNED = 1 << 1;
        /// Not worth caching.
        const NONTEMPORAL = 1 << 2;
        /// The write is made [available](MemoryOperands::available) to a scope.
        const MAKE_AVAILABLE = 1 << 3;
        /// A scope's writes are made [visible](MemoryOperands::visible) first.
        const MAKE_VISIBLE = 1 << 4;
        /// Takes part in the memory model's ordering between invocations.
        const NON_PRIVATE = 1 << 5;
    }
}

/// The operands that qualify a load, a store or one side of a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryOperands {
    /// The flags that take no operand. The fields below imply the others.
    pub flags: AccessFlags,
    /// What the address is a multiple of.
    pub alignment: Option<u32>,
    /// The scope to which the write is made available.
    pub available: Option<Value>,
    /// The scope from which writes are made visible.
    pub visible: Option<Value>,
}

impl MemoryOperands {
    /// Its flags, with those that its other fields imply.
    pub fn all_flags(&self) -> AccessFlags {
        let mut flags = self.flags;
        flags.set(AccessFlags::ALIGNED, self.alignment.is_some());
        flags.set(AccessFlags::MAKE_AVAILABLE, self.available.is_some());
        flags.set(AccessFlags::MAKE_VISIBLE, self.visible.is_some());
        flags
    }

    /// The operands that an instruction ends with, if it has these.
    pub fn encode(&self, module: &mut Module) -> SmallVec<[Value; 4]> {
        let mut operands = smallvec![module.literal(self.all_flags().bits())];
        operands.extend(self.alignment.map(|alignment| module.literal(alignment)));
        operands.extend(self.available.into_iter().chain(self.visible));
        operands
    }

    /// Takes one list from the front of `operands`.
    fn decode(module: &Module, operands: &mut std::slice::Iter<Value>) -> Option<Self> {
        let mut flags = AccessFlags::from_bits_retain(module.word(*operands.next()?)?);
        let mut take = |flag| {
            let is_present = flags.contains(flag);
            flags.remove(flag);
            if is_present { operands.next().copied() } else { None }
        };
        let alignment = take(AccessFlags::ALIGNED).and_then(|word| module.word(word));
        let available = take(AccessFlags::MAKE_AVAILABLE);
        let visible = take(AccessFlags::MAKE_VISIBLE);
        Some(Self { flags, alignment, available, visible })
    }
}

impl Module {
    /// What qualifies a load, a store, a texture operation or either side of a copy. Any other
    /// instruction has no such flags.
    #[inline]
    pub fn access_flags(&self, inst: Value) -> AccessFlags {
        let mask = |at: usize| self.operands(inst).get(at).and_then(|&it| self.word(it));
        match self[inst].op {
            Op::Load => AccessFlags::from_bits_retain(mask(1).unwrap_or(0)),
            Op::Store => AccessFlags::from_bits_retain(mask(2).unwrap_or(0)),
            Op::CopyMemory => {
                self.copy_operands(inst).iter().flatten().map(MemoryOperands::all_flags).collect()
            }
            op if op.is_texture() => texture_flags(mask(0).unwrap_or(0)),
            _ => AccessFlags::empty(),
        }
    }

    /// The memory operands of a load or a store, if it has any.
    pub fn memory_operands(&self, inst: Value) -> Option<MemoryOperands> {
        let list = self.operands(inst).get(position(self[inst].op)?..)?;
        MemoryOperands::decode(self, &mut list.iter())
    }

    /// The memory operands of a copy's target and of its source. One list serves for both.
    pub fn copy_operands(&self, inst: Value) -> [Option<MemoryOperands>; 2] {
        let mut lists = self.operands(inst).get(2..).unwrap_or_default().iter();
        let target = MemoryOperands::decode(self, &mut lists);
        [target, MemoryOperands::decode(self, &mut lists).or(target)]
    }

    /// Replaces the memory operands of a load or a store.
    ///
    /// # Panics
    /// On any other instruction.
    pub fn set_memory_operands(&mut self, inst: Value, memory: &MemoryOperands) {
        let fixed = position(self[inst].op).expect("it is a load or a store");
        let list = memory.encode(self);
        self.retain_operands(inst, |position| position < fixed);
        self.extend_operands(inst, list);
    }
}

/// Where the memory operands of a load or a store start.
fn position(op: Op) -> Option<usize> {
    match op {
        Op::Load => Some(1),
        Op::Store => Some(2),
        _ => None,
    }
}

#[inline]
fn texture_flags(mask: u32) -> AccessFlags {
    let pairs = [
        (TexFlags::VOLATILE.bits(), AccessFlags::VOLATILE),
        (TexFlags::NONTEMPORAL.bits(), AccessFlags::NONTEMPORAL),
        (TexFlags::NON_PRIVATE.bits(), AccessFlags::NON_PRIVATE),
        (1 << TexOperand::Available as u32, AccessFlags::MAKE_AVAILABLE),
        (1 << TexOperand::Visible as u32, AccessFlags::MAKE_VISIBLE),
    ];
    pairs.into_iter().filter(|(bit, _)| mask & bit != 0).map(|(_, flag)| flag).collect()
}
