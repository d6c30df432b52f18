//! Derives trials in which two descriptors are bound to one memory.
//!
//! Engines do bind a buffer twice, so an optimiser may not move a load across a store to another
//! binding. Only inputs like these show that it has.

use fastrand::Rng;

use crate::{Alias, Binding, Descriptor, Inputs, Interface, Place, Resource, Shader, Trial};

/// Where one buffer may start in another. Those that are not 0 make unlike indices meet.
const OFFSETS: [u64; 6] = [0, 0, 0, 4, 8, 16];

/// Which storage buffers, or storage images of one type, may share memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aliasing {
    /// Any two, unless one is `Restrict`.
    #[default]
    UnlessRestrict,
    /// Only two that are both `Aliased`, which is all that SPIR-V itself allows for.
    IfAliased,
    /// None.
    Never,
}

impl Aliasing {
    fn allows(self, a: &Resource, b: &Resource) -> bool {
        let are_alike = match (&a.descriptor, &b.descriptor) {
            (Descriptor::Buffer { storage: a, .. }, Descriptor::Buffer { storage: b, .. }) => {
                *a && *b
            }
            (Descriptor::Image { ty: a, .. }, Descriptor::Image { ty: b, .. }) => a == b,
            _ => false,
        };
        let is_open = |it: &Resource| match self {
            Self::UnlessRestrict => !it.restricted,
            Self::IfAliased => it.aliased && !it.restricted,
            Self::Never => false,
        };
        are_alike && is_open(a) && is_open(b)
    }

    /// Each descriptor that a trial writes, with each other one that it may have touched.
    fn pairs(self, interface: &Interface, trial: &Trial) -> Vec<[Binding; 2]> {
        let written = trial.expected.written.keys().filter_map(|place| match *place {
            Place::Buffer(binding) | Place::Image(binding) => Some(binding),
            _ => None,
        });
        let touched = || trial.expected.reach.keys().chain(trial.inputs.images.keys());
        let may_alias = |&[a, b]: &[Binding; 2]| {
            let resources = interface.resource(a).zip(interface.resource(b));
            a != b && resources.is_some_and(|(a, b)| self.allows(a, b))
        };
        written.flat_map(|a| touched().map(move |&b| [a, b])).filter(may_alias).collect()
    }
}

/// Runs some of the trials `from` again, each with two of its descriptors in one memory, within so
/// many attempts and steps.
pub fn trials(
    shader: &mut Shader,
    from: &[Trial],
    aliasing: Aliasing,
    rng: &mut Rng,
    [attempts, steps]: [u64; 2],
) -> Vec<Trial> {
    let mut candidates = Vec::new();
    if let Some(interface) =
        from.first().and_then(|it| shader.interface(&it.inputs.specialisation).ok())
    {
        let pairs = from.iter().map(|trial| (trial, aliasing.pairs(interface, trial)));
        candidates.extend(pairs.filter(|(_, pairs)| !pairs.is_empty()));
    }
    let (mut trials, end) = (Vec::new(), shader.steps + steps);
    for _ in 0..attempts {
        let Some((trial, pairs)) = rng.choice(&candidates).filter(|_| shader.steps < end) else {
            break;
        };
        let (mut inputs, mut pair) = (trial.inputs.clone(), pairs[rng.usize(..pairs.len())]);
        rng.shuffle(&mut pair);
        share(&mut inputs, pair, OFFSETS[rng.usize(..OFFSETS.len())]);
        // Invocations that did not race before may now, and a race defines nothing to compare.
        if let Some(only) = inputs.only.as_mut().filter(|_| rng.bool()) {
            *only = rng.choice(&*only).copied().into_iter().collect();
        }
        trials.extend(Trial::new(shader, inputs, trial.limit));
    }
    trials
}

/// Binds the second descriptor to the memory of the first.
fn share(inputs: &mut Inputs, [base, other]: [Binding; 2], mut offset: u64) {
    if let Some(image) = inputs.images.get(&base).cloned() {
        inputs.images.insert(other, image);
        offset = 0;
    } else if let Some((own, buffer)) =
        inputs.buffers.remove(&other).zip(inputs.buffers.get_mut(&base))
    {
        buffer.len = buffer.len.max(own.len.saturating_add(offset));
    }
    inputs.aliases.insert(other, Alias { base, offset });
}
