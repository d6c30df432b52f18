//! Optimises across the stages of a pipeline.
//!
//! Each pair of neighbours is rewired and both are optimised again: from the last stage back, so that
//! what is unread goes with all that fed it, then forward, so that constants travel on, and back once
//! more to drop what those left unused.

mod accesses;
mod blocks;
mod plan;
mod rewire;
mod varyings;

use lapidary_ir::Module;
use lapidary_ir::grammar::{ExecutionModel, StorageClass};

use self::plan::Plan;
use lapidary_pass::Error;

/// The stages that pass values on, in their order. A mesh shader takes the place of all before it.
const STAGES: [ExecutionModel; 7] = {
    use ExecutionModel as M;
    [
        M::Vertex,
        M::TessellationControl,
        M::TessellationEvaluation,
        M::Geometry,
        M::MeshNV,
        M::MeshEXT,
        M::Fragment,
    ]
};

/// How much a stage hands to the next, built-ins aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// The locations that its outputs take.
    pub locations: u32,
    /// The components, of 32 bits each, that they fill.
    pub components: u32,
}

/// What the outputs of a module that passes [`check`] come to.
pub fn traffic(module: &Module) -> Traffic {
    let outputs = varyings::of(module, StorageClass::Output);
    let components = outputs.iter().flat_map(|it| &it.components);
    let locations: std::collections::BTreeSet<_> =
        components.clone().map(|component| component / 4).collect();
    Traffic { locations: locations.len() as u32, components: components.count() as u32 }
}

/// Links optimised modules, given in any order, that have one entry point each.
/// `optimise` is run on each module that has been rewired.
pub fn link(
    modules: &mut [Module],
    pack: bool,
    optimise: impl Fn(&mut Module) -> Result<(), Error>,
) -> Result<(), Error> {
    let order = order(modules)?;
    let pairs: Vec<[usize; 2]> = order.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    for &pair in &pairs {
        let [producer, consumer] = modules.get_disjoint_mut(pair).expect("they differ");
        blocks::split(producer, consumer);
        varyings::check(producer, consumer).map_err(Error::Link)?;
    }
    let back = || pairs.iter().rev();
    let rounds =
        back().chain(&pairs).map(|pair| (pair, false)).chain(back().map(|pair| (pair, pack)));
    for (&pair, pack) in rounds {
        let [producer, consumer] = modules.get_disjoint_mut(pair).expect("they differ");
        let plan = Plan::new(producer, consumer, pack);
        if !plan.is_empty() {
            rewire::apply(&plan, producer, consumer);
            optimise(producer)?;
            optimise(consumer)?;
        }
    }
    Ok(())
}

/// Whether these modules have one entry point each, of stages that can follow one another.
pub fn check(modules: &[Module]) -> Result<(), Error> {
    order(modules).map(drop)
}

fn order(modules: &[Module]) -> Result<Vec<usize>, Error> {
    use ExecutionModel as M;
    let mut ranks = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let [entry] = &module.entry_points[..] else {
            let count = module.entry_points.len();
            return Err(Error::Link(format!(
                "input {} has {count} entry points, and needs one",
                index + 1
            )));
        };
        let rank = STAGES.iter().position(|&stage| stage == entry.model).ok_or_else(|| {
            Error::Link(format!("a {} shader has no varyings", stage_name(module)))
        })?;
        ranks.push((rank, index));
    }
    ranks.sort_unstable();
    for pair in ranks.windows(2) {
        let follows = match (STAGES[pair[0].0], STAGES[pair[1].0]) {
            (M::Vertex, M::TessellationControl)
            | (M::TessellationControl, M::TessellationEvaluation) => true,
            (M::Vertex | M::TessellationEvaluation, M::Geometry) => true,
            (before, M::Fragment) => !matches!(before, M::TessellationControl | M::Fragment),
            _ => false,
        };
        if !follows {
            let [before, after] = [0, 1].map(|at| stage_name(&modules[pair[at].1]));
            return Err(Error::Link(format!("a {after} shader cannot follow a {before} shader")));
        }
    }
    Ok(ranks.into_iter().map(|(_, index)| index).collect())
}

fn stage_name(module: &Module) -> &'static str {
    module.entry_points[0].model.name().unwrap_or("unknown")
}
