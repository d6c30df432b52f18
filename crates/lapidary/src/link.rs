//! Optimises the stages of a pipeline together.

use std::collections::BTreeSet;

use lapidary_ir::Module;
use lapidary_passes::{Level, Settings, link};

use crate::optimizer::{calls_left, from_passes, guarded, optimise, write};
use crate::{Error, Optimizer, Output};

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
        let link::Traffic { locations, components, .. } = link::traffic(module);
        Self { locations, components }
    }
}

impl Optimizer {
    /// Optimises the stages of a pipeline, each a module with one entry point, in any order.
    ///
    /// Outputs that the next stage does not read go, constants move into it, and duplicates merge.
    /// With `pack`, the rest move into fewer locations. The results are in the order of `stages`.
    /// A value in the options goes to each stage that has its constant.
    pub fn link(&mut self, stages: &[&[u32]], pack: bool) -> Result<Vec<Linked>, Error> {
        guarded(|| {
            let mut modules = stages
                .iter()
                .map(|words| Ok(self.read(words)?.module))
                .collect::<Result<Vec<_>, Error>>()?;
            // Messages need the names.
            let mut settings = self.settings.clone();
            (settings.strip, settings.ignore_unknown_spec) = (false, true);
            // Lowering comes last, once the stages fit together.
            let mut last = Settings::default();
            (last.lower, last.floats, last.verify) =
                (std::mem::take(&mut settings.lower), settings.floats, settings.verify);
            last.level = Level::None;
            let last = lapidary_passes::for_spirv(&last);
            self.optimise_each(&mut modules, stages, &settings)?;
            settings.uniforms.clear();
            settings.spec.clear();
            link::check(&modules).map_err(from_passes)?;
            let before: Vec<_> = modules.iter().map(Traffic::of).collect();
            link::link(&mut modules, &settings, pack).map_err(from_passes)?;
            let finish = |(mut module, before): (Module, _)| {
                if self.settings.strip {
                    module.forget_debug_info();
                }
                let (after, mut warnings) = (Traffic::of(&module), optimise(&mut module, &last)?);
                warnings.extend(calls_left(&module, &settings));
                let output = Output { warnings, ..write(module, &last, self.reflect)? };
                Ok(Linked { output, before, after })
            };
            modules.into_iter().zip(before).map(finish).collect()
        })
    }

    /// Optimises each stage alone, with the values that it has a place for. Some stage must take each.
    fn optimise_each(
        &self,
        modules: &mut [Module],
        stages: &[&[u32]],
        settings: &Settings,
    ) -> Result<(), Error> {
        let mut unknown: Vec<_> = settings.spec.iter().map(|it| it.0.clone()).collect();
        let mut unfixed = settings.uniforms.clone();
        for module in modules {
            let mut own = settings.clone();
            own.uniforms.retain(|(path, _)| lapidary_passes::has_uniform(module, path));
            unfixed.retain(|(path, _)| !lapidary_passes::has_uniform(module, path));
            let report = lapidary_passes::run(module, &own).map_err(from_passes)?;
            unknown.retain(|key| report.unknown_spec.contains(&key.as_str()));
        }
        unknown.retain(|_| !self.settings.ignore_unknown_spec);
        if let Some(key) = unknown.first().or(unfixed.first().map(|it| &it.0)) {
            let read = stages.iter().filter_map(|words| self.read(words).ok());
            let known: BTreeSet<_> =
                read.flat_map(|it| lapidary_passes::settable(&it.module)).collect();
            let known = Vec::from_iter(known).join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            return Err(Error::Spec(format!("no stage has `{key}`; they have {known}")));
        }
        Ok(())
    }
}
