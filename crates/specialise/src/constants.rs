//! Gives specialisation constants their values, and computes all that follows from them.
//!
//! ```text
//! @n = spec 4 [SpecId(0)]
//! @m = imul @n, 2                      --spec 0=3
//! var @a: Workgroup array<f32, @m>         =>        var @a: Workgroup array<f32, 6>
//! ```
//!
//! [`SET`] fixes the constants that the options name before any other pass runs, and leaves the
//! rest open. [`PASS`] gives every constant that is still open its default.

use lapidary_ir::eval::{self, Format};
use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::grammar::{Decoration, Opcode};
use lapidary_ir::{Class, Flags, Module, Op, Shape, Type, TypeKind, Value, verify};
use rustc_hash::FxHashMap;

use lapidary_analysis::size::MAX_MEMBERS;
use lapidary_analysis::workgroup;
use lapidary_pass::Result;
use lapidary_pass::{Body, Context, Form, Pass};

pub static PASS: Pass = Pass {
    name: "specialise",
    summary: "Give the open specialisation constants their defaults",
    establishes: Form::NO_SPEC_CONSTANTS,
    body: Body::Function(|module, _| fix(module, |_, default| Some(default))),
    ..Pass::EFFECT
};

pub static SET: Pass = Pass {
    name: "set-constants",
    summary: "Fix the specialisation constants that the options give",
    is_wanted: |options| options.specialises(),
    body: Body::Function(set),
    ..Pass::PREPARATION
};

fn set(module: &mut Module, cx: &mut Context) -> Result {
    let refuse = |module: &Module, cause| {
        let known = constants(module).join(", ");
        let known = if known.is_empty() { "none" } else { &known };
        format!("{cause}; the module has {known}")
    };
    let (keys, mut given) = (Keys::of(module), FxHashMap::default());
    for (id, data) in &cx.options().spec_data {
        for &constant in keys.with_id(*id) {
            let bits = decode(data, module.types.shape(module[constant].ty));
            given
                .insert(constant, bits.map_err(|it| refuse(module, format!("`{id}` takes {it}")))?);
        }
    }
    for (key, text) in &cx.options().spec {
        let constants = keys.named(key);
        if constants.is_empty() && !cx.options().ignore_unknown_spec {
            return Err(refuse(module, format!("there is no constant `{key}`")));
        } else if constants.is_empty() {
            cx.report.unknown_spec.push(key.as_str());
        }
        for &constant in constants {
            let shape = module.types.shape(module[constant].ty);
            let bits = parse(text, shape, module[constant].flags.contains(Flags::SIGNED)).map_err(
                |wanted| refuse(module, format!("`{key}` takes {wanted}, not `{text}`")),
            )?;
            given.insert(constant, bits);
        }
    }
    if let Some(size) = cx.options().workgroup_size {
        for (id, side) in crate::workgroup::resize(module, size)? {
            given.extend(keys.with_id(id).iter().map(|&it| (it, side.into())));
        }
    }
    fix(module, |constant, default| {
        given.get(&constant).copied().or(cx.options().freeze_spec_constants.then_some(default))
    })
}

/// The constants that can be set, each as `NAME (id ID, TYPE)`.
pub fn constants(module: &Module) -> Vec<String> {
    let describe = |&constant: &Value| {
        let id = module.annotation_word(module.decorations(constant), Decoration::SpecId)?;
        let name = module.names[constant].and_then(|it| module.bytes(it)).unwrap_or_default();
        let mut ty = module.glsl_name(module[constant].ty);
        if module[constant].flags.contains(Flags::SIGNED) {
            ty.remove(0);
        }
        Some(format!("{} (id {id}, {ty})", String::from_utf8_lossy(name)).trim_start().to_owned())
    };
    module.globals.iter().filter_map(describe).collect()
}

/// The lengths of all array types, and of vectors whose length is an id.
fn lengths(module: &Module) -> impl Iterator<Item = Value> {
    (0..module.types.count()).filter_map(|index| match module.types[Type::at(index)] {
        TypeKind::Array { len, .. } => len,
        TypeKind::Opaque { opcode: Opcode::TypeVectorIdEXT, operands } => {
            module.operands(operands).last().copied()
        }
        _ => None,
    })
}

fn has_open_lengths(module: &Module) -> bool {
    lengths(module).any(|len| module.bits(len).is_none())
}

/// Checks what could not be checked while the lengths of arrays were open.
fn check_uses_of_lengths(module: &Module) -> Result<(), verify::Fault> {
    // Constants lie in no body, so the verifier does not come by them.
    for value in (0..module.value_count()).map(Value::at) {
        if module[value].op == Op::Composite
            && module
                .member_count(module[value].ty)
                .is_some_and(|count| count as usize != module.operands(value).len())
        {
            return Err(verify::Fault::new(module, value, "it has another number of members"));
        }
    }
    verify::module(module)
}

/// A module's open constants, by their ids and names.
#[derive(Default)]
pub struct Keys {
    ids: FxHashMap<Vec<u8>, Option<u32>>,
    constants: FxHashMap<u32, Vec<Value>>,
}

impl Keys {
    /// Of two constants with one name, the first has it.
    pub fn of(module: &Module) -> Self {
        let is_open =
            |&it: &Value| module[it].op == Op::Spec || opaque_default(module, it).is_some();
        let mut keys = Self::default();
        for constant in module.globals.iter().copied().filter(is_open) {
            let id = module.annotation_word(module.decorations(constant), Decoration::SpecId);
            if let Some(name) = module.names[constant].and_then(|it| module.bytes(it)) {
                keys.ids.entry(name.into()).or_insert(id);
            }
            id.into_iter().for_each(|id| keys.constants.entry(id).or_default().push(constant));
        }
        keys
    }

    /// The constants that have an id. They are set together, as by a pipeline.
    pub fn with_id(&self, id: u32) -> &[Value] {
        self.constants.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The constants that an id or a name stands for.
    pub fn named(&self, key: &str) -> &[Value] {
        let id = key.parse().ok().or_else(|| *self.ids.get(key.as_bytes())?);
        id.map_or(&[], |id| self.with_id(id))
    }
}

/// The bits of a specialisation constant whose type is not modelled, such as bfloat16.
fn opaque_default(module: &Module, global: Value) -> Option<u32> {
    let (Op::OpaquePure, &[opcode, default]) = (module[global].op, module.operands(global)) else {
        return None;
    };
    module.word(default).filter(|_| module.word(opcode) == Some(Opcode::SpecConstant.0))
}

/// The number that at most eight bytes hold, in the machine's order.
pub fn bits_of(data: &[u8]) -> u64 {
    let add = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    if cfg!(target_endian = "big") { data.iter().fold(0, add) } else { data.iter().rfold(0, add) }
}

/// The bits that Vulkan's data for a constant stand for, or what it should have been.
fn decode(data: &[u8], Shape { class, bits, .. }: Shape) -> Result<u64, String> {
    let size = if class == Class::Bool { 4 } else { bits as usize / 8 };
    match class {
        Class::Other => Err("only its default, as its type is not modelled".into()),
        _ if data.len() != size => Err(format!("{size} bytes, not {}", data.len())),
        Class::Bool => Ok((bits_of(data) != 0).into()),
        _ => Ok(bits_of(data)),
    }
}

/// The bits that a text stands for, or what it should have been. Hexadecimal gives them directly.
pub fn parse(text: &str, Shape { class, bits, .. }: Shape, signed: bool) -> Result<u64, String> {
    let raw = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    match (class, text) {
        (Class::Other, _) => Err("only its default, as its type is not modelled".into()),
        _ if let Some(raw) = raw.filter(|&raw| raw <= eval::mask(bits)) => Ok(raw),
        (Class::Bool, "true" | "1") => Ok(1),
        (Class::Bool, "false" | "0") => Ok(0),
        (Class::Bool, _) => Err("true or false".into()),
        (Class::Float, _) => {
            let (format, number) = (Format::ieee(bits), text.parse().map_err(|_| "a number")?);
            let overflows = format.decode(format.encode(number)).is_infinite()
                && text.contains(|it: char| it.is_ascii_digit());
            if overflows {
                Err("a number that its type can hold".into())
            } else {
                Ok(format.encode(number))
            }
        }
        _ => {
            let least = if signed { -1i128 << (bits - 1) } else { 0 };
            let range = least..=least + i128::from(eval::mask(bits));
            let number = text.parse().ok().filter(|number| range.contains(number));
            let wanted = || format!("an integer from {least} to {}", range.end());
            number.map(|number| number as u64).ok_or_else(wanted)
        }
    }
}

/// Fixes each constant to which `bits`, given it and its default, gives bits.
pub fn fix(module: &mut Module, bits: impl Fn(Value, u64) -> Option<u64>) -> Result {
    let (sizes_arrays, had_fault) = (has_open_lengths(module), workgroup::fault(module).is_some());
    let (env, mut changed) = (FloatEnv::new(module, Mode::Default), false);
    for global in std::mem::take(&mut module.globals) {
        module.resolve(global);
        let constant = match (module[global].op, module.operands(global)) {
            (Op::Spec, &[default]) => {
                let bits = module.bits(default).and_then(|default| bits(global, default));
                bits.map(|bits| module.scalar(module[global].ty, bits))
            }
            _ if let Some(default) = opaque_default(module, global) => {
                if bits(global, default.into()).is_some() {
                    module.operands_mut(global)[0] = module.literal(Opcode::Constant.0);
                    module.retain_decorations(global, |kind| kind != Decoration::SpecId);
                }
                None
            }
            _ => compute(module, global, &env),
        };
        let Some(constant) = constant else {
            module.globals.push(global);
            continue;
        };
        // The workgroup size acts by being there.
        if module.has_decoration(global, Decoration::BuiltIn) {
            let declaration = module.duplicate(global);
            (module[declaration].op, module[declaration].ty) = (Op::Declare, Type::VOID);
            module.set_operands(declaration, &[constant]);
            module.globals.push(declaration);
        }
        module.replace(global, constant);
        changed = true;
    }
    if !changed {
        return Ok(());
    }
    module.resolve_globals();
    if let Some(fault) = workgroup::fault(module).filter(|_| !had_fault) {
        return Err(fault.into());
    }
    if sizes_arrays {
        if !lengths(module)
            .all(|len| module.bits(len).is_none_or(|len| (1..1 << 31).contains(&len)))
        {
            return Err("the length of an array or a vector would not be positive".into());
        }
        check_uses_of_lengths(module)
            .map_err(|fault| format!("an array's length would not fit a use of it: {fault}"))?;
    }
    Ok(())
}

/// The constant that a global's operation gives, if its operands are known and it is defined.
fn compute(module: &mut Module, global: Value, env: &FloatEnv) -> Option<Value> {
    let (op, ty, operands) =
        (module[global].op, module[global].ty, module.operands(global).to_vec());
    if !operands.iter().all(|&it| module[it].op.is_constant() || module[it].op == Op::Literal)
        || module.types.holds(ty).intersects(module.storage_only())
    {
        return None;
    }
    let path: Vec<u32> = operands.iter().filter_map(|&it| module.word(it)).collect();
    match op {
        Op::Construct => Some(module.composite(ty, &operands)),
        Op::Extract => path.iter().try_fold(operands[0], |it, &i| module.constant_member(it, i)),
        Op::Insert => with_member(module, operands[1], &path, operands[0]),
        Op::Shuffle => {
            let all = [members(module, operands[0])?, members(module, operands[1])?].concat();
            let undefined = module.undef(module.types.lane(ty));
            let lanes = path.iter().map(|&lane| all.get(lane as usize).map_or(undefined, |&it| it));
            Some(module.composite(ty, &lanes.collect::<Vec<_>>()))
        }
        Op::Select if let Some(condition) = module.bits(operands[0]) => {
            Some(operands[2 - condition as usize])
        }
        _ => eval::fold(module, global, env),
    }
}

fn members(module: &mut Module, constant: Value) -> Option<Vec<Value>> {
    let count = module.member_count(module[constant].ty).filter(|&count| count <= MAX_MEMBERS)?;
    (0..count).map(|index| module.constant_member(constant, index)).collect()
}

fn with_member(module: &mut Module, constant: Value, path: &[u32], new: Value) -> Option<Value> {
    let Some((&index, rest)) = path.split_first() else { return Some(new) };
    let mut members = members(module, constant)?;
    let member = members.get_mut(index as usize)?;
    *member = with_member(module, *member, rest, new)?;
    Some(module.composite(module[constant].ty, &members))
}
