//! WGSL, through naga.
//!
//! Where naga's SPIR-V falls short of WGSL's specification or of Vulkan's, the submodules fix it up.

mod binding_arrays;
mod depth;
mod discard;
mod layout;
mod operations;
mod overrides;
mod variables;

use std::error::Error as _;
use std::iter::successors;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lapidary_grammar::Capability;
use lapidary_ir::Op;
use lapidary_spirv::ReadError;
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{ModuleInfo, SubgroupOperationSet, ValidationError, ValidationFlags, Validator};
use naga::{Module, ShaderStage, Span, WithSpan};

use self::binding_arrays::BindingArrays;
use self::variables::Variables;
use super::diagnostic::{Diagnostic, Error};
use super::file::File;
use super::options::{Options, Stage, TargetEnv};
use super::parsed::Parsed;

pub(super) fn parse(file: &File, options: &Options) -> Result<Parsed, Error> {
    // naga panics on some of what it does not implement.
    let work = || catch_unwind(AssertUnwindSafe(|| translate(file, options)));
    let levels = depth::levels(&file.text);
    let outcome = levels.and_then(|levels| depth::on_stack_for(levels, work));
    outcome
        .map_err(|cause| file.error(cause))?
        .map_err(|_| file.error("internal error in naga, the WGSL compiler"))?
}

fn translate(file: &File, options: &Options) -> Result<Parsed, Error> {
    let mut module = naga::front::wgsl::parse_str(&file.text).map_err(|error| {
        let notes = error.notes().map(String::from).collect();
        quote(file, error.message().into(), error.labels(), notes)
    })?;
    let mut info = validate(file, &module)?;
    let mut values = overrides::Values::new(file, &module, options)?;
    if select_entry_points(file, &mut module, options)? {
        info = validate(file, &module)?;
    }
    let overridden = std::mem::take(&mut values.taken);
    let (mut module, info) = values.apply(file, module, info)?;
    discard::mark(&mut module);
    let arrays = BindingArrays::bound(&mut module, &info);
    let words = write(file, &module, &info, options)?;
    let module = fix_up(&words, &arrays).map_err(|cause| file.error(cause))?;
    Ok(Parsed { overridden, ..Parsed::new(module) })
}

fn write(
    file: &File,
    module: &Module,
    info: &ModuleInfo,
    options: &Options,
) -> Result<Vec<u32>, Error> {
    let lang_version = match options.target_env {
        TargetEnv::Vulkan1_0 => (1, 0),
        TargetEnv::Vulkan1_1 => (1, 3),
        // naga uses structs with offsets for locals too, which Vulkan forbids from SPIR-V 1.5 on.
        TargetEnv::Vulkan1_2 | TargetEnv::Vulkan1_3 | TargetEnv::Vulkan1_4 => (1, 4),
        TargetEnv::OpenGl => return Err(file.error("WGSL compiles for Vulkan only")),
    };
    // WGSL keeps every access in bounds. `robustBufferAccess` would keep one only within its buffer.
    let bounds_check_policies = BoundsCheckPolicies {
        index: BoundsCheckPolicy::Restrict,
        buffer: BoundsCheckPolicy::Restrict,
        // naga's clamping of a texel's unsigned coordinates is ill-typed, so those loads give zero.
        image_load: BoundsCheckPolicy::ReadZeroSkipWrite,
        binding_array: BoundsCheckPolicy::Restrict,
    };
    // naga's default flags differ between debug and release builds, and flip Y.
    let flags = spv::WriterFlags::DEBUG
        | spv::WriterFlags::LABEL_VARYINGS
        | spv::WriterFlags::FORCE_POINT_SIZE
        | spv::WriterFlags::CLAMP_FRAG_DEPTH;
    let (name, language) = (file.path.to_string_lossy(), spv::SourceLanguage::WGSL);
    let lines = spv::DebugInfo { source_code: &file.text, file_name: &name, language };
    let writer = spv::Options {
        debug_info: options.lines.then_some(lines),
        lang_version,
        flags,
        bounds_check_policies,
        // A loop that never ends is an error of the shader's in WGSL.
        force_loop_bounding: false,
        ..spv::Options::default()
    };
    spv::write_vec(module, info, &writer, None).map_err(|error| match error {
        spv::Error::SpirvVersionTooLow(_, minor) => file.error(too_new("its stages", minor)),
        other => file.error(other.to_string()),
    })
}

/// For what naga writes in any version of SPIR-V: its name, and the first minor version that has it.
fn first_version(capability: Capability) -> Option<(&'static str, u8)> {
    let subgroups = Capability::GroupNonUniform.0..=Capability::GroupNonUniformQuad.0;
    match capability {
        _ if subgroups.contains(&capability.0) => Some(("subgroup operations", 3)),
        Capability::CooperativeMatrixKHR => Some(("cooperative matrices", 3)),
        Capability::RayQueryKHR => Some(("ray queries", 4)),
        Capability::RayTracingKHR => Some(("ray tracing shaders", 4)),
        _ => None,
    }
}

fn too_new(what: &str, minor: u8) -> String {
    let env = if minor > 3 { TargetEnv::Vulkan1_2 } else { TargetEnv::Vulkan1_1 };
    format!("{what} need SPIR-V 1.{minor}: compile with `--target-env {env}`")
}

/// Makes naga's module valid, and makes it mean what the source does.
fn fix_up(words: &[u32], arrays: &BindingArrays) -> Result<lapidary_ir::Module, String> {
    let input = lapidary_spirv::read(&layout::strip_needless(words));
    let mut module = input.map(|input| input.module).map_err(|error| match error {
        ReadError::Invalid { cause, .. } => format!("in naga's SPIR-V, {cause}"),
        other => other.to_string(),
    })?;
    for (what, minor) in module.header.capabilities.iter().filter_map(|&it| first_version(it)) {
        if module.header.version < (1, minor) {
            return Err(too_new(what, minor));
        }
    }
    discard::demote(&mut module);
    BindingArrays::unbound(&mut module);
    let mut variables = Variables::retype(&mut module);
    lapidary_edit::rewrite_bodies(&mut module, |builder, inst| {
        match builder.module[inst].op {
            Op::Load | Op::Store => variables.access(builder, inst),
            Op::Access => arrays.access(builder, inst),
            _ => operations::define(builder, inst),
        }
        Ok(())
    })?;
    lapidary_edit::non_uniform::spread_to_resources(&mut module);
    Ok(module)
}

fn validate(file: &File, module: &Module) -> Result<ModuleInfo, Error> {
    let mut validator = Validator::new(ValidationFlags::all(), spv::supported_capabilities());
    validator.subgroup_operations(SubgroupOperationSet::all());
    validator.validate(module).map_err(|error| invalid(file, &error))
}

fn invalid(file: &File, error: &WithSpan<ValidationError>) -> Error {
    // Both the spans and the causes go from the function inwards. The last says the most.
    let mut causes = vec![error.to_string()];
    causes.extend(successors(error.source(), |&cause| cause.source()).map(ToString::to_string));
    let spans: Vec<_> = error.spans().map(|(span, _)| (*span, "")).collect();
    let message = causes.pop().unwrap_or_default();
    quote(file, message, spans.last().copied().into_iter(), causes)
}

/// Keeps the entry points that the options ask for, and says whether any went.
fn select_entry_points(file: &File, module: &mut Module, options: &Options) -> Result<bool, Error> {
    let all: Vec<_> = module.entry_points.iter().map(|entry| entry.name.clone()).collect();
    module.entry_points.retain(|entry| {
        options.entry.as_ref().is_none_or(|name| *name == entry.name)
            && options.stage.is_none_or(|stage| naga_stage(stage) == Some(entry.stage))
    });
    if all.is_empty() {
        return Err(file.error("there is no entry point"));
    }
    if module.entry_points.is_empty() {
        let stage = options.stage.map(|stage| format!("{stage} ")).unwrap_or_default();
        let name = options.entry.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
        let all = all.join("`, `");
        return Err(file.error(format!("there is no {stage}entry point{name} among `{all}`")));
    }
    let is_narrowed = module.entry_points.len() < all.len();
    if is_narrowed {
        naga::compact::compact(module, naga::compact::KeepUnused::No);
    }
    Ok(is_narrowed)
}

fn naga_stage(stage: Stage) -> Option<ShaderStage> {
    Some(match stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
        Stage::Task => ShaderStage::Task,
        Stage::Mesh => ShaderStage::Mesh,
        Stage::RayGeneration => ShaderStage::RayGeneration,
        Stage::AnyHit => ShaderStage::AnyHit,
        Stage::ClosestHit => ShaderStage::ClosestHit,
        Stage::Miss => ShaderStage::Miss,
        _ => return None,
    })
}

fn quote<'a>(
    file: &File,
    message: String,
    labels: impl Iterator<Item = (Span, &'a str)>,
    notes: Vec<String>,
) -> Error {
    let labels = labels.filter_map(|(span, text)| Some((span.to_range()?, text.into()))).collect();
    Diagnostic::quoting(file, message, labels, notes).into()
}
