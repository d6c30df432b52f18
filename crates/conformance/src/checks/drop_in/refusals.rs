//! Holds what we refuse in spirv-opt's place to the verdict of `spirv-val`.
//!
//! Each module is tried under several environments and layout options, and then with one capability
//! or extension taken away, or one offset or stride changed.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, anyhow};
use lapidary_compat::{Environment, Validator};
use lapidary_grammar::{Capability, Decoration, Opcode, instructions};
use lapidary_judges::{self as judges, Judges, files};
use rayon::prelude::*;

use crate::check::Check;
use crate::corpus::Shader;
use crate::expectations::Status;
use crate::harness::Harness;

const SCALAR: &[&str] = &["--scalar-block-layout", "--workgroup-scalar-block-layout"];
const LAYOUTS: [&[&str]; 6] = [
    &[],
    &["--relax-block-layout"],
    &["--uniform-buffer-standard-layout"],
    &["--scalar-block-layout"],
    &["--workgroup-scalar-block-layout"],
    &["--skip-block-layout"],
];

const MAX_BYTES: u64 = 32 << 10;
/// One module in so many has its layouts tried, unless all do.
const SAMPLE: usize = 25;

/// A module and the way to validate it.
struct Trial<'a> {
    shader: &'a Shader,
    kind: Kind,
    /// How it differs from the module as it is.
    change: String,
    words: Vec<u32>,
    env: &'a str,
    options: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// The module as it is, under other rules.
    Rules,
    /// It lacks a capability or an extension.
    Declaration,
    /// It has another offset or stride.
    Layout,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Accepted,
    Refused,
    /// Only `spirv-val` refuses it.
    Unchecked,
    Failed,
}

pub fn check(harness: &Harness, shaders: &[Shader]) -> Result<()> {
    let (mut trials, mut removed) = (Vec::new(), HashSet::new());
    for (index, shader) in shaders.iter().enumerate() {
        let words = files::read_words(&shader.path)?;
        // The corpora are valid like this, so `spirv-val` need not be asked.
        if let Err(cause) = ours(&words, &shader.env, SCALAR) {
            harness.failures.add(shader, "refusals", &anyhow!("we refuse it: {cause}"), None)?;
        }
        if shader.path.metadata()?.len() < MAX_BYTES {
            // A sample takes each declaration from the first module that has it.
            let is_wanted =
                |declaration: &[u32]| removed.insert(declaration.to_vec()) || harness.full;
            trials.extend(without_declarations(shader, &words, is_wanted));
            if harness.full || index % SAMPLE == 0 {
                trials.extend(with_other_layouts(shader, &words));
            }
        }
    }
    let verdicts = trials.par_iter().map(|trial| trial.judge(harness));
    let verdicts = verdicts.collect::<Result<Vec<_>>>()?;

    println!("\n{} valid modules; of their variants:", shaders.len());
    println!(
        "{:<14}{:>8}{:>10}{:>9}{:>11}",
        "changed", "trials", "accepted", "refused", "unchecked"
    );
    for kind in [Kind::Rules, Kind::Declaration, Kind::Layout] {
        let count = |wanted: fn(Verdict) -> bool| {
            trials
                .iter()
                .zip(&verdicts)
                .filter(|&(it, &found)| it.kind == kind && wanted(found))
                .count()
        };
        println!(
            "{:<14}{:>8}{:>10}{:>9}{:>11}",
            format!("{kind:?}").to_lowercase(),
            count(|_| true),
            count(|it| it == Verdict::Accepted),
            count(|it| it == Verdict::Refused),
            count(|it| it == Verdict::Unchecked)
        );
    }
    Ok(())
}

fn without_declarations<'a>(
    shader: &'a Shader,
    words: &[u32],
    mut is_wanted: impl FnMut(&[u32]) -> bool,
) -> Vec<Trial<'a>> {
    let declarations =
        instructions(words).take_while(|it| matches!(it.1, Opcode::Capability | Opcode::Extension));
    let mutant = |(at, opcode, operands): (usize, _, &[u32])| Trial {
        shader,
        kind: Kind::Declaration,
        change: match opcode {
            Opcode::Capability => format!("without {}", Capability(operands[0])),
            _ => format!("without {}", files::string(operands).0),
        },
        words: [&words[..at], &words[at + 1 + operands.len()..]].concat(),
        env: &shader.env,
        options: SCALAR,
    };
    declarations.filter(|it| is_wanted(it.2)).map(mutant).collect()
}

fn with_other_layouts<'a>(shader: &'a Shader, words: &[u32]) -> Vec<Trial<'a>> {
    let measures = [Decoration::Offset, Decoration::ArrayStride, Decoration::MatrixStride];
    let is_measure = |&(_, opcode, operands): &(_, _, &[u32])| match (opcode, operands) {
        (Opcode::Decorate, &[_, kind, _]) | (Opcode::MemberDecorate, &[_, _, kind, _]) => {
            measures.contains(&Decoration(kind))
        }
        _ => false,
    };
    let places: Vec<_> =
        instructions(words).filter(is_measure).map(|it| it.0 + it.2.len()).collect();
    if places.is_empty() || !shader.env.starts_with("vulkan") {
        return Vec::new();
    }
    // A later version of Vulkan takes all that an earlier one does, and has relaxed layout.
    let envs = [&*shader.env, "vulkan1.4"];
    let rules = [(envs[0], LAYOUTS[0]), (envs[1], LAYOUTS[2]), ("spv1.6", LAYOUTS[0])];
    let trial = |kind, change: String, words, (env, options): (_, &'static [&str])| {
        let change = format!("{change}for {}", [&[env], options].concat().join(" "));
        Trial { shader, kind, change, words, env, options }
    };
    let mut trials =
        Vec::from(rules.map(|rules| trial(Kind::Rules, String::new(), words.to_vec(), rules)));
    let mut random = fastrand::Rng::with_seed(words.len() as u64);
    for _ in 0..4 {
        let (mut words, at) = (words.to_vec(), places[random.usize(..places.len())]);
        words[at] = words[at].saturating_add_signed([-16, -8, -4, 2, 4, 8, 12][random.usize(..7)]);
        let rules = (envs[0], LAYOUTS[random.usize(..LAYOUTS.len())]);
        let change = format!("with {} in word {at}, ", words[at]);
        trials.push(trial(Kind::Layout, change, words, rules));
    }
    trials
}

impl Trial<'_> {
    fn judge(&self, harness: &Harness) -> Result<Verdict> {
        let Self { shader, kind, change, words, env, options } = self;
        let (verdict, found) = match (ours(words, env, options), self.theirs(&harness.judges)?) {
            (Ok(()), None) => (Verdict::Accepted, None),
            (Err(_), Some(_)) => (Verdict::Refused, None),
            (Ok(()), Some(cause)) => {
                let message = format!("only spirv-val refuses it\n{cause}");
                (Verdict::Unchecked, Some(Status::Differs.because(message)))
            }
            (Err(cause), None) => {
                let fault = anyhow!("only we refuse it: {cause}\n{change}");
                harness.failures.add(shader, &format!("{kind:?}"), &fault, Some(words))?;
                return Ok(Verdict::Failed);
            }
        };
        harness.expected.report(Check::Refusals, format!("{} {change}", shader.id()), found);
        Ok(verdict)
    }

    /// The complaint of `spirv-val`. It runs as a process, because some invalid modules crash it.
    fn theirs(&self, judges: &Judges) -> Result<Option<String>> {
        let make = || {
            let mut module = tempfile::NamedTempFile::new()?;
            module.write_all(&files::bytes(&self.words))?;
            let mut command = judges.command("spirv-val");
            command.args(["--target-env", self.env]).args(self.options).arg(module.path());
            let output = command.output()?;
            let complaint = || [&output.stderr[..], output.status.to_string().as_bytes()].concat();
            Ok(if output.status.success() { Vec::new() } else { complaint() })
        };
        let key = files::key((judges::PACKAGES, &self.words, self.env, self.options));
        let complaint = files::cached(&format!("spirv-val/{key:016x}"), make)?;
        Ok(String::from_utf8_lossy(&complaint).lines().next().map(String::from))
    }
}

fn ours(words: &[u32], env: &str, options: &[&str]) -> Result<(), String> {
    let mut validator = Validator::default();
    validator.layouts.relaxed = options.contains(&"--relax-block-layout");
    validator.layouts.uniform_standard = options.contains(&"--uniform-buffer-standard-layout");
    validator.layouts.scalar = options.contains(&"--scalar-block-layout");
    validator.layouts.workgroup_scalar = options.contains(&"--workgroup-scalar-block-layout");
    validator.skips_block_layout = options.contains(&"--skip-block-layout");
    validator.check(words, Environment::named(env))
}
