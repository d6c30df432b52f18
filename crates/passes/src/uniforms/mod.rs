//! Puts a constant in place of a member of a uniform or push-constant block.
//!
//! ```text
//! %p = access @params, 1         --uniform params.count=4
//! %n = load %p                              =>                  %n is 4
//! ```
//!
//! Every load that may touch the member sees the constant, whatever the buffer holds: one of something
//! around it has the constant inserted, and one by a variable index tests that index.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Control, Holds, Module, Op, Type, Value};

use crate::Error;
use crate::analysis::memory::{Memory, address, root};
use crate::globals::rewrite_bodies;
use crate::opt::specialise::{self, parse};

/// A part of a block, and what it is to hold.
struct Fixed {
    block: Value,
    path: Vec<u32>,
    constant: Value,
}

/// Each uniform is a path, such as `params.lights[1].colour`, and its numbers with commas between.
pub fn apply(module: &mut Module, uniforms: &[(String, String)]) -> Result<(), Error> {
    for (key, text) in uniforms {
        let (block, path, ty) = find(module, key).ok_or_else(|| {
            let known = members(module).join(", ");
            let known = if known.is_empty() { "none with names" } else { &known };
            Error::Spec(format!("there is no uniform `{key}`; the module has {known}"))
        })?;
        let mut numbers = text.split(',').map(str::trim);
        let constant = constant(module, ty, &mut numbers)
            .and_then(
                |it| if numbers.next().is_none() { Ok(it) } else { Err("fewer numbers".into()) },
            )
            .map_err(|wanted| Error::Spec(format!("`{key}` takes {wanted}, not `{text}`")))?;
        let fixed = Fixed { block, path, constant };
        rewrite_bodies(module, |builder, inst| {
            fixed.rewrite(builder, inst).ok_or_else(|| {
                format!("the block of `{key}` is used otherwise than by loads of 32 or 64 bits")
            })
        })
        .map_err(Error::Spec)?;
    }
    Ok(())
}

/// Whether a path names a part of one of the module's uniform or push-constant blocks.
pub fn has_uniform(module: &Module, path: &str) -> bool {
    find(module, path).is_some()
}

/// The specialisation constants and the uniforms that can be given values.
pub fn settable(module: &Module) -> Vec<String> {
    [specialise::constants(module), members(module)].concat()
}

fn name(module: &Module, text: Option<Value>) -> Option<&str> {
    str::from_utf8(module.bytes(text?)?).ok().filter(|name| !name.is_empty())
}

/// A block that never changes.
struct Block<'a> {
    variable: Value,
    /// The type that the source declared, and the path to that.
    ty: Type,
    path: Vec<u32>,
    /// The names that it goes by: the variable's, then the type's.
    names: Vec<&'a str>,
}

fn blocks(module: &Module) -> Vec<Block<'_>> {
    let mut memory = Memory::new(module, false);
    let block = |&global: &Value| {
        let class = module.types.storage_class(module[global].ty)?;
        let is_uniform = matches!(class, StorageClass::Uniform | StorageClass::PushConstant);
        let ty = module.pointee(global)?;
        let members = &module.types.struct_def(ty)?.members;
        (is_uniform && memory.object(module, global).is_constant()).then_some(())?;
        // naga wraps what WGSL declares in a block of one nameless member.
        let (ty, path) = match &members[..] {
            [only] if name(module, only.name).is_none() => (only.ty, vec![0]),
            _ => (ty, vec![]),
        };
        let names = [module.names[global], module.type_names[ty]].map(|text| name(module, text));
        Some(Block { variable: global, ty, path, names: names.into_iter().flatten().collect() })
    };
    module.globals.iter().filter_map(block).collect()
}

fn members(module: &Module) -> Vec<String> {
    let mut all = Vec::new();
    for Block { ty, names, .. } in blocks(module) {
        let Some(block) = names.first() else { continue };
        let members = module.types.struct_def(ty).into_iter().flat_map(|def| &def.members);
        all.extend(members.filter_map(|it| Some(format!("{block}.{}", name(module, it.name)?))));
    }
    all
}

/// The variable that a key names, the path to the part, and the type of that.
fn find(module: &Module, key: &str) -> Option<(Value, Vec<u32>, Type)> {
    let mut steps = key.split(['.', '[']).map(|step| step.trim_end_matches(']'));
    let first = steps.next()?;
    let Block { variable, mut ty, mut path, .. } =
        blocks(module).into_iter().find(|it| it.names.contains(&first))?;
    for step in steps {
        let members = module.types.struct_def(ty).map_or(&[][..], |def| &def.members);
        let named = members.iter().position(|member| name(module, member.name) == Some(step));
        let index = named
            .map(|it| it as u32)
            .or(step.parse().ok())
            .filter(|&it| Some(it) < module.member_count(ty))?;
        ty = module.types.member(ty, index)?;
        path.push(index);
    }
    Some((variable, path, ty))
}

/// Takes the numbers of a value, in the order of its members.
fn constant(
    module: &mut Module,
    ty: Type,
    numbers: &mut dyn Iterator<Item = &str>,
) -> Result<Value, String> {
    let shape = module.types.shape(ty);
    if let Some(count) = module.member_count(ty) {
        let member = |index| {
            constant(module, module.types.member(ty, index).expect("it is in range"), numbers)
        };
        let members = (0..count).map(member).collect::<Result<Vec<_>, _>>()?;
        return Ok(module.composite(ty, &members));
    } else if shape.lanes != 1 || module.types.holds(ty).intersects(module.storage_only()) {
        return Err("no value, since the module can have no constant of its type".into());
    }
    let bits = match numbers.next().ok_or("more numbers")? {
        // A block holds a boolean as an integer.
        text @ ("true" | "false") if module.types.signless(ty) == Type::I32 => {
            (text == "true").into()
        }
        text => parse(text, shape, module.types.is_signed(ty))?,
    };
    Ok(module.scalar(ty, bits))
}

impl Fixed {
    fn rewrite(&self, builder: &mut Builder, inst: Value) -> Option<()> {
        let module = &*builder.module;
        let uses_block = module.operands(inst).iter().any(|&it| root(module, it) == self.block);
        match module[inst].op {
            Op::Load if uses_block => return self.load(builder, inst),
            op if uses_block && !matches!(op, Op::Access | Op::Copy) => return None,
            _ => builder.body.push(inst),
        }
        Some(())
    }

    fn load(&self, builder: &mut Builder, load: Value) -> Option<()> {
        let module = &mut *builder.module;
        let (start, indices) = address(module, module.operands(load)[0]);
        (start == self.block).then_some(())?;
        let shared = || indices.iter().copied().zip(self.path.iter().copied());
        if shared().any(|(index, step)| module.bits(index).is_some_and(|bits| bits != step.into()))
        {
            builder.body.push(load);
            return Some(());
        }
        let ty = module[load].ty;
        (!module.types.holds(ty).intersects(module.storage_only() | Holds::OPAQUE)).then_some(())?;
        let old = module.duplicate(load);
        builder.body.push(old);
        let mut value = match indices.get(self.path.len()..) {
            Some([]) => self.constant,
            Some(inner) => self.member(builder, inner, ty),
            None => builder.insert(self.constant, old, &self.path[indices.len()..]),
        };
        for (index, step) in shared() {
            if builder.module.bits(index).is_none() {
                let step = builder.module.scalar(builder.module[index].ty, step.into());
                let condition = builder.inst(Op::IEq, Type::BOOL, &[index, step]);
                value = choose(builder, condition, value, old);
            }
        }
        builder.module.replace(load, value);
        Some(())
    }

    /// A part of the constant. A local may not have a block's layout, so a variable index tries each.
    fn member(&self, builder: &mut Builder, indices: &[Value], ty: Type) -> Value {
        let mut pending = vec![(self.constant, indices, None)];
        let mut value = builder.module.zero(ty);
        while let Some((part, indices, condition)) = pending.pop() {
            let Some((&index, rest)) = indices.split_first() else {
                value = condition.map_or(part, |condition| choose(builder, condition, part, value));
                continue;
            };
            for (step, member) in (0..).zip(builder.module.operands(part).to_vec()) {
                match builder.module.bits(index) {
                    Some(bits) => {
                        pending.extend((bits == step).then_some((member, rest, condition)))
                    }
                    None => {
                        let step = builder.module.scalar(builder.module[index].ty, step);
                        let is_it = builder.inst(Op::IEq, Type::BOOL, &[index, step]);
                        let both =
                            condition.map_or(is_it, |outer| builder.same(Op::And, &[outer, is_it]));
                        pending.push((member, rest, Some(both)));
                    }
                }
            }
        }
        value
    }
}

/// An `if` chooses between values of any type, in any version of SPIR-V.
fn choose(builder: &mut Builder, condition: Value, yes: Value, no: Value) -> Value {
    let end = builder.module.add_label(&[builder.module[yes].ty]);
    builder.control(Control::If { end, condition }, &[]);
    builder.exit(end, &[yes]);
    builder.control(Control::Else, &[]);
    builder.exit(end, &[no]);
    builder.control(Control::End { label: end }, &[]);
    builder.module.params(end)[0]
}
