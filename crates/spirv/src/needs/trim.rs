//! Removes the capabilities and extensions that meet no need.

use std::collections::BTreeSet;

use lapidary_grammar::Capability as C;
use rustc_hash::FxHashSet;

use super::declared::{Declaration, Declared, declarations, requirement};
use super::{Want, scan};

/// The capabilities that may go, because the scan sees every use of them. They take in all that
/// DXC declares in case. Others allow things that only their specifications or a device know of.
#[rustfmt::skip]
const JUDGED: &[C] = &[
    C::Int8, C::Int16, C::Int64, C::Float16, C::Float64,
    C::StorageBuffer16BitAccess, C::UniformAndStorageBuffer16BitAccess, C::StoragePushConstant16,
    C::StorageInputOutput16, C::PhysicalStorageBufferAddresses, C::VulkanMemoryModelDeviceScope,
    C::MinLod, C::ImageMSArray, C::StorageImageReadWithoutFormat, C::StorageImageWriteWithoutFormat,
    C::DerivativeControl, C::InterpolationFunction, C::ComputeDerivativeGroupQuadsKHR,
    C::ComputeDerivativeGroupLinearKHR, C::FragmentShaderPixelInterlockEXT,
    C::FragmentShaderSampleInterlockEXT, C::FragmentShaderShadingRateInterlockEXT,
    C::Groups, C::GroupNonUniform, C::GroupNonUniformVote, C::GroupNonUniformArithmetic,
    C::GroupNonUniformClustered, C::GroupNonUniformPartitionedEXT, C::QuadControlKHR,
    C::RayQueryKHR, C::RayTracingKHR, C::RayTraversalPrimitiveCullingKHR,
    C::Geometry, C::ShaderClockKHR,
];

/// Trims a module that the writer has finished.
pub fn trim(words: &mut Vec<u32>) {
    let (declared, mut wants) = (Declared::of(words), FxHashSet::default());
    scan(words, &declared, |_, need| _ = wants.insert(need.want));

    let mut trim = Trim { kept: Declared::default(), spare: BTreeSet::new() };
    for (_, declaration) in declarations(words) {
        if is_judged(&declaration) && !is_named(&declaration, &wants) {
            trim.spare.insert(declaration);
        } else {
            trim.kept.add(declaration);
        }
    }
    // Capabilities come first, since those that stay have needs of their own.
    let (extensions, capabilities): (Vec<_>, _) =
        wants.into_iter().partition(|want| matches!(want, Want::Extension(_)));
    trim.meet(capabilities);
    let own = trim.kept.capabilities.iter().filter_map(|&it| declared.needs_of(it));
    trim.meet(own.map(|need| need.want).chain(extensions).collect());

    let spare = declarations(words).filter(|(_, it)| trim.spare.contains(it));
    let spans: Vec<_> = spare.map(|(at, _)| at..at + (words[at] >> 16) as usize).collect();
    let (mut spans, mut offsets) = (spans.iter().peekable(), 0..);
    words.retain(|_| {
        let at = offsets.next().unwrap_or_default();
        spans.next_if(|span| span.end <= at);
        spans.peek().is_none_or(|span| !span.contains(&at))
    });
}

/// An extension is judged with the capabilities that it brings.
fn is_judged(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::Capability(capability) => JUDGED.contains(capability),
        Declaration::Extension(name) => JUDGED
            .iter()
            .filter_map(|&it| requirement(it))
            .any(|it| it.extensions.contains(&&**name)),
    }
}

/// Whether a need asks for just this capability, so that it stays even if another implies it.
fn is_named(declaration: &Declaration, wants: &FxHashSet<Want>) -> bool {
    let Declaration::Capability(capability) = declaration else { return false };
    wants.iter().any(|want| match want {
        Want::AnyOf(all) => all == &[*capability],
        Want::SomeOf(all) => all.contains(capability),
        Want::Extension(_) | Want::Version(_) => false,
    })
}

struct Trim {
    kept: Declared,
    spare: BTreeSet<Declaration>,
}

impl Trim {
    /// For each need that is not met yet, keeps all that meets it. Those with the fewest candidates
    /// go first, since what they keep may serve the others.
    fn meet(&mut self, wants: Vec<Want>) {
        let mut open: Vec<_> = wants.into_iter().map(|it| (self.candidates(it), it)).collect();
        open.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        for (candidates, want) in open {
            if !self.kept.meets(want) {
                candidates
                    .iter()
                    .filter_map(|it| self.spare.take(it))
                    .for_each(|it| self.kept.add(it));
            }
        }
    }

    fn candidates(&self, want: Want) -> Vec<Declaration> {
        let meets = |&declaration: &&Declaration| {
            let mut alone = Declared::default();
            alone.add(declaration.clone());
            alone.meets(want)
        };
        self.spare.iter().filter(meets).cloned().collect()
    }
}
