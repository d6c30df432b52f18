//! Optimises the stages of a pipeline together.

use std::collections::BTreeSet;

use lapidary_ir::Module;
use lapidary_options::{Level, Options};
use lapidary_specialise::constants::Keys;
use lapidary_specialise::uniforms::{Paths, settable};

use crate::error::{Error, from_passes};
use crate::input::Loaded;
use crate::lower::Lowerings;
use crate::pipeline;
use crate::spirv::{self, Output};

/// One stage of a linked pipeline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Linked {
    /// The module. It now fits only the stages that it was linked with.
    pub output: Output,
    /// What its outputs took before linking.
    pub before: Traffic,
    /// What they take now.
    pub after: Traffic,
}

/// How much a stage hands to the next, built-ins aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// The locations that its outputs take.
    pub locations: u32,
    /// The components, of 32 bits each, that they fill.
    pub components: u32,
}

impl Traffic {
    fn of(module: &Module) -> Self {
        let lapidary_link::Traffic { locations, components, .. } = lapidary_link::traffic(module);
        Self { locations, components }
    }
}

pub(crate) fn link(stages: &[Loaded], asked: &Options, pack: bool) -> Result<Vec<Linked>, Error> {
    let mut modules = stages.iter().map(|it| it.module(asked)).collect::<Result<Vec<_>, _>>()?;
    check_values(stages, &modules, asked)?;
    // Messages need the names, and lowering waits until the stages fit together.
    let mut options = asked.clone();
    (options.strip, options.lower) = (false, Default::default());
    options.opengl |= stages.iter().any(|stage| stage.remaining(asked).opengl);
    for module in &mut modules {
        let mut own = options.clone();
        own.ignore_unknown_spec = true;
        let has_size = |entry| lapidary_analysis::workgroup::sides(module, entry).is_some();
        own.workgroup_size.take_if(|_| !module.entry_points.iter().any(has_size));
        let paths = Paths::of(module);
        own.uniforms.retain(|(path, _)| paths.has(module, path));
        lapidary_passes::run(module, &own).map_err(from_passes)?;
    }
    (options.spec, options.spec_data, options.uniforms) = Default::default();
    options.workgroup_size = None;
    lapidary_link::check(&modules).map_err(from_passes)?;
    let before: Vec<_> = modules.iter().map(Traffic::of).collect();
    lapidary_passes::link(&mut modules, &options, pack).map_err(from_passes)?;

    let mut lowering = Options::default();
    (lowering.level, lowering.lower) = (Level::None, asked.lower.clone());
    (lowering.floats, lowering.verify) = (asked.floats, asked.verify);
    (lowering.reflect, lowering.fuel) = (asked.reflect, asked.fuel);
    lowering.disabled = asked.disabled.clone();
    lowering.disabled.retain(|name| Lowerings::names().any(|it| it == name));
    let lowering = &spirv::pipeline(&lowering)?;
    let finish = |((mut module, before), stage): ((Module, _), &Loaded)| {
        if asked.strip {
            module.forget_debug_info();
        }
        let (after, mut warnings) = (Traffic::of(&module), stage.warnings.clone());
        warnings.extend(pipeline::optimise(&mut module, lowering)?);
        warnings.extend(pipeline::calls_left(&module, &options));
        let output = spirv::write(module, lowering, stage.is_handwritten())?;
        Ok(Linked { output: Output { warnings, ..output }, before, after })
    };
    modules.into_iter().zip(before).zip(stages).map(finish).collect()
}

/// Refuses a value that no stage has a place for.
fn check_values(stages: &[Loaded], modules: &[Module], options: &Options) -> Result<(), Error> {
    let keys = Vec::from_iter(modules.iter().map(Keys::of));
    let paths = Vec::from_iter(modules.iter().map(|module| (Paths::of(module), module)));
    let is_taken = |key: &String| {
        options.ignore_unknown_spec
            || stages.iter().any(|stage| stage.overridden.contains(key))
            || keys.iter().any(|keys| !keys.named(key).is_empty())
    };
    let unknown = options.spec.iter().find(|(key, _)| !is_taken(key));
    let unfixed = || {
        options
            .uniforms
            .iter()
            .find(|(path, _)| !paths.iter().any(|(it, module)| it.has(module, path)))
    };
    let Some((key, _)) = unknown.or_else(unfixed) else { return Ok(()) };
    let known =
        Vec::from_iter(modules.iter().flat_map(settable).collect::<BTreeSet<_>>()).join(", ");
    let known = if known.is_empty() { "none" } else { &known };
    Err(Error::Spec(format!("no stage has `{key}`; they have {known}")))
}
