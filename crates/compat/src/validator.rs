//! The checks of `spirv-val` that builds count on spirv-opt to make.

use std::borrow::Cow;

use lapidary_spirv::{LayoutFeatures, MAGIC, check_declared, check_layouts};

use crate::Environment;

/// The validator's options that have a say in those checks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Validator {
    /// The layouts that are allowed, besides those that the environment allows.
    pub layouts: LayoutFeatures,
    /// Whether to allow any offsets and strides.
    pub skips_block_layout: bool,
}

impl Validator {
    /// Refuses a module whose version is too late for the environment, that lacks a capability or
    /// an extension, or whose blocks are laid out wrongly. The reader refuses what is malformed.
    pub fn check(&self, words: &[u32], environment: Option<Environment>) -> Result<(), String> {
        let words: Cow<[u32]> = match *words {
            [MAGIC, _, ..] => words.into(),
            [magic, _, ..] if magic == MAGIC.swap_bytes() => {
                words.iter().map(|word| word.swap_bytes()).collect()
            }
            _ => return Ok(()),
        };
        let [_, major, minor, _] = words[1].to_be_bytes();
        if let Some(Environment { name, minor: most }) = environment
            && (major, minor) > (1, most)
        {
            return Err(format!(
                "the module is SPIR-V {major}.{minor}, and {name} takes at most 1.{most}"
            ));
        }
        let vulkan = environment.filter(|it| it.name.starts_with("vulkan"));
        check_declared(&words, vulkan.is_some()).map_err(|error| error.to_string())?;
        let Some(vulkan) = vulkan.filter(|_| !self.skips_block_layout) else { return Ok(()) };
        let relaxed = self.layouts.relaxed || vulkan.name != "vulkan1.0";
        let features = LayoutFeatures { relaxed, ..self.layouts };
        check_layouts(&words, features).map_err(|error| match advice(&words, features) {
            Some(option) => format!("{error}; {option} allows this"),
            None => error.to_string(),
        })
    }
}

/// The first of the layout options with which a module's blocks would be right.
fn advice(words: &[u32], given: LayoutFeatures) -> Option<&'static str> {
    let options = [
        ("--relax-block-layout", LayoutFeatures { relaxed: true, ..given }),
        ("--workgroup-scalar-block-layout", LayoutFeatures { workgroup_scalar: true, ..given }),
        ("--scalar-block-layout", LayoutFeatures { scalar: true, ..given }),
    ];
    Some(options.into_iter().find(|it| check_layouts(words, it.1).is_ok())?.0)
}
