//! Turns local variables into values.
//!
//! ```text
//! var %v: u32 = 0             %r: u32 = if %c {
//! if %c {                       yield 1
//!   store %v, 1         =>    } else {
//! }                             yield 0
//! %r = load %v                }
//! ```
//!
//! A variable qualifies if it is only loaded and stored, whole or by constant indices. A label gets
//! a parameter for each variable that its construct stores and that may be live there. Some of
//! those turn out trivial or dead, and the passes that follow drop them.

mod survey;

use lapidary_ir::{Builder, Flags, Module, Op, TypeKind, Value};
use smallvec::SmallVec;

use self::survey::{Survey, VarId};
use lapidary_analysis::addresses::{address, fixed_member};
use lapidary_pass::Context;
use lapidary_pass::{Body, Form, Pass, Result};

pub static PASS: Pass = Pass {
    name: "promote-locals",
    summary: "Turn local variables into values",
    requires: Form::TRUE_STORAGE_CLASSES,
    undoes: Form::NO_PHIS,
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut survey = None;
    for func in cx.functions(module) {
        if !cx.outlines.of(module, func).has_free_local(module, |_| true) {
            continue;
        }
        let body = &module.functions[func].body;
        let survey = survey.get_or_insert_with(|| Survey::new(module));
        survey.function(module, cx, body);
        for variable in survey.variables.iter_mut().filter(|variable| variable.is_promotable) {
            variable.is_promotable = cx.spend(&PASS, "promote", module, variable.local);
        }
        if survey.variables.iter().any(|variable| variable.is_promotable) {
            let body = std::mem::take(&mut module.functions[func].body);
            let count = survey.variables.len();
            let (current, log) = (vec![None; count], Vec::with_capacity(3 * count));
            let mut promoter = Promoter { survey, current, log, marks: Vec::new() };
            module.functions[func].body = promoter.rewrite(module, &body);
        }
    }
    Ok(())
}

struct Promoter<'a> {
    survey: &'a Survey,
    /// What each variable holds here, unless that is undefined.
    current: Vec<Option<Value>>,
    /// What they held before, to be put back when a region ends.
    log: Vec<(VarId, Option<Value>)>,
    /// For each open construct, the length of the log before it, and after a loop's head.
    marks: Vec<(usize, usize)>,
}

impl Promoter<'_> {
    fn rewrite(&mut self, module: &mut Module, body: &[Value]) -> Vec<Value> {
        let mut out = Vec::with_capacity(body.len());
        for &inst in body {
            let op = module[inst].op;
            let pointer = match op {
                Op::Load | Op::Store => module.operands(inst)[0],
                _ => inst,
            };
            match self.survey.promoted(pointer) {
                Some(var) if module[pointer].op == Op::Local => {
                    self.whole(module, inst, pointer, var)
                }
                Some(var) => {
                    module.resolve(inst);
                    self.part(&mut Builder::with_origin(module, &mut out, inst), inst, var);
                }
                None => {
                    module.resolve(inst);
                    if op.is_control() {
                        self.control(module, inst);
                    }
                    out.push(inst);
                }
            }
        }
        out
    }

    /// Takes the place of a variable's declaration, or of a load or a store of all of it.
    #[inline]
    fn whole(&mut self, module: &mut Module, inst: Value, local: Value, var: VarId) {
        if module[inst].op == Op::Load {
            let value = self.get(module, var);
            module.stand_for(local, value);
            module.replace(inst, value);
        } else {
            let position = usize::from(module[inst].op == Op::Store);
            self.set(var, module.operands(inst).get(position).map(|&it| module.resolved(it)));
        }
    }

    /// Takes the place of an access, or of a load or a store through one.
    fn part(&mut self, builder: &mut Builder, inst: Value, var: VarId) {
        let (op, pointer) = (builder.module[inst].op, builder.module.operands(inst)[0]);
        if op == Op::Load {
            let (whole, path) = (self.get(builder.module, var), address(builder.module, pointer).1);
            let value = read(builder, whole, &path);
            if value != whole {
                builder.module.inherit(inst, value);
            }
            builder.module.stand_for(pointer, value);
            builder.module.replace(inst, value);
        } else if op == Op::Store {
            let (mut value, path) =
                (builder.module.operands(inst)[1], address(builder.module, pointer).1);
            if !path.is_empty() {
                let whole = self.get(builder.module, var);
                value = write(builder, whole, &path, value);
                builder.module[value].flags = self.precision(builder.module, var);
            }
            self.set(var, Some(value));
        }
    }

    fn get(&self, module: &mut Module, var: VarId) -> Value {
        let ty = self.survey.variables[var as usize].ty;
        self.current[var as usize].unwrap_or_else(|| module.undef(ty))
    }

    fn set(&mut self, var: VarId, value: Option<Value>) {
        let before = std::mem::replace(&mut self.current[var as usize], value);
        self.log.push((var, before));
    }

    /// The flags of a value that stands for a variable.
    fn precision(&self, module: &Module, var: VarId) -> Flags {
        let variable = &self.survey.variables[var as usize];
        let mut flags = module[variable.local].flags & Flags::RELAXED;
        flags.set(Flags::SIGNED, !flags.is_empty() && module.types.is_signed(variable.ty));
        flags
    }

    fn control(&mut self, module: &mut Module, inst: Value) {
        let op = module[inst].op;
        if op.divides() || op == Op::End {
            let (outside, inside) = self.marks[self.marks.len() - 1];
            for (var, before) in
                self.log.drain(if op == Op::End { outside } else { inside }..).rev()
            {
                self.current[var as usize] = before;
            }
        }
        if let Some((label, _)) = module.edge(inst).filter(|it| self.survey.carries_any(it.0)) {
            let args: SmallVec<[Value; 8]> =
                self.survey.carried(label).map(|var| self.get(module, var)).collect();
            if !args.is_empty() {
                module.extend_operands(inst, args);
            }
        }
        let outside = self.log.len();
        self.marks.pop_if(|_| op == Op::End);
        if let Some(label) = module.placed_label(inst).filter(|&it| self.survey.carries_any(it)) {
            self.place(module, label);
        }
        if op.opens() {
            self.marks.push((outside, self.log.len()));
        }
    }

    fn place(&mut self, module: &mut Module, label: Value) {
        let mut params = SmallVec::<[Value; 8]>::new();
        for var in self.survey.carried(label) {
            let param = module.add_param(self.survey.variables[var as usize].ty);
            module[param].flags = self.precision(module, var);
            self.set(var, Some(param));
            params.push(param);
        }
        if !params.is_empty() {
            module.extend_operands(label, params);
        }
    }
}

/// The constants of a path, and its last index if that picks a lane at run time.
fn split(module: &Module, whole: Value, path: &[Value]) -> (SmallVec<[u32; 4]>, Option<Value>) {
    let (mut ty, mut constants) = (module[whole].ty, SmallVec::new());
    for &index in path {
        let Some((constant, member)) = fixed_member(module, ty, index) else {
            debug_assert!(matches!(module.types[ty], TypeKind::Vector { .. }));
            return (constants, Some(index));
        };
        constants.push(constant);
        ty = member;
    }
    (constants, None)
}

fn read(builder: &mut Builder, whole: Value, path: &[Value]) -> Value {
    let (constants, lane) = split(builder.module, whole, path);
    let part = if constants.is_empty() { whole } else { builder.extract(whole, &constants) };
    let ty = builder.module.types.lane(builder.module[part].ty);
    lane.map_or(part, |lane| builder.inst(Op::ExtractDynamic, ty, &[part, lane]))
}

fn write(builder: &mut Builder, whole: Value, path: &[Value], mut value: Value) -> Value {
    let (constants, lane) = split(builder.module, whole, path);
    if let Some(lane) = lane {
        let vector = read(builder, whole, &path[..constants.len()]);
        value = builder.same(Op::InsertDynamic, &[vector, value, lane]);
    }
    if constants.is_empty() { value } else { builder.insert(value, whole, &constants) }
}
