//! Lets an earlier instruction serve for a later one that must give the same value.
//!
//! ```text
//! %a = fadd %x, %y            %a = fadd %x, %y
//! %b = fadd %y, %x      =>    %c = fmul %a, %a
//! %c = fmul %a, %b
//! ```
//!
//! That covers pure operations, and reads of memory that never changes. The earlier one must be in
//! scope, so it has run, and in at least the invocations that a derivative needs. Nothing moves.

use hashbrown::HashTable;
use lapidary_ir::{Effect, Inst, Module, Value};

use super::Sweep;
use super::part::{Part, Parts, alone};
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "number-values",
    summary: "Compute each value once, and load constant memory once",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::NUMBER_VALUES);

/// The last instruction of each form, with its hash. It may have gone out of scope.
#[derive(Default)]
pub struct Numbers(HashTable<(u32, Value)>);

impl Numbers {
    pub fn start_function(&mut self, instructions: usize) {
        self.0 = HashTable::with_capacity(instructions * 3 / 4);
    }
}

#[inline]
pub fn hash(module: &Module, inst: Value) -> u32 {
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    let (Inst { op, ty, .. }, mut operands) = (module[inst], module.operands(inst));
    let mut hash = (op as u64) << 32 | ty.index() as u64;
    let mut mix = |word: usize| hash = hash.wrapping_mul(MIXER).wrapping_add(word as u64);
    if let (true, &[a, b, ref rest @ ..]) = (op.commutes(), operands) {
        mix(a.min(b).index());
        mix(a.max(b).index());
        operands = rest;
    }
    operands.iter().for_each(|operand| mix(operand.index()));
    (hash.wrapping_mul(MIXER) >> 32) as u32
}

/// The table takes its buckets from the low bits, and its tags from the high ones.
pub fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Whether two instructions do the same to the same operands.
pub fn are_alike(module: &Module, a: Value, b: Value) -> bool {
    let (first, second) = (&module[a], &module[b]);
    (first.op, first.ty) == (second.op, second.ty)
        && module.may_merge(a, b)
        && match (module.operands(a), module.operands(b)) {
            (x, y) if x == y => true,
            ([x0, x1, x @ ..], [y0, y1, y @ ..]) => {
                first.op.commutes() && (x0, x1, x) == (y1, y0, y)
            }
            _ => false,
        }
}

impl Sweep<'_, '_> {
    /// For an instruction that is pure, or reads memory that never changes.
    #[inline]
    pub fn number_value(&mut self, inst: Value) -> Option<Value> {
        let module = &*self.module;
        let hash = hash(module, inst);
        let is_match =
            |&(other, earlier): &(u32, Value)| other == hash && are_alike(module, earlier, inst);
        let entry = self.numbers.0.entry(widen(hash), is_match, |entry| widen(entry.0));
        let slot = &mut entry.or_insert((hash, inst)).into_mut().1;
        let earlier = *slot;
        if earlier == inst || !self.scopes.is_open(self.defined_in[earlier]) {
            *slot = inst;
            return None;
        }
        // One narrow integer could not be stored with both signs, since it may not be cast.
        let may_share = !module.types.holds(module[inst].ty).intersects(self.cx.storage_only)
            || module[inst].op.effect() == Effect::Read;
        (may_share && self.spend(&PASS, "merge", inst)).then(|| {
            self.module.merge(inst, earlier);
            earlier
        })
    }
}
