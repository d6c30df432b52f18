//! The modules that the checks and the benchmark run on.

pub mod build;
mod compile;
pub mod llama;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use lapidary_judges::packages::fetch;
use lapidary_judges::{Judges, files};
use regex::Regex;

use self::compile::{Language, Recipe};
pub use self::sources::GlslSource;
use crate::trap::Trap;

/// A set of modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Corpus {
    /// Shaders of real applications.
    Apps,
    /// The test inputs of glslang, SPIRV-Cross and naga.
    Suites,
    /// The checkout's traps/.
    Traps,
    /// The checkout's examples/.
    Examples,
    /// Every variant of llama.cpp's shaders. Building it takes a C++ compiler.
    Llama,
}

impl Corpus {
    /// Those that a check of everything takes. `apps` has a sample of the other.
    pub const USUAL: [Self; 4] = [Self::Apps, Self::Suites, Self::Traps, Self::Examples];

    /// Its name, which is also that of its folder.
    pub fn name(self) -> &'static str {
        ["apps", "suites", "traps", "examples", "llama"][self as usize]
    }

    fn is_external(self) -> bool {
        matches!(self, Self::Apps | Self::Suites)
    }

    fn folder(self, external: &Path) -> PathBuf {
        if self.is_external() { external } else { files::root() }.join(self.name())
    }
}

/// A SPIR-V module on disk.
#[derive(Clone, Debug)]
pub struct Shader {
    /// Where it belongs.
    pub corpus: Corpus,
    /// Its path within the corpus, without `.spv`.
    pub name: String,
    /// Its file.
    pub path: PathBuf,
    /// The environment that it is valid in, as `spirv-val` names it.
    pub env: String,
}

impl Shader {
    /// Its corpus and name, such as `apps/llama/acc_f32`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.corpus.name(), self.name)
    }

    /// Whether it is a trap that needs no other stage, and so holds all that a run of it takes.
    pub fn is_compute_trap(&self) -> bool {
        self.corpus == Corpus::Traps && self.name.ends_with(".comp")
    }
}

/// Which modules to take.
#[derive(clap::Args)]
pub struct Selection {
    /// Take only these corpora.
    #[arg(long, value_delimiter = ',')]
    pub only: Vec<Corpus>,
    /// Take only modules whose name, such as apps/llama/acc_f32, matches.
    #[arg(long, value_name = "REGEX")]
    filter: Option<Regex>,
    /// Take one module in N.
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// The folder with apps.tsv and suites.tsv [default: $LAPIDARY_CORPUS, ../shared/corpus,
    /// or what `cargo xtask corpus` built].
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
}

/// What a [`Selection`] found.
pub struct Found {
    /// The modules.
    pub shaders: Vec<Shader>,
    /// Says which corpora are not on this machine, if any.
    pub missing: Option<String>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { only: Vec::new(), filter: None, every: std::num::NonZeroUsize::MIN, corpus: None }
    }
}

impl Selection {
    /// Whether no flag narrows it.
    pub fn is_everything(&self) -> bool {
        self.only.is_empty() && self.filter.is_none() && self.every.get() == 1
    }

    /// The chosen modules, compiled first if need be. `default` applies without `--only`.
    ///
    /// It is an error if a corpus or a folder that was asked for by name is missing.
    pub fn find(&self, judges: &Judges, default: &[Corpus]) -> Result<Found> {
        let (may_lack, folder) = (self.named().is_none() && self.only.is_empty(), self.folder());

        let (mut shaders, mut absent) = (Vec::new(), Vec::new());
        for &corpus in if self.only.is_empty() { default } else { &self.only } {
            if corpus.is_external() && !folder.join(corpus.name()).with_extension("tsv").exists() {
                absent.push(corpus.name());
            } else {
                shaders.extend(load(corpus, &folder, judges)?);
            }
        }
        let missing = (!absent.is_empty()).then(|| {
            format!("{}: there is no corpus at {}", absent.join(" and "), folder.display())
        });
        match &missing {
            Some(missing) if !may_lack || shaders.is_empty() => bail!("{missing}"),
            _ => Ok(Found { shaders: self.narrow(shaders, Shader::id)?, missing }),
        }
    }

    fn named(&self) -> Option<PathBuf> {
        self.corpus.clone().or_else(|| Some(std::env::var_os("LAPIDARY_CORPUS")?.into()))
    }

    /// Where the corpora that are not in the checkout lie.
    pub fn folder(&self) -> PathBuf {
        let shared = files::root().with_file_name("shared/corpus");
        let built = built_folder().ok().filter(|built| built.exists() && !shared.exists());
        self.named().or(built).unwrap_or(shared)
    }

    /// The sources of those of these modules that glslang made.
    pub fn glsl_sources(&self, shaders: &[Shader]) -> Result<Vec<GlslSource>> {
        sources::find(shaders, &self.folder())
    }

    /// The sources of those of these modules that are WGSL of the suites.
    pub fn wgsl_sources(&self, shaders: &[Shader]) -> Vec<PathBuf> {
        let wgsl =
            shaders.iter().filter(|it| it.corpus == Corpus::Suites && it.name.ends_with(".wgsl"));
        wgsl.map(|it| self.folder().join("suites").join(&it.name)).collect()
    }

    /// The items that `--filter` and `--every` leave, which must be some.
    pub fn narrow<T>(&self, items: Vec<T>, name: impl Fn(&T) -> String) -> Result<Vec<T>> {
        let items = self.pick(items, name);
        ensure!(!items.is_empty(), "no module is selected");
        Ok(items)
    }

    /// The same, but there may be none.
    pub fn pick<T>(&self, mut items: Vec<T>, name: impl Fn(&T) -> String) -> Vec<T> {
        items.retain(|item| self.filter.as_ref().is_none_or(|filter| filter.is_match(&name(item))));
        items.into_iter().step_by(self.every.get()).collect()
    }
}

/// The modules of a corpus. `external` holds those that are not in the checkout.
pub fn load(corpus: Corpus, external: &Path, judges: &Judges) -> Result<Vec<Shader>> {
    let (name, sources) = (corpus.name(), corpus.folder(external));
    let shader = |folder: &Path, name: String, env| Shader {
        corpus,
        path: folder.join(format!("{name}.spv")),
        name,
        env,
    };
    let folder = match corpus {
        Corpus::Apps => {
            let rows = table(&external.join("apps.tsv"), ["name", "env"])?;
            return Ok(rows.into_iter().map(|[name, env]| shader(&sources, name, env)).collect());
        }
        Corpus::Suites => files::cache()?.join(name),
        Corpus::Traps | Corpus::Examples => files::scratch(name),
        Corpus::Llama => return llama::load(judges),
    };
    let recipes = recipes(corpus, external)?;
    compile::all(judges, &recipes, &sources, &folder)?;
    Ok(recipes.into_iter().map(|recipe| shader(&folder, recipe.path, recipe.env)).collect())
}

/// The GLSL of a folder of the checkout's `cases/`, compiled for Vulkan 1.0.
pub fn cases(name: &str, judges: &Judges) -> Result<Vec<Shader>> {
    cases_for("vulkan1.0", name, judges)
}

/// The same for another environment.
pub fn cases_for(env: &str, name: &str, judges: &Judges) -> Result<Vec<Shader>> {
    let name = format!("cases/{name}");
    let (sources, folder) = (files::root().join(&name), files::scratch(&name));
    let recipes = own(&sources, |_| Ok(env.into()))?;
    compile::all(judges, &recipes, &sources, &folder)?;
    let shader = |Recipe { path, env, .. }| Shader {
        corpus: Corpus::Examples,
        name: format!("{name}/{path}"),
        path: folder.join(format!("{path}.spv")),
        env,
    };
    Ok(recipes.into_iter().map(shader).collect())
}

/// How to compile a corpus that is a folder of sources.
fn recipes(corpus: Corpus, external: &Path) -> Result<Vec<Recipe>> {
    match corpus {
        Corpus::Suites => suites(external),
        Corpus::Traps => own(&corpus.folder(external), |path| Ok(Trap::read(path)?.env)),
        _ => own(&corpus.folder(external), example_env),
    }
}

/// The root of the package that the applications of a family, such as `llama/`, come from.
pub fn package_of(family: &str) -> Result<PathBuf> {
    let columns = ["name", "registry", "package", "version"];
    let rows = table(&files::root().join("crates/conformance/apps.tsv"), columns)?;
    let row = rows.iter().find(|row| row[0].starts_with(family));
    let [_, registry, package, version] =
        row.with_context(|| format!("apps.tsv lacks {family}"))?;
    fetch([registry, package, version])
}

fn suites(external: &Path) -> Result<Vec<Recipe>> {
    let rows = table(&external.join("suites.tsv"), ["path", "kind", "stage", "flags", "env"])?;
    let recipe = |[path, kind, stage, flags, env]: [String; 5]| {
        let language = match kind.as_str() {
            "glsl" => Language::Glsl { stage, flags: split_flags(&flags) },
            "spvasm" => Language::Assembly,
            "wgsl" => Language::Wgsl,
            _ => bail!("{path} is of the unknown kind {kind}"),
        };
        Ok(Recipe { path, language, env })
    };
    rows.into_iter().map(recipe).collect()
}

fn split_flags(cell: &str) -> Vec<String> {
    cell.split(' ').filter(|&flag| flag != "-").map(str::to_owned).collect()
}

/// Where [`build`] puts its corpus.
fn built_folder() -> Result<PathBuf> {
    Ok(files::cache()?.join("corpus"))
}

/// naga lays out types that locals have too, which Vulkan's rules forbid.
fn example_env(path: &Path) -> Result<String> {
    Ok(if path.extension() == Some("wgsl".as_ref()) { "spv1.5" } else { "vulkan1.2" }.into())
}

/// The shaders in a folder of the checkout, told from other files by their extensions.
fn own(folder: &Path, env: impl Fn(&Path) -> Result<String>) -> Result<Vec<Recipe>> {
    let mut recipes = Vec::new();
    for path in files::list(folder)? {
        let language = match path.trim_end_matches(".glsl").rsplit('.').next() {
            Some(stage @ ("vert" | "tesc" | "tese" | "geom" | "frag" | "comp")) => {
                Language::Glsl { stage: stage.into(), flags: Vec::new() }
            }
            Some("wgsl") => Language::Wgsl,
            _ => continue,
        };
        recipes.push(Recipe { env: env(&folder.join(&path))?, path, language });
    }
    Ok(recipes)
}

/// The named columns of a tab-separated file.
pub fn table<const N: usize>(path: &Path, columns: [&str; N]) -> Result<Vec<[String; N]>> {
    let text = files::read_text(path)?;
    let mut lines = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = lines.next().unwrap_or_default();
    let row = |cells: Vec<&str>| {
        let cell =
            |name| Some(cells.get(header.iter().position(|&head| head == name)?)?.to_string());
        columns.into_iter().map(cell).collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    let rows = lines.map(row).collect::<Option<_>>();
    rows.with_context(|| format!("a row of {} lacks one of {columns:?}", path.display()))
}
