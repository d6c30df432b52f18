//! The passes that are asked for their effect: one that reflection, a pipeline or a driver can see.
//!
//! They draw no fuel, and no level runs them. One that cannot have its effect says why, and the
//! module is then of no more use.

pub mod branch_on_descriptors;
pub mod canonicalise_ids;
pub mod combine_samplers;
pub mod compact_ids;
pub mod fix_call_arguments;
pub mod fix_forward_references;
pub mod fix_interpolants;
pub mod fix_storage_classes;
pub mod flatten_decorations;
pub mod flatten_descriptor_arrays;
pub mod fold_spec_constants;
pub mod legalise_hlsl;
pub mod maximal_reconvergence;
pub mod relax_floats;
pub mod relaxed_to_half;
pub mod remove_dont_inline;
pub mod resolve_binding_conflicts;
pub mod robust_access;
pub mod set_spec_defaults;
pub mod split_combined_samplers;
pub mod split_descriptors;
pub mod spread_volatile;
pub mod strip_nonsemantic;
pub mod switch_descriptor_set;
pub mod trim_capabilities;
pub mod trim_input_arrays;
pub mod trim_interfaces;
pub mod upgrade_memory_model;

/// Why an effect cannot be had.
pub type Outcome<T = ()> = Result<T, String>;

/// The items of an argument such as `0:1 0:2`, of which there must be at least one.
fn pairs<'a>(argument: &'a str, form: &str) -> Outcome<Vec<(u32, &'a str)>> {
    let pair = |item: &'a str| {
        let (key, value) = item.split_once(':').filter(|it| !it.1.is_empty())?;
        Some((number(key)?, value))
    };
    let pairs: Option<Vec<_>> = argument.split_whitespace().map(pair).collect();
    pairs.filter(|pairs| !pairs.is_empty()).ok_or_else(|| expected(form, argument))
}

/// Like [`pairs`], of two numbers each.
fn number_pairs(argument: &str, form: &str) -> Outcome<Vec<(u32, u32)>> {
    let pairs = pairs(argument, form)?.into_iter().map(|(a, b)| Some((a, number(b)?)));
    pairs.collect::<Option<_>>().ok_or_else(|| expected(form, argument))
}

fn number(text: &str) -> Option<u32> {
    text.strip_prefix("0x").map_or(text.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
}

fn expected(form: &str, argument: &str) -> String {
    format!("expected {form}, not `{argument}`")
}
