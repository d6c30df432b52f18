//! Every option of spirv-opt 2026.4, and what it means here.

use lapidary_compat_passes as compat;
use lapidary_hlsl as hlsl;
use lapidary_opt::{self as opt, sweep};
use lapidary_pass::Pass;
use lapidary_passes::{optimise, optimise_size};
use lapidary_specialise::constants;

use crate::{Environment, SpirvOpt};

/// An option.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// Its name, with its dashes.
    pub name: &'static str,
    /// What may follow the name.
    pub value: Value,
    /// What it does.
    pub meaning: Meaning,
}

/// What may follow an option's name, with what the help calls that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// Nothing.
    None,
    /// `=` and a value, or nothing.
    Optional(&'static str),
    /// `=` and a value.
    Joined(&'static str),
    /// `=` and a value, or a value as the next argument.
    JoinedOrNext(&'static str),
}

/// What an option does.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// The command line itself deals with it, as described.
    Command(&'static str),
    /// Sets something for the whole run, as described.
    Control(&'static str, fn(&mut SpirvOpt, &str) -> Result<(), String>),
    /// Makes the module better, with these passes. A value is a threshold that they do not have.
    Optimises(&'static [&'static Pass]),
    /// Changes what can be seen of the module, with this pass. A value is its argument.
    Effect(Item),
    /// Is an error.
    Refused,
}

/// A pass, and the argument that an option always gives it.
#[derive(Clone, Copy, Debug)]
pub struct Item(&'static Pass, Option<&'static str>);

impl Item {
    /// As a list of passes spells it, with the option's own value if it has one.
    pub(crate) fn spell(self, value: Option<&str>) -> String {
        let Self(Pass { name, .. }, argument) = self;
        value.or(argument).map_or(name.to_string(), |argument| format!("{name}={argument}"))
    }
}

const fn effect(pass: &'static Pass) -> Meaning {
    Effect(Item(pass, None))
}

const fn effect_with(pass: &'static Pass, argument: &'static str) -> Meaning {
    Effect(Item(pass, Some(argument)))
}

use Meaning::{Command, Control, Effect, Optimises, Refused};
use Value::{Joined, JoinedOrNext, Optional};

const fn flag(name: &'static str, meaning: Meaning) -> Flag {
    Flag { name, value: Value::None, meaning }
}

const fn with(name: &'static str, value: Value, meaning: Meaning) -> Flag {
    Flag { name, value, meaning }
}

macro_rules! switch {
    ($description:literal, $($field:ident).+) => {
        Control($description, |tool, _| {
            tool.$($field).+ = true;
            Ok(())
        })
    };
}

const ILLEGAL: Meaning =
    switch!("Accepts HLSL's ill-typed pointers and stores", options.before_legalisation);
const PROMOTE: Meaning = Optimises(&[&opt::promote_locals::PASS]);
const NUMBER: Meaning = Optimises(&[&sweep::number_values::PASS]);
const BRANCHES: Meaning =
    Optimises(&[&sweep::fold_branches::PASS, &sweep::simplify_branches::PASS]);
const HOIST: Meaning = Optimises(&[&opt::hoist_invariants::PASS]);
const UNROLL: Meaning = Optimises(&[&opt::unroll_loops::PASS]);
const LANES: Meaning = Optimises(&[&opt::drop_dead_lanes::PASS, &opt::remove_dead_code::PASS]);
const SIMPLIFY: Meaning = Optimises(&[
    &sweep::fold_constants::PASS,
    &sweep::forward_composites::PASS,
    &sweep::apply_rules::PASS,
]);
const REWRITE: Meaning = Optimises(&[]);

/// The options. The last eight are accepted by spirv-opt, but not in its help.
#[rustfmt::skip]
pub static FLAGS: &[Flag] = &[
    flag("--help", Command("Prints the options; so does `-h`")),
    flag("--version", Command("Prints lapidary's version")),
    with("-Oconfig", Joined("FILE"), Command("Takes arguments from the file")),
    with("--target-env", Joined("ENV"), Control("Refuses a later SPIR-V than it takes, and for Vulkan a wrong layout", target_env)),
    with("--max-id-bound", Joined("N"), Control("Checks that N is 4194303 or more; ids stay below that", max_id_bound)),
    flag("--preserve-bindings", switch!("Keeps unused bindings, and all members of blocks", options.preserve_bindings)),
    flag("--preserve-interface", switch!("Keeps unused inputs and outputs", options.preserve_interface)),
    flag("--preserve-spec-constants", switch!("Keeps unused specialisation constants", options.preserve_spec_constants)),
    flag("--skip-validation", switch!("Refuses only what cannot be read at all", skips_validation)),
    flag("--validate-after-all", switch!("Checks the IR after every pass", options.verify)),
    flag("--print-all", switch!("Prints the IR before each option's passes, and at the end", prints_all)),
    flag("--time-report", switch!("Prints the time of each option's passes", reports_time)),
    with("--loop-peeling-threshold", JoinedOrNext("N"), Control("Limits peeling, of which lapidary does none", |_, n| threshold(n))),

    flag("--before-hlsl-legalization", ILLEGAL),
    flag("--relax-logical-pointer", ILLEGAL),
    flag("--relax-struct-store", ILLEGAL),
    flag("--relax-block-layout", switch!("Allows vectors that are aligned as their components are", validator.layouts.relaxed)),
    flag("--scalar-block-layout", switch!("Allows scalar layout in buffers and push constants", validator.layouts.scalar)),
    flag("--skip-block-layout", switch!("Allows any offsets and strides", validator.skips_block_layout)),
    flag("--workgroup-scalar-block-layout", switch!("Allows scalar layout in workgroup memory", validator.layouts.workgroup_scalar)),

    flag("-O", Optimises(&[&hlsl::try_legalise_hlsl::PASS, &optimise::PASS])),
    flag("-Os", Optimises(&[&hlsl::try_legalise_hlsl::PASS, &optimise_size::PASS])),
    flag("--ccp", Optimises(&[&sweep::fold_constants::PASS, &opt::propagate_constants::PASS, &sweep::fold_constants::PASS])),
    flag("--cfg-cleanup", Optimises(&[&sweep::fold_branches::PASS])),
    flag("--combine-access-chains", Optimises(&[&sweep::forward_composites::PASS])),
    flag("--convert-local-access-chains", PROMOTE),
    flag("--copy-propagate-arrays", Optimises(&[&opt::forward_array_copies::PASS])),
    flag("--eliminate-dead-branches", Optimises(&[&sweep::fold_branches::PASS])),
    flag("--eliminate-dead-code-aggressive", Optimises(&[&opt::remove_dead_code::PASS, &opt::remove_dead_functions::PASS, &opt::remove_dead_globals::PASS])),
    flag("--eliminate-dead-const", REWRITE),
    flag("--eliminate-dead-functions", Optimises(&[&opt::remove_dead_functions::PASS])),
    flag("--eliminate-dead-inserts", LANES),
    flag("--eliminate-dead-variables", Optimises(&[&opt::remove_dead_globals::PASS])),
    flag("--eliminate-insert-extract", SIMPLIFY),
    flag("--eliminate-local-multi-store", PROMOTE),
    flag("--eliminate-local-single-block", PROMOTE),
    flag("--eliminate-local-single-store", PROMOTE),
    flag("--if-conversion", BRANCHES),
    flag("--inline-entry-points-exhaustive", Optimises(&[&opt::inline_all::PASS])),
    flag("--local-redundancy-elimination", NUMBER),
    with("--loop-fission", JoinedOrNext("N"), HOIST),
    with("--loop-fusion", JoinedOrNext("N"), HOIST),
    flag("--loop-invariant-code-motion", HOIST),
    flag("--loop-peeling", UNROLL),
    flag("--loop-unroll", UNROLL),
    with("--loop-unroll-partial", JoinedOrNext("N"), UNROLL),
    flag("--loop-unswitch", HOIST),
    flag("--merge-blocks", BRANCHES),
    flag("--merge-return", BRANCHES),
    flag("--private-to-local", Optimises(&[&opt::localise_privates::PASS])),
    with("--reduce-load-size", Optional("N"), Optimises(&[&opt::narrow_loads::PASS])),
    flag("--redundancy-elimination", NUMBER),
    flag("--remove-duplicates", REWRITE),
    with("--scalar-replacement", Optional("N"), Optimises(&[&opt::split_aggregates::PASS])),
    flag("--simplify-instructions", SIMPLIFY),
    flag("--ssa-rewrite", PROMOTE),
    flag("--strength-reduction", Optimises(&[&sweep::apply_rules::PASS])),
    flag("--unify-const", REWRITE),
    flag("--vector-dce", LANES),
    flag("--wrap-opkill", BRANCHES),

    flag("--strip-debug", effect(&opt::strip::PASS)),
    flag("--strip-nonsemantic", effect(&compat::strip_nonsemantic::PASS)),
    flag("--strip-reflect", effect(&compat::strip_nonsemantic::PASS)),
    flag("--compact-ids", effect(&compat::compact_ids::PASS)),
    flag("--canonicalize-ids", effect(&compat::canonicalise_ids::PASS)),
    flag("--flatten-decorations", effect(&compat::flatten_decorations::PASS)),
    flag("--trim-capabilities", effect(&compat::trim_capabilities::PASS)),
    flag("--freeze-spec-const", effect(&constants::PASS)),
    with("--set-spec-const-default-value", JoinedOrNext("\"ID:VALUE ...\""), effect(&compat::set_spec_defaults::PASS)),
    flag("--fold-spec-const-op-composite", effect(&compat::fold_spec_constants::PASS)),
    with("--convert-to-sampled-image", JoinedOrNext("\"SET:BINDING ...\""), effect(&compat::combine_samplers::PASS)),
    flag("--split-combined-image-sampler", effect(&compat::split_combined_samplers::PASS)),
    flag("--descriptor-scalar-replacement", effect_with(&hlsl::split_descriptors::PASS, "all")),
    flag("--descriptor-array-scalar-replacement", effect_with(&hlsl::split_descriptors::PASS, "arrays")),
    flag("--descriptor-composite-scalar-replacement", effect_with(&hlsl::split_descriptors::PASS, "structs")),
    flag("--resolve-binding-conflicts", effect(&compat::resolve_binding_conflicts::PASS)),
    with("--switch-descriptorset", Joined("FROM:TO"), effect(&compat::switch_descriptor_set::PASS)),
    flag("--eliminate-dead-input-components", effect(&compat::trim_input_arrays::PASS)),
    flag("--remove-unused-interface-variables", effect(&hlsl::trim_interfaces::PASS)),
    flag("--graphics-robust-access", effect(&compat::robust_access::PASS)),
    flag("--relax-float-ops", effect(&compat::relax_floats::PASS)),
    flag("--convert-relaxed-to-half", effect(&compat::relaxed_to_half::PASS)),
    with("--modify-maximal-reconvergence", Joined("add|remove"), effect(&compat::maximal_reconvergence::PASS)),
    flag("--legalize-hlsl", effect(&hlsl::legalise_hlsl::PASS)),
    flag("--legalize-multidim-array", effect(&hlsl::flatten_descriptor_arrays::PASS)),
    flag("--fix-func-call-param", effect(&hlsl::fix_call_arguments::PASS)),
    flag("--replace-desc-array-access-using-var-index", effect(&compat::branch_on_descriptors::PASS)),
    flag("--spread-volatile-semantics", effect(&hlsl::spread_volatile::PASS)),
    flag("--upgrade-memory-model", effect(&compat::upgrade_memory_model::PASS)),

    flag("--amd-ext-to-khr", Refused),
    flag("--replace-invalid-opcode", Refused),
    with("--struct-packing", Joined("NAME:RULE"), Refused),
    flag("--workaround-1209", Refused),

    flag("--code-sink", Optimises(&[&opt::narrow_loads::PASS])),
    flag("--eliminate-dead-members", Optimises(&[&opt::drop_unused_members::PASS])),
    flag("--fix-storage-class", effect(&hlsl::fix_storage_classes::PASS)),
    flag("--inline-entry-points-opaque", Optimises(&[&opt::inline_all::PASS])),
    flag("--remove-dont-inline", effect(&compat::remove_dont_inline::PASS)),
    flag("--fix-opextinst-opcodes", effect(&compat::fix_forward_references::PASS)),
    flag("--interpolate-fixup", effect(&hlsl::fix_interpolants::PASS)),
    flag("--convert-to-untyped", Refused),
];

/// SPIR-V's universal limit, which no caller may lower.
const LEAST_ID_BOUND: u32 = 0x3f_ffff;

fn target_env(tool: &mut SpirvOpt, name: &str) -> Result<(), String> {
    tool.environment = Some(Environment::named(name).ok_or(format!("`{name}` is no environment"))?);
    Ok(())
}

fn max_id_bound(_: &mut SpirvOpt, bound: &str) -> Result<(), String> {
    match bound.parse() {
        Ok(LEAST_ID_BOUND..) => Ok(()),
        _ => Err(format!("expected a number from {LEAST_ID_BOUND} up, not `{bound}`")),
    }
}

pub(crate) fn threshold(text: &str) -> Result<(), String> {
    match text.parse() {
        Ok(0.0..f64::INFINITY) => Ok(()),
        _ => Err(format!("expected a number, not `{text}`")),
    }
}

impl Flag {
    /// The option that an argument names, and the value that is joined to it.
    pub(crate) fn find(argument: &str) -> Result<(&'static Self, Option<&str>), String> {
        let (name, value) =
            argument.split_once('=').map_or((argument, None), |(a, b)| (a, Some(b)));
        let flag = FLAGS.iter().find(|flag| flag.name == name);
        Ok((
            flag.ok_or_else(|| format!("unknown option `{argument}`; --help lists the options"))?,
            value,
        ))
    }

    /// Its name and value, as a user would write them.
    pub fn usage(&self) -> String {
        match self.value {
            Value::None => self.name.into(),
            Optional(value) => format!("{}[={value}]", self.name),
            Joined(value) | JoinedOrNext(value) => format!("{}={value}", self.name),
        }
    }

    /// What it does here, in a line of Markdown.
    pub fn description(&self) -> String {
        match self.meaning {
            Command(description) | Control(description, _) => description.into(),
            Optimises([]) => "Optimises: reading and writing does it".into(),
            Optimises(passes) => {
                let names: Vec<_> = passes.iter().map(|pass| pass.name).collect();
                format!("Optimises: `{}`", names.join("`, `"))
            }
            Effect(pass) => format!("Has its effect: `{}`", pass.spell(None)),
            Refused => "**Refused**".into(),
        }
    }
}
