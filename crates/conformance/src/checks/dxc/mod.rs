//! Finishes what DXC gives with `-fcgl`, and holds the result to spirv-opt's and to DXC's own.

mod known;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lapidary_grammar::{Capability, Decoration, Opcode, instructions};
use lapidary_interp::{Check, Options};
use lapidary_judges::dxc::Dxc;
use lapidary_judges::files;
use lapidary_judges::spirv_tools::Layout;
use rayon::prelude::*;

use self::sources::{Set, Source};
use super::drop_in;
use crate::corpus::{Corpus, Shader};
use crate::device::STAGES;
use crate::device::baseline::Baseline;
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
    /// It is refused, as listed.
    Refused,
    /// It is valid, but the device shows nothing about it.
    Valid,
    /// It is valid, and computes what DXC's module does.
    Same,
    Failed,
}

pub fn check(harness: &Harness, corpus: &Path) -> Result<()> {
    let dxc = Dxc::install()?;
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
    let mut all = BTreeMap::new();
    for set in own.into_iter().chain(tests).chain([sources::fsr2(harness.full)?]) {
        let contents =
            files::list(&set.folder)?.into_iter().map(|it| files::read(&set.folder.join(it)));
        let contents = files::key(contents.collect::<Result<Vec<_>>>()?);
        let verdicts = set
            .sources
            .par_iter()
            .with_max_len(1)
            .map(|source| harness.finish(&dxc, &set, contents, source));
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
        ensure!(same > 0, "the device compared no module of the set `{}`", set.name);
        let names = set.sources.iter().map(|source| format!("{}/{}", set.name, source.name));
        all.extend(names.zip(verdicts));
    }
    let lines: String =
        all.iter().map(|(name, verdict)| format!("{name}\t{verdict:?}\n")).collect();
    files::write(&files::scratch("dxc.tsv"), lines.as_bytes())?;
    let refused = known::REFUSED.iter().map(|(name, cause)| (name, format!("is refused: {cause}")));
    let different = known::DIFFERENT.iter().map(|[name, _, why]| (name, format!("differs: {why}")));
    for (name, exception) in refused.chain(different) {
        // A sample leaves some of the tests out.
        ensure!(
            all.contains_key(*name) || (name.starts_with("tests/") && !harness.full),
            "{name} is listed as an exception, and does not exist"
        );
        all.get(*name).inspect(|_| println!("    {name} {exception}"));
    }
    Ok(())
}

impl Harness<'_> {
    fn finish(&self, dxc: &Dxc, set: &Set, contents: u64, source: &Source) -> Result<Verdict> {
        let name = format!("{}/{}", set.name, source.name);
        if self.verbose {
            eprintln!("dxc {name}");
        }
        let compile = |more: &str| {
            let flags: Vec<_> = source.flags.split(' ').chain(more.split(' ')).collect();
            dxc.compile(&set.folder, contents, &source.file, &flags)
        };
        let input = compile("-fcgl -Vd")?
            .map_err(|error| anyhow!("DXC does not compile {name}: {error}"))?;
        let path = files::scratch(&format!("dxc/{name}.spv"));
        files::write(&path, &files::bytes(&input))?;
        let shader = Shader { corpus: Corpus::Examples, name, path, env: source.env().into() };

        let is_valid = |words: &Vec<u32>| self.validate(&shader, words).is_ok();
        let (theirs, finished) = (
            drop_in::theirs(&self.judges, FINISH, &shader)?.filter(is_valid),
            compile(if set.has_plain_forms { "-O3 -Vd -DPLAIN" } else { "-O3 -Vd" })?.ok(),
        );
        let peer = theirs.as_ref().or(finished.as_ref().filter(|it| is_valid(it)));
        if peer.is_none() && set.has_faulty {
            return Ok(Verdict::LeftOut);
        }
        let flattens = source.flags.contains("-fspv-flatten-resource-arrays");
        let arguments = [&FINISH[..1], if flattens { FLATTEN } else { &[] }, &FINISH[1..]].concat();
        let output = drop_in::ours_dropping_debug_info(&arguments, &input);
        let verdict = guarded(|| {
            let refusal = known::REFUSED.iter().find(|it| it.0 == shader.name).map(|it| it.1);
            self.optimise_alone(&shader, &input, refusal)?;
            let Some(output) = accepted(&output, refusal)? else { return Ok(Verdict::Refused) };
            self.validate(&shader, output)?;
            if let Some(spare) = peer.and_then(|peer| {
                capabilities(output).difference(&capabilities(peer)).next().copied()
            }) {
                bail!("it keeps the capability {}, which its peer does without", Capability(spare));
            }
            finished
                .as_ref()
                .map_or(Ok(Verdict::Valid), |finished| self.run_beside(finished, output))
        });
        let difference = known::DIFFERENT.iter().find(|it| it[0] == shader.name);
        let verdict = match (verdict, difference) {
            (Err(error), Some([_, how, _])) if error.to_string().contains(how) => {
                Ok(Verdict::Valid)
            }
            (Ok(_), Some(_)) => Err(anyhow!("it is listed as different, and is not")),
            (verdict, _) => verdict,
        };
        verdict.or_else(|error| {
            self.failures.add(&shader, "dxc", &error, output.ok().as_deref())?;
            Ok(Verdict::Failed)
        })
    }

    /// DXC's layouts for Direct3D need the scalar rules, and legalising changes no layout of a block.
    fn validate(&self, shader: &Shader, words: &[u32]) -> Result<()> {
        self.tools.validate(words, &shader.env, Layout::Scalar)
    }

    /// `-O` must legalise without being asked.
    fn optimise_alone(&self, shader: &Shader, input: &[u32], refusal: Option<&str>) -> Result<()> {
        let outputs = [
            ("opt -O", Setting::O.apply(input).map(|output| output.words)),
            ("spirv-opt -Os", drop_in::ours_dropping_debug_info(&["-Os"], input)),
        ];
        for (command, output) in outputs {
            let validate =
                |output: Option<&[u32]>| output.map_or(Ok(()), |it| self.validate(shader, it));
            accepted(&output, refusal).and_then(validate).context(command)?;
        }
        Ok(())
    }

    /// Runs DXC's finished module and ours on the same inputs.
    fn run_beside(&self, finished: &[u32], output: &[u32]) -> Result<Verdict> {
        // What is invalid only by an offset that is no constant still runs on lavapipe.
        let validity =
            self.tools.validate(finished, lapidary_judges::spirv_tools::ANY_ENV, Layout::Scalar);
        let (Ok(()), Ok(input)) = (validity, lapidary_spirv::read(finished)) else {
            return Ok(Verdict::Valid);
        };
        // A pipeline that is laid out for DXC's module must suit ours.
        if let Some((set, binding)) = bindings(output)?.difference(&bindings(finished)?).next() {
            bail!("it uses the descriptor at {set}:{binding}, which DXC's module does without");
        }
        let (check, mut verdict) = (Check::new(&input.module, &Options::default()), Verdict::Valid);
        for (entry, trials) in check.trials().filter(|(entry, _)| STAGES.contains(&entry.model)) {
            let shader = lapidary_interp::Shader::new(&input.module, entry);
            if let Ok(trials) = trials
                && let Ok(mut baseline) = Baseline::new(self, shader, finished, trials)?
            {
                if let Some(difference) = baseline.against(self, output)? {
                    bail!("{difference}");
                } else if baseline.is_conclusive() {
                    verdict = Verdict::Same;
                }
            }
        }
        Ok(verdict)
    }
}

/// An output, or nothing if it is refused as listed.
fn accepted<'a>(output: &'a Result<Vec<u32>>, refusal: Option<&str>) -> Result<Option<&'a [u32]>> {
    match (output, refusal) {
        (Ok(output), None) => Ok(Some(output)),
        (Ok(_), Some(_)) => bail!("it is listed as refused, and is accepted"),
        (Err(error), Some(cause)) if error.to_string().contains(cause) => Ok(None),
        (Err(error), _) => bail!("{error:#}"),
    }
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
