//! Finishes what DXC gives with `-fcgl`, and holds the result to spirv-opt's and to DXC's own.

mod sources;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use lapidary_grammar::{Capability, Decoration, Opcode, instructions};
use lapidary_judges::dxc::{self, Dxc};
use lapidary_judges::files;
use lapidary_judges::spirv_tools::{ANY_ENV, Layout};
use rayon::prelude::*;

use self::sources::{Set, Source};
use super::drop_in;
use crate::check::Check;
use crate::corpus::{Corpus, Shader};
use crate::device::baseline::Baselines;
use crate::expectations::{Exception, Status};
use crate::harness::Harness;
use crate::setting::{Setting, guarded};

/// What DXC would have SPIRV-Tools do.
const FINISH: &[&str] = &["--legalize-hlsl", "-O", "--trim-capabilities"];

/// What it would add for `-fspv-flatten-resource-arrays`.
const FLATTEN: &[&str] =
    &["--replace-desc-array-access-using-var-index", "--descriptor-scalar-replacement"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    /// Neither spirv-opt nor DXC makes a valid module of it.
    LeftOut,
    Refused,
    /// It is valid, but the device shows nothing about it.
    Valid,
    /// It is valid, and computes what DXC's module does.
    Same,
    Failed,
}

pub fn check(harness: &Harness, corpus: &Path) -> Result<()> {
    let dxc = Dxc::install(&dxc::NATIVE)?;
    let tests = sources::tests(corpus, harness.full)?;
    if tests.is_none() {
        println!("\nNOT CHECKED: DXC's tests: there is no dxc.tsv in {}", corpus.display());
    }
    let own = [
        sources::own("cases", "cases/dxc")?,
        sources::own("own", "crates/conformance/shaders/dxc")?,
    ];
    println!("\nDXC's modules before legalisation");
    println!(
        "{:<8}{:>9}{:>10}{:>9}{:>7}{:>21}{:>8}",
        "set", "modules", "left out", "refused", "valid", "same on the device", "failed"
    );
    for set in own.into_iter().chain(tests).chain([sources::fsr2(harness.full)?]) {
        let contents =
            files::list(&set.folder)?.into_iter().map(|it| files::read(&set.folder.join(it)));
        let contents = files::key(contents.collect::<Result<Vec<_>>>()?);
        let verdicts = set
            .sources
            .par_iter()
            .with_max_len(1)
            .map(|source| judge(harness, &dxc, &set, contents, source));
        let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
        let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
        let [left_out, refused, valid, same, failed] =
            [Verdict::LeftOut, Verdict::Refused, Verdict::Valid, Verdict::Same, Verdict::Failed]
                .map(count);
        println!(
            "{:<8}{:>9}{left_out:>10}{refused:>9}{:>7}{same:>21}{failed:>8}",
            set.name,
            verdicts.len(),
            valid + same
        );
    }
    Ok(())
}

fn judge(
    harness: &Harness,
    dxc: &Dxc,
    set: &Set,
    contents: u64,
    source: &Source,
) -> Result<Verdict> {
    let name = format!("{}/{}", set.name, source.name);
    if harness.verbose {
        eprintln!("dxc {name}");
    }
    let compile = |more: &str| {
        let flags: Vec<_> = source.flags.split(' ').chain(more.split(' ')).collect();
        dxc.to_spirv(&set.folder, contents, &source.file, &flags)
    };
    let input =
        compile("-fcgl -Vd")?.map_err(|error| anyhow!("DXC does not compile {name}: {error}"))?;
    let path = files::scratch(&format!("dxc/{name}.spv"));
    files::write(&path, &files::bytes(&input))?;
    let shader = Shader { corpus: Corpus::Examples, name, path, env: source.env().into() };
    let report = |found| harness.expected.report(Check::Dxc, &shader.name, found);

    // DXC's layouts for Direct3D need the scalar rules, and legalising changes no layout of a block.
    let validate = |words: &[u32]| harness.tools.validate(words, &shader.env, Layout::Scalar);
    let theirs =
        drop_in::theirs(&harness.judges, FINISH, &shader)?.filter(|it| validate(it).is_ok());
    let finished = compile(if set.has_plain_forms { "-O3 -Vd -DPLAIN" } else { "-O3 -Vd" })?.ok();
    let peer = theirs.as_ref().or(finished.as_ref().filter(|it| validate(it).is_ok()));
    if peer.is_none() && set.has_faulty {
        report(Some(Status::Inconclusive.because("neither spirv-opt nor DXC makes it valid")));
        return Ok(Verdict::LeftOut);
    }
    let flattens = source.flags.contains("-fspv-flatten-resource-arrays");
    let arguments = [&FINISH[..1], if flattens { FLATTEN } else { &[] }, &FINISH[1..]].concat();
    let output = drop_in::ours_dropping_debug_info(&arguments, &input);
    let found = guarded(|| {
        optimise_alone(&input, output.is_ok(), validate)?;
        let output = match &output {
            Ok(output) => output,
            Err(error) => return Ok(Some(Status::Refused.because(error))),
        };
        validate(output)?;
        let spare =
            |peer: &Vec<u32>| capabilities(output).difference(&capabilities(peer)).next().copied();
        if let Some(spare) = peer.and_then(spare) {
            bail!("it keeps the capability {}, which its peer does without", Capability(spare));
        }
        match &finished {
            Some(finished) => run_beside(harness, finished, output),
            None => Ok(Some(Status::Inconclusive.because("DXC does not finish it"))),
        }
    });
    let verdict = match &found {
        Ok(None) => Verdict::Same,
        Ok(Some(Exception { status: Status::Refused, .. })) => Verdict::Refused,
        Ok(Some(_)) => Verdict::Valid,
        Err(_) => Verdict::Failed,
    };
    match found {
        Ok(found) => report(found),
        Err(error) => harness.failures.add(&shader, "dxc", &error, output.ok().as_deref())?,
    }
    Ok(verdict)
}

/// `-O` must legalise without being asked, and refuse just what `--legalize-hlsl` does.
fn optimise_alone(
    input: &[u32],
    is_legal: bool,
    validate: impl Fn(&[u32]) -> Result<()>,
) -> Result<()> {
    let outputs = [
        ("opt -O", Setting::O.apply(input).map(|output| output.words)),
        ("spirv-opt -Os", drop_in::ours_dropping_debug_info(&["-Os"], input)),
    ];
    for (command, output) in outputs {
        match (output, is_legal) {
            (output, true) => output.and_then(|it| validate(&it)).context(command)?,
            (Ok(_), false) => bail!("{command} takes what --legalize-hlsl refuses"),
            (Err(_), false) => {}
        }
    }
    Ok(())
}

/// Runs DXC's finished module and ours on the same inputs. A difference in results is an error.
fn run_beside(harness: &Harness, finished: &[u32], output: &[u32]) -> Result<Option<Exception>> {
    let validity = harness.tools.validate(finished, ANY_ENV, Layout::Scalar);
    let (Ok(()), Ok(input)) = (validity, lapidary_spirv::read(finished)) else {
        return Ok(Some(Status::Inconclusive.because("DXC's module is invalid or cannot be read")));
    };
    // A pipeline that is laid out for DXC's module must suit ours.
    if let Some((set, binding)) = bindings(output)?.difference(&bindings(finished)?).next() {
        let message =
            format!("it uses the descriptor at {set}:{binding}, and DXC's module does not");
        return Ok(Some(Status::Differs.because(message)));
    }
    let Baselines { entries, inconclusive } = Baselines::new(harness, &input.module, finished)?;
    for mut baseline in entries {
        if let Some(difference) = baseline.against(harness, output)? {
            bail!("{difference}");
        }
    }
    Ok(inconclusive)
}

fn capabilities(words: &[u32]) -> BTreeSet<u32> {
    instructions(words).filter(|it| it.1 == Opcode::Capability).map(|it| it.2[0]).collect()
}

fn bindings(words: &[u32]) -> Result<BTreeSet<(u32, u32)>> {
    let module = lapidary_spirv::read(words)?.module;
    let binding = |&global| {
        let word = |kind| module.annotation_word(module.decorations(global), kind);
        word(Decoration::DescriptorSet).zip(word(Decoration::Binding))
    };
    Ok(module.globals.iter().filter_map(binding).collect())
}
