//! Reductions and scans across a wave.
//!
//! The machine reduces a whole wave, and scans sums and products. The rest goes up a tree: at each
//! level, a lane reads the total of the block beside its own from any active lane of that block.

use lapidary_backend::Error;
use lapidary_ir::grammar::GroupOperation;
use lapidary_ir::{Op, Value};

use super::ballots::Ballot;
use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::builder::Builder;
use crate::llvm::{Binary, Predicate, Ty, Val};
use crate::ops::Dx;

/// The most lanes that a wave may have.
const MAX_LANES: u32 = 128;

/// How two values become one.
#[derive(Clone, Copy, PartialEq)]
enum Combiner {
    Binary(Binary),
    Extreme(Dx),
}

impl Combiner {
    fn of(op: Op) -> Self {
        match op {
            Op::SubgroupIAdd | Op::SubgroupFAdd => Self::Binary(Binary::Add),
            Op::SubgroupIMul | Op::SubgroupFMul => Self::Binary(Binary::Mul),
            Op::SubgroupIAnd | Op::SubgroupAnd => Self::Binary(Binary::And),
            Op::SubgroupIOr | Op::SubgroupOr => Self::Binary(Binary::Or),
            Op::SubgroupSMin => Self::Extreme(Dx::SMin),
            Op::SubgroupUMin => Self::Extreme(Dx::UMin),
            Op::SubgroupFMin => Self::Extreme(Dx::FMin),
            Op::SubgroupSMax => Self::Extreme(Dx::SMax),
            Op::SubgroupUMax => Self::Extreme(Dx::UMax),
            Op::SubgroupFMax => Self::Extreme(Dx::FMax),
            _ => Self::Binary(Binary::Xor),
        }
    }

    fn apply(self, b: &mut Builder, x: Val, y: Val) -> Val {
        match self {
            Self::Binary(op) => b.binary(op, x, y),
            Self::Extreme(op) => b.op(op, &[x, y]),
        }
    }

    /// The bits of the value that changes nothing.
    fn identity(self, ty: Ty) -> u64 {
        match self {
            Self::Binary(Binary::Mul) => ty.one(),
            Self::Binary(Binary::And) | Self::Extreme(Dx::UMin) => u64::MAX,
            Self::Extreme(Dx::SMin) => !ty.sign(),
            Self::Extreme(Dx::SMax) => ty.sign(),
            Self::Extreme(Dx::FMin) => ty.infinity(),
            Self::Extreme(Dx::FMax) => ty.infinity() | ty.sign(),
            _ => 0,
        }
    }

    /// The operation that reduces a wave, and the bytes that say how: which, and whether unsigned.
    fn native(self) -> (Dx, &'static [u8]) {
        match self {
            Self::Binary(Binary::Add) => (Dx::WaveReduce, &[0, 0]),
            Self::Binary(Binary::Mul) => (Dx::WaveReduce, &[1, 0]),
            Self::Extreme(Dx::SMin | Dx::FMin) => (Dx::WaveReduce, &[2, 0]),
            Self::Extreme(Dx::UMin) => (Dx::WaveReduce, &[2, 1]),
            Self::Extreme(Dx::UMax) => (Dx::WaveReduce, &[3, 1]),
            Self::Extreme(_) => (Dx::WaveReduce, &[3, 0]),
            Self::Binary(Binary::And) => (Dx::WaveReduceBits, &[0]),
            Self::Binary(Binary::Or) => (Dx::WaveReduceBits, &[1]),
            Self::Binary(_) => (Dx::WaveReduceBits, &[2]),
        }
    }
}

/// One level of the tree.
struct Level {
    /// An active lane of the block beside this lane's, and whether there is one.
    source: Val,
    is_active: Val,
    /// Whether it is active and comes before this lane's.
    is_before: Val,
}

impl Selector<'_> {
    pub fn reduction(&mut self, inst: Value) -> Result<Lanes> {
        use GroupOperation as G;
        let (module, operands, ty) = (self.module, self.module.operands(inst), self.ty_of(inst)?);
        let (combiner, lanes) = (Combiner::of(module[inst].op), self.lanes(operands[2])?);
        let kind = module.word(operands[1]).map(G);
        let (size, is_scan) = match (kind, operands.get(3).and_then(|&it| module.bits(it))) {
            (Some(G::Reduce), _) => (MAX_LANES, false),
            (Some(G::InclusiveScan | G::ExclusiveScan), _) => (MAX_LANES, true),
            (Some(G::ClusteredReduce), Some(size)) => (size.min(MAX_LANES.into()) as u32, false),
            _ => return Err(Error::lacks("partitioned subgroup operations")),
        };
        self.follow_permissions(inst);
        let (op, how) = combiner.native();
        let how: Lanes = how.iter().map(|&it| self.b.byte(it)).collect();
        let scans = matches!(combiner, Combiner::Binary(Binary::Add | Binary::Mul));
        let levels = (size < MAX_LANES || is_scan && !scans).then(|| self.levels(size));
        let lane = |x: Val| {
            // A boolean is reduced as a word.
            let x = if ty == Ty::I1 { self.b.resize(x, Ty::I32, false) } else { x };
            let result = match &levels {
                Some(levels) => self.climb(combiner, levels, x)[usize::from(is_scan)],
                None => {
                    self.b.op(if is_scan { Dx::WavePrefix } else { op }, &[&[x], &how[..]].concat())
                }
            };
            let result = if kind == Some(G::InclusiveScan) {
                combiner.apply(&mut self.b, result, x)
            } else {
                result
            };
            self.b.resize(result, ty, false)
        };
        Ok(lanes.into_iter().map(lane).collect())
    }

    /// Those of a cluster of so many lanes.
    fn levels(&mut self, size: u32) -> Vec<Level> {
        let all = self.b.boolean(true);
        let active = self.ballot(all);
        (0..size.max(1).ilog2()).map(|it| self.level(active, 1 << it)).collect()
    }

    /// The level at which blocks have so many lanes.
    fn level(&mut self, active: Ballot, width: u32) -> Level {
        let lane = self.lane_index();
        let beside = self.b.binary_with(Binary::Xor, lane, width.into());
        let first = self.b.binary_with(Binary::And, beside, (!(width - 1)).into());
        let word = |start: u32| {
            let start = self.b.binary_with(Binary::Add, first, start.into());
            self.word_of(active, start)
        };
        let words: Lanes = match width {
            // A narrow block lies in the same word as this lane's.
            ..32 => one(self.bits_beside(active, lane, first, width)),
            _ => (0..width).step_by(32).map(word).collect(),
        };
        let (found, b) = (self.lowest_bit(&words), &mut self.b);
        let (is_active, is_lower) = (
            b.compare_with(Predicate::Ne, found, u64::MAX),
            b.compare(Predicate::ULt, first, lane),
        );
        let source = b.binary(Binary::Add, first, found);
        // Where there is none, a lane reads itself, since any other may be out of range.
        Level {
            source: b.select(is_active, source, lane),
            is_active,
            is_before: b.binary(Binary::And, is_active, is_lower),
        }
    }

    /// The total of the cluster, and that of the lanes before this one.
    fn climb(&mut self, combiner: Combiner, levels: &[Level], x: Val) -> [Val; 2] {
        let ty = self.b[x].ty;
        levels.iter().fold(
            [x, self.b.scalar(ty, combiner.identity(ty))],
            |[total, before], level| {
                let other = self.read_lane(Dx::WaveReadLane, total, Some(level.source));
                [(total, level.is_active), (before, level.is_before)].map(|(own, counts)| {
                    let combined = combiner.apply(&mut self.b, other, own);
                    self.b.select(counts, combined, own)
                })
            },
        )
    }
}
