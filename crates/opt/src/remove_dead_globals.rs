//! Removes the variables and specialisation constants that nothing uses.
//!
//! Declarations that act by being there stay: outputs, the payloads of rays, a workgroup size that the
//! modes do not give, and inputs that turn on sample shading. Unused types and constants need no pass,
//! since they are never written.

use lapidary_ir::grammar::{BuiltIn, Decoration, ExecutionModel, StorageClass};
use lapidary_ir::{Annotation, Module, Op, Table, Type, TypeKind, Value};

use lapidary_analysis::workgroup;
use lapidary_options::Options;
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "remove-dead-globals",
    summary: "Remove unused variables and specialisation constants",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

struct Usage<'a> {
    module: &'a Module,
    is_used: Table<bool>,
    /// Whether there is a global that a type could name, which a variable is not.
    follows_types: bool,
    has_type: Table<bool, Type>,
    work: Vec<Value>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let follows_types = module.globals.iter().any(|&global| module[global].op != Op::Global);
    let work = Vec::with_capacity(module.value_count() / 4);
    let mut usage = Usage {
        module,
        is_used: module.table(),
        follows_types,
        has_type: Table::with_capacity(128),
        work,
    };
    for entry in &module.entry_points {
        entry.modes.iter().for_each(|mode| usage.values(&mode.operands));
        if cx.options().preserve_interface {
            usage.values(&entry.interface);
        }
    }
    for function in module.functions.values() {
        usage.ty(function.result);
        usage.values(&[function.entry]);
        // A body's instructions are met in turn, so only what stands outside it need be followed.
        for &inst in &function.body {
            usage.is_used[inst] = true;
            usage.follow(inst);
        }
        usage.drain();
    }
    for &global in module.globals.iter().rev() {
        if !usage.is_used[global] && must_stay(module, cx.options(), global) {
            usage.values(&[global]);
        }
    }
    for &global in module.globals.iter().rev() {
        if !usage.is_used[global] && !cx.spend(&PASS, "dead", module, global) {
            usage.values(&[global]);
        }
    }
    let is_used = usage.is_used;
    module.globals.retain(|&global| is_used[global]);
    for entry in &mut module.entry_points {
        entry.interface.retain(|&global| is_used[global]);
    }
    Ok(())
}

impl Usage<'_> {
    /// Marks these and all that they need.
    fn values(&mut self, values: &[Value]) {
        self.add(values);
        self.drain();
    }

    fn drain(&mut self) {
        while let Some(value) = self.work.pop() {
            self.follow(value);
        }
    }

    /// Marks what a value needs directly.
    #[inline(always)]
    fn follow(&mut self, value: Value) {
        let module = self.module;
        self.add(module.operands(value));
        module.decorations(value).iter().for_each(|it| self.add(&it.operands));
        if self.follows_types && !self.has_type[module[value].ty] {
            self.ty(module[value].ty);
        }
    }

    #[inline]
    fn add(&mut self, values: &[Value]) {
        for &value in values {
            let needs_nothing = || matches!(self.module[value].op, Op::Literal | Op::Scalar);
            if !std::mem::replace(&mut self.is_used[value], true) && !needs_nothing() {
                self.work.push(value);
            }
        }
    }

    #[inline(never)]
    fn ty(&mut self, ty: Type) {
        let (types, mut pending) =
            (&self.module.types, smallvec::SmallVec::<[Type; 8]>::from_slice(&[ty]));
        while let Some(ty) = pending.pop() {
            if std::mem::replace(&mut self.has_type[ty], true) {
                continue;
            }
            types.parts(ty, |part| pending.push(part), |values| self.add(values));
        }
    }
}

fn must_stay(module: &Module, options: &Options, global: Value) -> bool {
    use StorageClass as S;
    let has = |decoration| module.has_decoration(global, decoration);
    let ty = module[global].ty;
    match (module[global].op, module.types.storage_class(ty)) {
        _ if has(Decoration::LinkageAttributes) => true,
        (Op::Global, Some(S::Private)) => false,
        // A block with an initialiser clears the memory that it shares with the others.
        (Op::Global, Some(S::Workgroup)) => {
            has(Decoration::Aliased) && !module.operands(global).is_empty()
        }
        (Op::Global, Some(S::Input)) => {
            acts_on_pipeline(module, module.decorations(global)) || has_acting_member(module, ty)
        }
        (Op::Global, Some(S::Uniform | S::UniformConstant | S::StorageBuffer)) => {
            options.preserve_bindings
        }
        // A mesh shader that declares one needs a task shader that gives it (VUID-RuntimeSpirv-MeshEXT-10883).
        (Op::Global, Some(S::TaskPayloadWorkgroupEXT)) => module.entry_points.iter().any(|entry| {
            entry.model != ExecutionModel::MeshEXT && entry.interface.contains(&global)
        }),
        (Op::Global, Some(S::PushConstant | S::AtomicCounter)) => options.preserve_bindings,
        (Op::Declare, _) if workgroup::repeats_modes(module, global) => false,
        (Op::Global | Op::Declare | Op::Opaque, _) => true,
        (op, _) if op == Op::Spec || has(Decoration::SpecId) => options.preserve_spec_constants,
        _ => has(Decoration::BuiltIn),
    }
}

fn has_acting_member(module: &Module, ty: Type) -> bool {
    match module.types[ty] {
        TypeKind::Pointer { class: StorageClass::Input, pointee: inner, .. }
        | TypeKind::Array { element: inner, .. } => has_acting_member(module, inner),
        TypeKind::Struct(id) => module.types[id]
            .members
            .iter()
            .any(|member| acts_on_pipeline(module, &member.decorations)),
        _ => false,
    }
}

fn acts_on_pipeline(module: &Module, decorations: &[Annotation<Decoration>]) -> bool {
    let built_in = module.annotation_word(decorations, Decoration::BuiltIn).map(BuiltIn);
    matches!(built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
        || decorations
            .iter()
            .any(|it| matches!(it.kind, Decoration::Sample | Decoration::PassthroughNV))
}
