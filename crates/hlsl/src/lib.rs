//! Makes what HLSL compilers write legal for Vulkan. `docs/hlsl.md` describes the result.
//!
//! [`legalise_hlsl`] is the whole of it. The other passes are the parts of it that spirv-opt's
//! options can also ask for alone.

#![allow(missing_docs, reason = "the head of each file documents its pass")]

pub mod fix_call_arguments;
pub mod fix_interpolants;
pub mod fix_storage_classes;
pub mod flatten_descriptor_arrays;
pub mod legalise_hlsl;
pub mod split_descriptors;
pub mod spread_volatile;
pub mod trim_interfaces;
pub mod try_legalise_hlsl;

/// Every pass of this crate.
pub static PASSES: &[&lapidary_pass::Pass] = &[
    &fix_call_arguments::PASS,
    &fix_interpolants::PASS,
    &fix_storage_classes::PASS,
    &flatten_descriptor_arrays::PASS,
    &legalise_hlsl::PASS,
    &split_descriptors::PASS,
    &spread_volatile::PASS,
    &trim_interfaces::PASS,
    &try_legalise_hlsl::PASS,
];
