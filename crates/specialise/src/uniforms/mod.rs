//! Puts a constant in place of a member of a uniform or push-constant block.
//!
//! ```text
//! %p = access @params, 1         --uniform params.count=4
//! %n = load %p                              =>                  %n is 4
//! ```
//!
//! Every load that may touch the member sees the constant, whatever the buffer holds. The values
//! are gathered here, in one tree for each block, and `loads.rs` rewrites the code in one walk.

mod loads;
mod paths;

use std::collections::BTreeMap;

use lapidary_ir::{Module, Type, Value};
use rustc_hash::FxHashMap;

pub use self::paths::Paths;
use crate::constants::{self, parse};
use lapidary_edit::Relayout;
use lapidary_pass::Result;
use lapidary_pass::{Body, Pass};

pub static SET: Pass = Pass {
    name: "set-uniforms",
    summary: "Fix the members of uniform blocks that the options give",
    is_wanted: |options| !options.uniforms.is_empty(),
    body: Body::Function(|module, cx| set(module, &cx.options().uniforms)),
    ..Pass::PREPARATION
};

/// How many members one instruction of SPIR-V can list.
const MAX_ELEMENTS: usize = 65_532;

/// What is known of a block, or of a part of one.
enum Known {
    All(Value),
    /// Something of each of these members.
    Parts(BTreeMap<u32, Known>),
}

impl Default for Known {
    fn default() -> Self {
        Self::Parts(BTreeMap::new())
    }
}

impl Known {
    fn set(&mut self, module: &Module, path: &[u32], constant: Value) {
        let Some((&index, rest)) = path.split_first() else { return *self = Self::All(constant) };
        if let Self::All(whole) = *self {
            *self = Self::Parts(
                (0..).zip(module.operands(whole).iter().copied().map(Self::All)).collect(),
            );
        }
        if let Self::Parts(parts) = self {
            parts.entry(index).or_default().set(module, rest, constant);
        }
    }

    /// Makes one constant of each part whose members are all known.
    fn join(&mut self, module: &mut Module, ty: Type) {
        let Self::Parts(parts) = self else { return };
        let mut members = Vec::new();
        for (&index, part) in parts {
            part.join(module, module.types.member(ty, index).expect("it is in range"));
            if let Self::All(constant) = *part {
                members.push(constant);
            }
        }
        if module.member_count(ty) == Some(members.len() as u32) && members.len() <= MAX_ELEMENTS {
            *self = Self::All(module.composite(ty, &members));
        }
    }
}

/// Each uniform is a path, such as `params.lights[1].colour`, and its numbers with commas between.
fn set(module: &mut Module, uniforms: &[(String, String)]) -> Result {
    let (paths, mut relayout) = (Paths::of(module), Relayout::default());
    let mut known = FxHashMap::<Value, Known>::default();
    for (key, text) in uniforms {
        let (block, path, ty) = paths.find(module, key).ok_or_else(|| {
            let known = paths.members(module).join(", ");
            let known = if known.is_empty() { "none with names" } else { &known };
            format!("there is no uniform `{key}`; the module has {known}")
        })?;
        let mut numbers = text.split(',').map(str::trim);
        let constant = constant(module, &mut relayout, ty, &mut numbers)
            .and_then(
                |it| if numbers.next().is_none() { Ok(it) } else { Err("fewer numbers".into()) },
            )
            .map_err(|wanted| format!("`{key}` takes {wanted}, not `{text}`"))?;
        known.entry(block).or_default().set(module, &path, constant);
    }
    for variable in paths.variables() {
        let ty = module.pointee(variable).expect("it is a variable");
        known.entry(variable).and_modify(|it| it.join(module, ty));
    }
    loads::rewrite(module, &known, relayout)
}

/// The specialisation constants and the uniforms that can be given values.
pub fn settable(module: &Module) -> Vec<String> {
    [constants::constants(module), Paths::of(module).members(module)].concat()
}

/// Takes the numbers of a value, in the order of its members.
fn constant(
    module: &mut Module,
    relayout: &mut Relayout,
    ty: Type,
    numbers: &mut dyn Iterator<Item = &str>,
) -> Result<Value> {
    let shape = module.types.shape(ty);
    if relayout.is_empty(module, ty) {
        return Ok(module.zero(ty));
    } else if let Some(count) = module.member_count(ty) {
        if count as usize > MAX_ELEMENTS {
            return Err(format!(
                "a value for each element apart, since it has over {MAX_ELEMENTS}"
            ));
        }
        let member = |index| {
            constant(
                module,
                relayout,
                module.types.member(ty, index).expect("it is in range"),
                numbers,
            )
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
