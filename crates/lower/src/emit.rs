//! The walk that all lowerings share, and what they add to the builder.

use std::convert::Infallible;
use std::ops::{Deref, DerefMut};

use lapidary_edit::rewrite_body;
use lapidary_ir::float::FloatEnv;
use lapidary_ir::{
    Builder, ByteAddress, Flags, Func, Holds, MemoryOperands, Module, Op, Type, TypeKind, Value,
    Values,
};
use lapidary_pass::{Context, Kept, Pass, Result};

/// One run of a lowering.
pub struct Job {
    name: &'static str,
    pub floats: FloatEnv,
    /// See [`Module::storage_only`].
    pub storage_only: Holds,
    pub assumes_no_alias: bool,
    /// The functions that were rewritten.
    changed: Vec<Func>,
    kept: Vec<Kept>,
}

impl Job {
    /// Runs a lowering with its options, and tells the runner what it changed and what it kept.
    pub fn run<T>(
        module: &mut Module,
        cx: &mut Context,
        pass: &Pass,
        options: &Option<T>,
        run: fn(&mut Module, &T, &mut Job),
    ) -> Result {
        let mut job = Self {
            name: pass.name,
            floats: cx.floats,
            storage_only: cx.storage_only,
            assumes_no_alias: cx.options().assume_no_alias,
            changed: Vec::new(),
            kept: std::mem::take(&mut cx.report.kept),
        };
        run(module, options.as_ref().expect("it runs only if it is wanted"), &mut job);
        cx.report.kept = job.kept;
        cx.note_progress(!job.changed.is_empty());
        job.changed.into_iter().for_each(|func| cx.revisit(module, func));
        Ok(())
    }

    /// Says that a variable or an instruction stays.
    pub fn keep(&mut self, module: &Module, value: Value, reason: &'static str) {
        let subject = match module[value].op {
            op if op == Op::Local || module.is_variable(value) => {
                let of_type = || module.type_names[module.pointee(value)?];
                let names = [module.names[value], of_type()].into_iter().flatten();
                match names.filter_map(|name| module.bytes(name)).find(|name| !name.is_empty()) {
                    Some(name) => format!("`{}`", String::from_utf8_lossy(name)),
                    None => "a variable".into(),
                }
            }
            op => format!("an instruction `{}`", op.name()),
        };
        let kept = Kept::new(self.name, subject, reason);
        if !self.kept.contains(&kept) {
            self.kept.push(kept);
        }
    }
}

/// What becomes of an instruction.
pub enum Edit {
    Keep,
    /// It leaves the body, but can still be read, as a pointer is by the accesses that follow.
    Drop,
    Replace(Value),
}

impl From<Option<Value>> for Edit {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Keep, Self::Replace)
    }
}

/// Offers each instruction to `visit`, which may emit others before it. Says whether any changed.
pub fn rewrite<O: Into<Edit>>(
    module: &mut Module,
    job: &mut Job,
    visit: impl FnMut(&mut Emitter, Value) -> O,
) -> bool {
    rewrite_where(module, job, |_, _| true, visit)
}

/// [`rewrite`], for the functions that have an instruction which `concerns` accepts. To look for one
/// costs a tenth of a walk that changes nothing.
pub fn rewrite_where<O: Into<Edit>>(
    module: &mut Module,
    job: &mut Job,
    concerns: impl Fn(&Module, Value) -> bool,
    mut visit: impl FnMut(&mut Emitter, Value) -> O,
) -> bool {
    let before = job.changed.len();
    for func in module.functions.keys() {
        if module.functions[func].body.iter().any(|&inst| concerns(module, inst)) {
            rewrite_function(module, job, func, &mut visit);
        }
    }
    job.changed.len() > before
}

/// [`rewrite`], for one function.
pub fn rewrite_function<O: Into<Edit>>(
    module: &mut Module,
    job: &mut Job,
    func: Func,
    mut visit: impl FnMut(&mut Emitter, Value) -> O,
) {
    let old_values = module.value_count();
    let Ok(has_changed) = rewrite_body::<Infallible>(module, func, |builder, inst| {
        let mut e = Emitter { builder: builder.nested(), job };
        (e.storage_only, e.flags) = (e.job.storage_only, e.module[inst].flags & INHERITED);
        match visit(&mut e, inst).into() {
            Edit::Keep => e.body.push(inst),
            Edit::Drop => {}
            Edit::Replace(_) if e.module[inst].ty == Type::VOID => e.module.remove(inst),
            Edit::Replace(new) => {
                if let Some(name) = e.module.names[inst]
                    && new.index() >= old_values
                    && e.body.last() == Some(&new)
                {
                    e.module.names[new] = Some(name);
                }
                e.module.replace(inst, new);
            }
        }
        Ok(())
    });
    job.changed.extend(has_changed.then_some(func));
}

/// What new float arithmetic takes over from the instruction that it replaces.
const INHERITED: Flags = Flags::RELAXED.union(Flags::FLOAT_CONTROLS);

/// A builder that can also tell the run what it kept.
pub struct Emitter<'a> {
    builder: Builder<'a>,
    pub job: &'a mut Job,
}

impl<'a> Deref for Emitter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl Emitter<'_> {
    /// Says that a variable or an instruction stays.
    pub fn keep<T>(&mut self, value: Value, reason: &'static str) -> Option<T> {
        self.job.keep(self.builder.module, value, reason);
        None
    }

    /// One level of the walk that loads and stores share. `part` gets each member of what is
    /// `stored`, or else gives each member of what is loaded.
    pub fn each_member(
        &mut self,
        ty: Type,
        stored: Option<Value>,
        mut part: impl FnMut(&mut Self, u32, Option<Value>) -> Value,
    ) -> Value {
        let count = self.module.member_count(ty).expect("its members can be counted");
        let members = (0..count).map(|index| {
            let member = stored.map(|whole| self.member(whole, index));
            part(self, index, member)
        });
        let members: Values = members.collect();
        stored.unwrap_or_else(|| self.construct(ty, &members))
    }

    /// The leaf of that walk: a load or a store, with these memory operands.
    pub fn transfer(
        &mut self,
        pointer: Value,
        stored: Option<Value>,
        memory: Option<MemoryOperands>,
    ) -> Value {
        let inst = match stored {
            Some(value) => self.store(pointer, value),
            None => self.load(pointer),
        };
        if let Some(memory) = memory {
            self.module.set_memory_operands(inst, &memory);
        }
        inst
    }

    /// A pointer to a part of a variable, or the variable itself.
    pub fn part(&mut self, variable: Value, indices: &[Value]) -> Value {
        if indices.is_empty() { variable } else { self.access(variable, indices) }
    }

    /// A pointer to a byte address, as non-uniform as its buffer.
    pub fn pointer_at(&mut self, address: ByteAddress, pointee: Type) -> Value {
        let pointer = self.offset(&address, pointee);
        self.module.stand_for(address.buffer, pointer);
        pointer
    }

    /// Moves what `emit` makes back to a position in the new body.
    pub fn emit_at<T>(&mut self, position: usize, emit: impl FnOnce(&mut Self) -> T) -> T {
        let end = self.body.len();
        let result = emit(self);
        self.body[position..].rotate_left(end - position);
        result
    }
}

/// How many scalars and vectors a type is made of, unless that is open or over the limit.
pub fn leaf_count(module: &Module, ty: Type, limit: u32) -> Option<u32> {
    let count = match module.types[ty] {
        TypeKind::Struct(id) => module.types[id]
            .members
            .iter()
            .try_fold(0, |sum, member| Some(sum + leaf_count(module, member.ty, limit - sum)?))?,
        TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. } => {
            module.member_count(ty)?.checked_mul(leaf_count(module, element, limit)?)?
        }
        _ => 1,
    };
    // An empty struct counts too, or an array of them would be free.
    Some(count.max(1)).filter(|&count| count <= limit)
}
