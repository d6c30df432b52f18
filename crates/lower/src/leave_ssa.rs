//! `leave-ssa`: the [`Variables`] that hold parameters become local variables, so that exits carry
//! nothing.
//!
//! ```text
//! loop (%i = 0) {                  store %v, 0
//!   %j = iadd %i, 1          =>    loop {
//!   ...                              %i = load %v
//!   repeat %j                        %j = iadd %i, 1
//! }                                  store %v, %j
//! ```
//!
//! It does to the module what a back end does with its registers, so the interpreter and a driver can
//! judge the liveness, the coalescing and the order of the copies.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Control, Flags, Holds, Module, Op, Value, Values};
use rustc_hash::FxHashMap;

use super::emit::{Edit, Emitter, Job, rewrite_function};
use super::params::EdgeSites;
use lapidary_analysis::liveness::Liveness;
use lapidary_analysis::variables::{Variable, Variables, sequence};
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "leave-ssa",
    summary: "Pass values between regions in local variables",
    establishes: Form::NO_PHIS,
    is_wanted: |options| options.lower.leave_ssa,
    body: Body::Function(|module, cx| Job::run(module, cx, &PASS, &Some(()), run)),
    ..Pass::LOWERING
};

/// What a copy reads or writes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Local(Value),
    Value(Value),
    Spare,
}

struct Locals {
    variables: Variables,
    locals: FxHashMap<Variable, Value>,
}

fn run(module: &mut Module, (): &(), job: &mut Job) {
    for func in module.functions.keys() {
        let function = &module.functions[func];
        let (entry, body) = (function.entry, &function.body);
        let markers = body.iter().filter_map(|&inst| Some((inst, module.placed_label(inst)?)));
        let labels: Vec<_> =
            markers.filter(|&(_, label)| !module.params(label).is_empty()).collect();
        let unfit = job.storage_only | Holds::HANDLE | Holds::ADDRESS;
        let is_unfit = |&param: &Value| module.types.holds(module[param].ty).intersects(unfit);
        if let Some(&(marker, _)) =
            labels.iter().find(|it| module.params(it.1).iter().any(is_unfit))
        {
            job.keep(module, marker, "its function passes a pointer or a handle to a label");
            continue;
        } else if labels.is_empty() {
            continue;
        }
        let variables = Variables::new(module, func, &Liveness::new(module, func));
        let (mut this, mut declarations) =
            (Locals { variables, locals: FxHashMap::default() }, Vec::new());
        for param in labels.iter().flat_map(|it| module.params(it.1)).copied().collect::<Vec<_>>() {
            let variable = this.variables.of(param).expect("a parameter has a variable");
            this.locals.entry(variable).or_insert_with(|| {
                let ty = module.types.pointer(StorageClass::Function, module[param].ty);
                declarations.push(module.add(Op::Local, ty, &[]));
                declarations[declarations.len() - 1]
            });
        }
        let mut sites = EdgeSites::default();
        rewrite_function(module, job, func, |e, inst| {
            if !declarations.is_empty() {
                e.body.append(&mut declarations);
                Values::from_slice(e.module.params(entry))
                    .iter()
                    .for_each(|&it| this.define(e, it));
            }
            this.instruction(e, inst, &mut sites);
            Edit::Drop
        });
        labels.into_iter().for_each(|(_, label)| module.set_operands(label, &[]));
    }
}

impl Locals {
    fn local(&self, value: Value) -> Option<Value> {
        self.locals.get(&self.variables.of(value)?).copied()
    }

    fn define(&self, e: &mut Emitter, value: Value) {
        self.local(value).into_iter().for_each(|local| _ = e.store(local, value));
    }

    fn instruction(&self, e: &mut Emitter, inst: Value, sites: &mut EdgeSites) {
        let site = sites.before(e, inst);
        e.module.retain_args(inst, |_| false);
        for position in 0..e.module.operands(inst).len() {
            let value = e.module.operands(inst)[position];
            if let Some(local) = self.local(value) {
                // The load stands for the value, which may index descriptors.
                let (load, mark) = (e.load(local), e.module[value].flags & Flags::NON_UNIFORM);
                e.module[load].flags |= mark;
                e.module.operands_mut(inst)[position] = load;
            }
        }
        // Code for an exit may have to stand before the conditional one that it follows.
        let guard =
            match (e.module.control(inst), e.body.get(site).and_then(|&it| e.module.control(it))) {
                (Some(Control::ExitIf { condition, when, .. }), _) => {
                    Some((e.body.len(), condition, when))
                }
                (Some(Control::Exit { .. }), Some(Control::ExitIf { condition, when, .. })) => {
                    Some((site, condition, !when))
                }
                _ => None,
            };
        match guard {
            _ if self.variables.moves(inst).is_empty() => {}
            None => self.copies(e, inst),
            Some((site, condition, when)) => e.emit_at(site, |e| {
                let is_taken = if when { condition } else { e.op(Op::Not, &[condition]) };
                e.begin_if(is_taken);
                self.copies(e, inst);
                e.end();
            }),
        }
        e.body.push(inst);
        self.define(e, inst);
    }

    fn copies(&self, e: &mut Emitter, inst: Value) {
        let copies = self.variables.moves(inst).iter().map(|it| {
            (
                Place::Local(self.locals[&it.to]),
                self.local(it.from).map_or(Place::Value(it.from), Place::Local),
            )
        });
        let mut spare = None;
        for (to, from) in sequence(&copies.collect::<Vec<_>>(), |_| Place::Spare) {
            let value = match from {
                Place::Local(local) => e.load(local),
                Place::Value(value) => value,
                Place::Spare => spare.expect("it is written before it is read"),
            };
            match to {
                Place::Local(local) => _ = e.store(local, value),
                _ => spare = Some(value),
            }
        }
    }
}
