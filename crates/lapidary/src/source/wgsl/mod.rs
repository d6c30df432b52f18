//! WGSL, through naga.

mod layout;

use std::error::Error as _;
use std::iter::successors;
use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{ModuleInfo, SubgroupOperationSet, ValidationFlags, Validator};
use naga::{Module, ShaderStage, Span};

use super::diagnostic::ERROR;
use super::{Compiled, Diagnostic, Error, File, Options, Stage, TargetEnv};

pub(super) fn compile(file: &File, options: &Options) -> Result<Compiled, Error> {
    // naga panics on some of what it does not implement.
    let words = catch_unwind(AssertUnwindSafe(|| translate(file, options)))
        .map_err(|_| file.error("internal error in naga, the WGSL compiler"))??;
    Ok(Compiled {
        words: layout::strip_needless(&words),
        warnings: Vec::new(),
        includes: Vec::new(),
    })
}

fn translate(file: &File, options: &Options) -> Result<Vec<u32>, Error> {
    let lang_version = match options.target_env {
        TargetEnv::Vulkan1_0 => (1, 0),
        TargetEnv::Vulkan1_1 => (1, 3),
        // naga uses structs with offsets for locals too, which Vulkan forbids from SPIR-V 1.5 on.
        TargetEnv::Vulkan1_2 | TargetEnv::Vulkan1_3 | TargetEnv::Vulkan1_4 => (1, 4),
        TargetEnv::OpenGl => return Err(file.error("WGSL compiles for Vulkan only")),
    };
    let mut module = naga::front::wgsl::parse_str(&file.text).map_err(|error| {
        let notes = error.notes().map(String::from).collect();
        quote(file, error.message().into(), error.labels(), notes)
    })?;
    let mut info = validate(file, &module)?;
    if select_entry_points(file, &mut module, options)? {
        info = validate(file, &module)?;
    }
    // naga writes no specialisation constants, so each `override` takes its default.
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default())
            .map_err(|error| file.error(error.to_string()))?;

    // WGSL keeps every access in bounds. Buffers are left to Vulkan's `robustBufferAccess`.
    // naga's clamping of a texel's unsigned coordinates is ill-typed, so those loads give zero.
    let bounds_check_policies = BoundsCheckPolicies {
        index: BoundsCheckPolicy::Restrict,
        image_load: BoundsCheckPolicy::ReadZeroSkipWrite,
        ..BoundsCheckPolicies::default()
    };
    // naga's default flags differ between debug and release builds, and flip Y.
    let flags = spv::WriterFlags::DEBUG
        | spv::WriterFlags::LABEL_VARYINGS
        | spv::WriterFlags::CLAMP_FRAG_DEPTH;
    let (name, language) = (file.path.to_string_lossy(), spv::SourceLanguage::WGSL);
    let lines = spv::DebugInfo { source_code: &file.text, file_name: &name, language };
    let writer = spv::Options {
        debug_info: options.lines.then_some(lines),
        lang_version,
        flags,
        bounds_check_policies,
        force_loop_bounding: false,
        ..spv::Options::default()
    };
    spv::write_vec(&module, &info, &writer, None).map_err(|error| file.error(error.to_string()))
}

fn validate(file: &File, module: &Module) -> Result<ModuleInfo, Error> {
    let mut validator = Validator::new(ValidationFlags::all(), spv::supported_capabilities());
    validator.subgroup_operations(SubgroupOperationSet::all());
    validator.validate(module).map_err(|error| {
        // Both the spans and the causes go from the function inwards. The last says the most.
        let mut causes = vec![error.to_string()];
        causes.extend(successors(error.source(), |&cause| cause.source()).map(ToString::to_string));
        let spans: Vec<_> = error.spans().map(|(span, _)| (*span, "")).collect();
        let message = causes.pop().unwrap_or_default();
        quote(file, message, spans.last().copied().into_iter(), causes)
    })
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
    Diagnostic::quoting(ERROR, file, message, labels, notes).into()
}
