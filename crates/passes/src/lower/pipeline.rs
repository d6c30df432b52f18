//! The order of the lowerings, and the optimising between them.

use lapidary_ir::{Module, verify};

use super::emit::Job;
use super::*;
use crate::context::Context;
use crate::pipeline::{AFTER_ADDRESSES, AFTER_LOWERING, AFTER_VARIABLES, LATE, Step, TIDY};
use crate::runner::{Error, run_steps};
use crate::sweep::{self, Concerns};
use lapidary_analysis::memory::Memory;

struct Driver<'a, 'c> {
    module: &'a mut Module,
    cx: &'a mut Context<'c>,
    job: Job,
}

/// Runs all but `source-mods`, which makes a view of the result.
pub fn run(module: &mut Module, cx: &mut Context) -> Result<(), Error> {
    let asked = &cx.settings.lower;
    let mut d = Driver { job: Job::new(cx), module, cx };

    let made_variables = d.lower("io-slots", &asked.io_slots, io_slots::run)?;
    if d.lower("dynamic-indexing", &asked.dynamic_indexing, dynamic_indexing::run)? {
        d.optimise(AFTER_VARIABLES)?;
    }

    d.lower("explicit-offsets", &asked.explicit_offsets, explicit_offsets::run)?;
    d.lower("tex-projector", &asked.tex_projector, textures::projector)?;
    d.lower("tex-offsets", &asked.tex_offsets, textures::offsets)?;
    d.lower("tex-lod", &asked.tex_lod, textures::lod)?;
    let made_more = d.lower("matrices", &asked.matrices, matrices::run)?
        | d.lower("aggregates", &asked.aggregates, aggregates::run)?
        | d.lower("late-rules", &asked.late_rules, expand::run)?;
    d.optimise(if made_variables || made_more { AFTER_VARIABLES } else { AFTER_ADDRESSES })?;

    d.cx.barred = Concerns::VECTORISE;
    d.lower("scalarize", &asked.scalarize, scalarize::run)?;
    d.optimise(AFTER_LOWERING)?;

    // The optimiser may have made some of them again, so from here on it only tidies.
    d.lower("vectorize-access", &asked.vectorize_access, vectorize_access::run)?;
    d.lower("aggregates", &asked.aggregates, aggregates::run)?;
    d.lower("late-rules", &asked.late_rules, expand::run)?;
    d.lower("scalarize", &asked.scalarize, scalarize::run)?;
    if let Some(rules) = &asked.late_rules {
        d.cx.late = Some(rules);
        d.cx.rule_digests.clear();
        d.job.changed.extend(d.module.functions.keys());
        match d.cx.settings.has_pipeline() {
            true => d.optimise(LATE)?,
            false => sweep::run(d.module, d.cx, Concerns::APPLY_RULES),
        }
    }
    d.optimise(TIDY)?;
    d.lower("late-rules", &asked.late_rules, late_rules::report_leftovers)?;

    d.lower("buffer-views", &asked.buffer_views.then_some(()), buffer_views::run)?;
    d.lower("leave-ssa", &asked.leave_ssa.then_some(()), leave_ssa::run)?;
    d.cx.report.kept = d.job.kept;
    Ok(())
}

impl Driver<'_, '_> {
    /// Gives whether it changed any code.
    fn lower<T>(
        &mut self,
        name: &'static str,
        options: &Option<T>,
        run: fn(&mut Module, &T, &mut Job),
    ) -> Result<bool, Error> {
        let Some(options) = options else { return Ok(false) };
        let before = self.job.changed.len();
        self.job.name = name;
        run(self.module, options, &mut self.job);
        if self.cx.settings.verify {
            verify::module(self.module).map_err(|fault| Error::Broken(name, fault))?;
        }
        Ok(self.job.changed.len() > before)
    }

    /// Optimises the functions that have changed, unless no optimising was asked for.
    fn optimise(&mut self, steps: &[Step]) -> Result<(), Error> {
        let changed = std::mem::take(&mut self.job.changed);
        if changed.is_empty() || !self.cx.settings.has_pipeline() {
            return Ok(());
        }
        changed.into_iter().for_each(|func| self.cx.revisit(self.module, func));
        self.cx.memory = Memory::new(self.module, self.cx.settings.assume_no_alias);
        run_steps(self.module, self.cx, steps)
    }
}
