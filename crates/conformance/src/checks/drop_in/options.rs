//! Runs each option that lapidary takes through both programs, and compares what reflection sees.
//!
//! An effect must leave the same as it does in spirv-opt. Any other option is run with the preserve
//! flags, and must leave all that the input had.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use lapidary_compat::{FLAGS, Flag, Meaning, Value};
use lapidary_judges::files;
use rayon::prelude::*;

use super::reflection::facts;
use super::{ours, own_shaders, theirs};
use crate::check::Check;
use crate::corpus::Shader;
use crate::expectations::Status;
use crate::harness::Harness;
use crate::validator::Validator;

const PRESERVE: [&str; 3] =
    ["--preserve-bindings", "--preserve-interface", "--preserve-spec-constants"];
/// What we refuse on purpose, where spirv-opt goes on without the effect.
const REFUSALS: [&str; 2] = ["is a storage image", "the UntypedPointersKHR capability"];
/// spirv-opt leaves the accesses that it has replaced with a switch, and we must leave none.
const CHOICE: &str = "has a choice of descriptor at run time";
const MAX_BYTES: u64 = 32 << 10;

/// One module in so many is taken for an effect or a level, and for any other option.
const SAMPLE: [usize; 2] = [60, 400];
const FULL_SAMPLE: [usize; 2] = [5, 60];

#[derive(Default)]
struct Tally {
    runs: usize,
    same: usize,
    /// Of those, the runs in which spirv-opt changed what is compared.
    changed: usize,
    /// spirv-opt failed or wrote an invalid module, so ours only had to be valid or refused.
    unmatched: usize,
}

pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let (own, validator) =
        (own_shaders(&harness.judges, "effects", "spv1.3")?, Validator::new(&harness.tools)?);
    // Each of these has what the option of its name mends, so most are invalid until then.
    let fixes = own_shaders(&harness.judges, "fixes", "spv1.3")?;
    let is_small = |it: &&Shader| it.path.metadata().is_ok_and(|file| file.len() < MAX_BYTES);
    let mut others = (0, Tally::default());
    println!("\n{:<46}{:>8}{:>8}{:>9}{:>11}", "option", "modules", "same", "changed", "unmatched");
    let print = |name: &str, Tally { runs, same, changed, unmatched }: &Tally| {
        println!("{name:<46}{runs:>8}{same:>8}{changed:>9}{unmatched:>11}");
    };
    for flag in
        FLAGS.iter().filter(|it| !matches!(it.meaning, Meaning::Command(_) | Meaning::Refused))
    {
        let is_effect = matches!(flag.meaning, Meaning::Effect(_));
        let is_major = is_effect || flag.name.starts_with("-O");
        let step = (if harness.full { FULL_SAMPLE } else { SAMPLE })[usize::from(!is_major)];
        let fix = fixes.iter().find(|it| it.name.split('.').next() == flag.name.strip_prefix("--"));
        let sample: Vec<_> =
            own.iter().chain(fix).chain(shaders.iter().filter(is_small).step_by(step)).collect();
        let verdicts = sample.par_iter().map(|shader| {
            let input = files::read_words(&shader.path)?;
            let argument = argument(flag, shader, &input);
            let arguments = with_company(flag, &argument);
            let expected = theirs(&harness.judges, &arguments, shader)?
                .filter(|it| validator.check_output(&input, it, &shader.env).is_ok())
                .filter(|it| !is_passed_over(flag, it));
            let output = ours(&arguments, &input);
            let test = format!("{} {}", shader.id(), flag.name);
            if let Ok(words) = &output
                && let Err(error) = validator.check_output(&input, words, &shader.env)
            {
                return harness.failures.add(shader, flag.name, &error, Some(words)).map(|()| None);
            }
            let verdict = compare(flag, &input, expected, output);
            let found = verdict.as_ref().err().map(|it| Status::Differs.because(format!("{it:#}")));
            harness.expected.report(Check::Options, test, found);
            Ok(verdict.ok())
        });
        let mut own_tally = Tally::default();
        let tally = if is_major { &mut own_tally } else { &mut others.1 };
        for verdict in verdicts.collect::<Result<Vec<_>>>()? {
            tally.runs += 1;
            tally.same += usize::from(matches!(verdict, Some(Some(_))));
            tally.changed += usize::from(verdict == Some(Some(true)));
            tally.unmatched += usize::from(verdict == Some(None));
        }
        ensure!(fix.is_none() || tally.changed > 0, "{} had no effect to compare", flag.name);
        if is_major {
            print(flag.name, tally);
        }
        others.0 += usize::from(!is_major);
    }
    print(&format!("{} other options", others.0), &others.1);
    Ok(())
}

/// spirv-opt does not upgrade a module with physical pointers, and says nothing.
fn is_passed_over(flag: &Flag, output: &[u32]) -> bool {
    flag.name == "--upgrade-memory-model"
        && !facts(output).iter().any(|fact| fact == "capability VulkanMemoryModel")
}

/// An option's argument, with the others that it is run with.
fn with_company<'a>(flag: &Flag, argument: &'a str) -> Vec<&'a str> {
    match (flag.name, flag.meaning) {
        // Some modules are valid only with this.
        ("--target-env", _) => [&PRESERVE[..], &[argument, "--scalar-block-layout"]].concat(),
        (_, Meaning::Effect(_)) => vec![argument],
        _ => [&PRESERVE[..], &[argument]].concat(),
    }
}

fn argument(flag: &Flag, shader: &Shader, input: &[u32]) -> String {
    let value = match flag.name {
        _ if flag.value == Value::None => return flag.name.into(),
        "--target-env" => &shader.env,
        "--max-id-bound" => "4194303",
        "--set-spec-const-default-value" => &new_defaults(input),
        "--convert-to-sampled-image" => "0:0",
        "--switch-descriptorset" => "0:5",
        "--modify-maximal-reconvergence" => "add",
        _ => "2",
    };
    format!("{}={value}", flag.name)
}

/// A value of the right type for each specialisation constant, and for one that is not there.
fn new_defaults(input: &[u32]) -> String {
    let default = |fact: String| {
        let id = fact.strip_prefix("constant ")?.split_once("SpecId[")?.1.split_once(']')?.0;
        Some((id.to_owned(), if fact.contains("TypeBool") { "true" } else { "7" }))
    };
    let defaults: BTreeMap<_, _> = facts(input).into_iter().filter_map(default).collect();
    defaults.iter().fold("99999:1".into(), |all, (id, value)| format!("{all} {id}:{value}"))
}

/// The facts that an option has a say in. Code may come and go, and with it what the rest has.
fn seen(flag: &Flag, words: &[u32]) -> Vec<String> {
    let own: &[_] = match flag.name {
        "--strip-debug" | "--strip-nonsemantic" | "--strip-reflect" => {
            &["has debug", "has NonSemantic"]
        }
        "--compact-ids" | "--canonicalize-ids" => &["has gaps"],
        "--flatten-decorations" => &["has DecorationGroup"],
        "--fold-spec-const-op-composite" => &["has SpecConstantOp"],
        "--graphics-robust-access" => &["has an unclamped"],
        "--relax-float-ops" => &["has RelaxedPrecision"],
        "--remove-dont-inline" => &["has DontInline"],
        "--fix-func-call-param" => &["has an argument"],
        "--fix-opextinst-opcodes" => &["has ExtInstWithForwardRefsKHR"],
        "--interpolate-fixup" => &["has an interpolation"],
        "--replace-desc-array-access-using-var-index" => &[CHOICE],
        "--spread-volatile-semantics" | "--upgrade-memory-model" => &["has memory"],
        _ => &[],
    };
    let mut facts = facts(words);
    facts.retain(|fact| !fact.starts_with("has ") || own.iter().any(|own| fact.starts_with(own)));
    // Each of the other subgroup capabilities declares this one too.
    let base = "capability GroupNonUniform";
    if facts.iter().any(|fact| fact.starts_with(base) && fact != base) {
        facts.retain(|fact| fact != base);
    }
    // spirv-opt also converts lanes that are only moved. Validity shows that we have it if need be.
    facts
        .retain(|fact| (flag.name, &**fact) != ("--convert-relaxed-to-half", "capability Float16"));
    facts
}

/// Whether spirv-opt changed what is compared, or nothing if it gave no valid module.
fn compare(
    flag: &Flag,
    input: &[u32],
    expected: Option<Vec<u32>>,
    output: Result<Vec<u32>>,
) -> Result<Option<bool>> {
    let is_effect = matches!(flag.meaning, Meaning::Effect(_));
    let output = match output {
        Err(error)
            if is_effect && expected.is_none() && !error.to_string().contains("internal") =>
        {
            return Ok(None);
        }
        Err(error) if REFUSALS.iter().any(|it| error.to_string().contains(it)) => return Ok(None),
        output => output?,
    };
    let (before, found) = (seen(flag, input), seen(flag, &output));
    let mut expected = expected.map(|words| seen(flag, &words));
    expected.iter_mut().for_each(|facts| facts.retain(|fact| fact != CHOICE));
    let Some(wanted) = (if is_effect { expected.as_ref() } else { Some(&before) }) else {
        return Ok(None);
    };
    let only_in = |a: &[String], b: &[String]| {
        a.iter().find(|it| !b.contains(it)).cloned().unwrap_or_default()
    };
    ensure!(
        found == *wanted,
        "we have `{}` and lack `{}`",
        only_in(&found, wanted),
        only_in(wanted, &found)
    );
    Ok(expected.map(|expected| expected != before))
}
