//! Turns the same operation on every lane back into one operation on vectors.
//!
//! ```text
//! %x = fadd %a.0, %b.0
//! %y = fadd %a.1, %b.1        =>    %v = fadd %a, %b
//! %v = construct %x, %y
//! ```
//!
//! It counts the instructions of both forms, down through the operands, and takes the smaller. The
//! scalars must stand beside the vector that they make, so that no work moves into a loop.

use lapidary_ir::{Constraint, Flags, Op, Value};
use smallvec::SmallVec;

use super::Sweep;
use super::part::{Part, Parts, alone};
use lapidary_analysis::lanes::Lane;
use lapidary_pass::{Form, Pass};

pub static PASS: Pass = Pass {
    name: "vectorise",
    summary: "Do in one vector operation what is done alike to every lane",
    undoes: Form::SCALAR,
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::VECTORISE);

const MAX_DEPTH: u32 = 8;

type Scalars = SmallVec<[Value; 4]>;

/// How to get a vector of some scalars.
enum Plan {
    Gather(Scalars),
    /// As this one of them is computed.
    Compute(Value, Vec<Plan>),
    /// A vector times one scalar.
    Scale(Value, Box<Plan>, Value),
}

impl Sweep<'_, '_> {
    #[inline]
    pub fn vectorise(&mut self, inst: Value) -> Option<Value> {
        let (module, parts) = (&*self.module, self.module.operands(inst));
        if parts.is_empty() || usize::from(module.types.shape(module[inst].ty).lanes) != parts.len()
        {
            return None;
        }
        let (lanes, last) = (parts.len() as u8, parts[parts.len() - 1]);
        if let Some((plan, ..1)) = self.plan_operation(parts, 0) {
            return self.spend(&PASS, "vectorise", inst).then(|| self.follow(plan, lanes, inst));
        }
        // The last lane of a colour or a position is often made in another way.
        if lanes == 4
            && let Some((plan, ..0)) = self.plan_operation(&parts[..3], 0)
            && self.spend(&PASS, "three-lanes", inst)
        {
            let three = self.follow(plan, 3, inst);
            self.rewrite(inst, Op::Construct, &[three, last]);
        }
        None
    }

    /// The cheaper way to these lanes, and how many instructions it adds.
    fn plan(&self, scalars: Scalars, depth: u32) -> (Plan, i32) {
        let gathered = self.cost_of_gathering(&scalars);
        match self.plan_operation(&scalars, depth + 1) {
            Some(computed) if computed.1 < gathered => computed,
            _ => (Plan::Gather(scalars), gathered),
        }
    }

    fn plan_operation(&self, scalars: &[Value], depth: u32) -> Option<(Plan, i32)> {
        let (module, first) = (&*self.module, scalars[0]);
        let (op, flags) = (module[first].op, module[first].flags);
        let takes_vectors = || {
            op.typing()
                .1
                .iter()
                .all(|constraint| !matches!(constraint, Constraint::Int | Constraint::SameLane))
        };
        let types = |inst| module.operands(inst).iter().map(|&it| module[it].ty);
        let is_twin = |(at, &scalar): (usize, &Value)| {
            (module[scalar].op, module[scalar].flags) == (op, flags)
                && self.info.uses(scalar) == 1
                && self.defined_in[scalar] == self.scopes.here()
                && types(scalar).eq(types(first))
                && !scalars[..at].contains(&scalar)
        };
        if !op.is_lanewise()
            || depth == MAX_DEPTH
            || flags.contains(Flags::DECORATED)
            || !scalars.iter().enumerate().all(is_twin)
            || !takes_vectors()
            || !types(first).chain([module[first].ty]).all(|ty| self.cx.is_selectable(module, ty))
        {
            return None;
        }
        let operand = |at| {
            scalars.iter().map(|&it| module.resolved(module.operands(it)[at])).collect::<Scalars>()
        };
        let mut cost = 1 - scalars.len() as i32;
        let is_splat = |&at: &usize| operand(at).iter().all(|&it| it == operand(at)[0]);
        if op == Op::FMul
            && let Some(at) = (0..2).find(is_splat)
        {
            let (vector, more) = self.plan(operand(1 - at), depth);
            return Some((Plan::Scale(first, Box::new(vector), operand(at)[0]), cost + more));
        }
        let plans = (0..module.operands(first).len()).map(|at| {
            let (plan, more) = self.plan(operand(at), depth);
            cost += more;
            plan
        });
        Some((Plan::Compute(first, plans.collect()), cost))
    }

    fn cost_of_gathering(&self, scalars: &[Value]) -> i32 {
        let sources = scalars.iter().map(|&it| Lane::trace(self.module, it, 0).of);
        let Some(sources) = sources.collect::<Option<SmallVec<[_; 4]>>>() else { return 1 };
        let (vector, _) = sources[0];
        let other = sources.iter().map(|it| it.0).find(|&it| it != vector);
        if sources.iter().any(|it| it.0 != vector && Some(it.0) != other) {
            return 1;
        }
        let is_whole = usize::from(self.module.types.shape(self.module[vector].ty).lanes)
            == sources.len()
            && (0..).zip(&sources).all(|(at, &source)| source == (vector, at));
        i32::from(!is_whole) - scalars.iter().filter(|&&it| self.info.uses(it) == 1).count() as i32
    }

    /// Builds a vector for what does the work of `user`.
    fn follow(&mut self, plan: Plan, lanes: u8, user: Value) -> Value {
        let (model, op, operands): (_, _, Scalars) = match plan {
            Plan::Gather(scalars) => {
                let ty = self.module.types.vector(self.module[scalars[0]].ty, lanes);
                let vector = self.module.add(Op::Construct, ty, &scalars);
                self.module.inherit(user, vector);
                // The extracts have lost their other use, which `rebuild-vectors` must know.
                scalars.iter().for_each(|&it| self.info.add_uses(it, -1));
                let vector = self.emit_new(vector, user);
                scalars.iter().for_each(|&it| self.info.add_uses(it, 1));
                return vector;
            }
            Plan::Scale(model, vector, scalar) => (
                model,
                Op::VectorTimesScalar,
                [self.follow(*vector, lanes, model), scalar][..].into(),
            ),
            Plan::Compute(model, plans) => (
                model,
                self.module[model].op,
                plans.into_iter().map(|it| self.follow(it, lanes, model)).collect(),
            ),
        };
        let ty = self.module.types.vector(self.module[model].ty, lanes);
        let inst = self.module.add(op, ty, &operands);
        self.module[inst].flags = self.module[model].flags;
        self.emit_new(inst, model)
    }
}
