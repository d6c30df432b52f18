//! Every option of spirv-opt 2026.4, and what it means here.

use crate::{Environment, Request};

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
    Control(&'static str, fn(&mut Request, &str) -> Result<(), String>),
    /// Makes the module better, with these passes. A value is a threshold that they do not have.
    Optimises(&'static [&'static str]),
    /// Changes what can be seen of the module, with this pass. A value is its argument.
    Effect(&'static str),
    /// Is an error.
    Refused,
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
        Control($description, |request, _| {
            request.$($field).+ = true;
            Ok(())
        })
    };
}

pub(crate) const TRY_LEGALISE: &str = "try-legalise-hlsl";

const ILLEGAL: Meaning =
    switch!("Accepts HLSL's ill-typed pointers and stores", options.before_legalisation);
const PROMOTE: Meaning = Optimises(&["promote-locals"]);
const NUMBER: Meaning = Optimises(&["number-values"]);
const BRANCHES: Meaning = Optimises(&["fold-branches", "simplify-branches"]);
const HOIST: Meaning = Optimises(&["hoist-invariants"]);
const UNROLL: Meaning = Optimises(&["unroll-loops"]);
const LANES: Meaning = Optimises(&["drop-dead-lanes", "remove-dead-code"]);
const SIMPLIFY: Meaning = Optimises(&["fold-constants", "forward-composites", "apply-rules"]);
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

    flag("-O", Optimises(&[TRY_LEGALISE, "optimise"])),
    flag("-Os", Optimises(&[TRY_LEGALISE, "optimise-size"])),
    flag("--ccp", Optimises(&["fold-constants", "propagate-constants", "fold-constants"])),
    flag("--cfg-cleanup", Optimises(&["fold-branches"])),
    flag("--combine-access-chains", Optimises(&["forward-composites"])),
    flag("--convert-local-access-chains", PROMOTE),
    flag("--copy-propagate-arrays", Optimises(&["forward-array-copies"])),
    flag("--eliminate-dead-branches", Optimises(&["fold-branches"])),
    flag("--eliminate-dead-code-aggressive", Optimises(&["remove-dead-code", "remove-dead-functions", "remove-dead-globals"])),
    flag("--eliminate-dead-const", REWRITE),
    flag("--eliminate-dead-functions", Optimises(&["remove-dead-functions"])),
    flag("--eliminate-dead-inserts", LANES),
    flag("--eliminate-dead-variables", Optimises(&["remove-dead-globals"])),
    flag("--eliminate-insert-extract", SIMPLIFY),
    flag("--eliminate-local-multi-store", PROMOTE),
    flag("--eliminate-local-single-block", PROMOTE),
    flag("--eliminate-local-single-store", PROMOTE),
    flag("--if-conversion", BRANCHES),
    flag("--inline-entry-points-exhaustive", Optimises(&["inline-all"])),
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
    flag("--private-to-local", Optimises(&["localise-privates"])),
    with("--reduce-load-size", Optional("N"), Optimises(&["narrow-loads"])),
    flag("--redundancy-elimination", NUMBER),
    flag("--remove-duplicates", REWRITE),
    with("--scalar-replacement", Optional("N"), Optimises(&["split-aggregates"])),
    flag("--simplify-instructions", SIMPLIFY),
    flag("--ssa-rewrite", PROMOTE),
    flag("--strength-reduction", Optimises(&["apply-rules"])),
    flag("--unify-const", REWRITE),
    flag("--vector-dce", LANES),
    flag("--wrap-opkill", BRANCHES),

    flag("--strip-debug", Effect("strip")),
    flag("--strip-nonsemantic", Effect("strip-nonsemantic")),
    flag("--strip-reflect", Effect("strip-nonsemantic")),
    flag("--compact-ids", Effect("compact-ids")),
    flag("--canonicalize-ids", Effect("canonicalise-ids")),
    flag("--flatten-decorations", Effect("flatten-decorations")),
    flag("--trim-capabilities", Effect("trim-capabilities")),
    flag("--freeze-spec-const", Effect("specialise")),
    with("--set-spec-const-default-value", JoinedOrNext("\"ID:VALUE ...\""), Effect("set-spec-defaults")),
    flag("--fold-spec-const-op-composite", Effect("fold-spec-constants")),
    with("--convert-to-sampled-image", JoinedOrNext("\"SET:BINDING ...\""), Effect("combine-samplers")),
    flag("--split-combined-image-sampler", Effect("split-combined-samplers")),
    flag("--descriptor-scalar-replacement", Effect("split-descriptors=all")),
    flag("--descriptor-array-scalar-replacement", Effect("split-descriptors=arrays")),
    flag("--descriptor-composite-scalar-replacement", Effect("split-descriptors=structs")),
    flag("--resolve-binding-conflicts", Effect("resolve-binding-conflicts")),
    with("--switch-descriptorset", Joined("FROM:TO"), Effect("switch-descriptor-set")),
    flag("--eliminate-dead-input-components", Effect("trim-input-arrays")),
    flag("--remove-unused-interface-variables", Effect("trim-interfaces")),
    flag("--graphics-robust-access", Effect("robust-access")),
    flag("--relax-float-ops", Effect("relax-floats")),
    flag("--convert-relaxed-to-half", Effect("relaxed-to-half")),
    with("--modify-maximal-reconvergence", Joined("add|remove"), Effect("maximal-reconvergence")),
    flag("--legalize-hlsl", Effect("legalise-hlsl")),
    flag("--legalize-multidim-array", Effect("flatten-descriptor-arrays")),
    flag("--fix-func-call-param", Effect("fix-call-arguments")),
    flag("--replace-desc-array-access-using-var-index", Effect("branch-on-descriptors")),
    flag("--spread-volatile-semantics", Effect("spread-volatile")),
    flag("--upgrade-memory-model", Effect("upgrade-memory-model")),

    flag("--amd-ext-to-khr", Refused),
    flag("--replace-invalid-opcode", Refused),
    with("--struct-packing", Joined("NAME:RULE"), Refused),
    flag("--workaround-1209", Refused),

    flag("--code-sink", Optimises(&["narrow-loads"])),
    flag("--eliminate-dead-members", Optimises(&["drop-unused-members"])),
    flag("--fix-storage-class", Effect("fix-storage-classes")),
    flag("--inline-entry-points-opaque", Optimises(&["inline-all"])),
    flag("--remove-dont-inline", Effect("remove-dont-inline")),
    flag("--fix-opextinst-opcodes", Effect("fix-forward-references")),
    flag("--interpolate-fixup", Effect("fix-interpolants")),
    flag("--convert-to-untyped", Refused),
];

/// SPIR-V's universal limit, which no caller may lower.
const LEAST_ID_BOUND: u32 = 0x3f_ffff;

fn target_env(request: &mut Request, name: &str) -> Result<(), String> {
    request.environment =
        Some(Environment::named(name).ok_or(format!("`{name}` is no environment"))?);
    Ok(())
}

fn max_id_bound(_: &mut Request, bound: &str) -> Result<(), String> {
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
            Optimises(passes) => format!("Optimises: `{}`", passes.join("`, `")),
            Effect(pass) => format!("Has its effect: `{pass}`"),
            Refused => "**Refused**".into(),
        }
    }
}
