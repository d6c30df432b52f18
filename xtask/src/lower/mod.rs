//! `cargo xtask lower`: measures and checks the lowerings. `docs/lowering.md` has the method.

mod layouts;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use lapidary::lower::{Bounds, Folded, Lowerings, Modifiers, SourceMods};
use lapidary::{Optimizer, Warning};
use lapidary_conformance::corpus::{Corpus, Selection, Shader};
use lapidary_conformance::setting::{Setting, guarded};
use lapidary_interp::{Check, Verdict};
use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Module, Op, TexOperand, Value};
use lapidary_judges::{Judges, files};
use rayon::prelude::*;

/// The options of the task.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also interpret each module of up to so many KiB, before and after lowering.
    #[arg(long, value_name = "KIB", default_value = "0")]
    check: usize,
    /// Check every lowering and every combination of source modifiers on each of those modules.
    /// By default the modules take turns.
    #[arg(long)]
    full: bool,
    /// Only compare the layouts of so many generated block types with glslang's.
    #[arg(long, value_name = "N")]
    layouts: Option<u32>,
}

/// What was counted, by its line in the report.
type Tally = BTreeMap<String, u64>;

/// Prints the figures, and fails if a lowering left or changed what it must not.
pub fn run(args: &Args) -> Result<()> {
    let judges = Judges::install()?;
    if let Some(count) = args.layouts {
        return layouts::check(&judges, count);
    }
    let shaders = args.selection.find(&judges, &[Corpus::Apps])?.shaders;
    let results = shaders.par_iter().enumerate().with_max_len(1).map(|(turn, shader)| {
        let result = guarded(|| measure(shader, turn, args)).with_context(|| shader.id());
        result.inspect_err(|error| println!("FAILED {error:#}")).ok()
    });
    let (results, mut total): (Vec<_>, _) = (results.collect(), Tally::new());
    for (line, count) in results.iter().flatten().flatten() {
        *total.entry(line.clone()).or_default() += count;
    }
    total.iter().for_each(|(line, count)| println!("{count:>10}  {line}"));
    let failed = results.iter().filter(|result| result.is_none()).count();
    ensure!(failed == 0, "{failed} modules failed");
    Ok(())
}

fn measure(shader: &Shader, turn: usize, args: &Args) -> Result<Tally> {
    let (words, mut tally) = (files::read_words(&shader.path)?, Tally::new());
    let mut count = |line: &str, count: u64| *tally.entry(line.into()).or_default() += count;
    let Ok(lapidary_spirv::Input { module, .. }) = lapidary_spirv::read(&words) else {
        return Ok(Tally::from([("modules that the reader does not take".into(), 1)]));
    };
    count("modules", 1);
    count("µs at -O", Setting::O.time(&words)?.as_micros() as u64);
    count("µs at -O with the lowerings", Setting::Lowered.time(&words)?.as_micros() as u64);

    let lowered = Optimizer::new(Setting::Lowered.options()).lower(&words)?;
    let code = lowered.code.module();
    let projects = |inst| code.tex(inst).is_some_and(|tex| tex[TexOperand::Projector].is_some());
    ensure!(!instructions(code).any(projects), "a projective sample is left");
    let reasons = lowered.warnings.iter().filter_map(|warning| match warning {
        Warning::NotLowered(kept) => Some((format!("modules warned that {}", kept.reason), 1)),
        _ => None,
    });
    let reasons = Tally::from_iter(reasons);
    let is_typed = instructions(code).any(|inst| is_typed_access(code, inst));
    ensure!(!is_typed || !reasons.is_empty(), "a typed access is left, with no warning");
    count("modules that keep a typed access", is_typed.into());
    reasons.iter().for_each(|(line, &one)| count(line, one));

    let folded = Folded::new(code.clone(), &SourceMods::default());
    folded.verify()?;
    if let Some(inst) = missed(&folded) {
        bail!("`{}` could fold more", folded.module()[inst].op.name());
    }
    let counts = folded.counts();
    count("folded: negations", counts.negates.into());
    count("folded: magnitudes", counts.abs.into());
    count("folded: saturations", counts.saturates.into());
    count("folded: swizzles", counts.swizzles.into());

    if 4 * words.len() <= args.check << 10 {
        let mut check = Check::new(&module, &lapidary_interp::Options::default());
        for lower in variants(turn, args.full)? {
            let (mut options, names) = (Setting::O.options(), Vec::from_iter(lower.enabled()));
            (options.lower, options.verify) = (lower, true);
            let other = Optimizer::new(options).lower(&words)?.code.unfold();
            match check.against(&other) {
                Verdict::Same(_) => count("comparisons that agree", 1),
                Verdict::Inconclusive(_) => count("comparisons that are inconclusive", 1),
                Verdict::Differ(found) => bail!("{}: {:?}", names.join(","), found.difference),
            }
        }
    }
    Ok(tally)
}

/// All lowerings together, each by itself, and each combination of source modifiers.
fn variants(turn: usize, full: bool) -> Result<Vec<Lowerings>> {
    let (mut all, mut singles) = (Lowerings::default(), Vec::new());
    for name in Lowerings::names() {
        let mut single = Lowerings::default();
        [&mut all, &mut single].into_iter().try_for_each(|lower| lower.enable(name))?;
        singles.push(single);
    }
    // To the interpreter a word is undefined if any of its bytes is, or is raced for.
    let narrow = singles.iter_mut().chain([&mut all]).filter_map(|it| it.narrow_types.as_mut());
    narrow.for_each(|options| options.accesses = false);
    all.vectorize_access.iter_mut().for_each(|options| options.bounds = Bounds::EachWord);
    let combinations = (0..=u8::MAX).map(|bits| {
        let mut lower = Lowerings::default();
        lower.source_mods = Some(lapidary_generate::source_mods(bits));
        lower
    });
    let share =
        |list: Vec<Lowerings>| if full { list } else { vec![list[turn % list.len()].clone()] };
    Ok([vec![all], share(singles), share(combinations.collect())].concat())
}

fn instructions(module: &Module) -> impl Iterator<Item = Value> {
    module.functions.values().flat_map(|function| &function.body).copied()
}

/// Whether it reads or writes a buffer, push constants or shared memory, and not by byte address.
fn is_typed_access(module: &Module, inst: Value) -> bool {
    use StorageClass as S;
    let is_typed = |&pointer: &Value| {
        let class = module.types.storage_class(module[pointer].ty);
        module[pointer].op != Op::Offset
            && matches!(class, Some(S::Uniform | S::StorageBuffer | S::PushConstant | S::Workgroup))
    };
    let op = module[inst].op;
    (matches!(op, Op::Load | Op::Store | Op::CopyMemory | Op::ArrayLength) || op.is_atomic())
        && module.operands(inst).iter().any(is_typed)
}

/// An instruction that could have taken one more modifier, or be one.
fn missed(folded: &Folded) -> Option<Value> {
    let (module, mut users) = (folded.module(), BTreeMap::<Value, Vec<Value>>::new());
    for inst in instructions(module) {
        module.operands(inst).iter().for_each(|&it| users.entry(it).or_default().push(inst));
    }
    let is_plain_saturate = |&inst: &Value| {
        module[inst].op == Op::Copy
            && folded.saturates(inst)
            && folded.source(inst, 0).modifiers(module).is_empty()
    };
    instructions(module).find(|&inst| {
        let (op, users) = (module[inst].op, users.get(&inst).map_or(&[][..], Vec::as_slice));
        let takes = |user: Value, modifier| SourceMods::usual(module[user].op).contains(modifier);
        let is_modifier =
            matches!(op, Op::FNeg | Op::FAbs | Op::INeg | Op::SAbs) && !folded.saturates(inst);
        (is_modifier
            && (users.is_empty() || users.iter().any(|&user| takes(user, Modifiers::FLOAT_ABS))))
            || (takes(inst, Modifiers::SATURATE)
                && !users.is_empty()
                && users.iter().all(is_plain_saturate))
    })
}
