//! Subgroup operations that vote or move values, as those of waves and quads.

use lapidary_backend::Error;
use lapidary_direct3d::fences::is_scope;
use lapidary_direct3d::refusals;
use lapidary_direct3d::stage::Stage;
use lapidary_ir::grammar::{Opcode, Scope};
use lapidary_ir::{Family, Op, Type, Value};

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::llvm::{Binary, Ty, Val};
use crate::ops::Dx;

impl Selector<'_> {
    pub fn lane_index(&mut self) -> Val {
        self.in_prologue(|s| s.b.call(Dx::WaveLaneIndex, Ty::VOID, Ty::I32, &[]))
    }

    pub fn wave_size(&mut self) -> Val {
        self.in_prologue(|s| s.b.call(Dx::WaveLaneCount, Ty::VOID, Ty::I32, &[]))
    }

    pub fn wave(&mut self, inst: Value) -> Result<Lanes> {
        let (op, operands) = (self.module[inst].op, self.module.operands(inst));
        if !is_scope(self.module, operands[0], Scope::Subgroup) {
            return Err(Error::lacks("group operations on more than a subgroup"));
        }
        self.note_wave();
        match op.family() {
            Family::Reduce => self.reduction(inst),
            Family::Ballot if op != Op::SubgroupBallot => self.on_ballot(inst).map(one),
            _ => self.exchange(op, &operands[1..]),
        }
    }

    /// The operations of the extensions that came before Vulkan 1.1, and rotation.
    pub fn opaque_wave(&mut self, inst: Value) -> Result<Lanes> {
        let (module, refusal) = (self.module, || refusals::instruction(self.module, inst));
        let (op, operands) = match (refusals::opcode_of(module, inst), module.operands(inst)) {
            (Some(Opcode::SubgroupBallotKHR), &[_, vote]) => (Some(Op::SubgroupBallot), vec![vote]),
            (Some(Opcode::SubgroupAllKHR), &[_, vote]) => (Some(Op::SubgroupAll), vec![vote]),
            (Some(Opcode::SubgroupAnyKHR), &[_, vote]) => (Some(Op::SubgroupAny), vec![vote]),
            (Some(Opcode::SubgroupAllEqualKHR), &[_, x]) => (Some(Op::SubgroupAllEqual), vec![x]),
            (Some(Opcode::SubgroupFirstInvocationKHR), &[_, x]) => {
                (Some(Op::SubgroupBroadcastFirst), vec![x])
            }
            (Some(Opcode::SubgroupReadInvocationKHR), &[_, x, lane]) => {
                (Some(Op::SubgroupBroadcast), vec![x, lane])
            }
            (Some(Opcode::GroupNonUniformRotateKHR), [_, _, rest @ ..]) if rest.len() >= 2 => {
                (None, rest.into())
            }
            _ => return Err(refusal()),
        };
        // The reader checks no types of these.
        let (refusal, ty) = (refusal(), self.ty_of(inst)?);
        let is_vote = matches!(op, Some(Op::SubgroupBallot | Op::SubgroupAll | Op::SubgroupAny));
        let is_index = |&it: &Value| self.ty_of(it).is_ok_and(|it| !it.is_float());
        if is_vote && module[operands[0]].ty != Type::BOOL || !operands[1..].iter().all(is_index) {
            return Err(refusal);
        }
        self.note_wave();
        let lanes = match op {
            Some(op) => self.exchange(op, &operands)?,
            None => self.rotation(&operands)?,
        };
        let fits = lanes.len() == self.lane_count(module[inst].ty)? && self.b[lanes[0]].ty == ty;
        if fits { Ok(lanes) } else { Err(refusal) }
    }

    /// `operands` are those after the scope.
    fn exchange(&mut self, op: Op, operands: &[Value]) -> Result<Lanes> {
        let lanes = operands.first().map_or(Ok(Lanes::new()), |&it| self.lanes(it))?;
        let other = operands.get(1).map(|&it| self.word(it)).transpose()?;
        let vote = |s: &mut Self, op| Ok(one(s.b.call(op, Ty::VOID, Ty::I1, &lanes)));
        let (op, source) = match (op, other) {
            (Op::SubgroupElect, _) => return vote(self, Dx::WaveIsFirstLane),
            (Op::SubgroupAll, _) => return vote(self, Dx::WaveAll),
            (Op::SubgroupAny, _) => return vote(self, Dx::WaveAny),
            (Op::SubgroupBallot, _) => return Ok(self.ballot(lanes[0]).into()),
            (Op::SubgroupAllEqual, _) => return Ok(one(self.all_equal(&lanes))),
            (_, None) => (Dx::WaveReadFirst, None),
            (_, Some(other)) => self.source_lane(op, other),
        };
        Ok(lanes.iter().map(|&it| self.read_lane(op, it, source)).collect())
    }

    /// The operation that reads the lane which another picks, and the argument that names the lane.
    fn source_lane(&mut self, op: Op, other: Val) -> (Dx, Option<Val>) {
        let has_quads = matches!(self.modes.stage, Stage::Pixel | Stage::Compute);
        let (lane, b) = (self.lane_index(), &mut self.b);
        let source = match (op, b.bits(other)) {
            (Op::QuadSwap, Some(way @ 0..3)) if has_quads => {
                return (Dx::QuadSwap, Some(b.byte(way as u8)));
            }
            (Op::QuadBroadcast, Some(0..4)) if has_quads => return (Dx::QuadReadLane, Some(other)),
            (Op::QuadSwap, _) => {
                let mask = b.binary_with(Binary::Add, other, 1);
                b.binary(Binary::Xor, lane, mask)
            }
            (Op::QuadBroadcast, _) => {
                let first = b.binary_with(Binary::And, lane, !3);
                b.binary(Binary::Or, first, other)
            }
            (Op::SubgroupShuffleXor, _) => b.binary(Binary::Xor, lane, other),
            (Op::SubgroupShuffleUp, _) => b.binary(Binary::Sub, lane, other),
            (Op::SubgroupShuffleDown, _) => b.binary(Binary::Add, lane, other),
            _ => other,
        };
        (Dx::WaveReadLane, Some(source))
    }

    /// `operands` are the value, how far it moves, and perhaps the size of a cluster.
    fn rotation(&mut self, operands: &[Value]) -> Result<Lanes> {
        let size = operands
            .get(2)
            .map(|&it| self.word(it))
            .transpose()?
            .unwrap_or_else(|| self.wave_size());
        let (lanes, delta, lane) =
            (self.lanes(operands[0])?, self.word(operands[1])?, self.lane_index());
        let b = &mut self.b;
        let (moved, within) =
            (b.binary(Binary::Add, lane, delta), b.binary_with(Binary::Add, size, u64::MAX));
        let changed = b.binary(Binary::Xor, moved, lane);
        let changed = b.binary(Binary::And, changed, within);
        let source = b.binary(Binary::Xor, lane, changed);
        Ok(lanes.iter().map(|&it| self.read_lane(Dx::WaveReadLane, it, Some(source))).collect())
    }

    /// A boolean travels as a word.
    pub fn read_lane(&mut self, op: Dx, x: Val, source: Option<Val>) -> Val {
        let ty = self.b[x].ty;
        let sent = if ty == Ty::I1 { self.b.resize(x, Ty::I32, false) } else { x };
        let got = self.b.op(op, &[&[sent], source.as_slice()].concat());
        self.b.resize(got, ty, false)
    }

    fn all_equal(&mut self, lanes: &[Val]) -> Val {
        let b = &mut self.b;
        lanes.iter().fold(b.boolean(true), |all, &lane| {
            let ty = b[lane].ty;
            let own = b.call(Dx::WaveAllEqual, ty, Ty::I1, &[lane]);
            b.binary(Binary::And, own, all)
        })
    }
}
