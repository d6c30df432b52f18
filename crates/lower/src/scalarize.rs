//! `scalarize`: arithmetic on vectors, and the vectors that exits carry, are split into narrower ones.
//!
//! ```text
//! %s = fadd %a, %b    =>    %x = fadd %a0, %b0
//!                           %y = fadd %a1, %b1
//!                           %s = construct %x, %y
//! ```
//!
//! What works across lanes, such as `dot`, is first written out by its definition. Memory accesses,
//! texture operations, packing and bitcasts that change the number of lanes keep their vectors.

use std::ops::Range;

use lapidary_ir::{Family, Flags, Module, Op, Type, Value, Values};
use lapidary_options::lower::Scalarize;

use super::emit::{Emitter, Job, rewrite};
use super::expand;
use super::params::{self, Splitter};
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "scalarize",
    summary: "Split arithmetic on vectors into lanes",
    establishes: Form::SCALAR,
    is_wanted: |options| options.lower.scalarize.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.scalarize, run)
    }),
    ..Pass::LOWERING
};

fn run(module: &mut Module, options: &Scalarize, job: &mut Job) {
    let lanes = Lanes(*options);
    params::split(module, job, &lanes);
    // Definitions lead to more of them, but never in a circle.
    while rewrite(module, job, |e, inst| lanes.lower(e, inst)) {}
}

/// Splits vectors as the options say.
struct Lanes(Scalarize);

impl Lanes {
    /// The runs of lanes that stay together.
    fn runs(&self, lanes: u8) -> impl Iterator<Item = Range<u8>> + use<> {
        let width = self.0.max_width.clamp(1, 4);
        (0..lanes).step_by(width.into()).map(move |start| start..lanes.min(start + width))
    }

    fn lower(&self, e: &mut Emitter, inst: Value) -> Option<Value> {
        let (op, ty) = (e.module[inst].op, e.ty(inst));
        let is_subgroup = matches!(op.family(), Family::Permute | Family::Reduce);
        (op.is_arithmetic() || is_subgroup || op.is_derivative()).then_some(())?;
        let is_of_matrices = op.is_matrix();
        if is_of_matrices && (self.0.filter)(e.module, inst) {
            return e.keep(inst, "it needs `matrices` first");
        }
        let lanes = e.lane_count(inst).max(e.lane_count(e.module.operands(inst)[0]));
        (lanes > self.0.max_width.max(1) && (self.0.filter)(e.module, inst)).then_some(())?;
        let operands = Values::from_slice(e.module.operands(inst));
        match op {
            _ if e.module.types.holds(ty).intersects(e.job.storage_only)
                || e.module.types.holds(e.ty(operands[0])).intersects(e.job.storage_only)
                || e.module[inst].flags.contains(Flags::DECORATED) =>
            {
                e.keep(inst, "its result must go to or come from memory whole")
            }
            Op::Dot | Op::AnyTrue | Op::AllTrue => expand::definition(e, inst),
            _ if op.family() == Family::Geometric && !op.is_lanewise() => {
                expand::definition(e, inst)
            }
            _ if op.gives_pair() => Some(self.pairs(e, inst, &operands, lanes)),
            Op::Bitcast if e.lane_count(inst) != e.lane_count(operands[0]) => None,
            _ if op.is_arithmetic() && !op.is_lanewise() && op != Op::Bitcast => None,
            // A partitioned subgroup operation ends with a ballot, which is no lanes of its data.
            _ if is_subgroup && operands.len() > 3 && e.lane_count(operands[3]) > 1 => None,
            _ => {
                let parts = self.runs(lanes).map(|run| {
                    let lane = e.module.types.lane(ty);
                    let ty = e.module.types.vector(lane, run.len() as u8);
                    piece(e, inst, ty, &operands, run)
                });
                let parts: Values = parts.collect();
                Some(e.vector(&parts))
            }
        }
    }

    fn pairs(&self, e: &mut Emitter, inst: Value, operands: &[Value], lanes: u8) -> Value {
        let ty = e.ty(inst);
        let pairs = self.runs(lanes).map(|run| {
            let types = &mut e.module.types;
            let members = [0, 1].map(|index| {
                let lane = types.lane(types.member(ty, index).expect("it is a pair"));
                types.vector(lane, run.len() as u8)
            });
            let pair = types.tuple(&members);
            piece(e, inst, pair, operands, run)
        });
        let pairs: Values = pairs.collect();
        e.each_member(ty, None, |e, index, _| {
            let parts: Values = pairs.iter().map(|&pair| e.member(pair, index)).collect();
            e.vector(&parts)
        })
    }
}

/// An instruction on some lanes. A scalar operand stands for all of them.
fn piece(e: &mut Emitter, inst: Value, ty: Type, operands: &[Value], run: Range<u8>) -> Value {
    let narrow = |&it: &Value| if e.lane_count(it) > 1 { e.swizzle(it, run.clone()) } else { it };
    let operands: Values = operands.iter().map(narrow).collect();
    let piece = e.clone_with(inst, ty, &operands);
    if e.module[inst].op == Op::VectorTimesScalar && run.len() == 1 {
        e.module[piece].op = Op::FMul;
    }
    piece
}

impl Splitter for Lanes {
    fn types(&self, module: &mut Module, param: Value, types: &mut Vec<Type>) {
        let (lane, lanes) =
            (module.types.lane(module[param].ty), module.types.shape(module[param].ty).lanes);
        if lanes > self.0.max_width.max(1) && (self.0.filter)(module, param) {
            types.extend(self.runs(lanes).map(|run| module.types.vector(lane, run.len() as u8)));
        }
    }

    fn split(&self, e: &mut Emitter, value: Value, parts: &mut Values) {
        parts.extend(self.runs(e.lane_count(value)).map(|run| e.swizzle(value, run)));
    }

    fn join(&self, e: &mut Emitter, _: Type, parts: &mut dyn Iterator<Item = Value>) -> Value {
        e.vector(&parts.collect::<Values>())
    }
}
