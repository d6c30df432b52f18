//! naga as a reader of SPIR-V, which is how wgpu loads it.

use anyhow::{Context, Result, anyhow};
use naga::back::{PipelineConstants, pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ScalarKind, TypeInner};

use crate::setting::guarded;

/// Reads and validates a module, and writes it again with these specialisation constants fixed.
pub fn translate(words: &[u32], constants: &[(u32, Vec<u8>)]) -> Result<Vec<u32>> {
    guarded(|| {
        let options = naga::front::spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: false,
            ..Default::default()
        };
        let module = naga::front::spv::Frontend::new(words.iter().copied(), &options).parse()?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(|error| anyhow!(error.into_inner()))?;
        let constants = overrides(&module, constants)?;
        let (module, info) =
            pipeline_constants::process_overrides(&module, &info, None, &constants)?;
        // Nothing that would make it differ from the original on purpose.
        let options = spv::Options {
            lang_version: (1, 3),
            flags: spv::WriterFlags::empty(),
            zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
            force_loop_bounding: false,
            ..Default::default()
        };
        Ok(spv::write_vec(&module, &info, &options, None)?)
    })
}

fn overrides(module: &naga::Module, constants: &[(u32, Vec<u8>)]) -> Result<PipelineConstants> {
    let mut values = PipelineConstants::default();
    for (id, bytes) in constants {
        let mut known = module.overrides.iter().map(|(_, it)| it);
        let Some(known) = known.find(|it| it.id.map(u32::from) == Some(*id)) else { continue };
        let word = u32::from_le_bytes(bytes[..].try_into().ok().context("it is not of 32 bits")?);
        let value = match module.types[known.ty].inner {
            TypeInner::Scalar(it) if it.kind == ScalarKind::Float => f32::from_bits(word).into(),
            TypeInner::Scalar(it) if it.kind == ScalarKind::Sint => word.cast_signed().into(),
            _ => word.into(),
        };
        values.insert(id.to_string(), value);
    }
    Ok(values)
}
