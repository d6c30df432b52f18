//! Instructions as a pattern sees them: through swizzles and splats, and with operands either way round.

use lapidary_ir::{Flags, Module, Op, Value};

use crate::kind::MAX_LANES;

/// Some lanes of a value, in some order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub source: Value,
    /// The lane of `source` for each of ours. Those past `len` repeat the first.
    pub lanes: [u8; MAX_LANES],
    pub len: u8,
    /// A value that has exactly these lanes, if one is at hand.
    pub whole: Option<Value>,
}

#[inline]
fn identity(len: u8) -> [u8; MAX_LANES] {
    [0, 1, 2, 3].map(|lane| if lane < len { lane } else { 0 })
}

impl View {
    /// All of a value that has `len` lanes.
    #[inline]
    pub fn of(value: Value, len: u8) -> Self {
        Self { source: value, lanes: identity(len), len, whole: Some(value) }
    }

    /// Whether all of its lanes are one lane of the source.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.lanes == [self.lanes[0]; MAX_LANES]
    }

    /// Whether it is its source, unswizzled.
    #[inline]
    pub fn is_all_of(&self, source_lanes: u8) -> bool {
        self.len == source_lanes && self.lanes == identity(self.len)
    }

    /// The same lanes of an operand of the source, which works lane by lane.
    #[inline]
    pub fn operand(&self, module: &Module, operand: Value) -> Self {
        let count = lane_count(module, operand);
        let lanes = if count == 1 { [0; MAX_LANES] } else { self.lanes };
        let view = Self { source: operand, lanes, len: self.len, whole: None };
        Self { whole: view.is_all_of(count).then_some(operand), ..view }
    }

    /// Steps back over one swizzle, if the source is one.
    #[inline]
    pub fn step_back(&mut self, module: &Module) -> bool {
        let Some((source, lanes)) = swizzle(module, self.source) else { return false };
        (self.source, self.lanes) = (source, self.lanes.map(|lane| lanes[usize::from(lane)]));
        true
    }

    /// The bits of its lanes, if they are constants.
    #[inline]
    pub fn bits(&self, module: &Module) -> Option<[u64; MAX_LANES]> {
        match module[self.source].op {
            Op::Scalar => module.bits(self.source).map(|bits| [bits; MAX_LANES]),
            Op::Composite => {
                let members = module.operands(self.source);
                let [a, b, c, d] = self.lanes.map(|lane| module.bits(members[usize::from(lane)]));
                Some([a?, b?, c?, d?])
            }
            _ => None,
        }
    }
}

#[inline]
pub(crate) fn lane_count(module: &Module, value: Value) -> u8 {
    module.types.shape(module[value].ty).lanes
}

/// What `value` picks its lanes from, and which, if it only picks lanes of one value.
#[inline(always)]
fn swizzle(module: &Module, value: Value) -> Option<(Value, [u8; MAX_LANES])> {
    let moves_lanes = matches!(module[value].op, Op::Extract | Op::Shuffle | Op::Construct);
    moves_lanes.then(|| picked_lanes(module, value))?
}

fn picked_lanes(module: &Module, value: Value) -> Option<(Value, [u8; MAX_LANES])> {
    let inst = &module[value];
    if inst.flags.intersects(Flags::DECORATED | Flags::NON_UNIFORM) {
        return None;
    }
    let (operands, mut lanes) = (module.operands(value), [0; MAX_LANES]);
    let (&first, rest) = operands.split_first()?;
    let (count, len) = (lane_count(module, first), lane_count(module, value));
    if ![count, len].iter().all(|&count| (1..=MAX_LANES).contains(&count.into())) {
        return None;
    }
    match inst.op {
        Op::Construct => (count == 1 && rest.iter().all(|&part| part == first)).then_some(())?,
        Op::Extract => lanes[0] = module.word(rest[0])? as u8,
        _ => {
            let available = if rest[0] == first { 2 * count } else { count };
            for (lane, &word) in lanes.iter_mut().zip(&rest[1..]) {
                *lane = module.word(word).filter(|&word| word < available.into())? as u8 % count;
            }
        }
    }
    Some((first, lanes))
}

/// The value behind any swizzles.
#[inline]
pub(crate) fn source(module: &Module, mut value: Value) -> Value {
    while let Some((source, _)) = swizzle(module, value) {
        value = source;
    }
    value
}

/// The operation that a pattern names to match `op`.
#[inline]
pub(crate) fn operation(op: Op) -> Op {
    if op == Op::VectorTimesScalar { Op::FMul } else { op }
}

/// Whether the matcher tries the first two operands both ways round.
#[inline]
pub(crate) fn commutes(op: Op) -> bool {
    op.commutes() || matches!(op, Op::FMin | Op::FMax | Op::NMin | Op::NMax)
}
