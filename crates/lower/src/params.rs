//! Splits the parameters of labels into parts, and the arguments of their edges to match.

use lapidary_ir::{Module, Op, Type, Value, Values};
use rustc_hash::FxHashMap;

use super::emit::{Edit, Emitter, Job, rewrite_function};

/// How values of some types are taken apart and put together again.
pub trait Splitter {
    /// Adds the types of the parts of a parameter, if it is to be split.
    fn types(&self, module: &mut Module, param: Value, types: &mut Vec<Type>);
    /// Adds the parts of an argument.
    fn split(&self, e: &mut Emitter, value: Value, parts: &mut Values);
    fn join(&self, e: &mut Emitter, ty: Type, parts: &mut dyn Iterator<Item = Value>) -> Value;
}

/// Says where code for an edge can stand. Nothing may lie between a `switch` and its cases, or
/// between the last two exits of a continuing part.
#[derive(Default)]
pub struct EdgeSites {
    switches: Vec<Option<usize>>,
}

impl EdgeSites {
    /// The position in the new body for code that serves `inst`. Every instruction must come by.
    pub fn before(&mut self, e: &Emitter, inst: Value) -> usize {
        let (op, end) = (e.module[inst].op, e.body.len());
        match op {
            _ if op.opens() => self.switches.push((op == Op::Switch).then_some(end)),
            Op::End => _ = self.switches.pop(),
            Op::Case | Op::Default => {
                let start =
                    self.switches.last_mut().and_then(Option::as_mut).expect("the body verifies");
                let is_switch = |&inst: &Value| e.module[inst].op == Op::Switch;
                *start += e.body[*start..].iter().position(is_switch).expect("it was emitted");
                return *start;
            }
            Op::Exit
                if e.body
                    .last()
                    .is_some_and(|&it| matches!(e.module[it].op, Op::ExitIf | Op::ExitUnless)) =>
            {
                return end - 1;
            }
            _ => {}
        }
        end
    }
}

pub fn split(module: &mut Module, job: &mut Job, splitter: &impl Splitter) {
    for func in module.functions.keys() {
        let body = &module.functions[func].body;
        let labels: Vec<_> = body.iter().filter_map(|&inst| module.placed_label(inst)).collect();
        // For each label that changes, its old parameters with the new ones that each became.
        let mut plans = FxHashMap::<Value, Vec<(Value, Values)>>::default();
        for label in labels {
            let plan = Values::from_slice(module.params(label)).into_iter().map(|param| {
                let mut types = Vec::new();
                splitter.types(module, param, &mut types);
                let parts: Values = types.iter().map(|&ty| module.add_param(ty)).collect();
                for &part in &parts {
                    module.inherit(param, part);
                    module.stand_for(param, part);
                }
                (param, parts)
            });
            let plan: Vec<_> = plan.collect();
            if plan.iter().any(|(_, parts)| !parts.is_empty()) {
                plans.insert(label, plan);
            }
        }
        if plans.is_empty() {
            continue;
        }
        let mut sites = EdgeSites::default();
        rewrite_function(module, job, func, |e, inst| {
            let site = sites.before(e, inst);
            if let Some(plan) = e.module.edge(inst).and_then(|(label, _)| plans.get(&label)) {
                let (old, mut args) = (Values::from_slice(e.module.args(inst)), Values::new());
                e.emit_at(site, |e| {
                    for (&arg, (_, parts)) in old.iter().zip(plan) {
                        if parts.is_empty() {
                            args.push(arg)
                        } else {
                            splitter.split(e, arg, &mut args)
                        }
                    }
                });
                e.module.retain_args(inst, |_| false);
                e.module.extend_operands(inst, args);
            }
            e.body.push(inst);
            if let Some((label, plan)) =
                e.module.placed_label(inst).and_then(|it| plans.get_key_value(&it))
            {
                let mut params = Values::new();
                for (param, parts) in plan {
                    if parts.is_empty() {
                        params.push(*param);
                        continue;
                    }
                    params.extend_from_slice(parts);
                    let whole = splitter.join(e, e.ty(*param), &mut parts.iter().copied());
                    e.module.replace(*param, whole);
                }
                e.module.set_operands(*label, &params);
            }
            Edit::Drop
        });
    }
}
