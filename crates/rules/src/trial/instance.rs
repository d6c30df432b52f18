//! Makes instructions that fit a pattern, and values to run them on.

use fastrand::Rng;
use lapidary_ir::eval::{self, Format};
use lapidary_ir::{Class, Module, Op, Value};
use smallvec::SmallVec;

use crate::kind::MAX_LANES;
use crate::view::commutes;
use crate::{Kind, LaneUse, Node, NodeId, RuleSet, Typing, lane_use};

/// The lanes of a kind at which operations change their behaviour.
pub fn edge_values(kind: Kind) -> Vec<u64> {
    let (bits, all) = (kind.bits(), eval::mask(kind.bits()));
    match kind.class() {
        Class::Float => {
            let format = Format::ieee(bits);
            let numbers = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 0.1, 255.0, 4294967296.0, f64::INFINITY];
            let [one, infinity] = [1.0, f64::INFINITY].map(|number| format.encode(number));
            let near = [1, 1 << format.fraction_bits(), one - 1, one + 1, infinity - 1];
            let sizes = numbers.map(|number| format.encode(number)).into_iter().chain(near);
            sizes
                .flat_map(|lane| [lane, lane | format.sign()])
                .chain([format.encode(f64::NAN)])
                .collect()
        }
        Class::Int => {
            let (width, most) = (u64::from(bits), all >> 1);
            vec![0, 1, 2, 3, 7, width - 1, width, most - 1, most, most + 1, most + 2, all - 1, all]
        }
        _ => vec![0, 1],
    }
}

/// A variable of the pattern, with the lanes that it has in this trial.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input {
    /// A parameter, or a constant.
    pub value: Value,
    pub kind: Kind,
    pub lanes: [u64; MAX_LANES],
    pub len: u8,
    /// Whether it stands for a value that SPIR-V leaves undefined.
    pub undefined: bool,
}

/// Builds one instance, in the many forms that the matcher must see through.
pub(super) struct InstanceBuilder<'a> {
    pub set: &'a RuleSet,
    pub module: &'a mut Module,
    pub rng: &'a mut Rng,
    pub typing: Typing,
    pub vector_len: u8,
    /// Whether floats stay near 1, where a change of rounding stays small.
    pub moderate: bool,
    /// By slot. A name for an operation has that operation as its value.
    pub inputs: Vec<Input>,
    pub insts: Vec<Value>,
}

impl InstanceBuilder<'_> {
    pub fn pattern(&mut self, id: NodeId) -> Value {
        let Node::Expression { op, .. } = *self.set.node(id) else {
            unreachable!("a pattern is an operation")
        };
        let len = if lane_use(op, op.typing().0) == LaneUse::One { 1 } else { self.vector_len };
        self.node(id, len, false)
    }

    fn add(&mut self, op: Op, kind: Kind, len: u8, operands: &[Value]) -> Value {
        let ty = kind.ty(&mut self.module.types, len);
        let inst = self.module.add(op, ty, operands);
        self.insts.push(inst);
        inst
    }

    /// A value as `len` lanes, back to front if `reversed`.
    fn arrange(&mut self, value: Value, kind: Kind, len: u8, reversed: bool) -> Value {
        let count = self.module.types.shape(self.module[value].ty).lanes;
        let (op, operands): (_, SmallVec<[Value; 6]>) = match (count, len) {
            _ if count == len && (len == 1 || !reversed) => return value,
            (1, _) => (Op::Construct, SmallVec::from_elem(value, len.into())),
            (_, 1) => (Op::Extract, [value, self.module.literal(0)].into_iter().collect()),
            _ => {
                let lanes = (0..len).rev().map(|lane| self.module.literal(lane.into()));
                (Op::Shuffle, [value, value].into_iter().chain(lanes).collect())
            }
        };
        self.add(op, kind, len, &operands)
    }

    fn node(&mut self, id: NodeId, len: u8, reversed: bool) -> Value {
        let node = *self.set.node(id);
        let kind = self.typing[node.ty()];
        let value = match node {
            Node::Constant { literal, .. } => {
                let ty = kind.ty(&mut self.module.types, len);
                return self.module.splat(ty, literal.bits(kind));
            }
            Node::Variable { slot, constant, .. } => {
                if usize::from(slot) == self.inputs.len() {
                    self.input(kind, len, constant);
                }
                self.inputs[usize::from(slot)].value
            }
            Node::Named { slot, inner, .. } => {
                self.input(kind, len, false);
                let value = self.node(inner, len, false);
                self.inputs[usize::from(slot)].value = value;
                value
            }
            Node::Expression { op, .. } => return self.expression(op, node, len, reversed),
            Node::Query { .. } | Node::Option { .. } => unreachable!("a pattern asks nothing"),
        };
        self.arrange(value, kind, len, reversed)
    }

    fn expression(&mut self, op: Op, node: Node, len: u8, reversed: bool) -> Value {
        let ((result, slots), kind, vector_len) =
            (op.typing(), self.typing[node.ty()], self.vector_len);
        let len_of = |slot| lane_use(op, slot).lanes(len, vector_len);
        let is_inner = !self.inputs.is_empty();
        let flipped =
            lane_use(op, result) == LaneUse::Each && reversed ^ (is_inner && self.rng.u8(..8) == 0);
        let args = node.children().iter().zip(slots);
        let mut operands: SmallVec<[Value; 4]> =
            args.map(|(&arg, &slot)| self.node(arg, len_of(slot), flipped)).collect();
        if commutes(op) && self.rng.bool() {
            operands.swap(0, 1);
        }
        let (mut op, place) = (op, usize::from(op == Op::FMul));
        if matches!(op, Op::FMul | Op::Select) && self.module[operands[place]].op == Op::Construct {
            operands[place] = self.module.operands(operands[place])[0];
            op = if op == Op::FMul { Op::VectorTimesScalar } else { op };
        }
        let inst = self.add(op, kind, len_of(result), &operands);
        self.arrange(inst, kind, len, flipped != reversed)
    }

    fn input(&mut self, kind: Kind, len: u8, constant: bool) {
        // Guards must hold in every lane, which unlike lanes seldom manage.
        let (is_uniform, is_scalar) = (self.rng.u8(..4) != 0, !constant && self.rng.u8(..4) == 0);
        let len = if is_scalar { 1 } else { len };
        let mut lanes = [self.lane(kind); MAX_LANES];
        if !is_uniform {
            lanes[1..len.into()].fill_with(|| self.lane(kind));
        }
        let ty = kind.ty(&mut self.module.types, len);
        let value = if constant {
            let members = lanes.map(|lane| self.module.scalar(self.module.types.lane(ty), lane));
            if len == 1 { members[0] } else { self.module.composite(ty, &members[..len.into()]) }
        } else {
            self.module.add_param(ty)
        };
        self.inputs.push(Input {
            value,
            kind,
            lanes,
            len,
            undefined: !constant && self.rng.u8(..16) == 0,
        });
    }

    fn lane(&mut self, kind: Kind) -> u64 {
        let (rng, bits, format) = (&mut *self.rng, kind.bits(), Format::ieee(kind.bits()));
        let is_kin = |input: &&Input| input.kind.class() == kind.class();
        let earlier = rng.choice(self.inputs.iter().filter(is_kin).collect::<SmallVec<[_; 8]>>());
        let earlier = earlier.map_or(0, |input| input.lanes[0]);
        let power = 1u64 << rng.u8(..bits);
        let lane = match (kind.class(), rng.u8(..8)) {
            (Class::Float, _) if self.moderate && rng.bool() => {
                format.encode((rng.f64() - 0.5) * 8.0)
            }
            (Class::Float, _) if self.moderate => format.encode(f64::from(rng.i8(-12..=12)) / 4.0),
            (_, 0 | 1) => rng.choice(edge_values(kind)).unwrap_or_default(),
            (Class::Float, 2) => earlier ^ (format.sign() * rng.u64(..2)),
            (Class::Float, 3..7) => format.encode(f64::from(rng.i8(-12..=12)) / 4.0),
            (Class::Int, 2) => {
                let rest = u64::from(bits).wrapping_sub(earlier);
                let kin =
                    [earlier, !earlier, earlier.wrapping_neg(), earlier.wrapping_add(1), rest];
                rng.choice(kin).unwrap_or_default()
            }
            (Class::Int, 3) => {
                rng.choice([power, power - 1, power.wrapping_neg()]).unwrap_or_default()
            }
            (Class::Int, 4 | 5) => rng.u64(..=u64::from(bits)),
            (Class::Int, 6) => rng.u64(..power),
            _ => rng.u64(..),
        };
        lane & eval::mask(bits)
    }
}
