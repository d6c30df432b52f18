//! Gives each narrow value a wide one that stands for it, and widens variables to match.
//!
//! The old instructions stay readable until the end, since their types say how to extend operands.

use lapidary_analysis::calls::{instructions, named_by};
use lapidary_ir::{Class, Family, Flags, Holds, Module, Op, Shape, Table, Type, Value, Values};
use lapidary_options::lower::NarrowTypes;

use super::integers::passes_on;
use super::types::{Half, WideTypes};
use crate::emit::{Edit, Emitter, Job, leaf_count, rewrite, rewrite_function};
use crate::uses::{MAX_LEAVES, split_copy, target};

pub struct Widener<'a> {
    pub options: &'a NarrowTypes,
    pub types: WideTypes,
    /// What stands for each old value whose type changes.
    wide: Table<Option<Value>>,
    /// The floats that arithmetic on halves gave, before they were rounded.
    pub unrounded: Table<Option<Value>>,
    /// The narrow specialisation constants that the function at hand has converted.
    converted: Vec<Value>,
    /// The instructions and parameters that others stand for.
    retired: Vec<Value>,
}

pub fn run(module: &mut Module, job: &mut Job, widths: Holds, options: &NarrowTypes) {
    // The two sides of a copy may be widened in different ways.
    let is_narrow_copy = |module: &Module, inst: Value| {
        module[inst].op == Op::CopyMemory
            && module.types.holds(target(module, module.operands(inst)[0]).1).intersects(widths)
    };
    if instructions(module).any(|inst| is_narrow_copy(module, inst)) {
        rewrite(module, job, |e, inst| is_narrow_copy(e.module, inst).then(|| split_copy(e, inst)));
    }
    let mut widener = Widener {
        options,
        types: WideTypes::new(module, widths),
        wide: module.table(),
        unrounded: Table::new(),
        converted: Vec::new(),
        retired: Vec::new(),
    };
    if let Some(value) = widener.too_large_to_convert(module, widths) {
        return job.keep(
            module,
            value,
            "it needs an array of great or open length to be converted",
        );
    }
    if let Some(inst) = instructions(module).find(|&it| has_narrow_callback(module, it, widths)) {
        return job.keep(module, inst, "it calls a function whose types must stay");
    }
    for global in module.globals.clone() {
        if module[global].op == Op::Global {
            widener.redeclare(module, global);
        }
    }
    for func in module.functions.keys() {
        let (entry, result) = (module.functions[func].entry, module.functions[func].result);
        module.functions[func].result = widener.types.of(module, result, Half::Bits);
        widener.params(module, entry);
        rewrite_function(module, job, func, |e, inst| widener.visit(e, inst));
        widener.converted.drain(..).for_each(|constant| widener.wide[constant] = None);
    }
    widener.retired.into_iter().for_each(|old| module.remove(old));
}

/// Whether an instruction that is not modelled names a function that takes or gives a narrow type.
fn has_narrow_callback(module: &Module, inst: Value, widths: Holds) -> bool {
    module[inst].op.is_opaque()
        && named_by(module, inst).map(|func| &module.functions[func]).any(|function| {
            let params = module.params(function.entry).iter().map(|&param| module[param].ty);
            params.chain([function.result]).any(|ty| module.types.holds(ty).intersects(widths))
        })
}

impl Widener<'_> {
    /// An instruction with a value that must be converted member by member, and has too many.
    fn too_large_to_convert(&self, module: &Module, widths: Holds) -> Option<Value> {
        let is_large = |&value: &Value| {
            module.types.holds(module[value].ty).intersects(widths)
                && leaf_count(module, module[value].ty, MAX_LEAVES).is_none()
        };
        let converts = |&inst: &Value| match module[inst].op {
            Op::Load | Op::Store => {
                let pointer = module.operands(inst)[0];
                self.types.of_memory(module, module[pointer].ty) != Some(Half::Bits)
            }
            op => !passes_on(op),
        };
        let has_large = |inst: &Value| module.operands(*inst).iter().chain([inst]).any(is_large);
        let of_specialisation = module.globals.iter().copied().find(is_large);
        of_specialisation.or_else(|| instructions(module).filter(converts).find(has_large))
    }

    fn redeclare(&mut self, module: &mut Module, variable: Value) {
        if self.changes(module, variable) {
            module[variable].ty = self.type_of(module, variable, Half::Bits);
            module[variable].flags -= Flags::RELAXED;
            if let &[initial] = module.operands(variable) {
                module.operands_mut(variable)[0] = self.constant(module, initial);
            }
        }
    }

    fn constant(&mut self, module: &mut Module, old: Value) -> Value {
        let ty = self.type_of(module, old, Half::Bits);
        let wide = match (self.wide[old], module[old].op, module.bits(old)) {
            _ if ty == module[old].ty => return old,
            (Some(wide), ..) => wide,
            (.., Some(bits)) => module.scalar(ty, bits),
            (_, Op::Zero, _) => module.zero(ty),
            (_, Op::Undef, _) => module.undef(ty),
            _ => {
                let mut members = module.operands(old).to_vec();
                members.iter_mut().for_each(|member| *member = self.constant(module, *member));
                module.composite(ty, &members)
            }
        };
        *self.wide[old].insert(wide)
    }

    /// What stands for an old value.
    pub fn value(&mut self, e: &mut Emitter, old: Value) -> Value {
        if let Some(wide) = self.wide[old] {
            return wide;
        } else if !self.changes(e.module, old) {
            return old;
        } else if e.module[old].op.is_constant() {
            return self.constant(e.module, old);
        }
        // A specialisation constant keeps the size that the application gives.
        self.converted.push(old);
        let ty = e.ty(old);
        let wide = e.emit_at(0, |e| self.import(e, old, ty, true));
        *self.wide[old].insert(wide)
    }

    /// What stands for an old instruction or parameter, if anything does.
    pub fn successor(&self, module: &Module, old: Value) -> Option<Value> {
        self.wide[old].filter(|_| !module[old].op.is_constant() && !self.converted.contains(&old))
    }

    pub fn type_of(&mut self, module: &mut Module, old: Value, half: Half) -> Type {
        self.types.of(module, module[old].ty, half)
    }

    fn params(&mut self, module: &mut Module, label: Value) {
        for position in 0..module.params(label).len() {
            let old = module.params(label)[position];
            if self.changes(module, old) {
                let ty = self.type_of(module, old, Half::Bits);
                let new = module.add_param(ty);
                module.names[new] = module.names[old];
                module.operands_mut(label)[position] = new;
                self.retire(module, old, new);
            }
        }
    }

    fn retire(&mut self, module: &mut Module, old: Value, new: Value) {
        module.stand_for(old, new);
        self.wide[old] = Some(new);
        self.retired.push(old);
    }

    fn changes(&mut self, module: &mut Module, value: Value) -> bool {
        module[value].op != Op::TypeName && self.types.changes(module, module[value].ty)
    }

    /// The shape of an old value, if it is a narrow scalar or vector.
    pub fn narrow_shape(&mut self, module: &mut Module, value: Value) -> Option<Shape> {
        let shape = module.types.shape(module[value].ty);
        (shape.class != Class::Other && self.changes(module, value)).then_some(shape)
    }

    fn visit(&mut self, e: &mut Emitter, inst: Value) -> Edit {
        let (op, operands) = (e.module[inst].op, Values::from_slice(e.module.operands(inst)));
        if op.is_control() && op != Op::Abort {
            self.control(e, inst, &operands);
            return Edit::Keep;
        } else if !operands.iter().chain([&inst]).any(|&it| self.changes(e.module, it)) {
            return Edit::Keep;
        }
        (e.flags, e.storage_only) = (e.flags - Flags::RELAXED, Holds::empty());
        let first_new = e.module.value_count();
        let new = match op {
            Op::Load | Op::Store => self.transfer(e, inst, &operands),
            Op::Bitcast => self.bitcast(e, inst, operands[0]),
            Op::UConvert | Op::SConvert | Op::FConvert => self.convert(e, inst, operands[0]),
            // Whatever keeps its narrow operands gives them their signs again.
            Op::Signed => self.value(e, operands[0]),
            _ if passes_on(op) => self.pass_on(e, inst, &operands),
            _ if op.family() == Family::IntDot => self.dot(e, inst, &operands),
            _ if self.is_computed(e.module, inst) => self.compute(e, inst, &operands),
            _ => {
                e.keep::<()>(inst, "it has no form with wider types");
                self.stay(e, inst, &operands)
            }
        };
        if !self.changes(e.module, inst) {
            return Edit::Replace(new);
        } else if new.index() >= first_new && e.body.last() == Some(&new) {
            e.module.names[new] = e.module.names[inst];
        }
        self.retire(e.module, inst, new);
        Edit::Drop
    }

    fn control(&mut self, e: &mut Emitter, inst: Value, operands: &[Value]) {
        for (position, &old) in operands.iter().enumerate() {
            let new = match (e.module[inst].op, position) {
                (Op::Case, 0) => {
                    let selectors = Values::from_slice(e.module.operands(old));
                    let selectors: Values = selectors.iter().map(|&it| self.value(e, it)).collect();
                    e.module.list(&selectors)
                }
                (Op::Switch, _) => self.operand(e, inst, position),
                _ => self.value(e, old),
            };
            e.module.operands_mut(inst)[position] = new;
        }
        if let Some(label) = e.module.placed_label(inst) {
            self.params(e.module, label);
        }
    }
}
