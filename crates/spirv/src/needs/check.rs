//! Refuses a module that uses something without declaring what enables it.

use std::fmt;

use lapidary_grammar::{Capability, is_extension};

use super::declared::{Declaration, Declared, declarations, requirement};
use super::{Cause, Checked, Need, Want, prose, scan};
use crate::read::ReadError;

/// Refuses a module, in the machine's byte order, that lacks a capability, an extension or a
/// version of SPIR-V that it needs. It passes over all other faults.
pub fn check_declared(words: &[u32], is_for_vulkan: bool) -> Result<(), ReadError> {
    let declared = Declared::of(words);
    // What is newer than the grammar may meet any need of its kind.
    let has_new_capability = declared.capabilities.iter().copied().any(is_new);
    let is_known = |name: &String| is_extension(name) || prose::EXTENSIONS.contains(&&**name);
    let has_new_extension = !declared.extensions.iter().all(is_known);
    let mut first = None;
    let mut check = |offset, need: Need| {
        let is_checked = match need.checked {
            Checked::Always => true,
            Checked::InVulkan => is_for_vulkan,
            Checked::Never => false,
        };
        let may_be_met = match need.want {
            Want::AnyOf(_) | Want::SomeOf(_) => has_new_capability,
            Want::Extension(_) | Want::Version(_) => has_new_extension,
        };
        if is_checked && !may_be_met && first.is_none() && !declared.meets(need.want) {
            first = Some((offset, need));
        }
    };
    for (offset, declaration) in declarations(words) {
        if let Declaration::Capability(capability) = declaration {
            declared.needs_of(capability).into_iter().for_each(|need| check(offset, need));
        }
    }
    scan(words, &declared, check);
    first.map_or(Ok(()), |(offset, Need { cause, want, .. })| {
        Err(ReadError::Invalid { offset, cause: format!("{cause} needs {want}") })
    })
}

/// Whether the grammar lacks a capability, or has only its name.
fn is_new(capability: Capability) -> bool {
    capability.name().is_none()
        || requirement(capability).is_some_and(|it| it.since.is_none() && it.extensions.is_empty())
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instruction(opcode) => write!(f, "Op{opcode}"),
            Self::Enumerant(kind, name) => write!(f, "the {} {name}", kind.name()),
            Self::Other(what) => f.write_str(what),
        }
    }
}

impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AnyOf(all) | Self::SomeOf(all) => {
                let names: Vec<_> = all.iter().filter_map(|it| it.name()).collect();
                write!(f, "the capability {}", names.join(" or "))
            }
            Self::Extension(all) => write!(f, "the extension {}", all.join(" or ")),
            Self::Version(minor) => write!(f, "SPIR-V 1.{minor}"),
        }
    }
}
