//! The flags that set the optimiser's options.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use lapidary::lower::{Lowerings, UnknownLowering};
use lapidary::{Floats, Inline, Level, Options};
use lapidary_hlsl::{legalise_hlsl, try_legalise_hlsl};
use lapidary_opt::sweep::apply_rules;
use lapidary_opt::{inline, inline_all, inline_single_calls};
use lapidary_passes::{optimise, optimise_size};

use crate::ignored::{Flag, refuse};
use crate::input::InputArgs;

// The optimiser's flags, for a subcommand to flatten into its own.
#[derive(clap::Args)]
#[command(next_help_heading = "Optimiser")]
pub struct OptimizerArgs {
    /// -O optimises for speed, -Os for size, and -O0 only reads and writes
    #[arg(short = 'O', value_name = "|s|0", value_parser = level)]
    level: Option<Level>,
    /// Run these passes, in order, in place of the level's own
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = pass)]
    passes: Option<Vec<String>>,
    /// Do not run this pass, lowering or rule
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    disable: Vec<String>,
    /// Try the algebraic rules of this file before the built-in ones
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Which calls to inline [default: auto]
    #[arg(long, value_name = "auto|all|none", value_parser = inline)]
    inline: Option<Inline>,
    /// Keep every floating-point result, bit for bit
    #[arg(long, conflicts_with = "fast_math")]
    exact: bool,
    /// Change floating-point results as far as the module permits
    #[arg(long)]
    fast_math: bool,
    /// Take two bindings for separate memory unless they are declared Aliased
    #[arg(long)]
    assume_no_alias: bool,
    /// Keep unused buffers, images, samplers and push constants
    #[arg(long)]
    preserve_bindings: bool,
    /// Remove the members of uniform blocks that nothing reads, which reflection then misses
    #[arg(long, conflicts_with = "preserve_bindings")]
    drop_unused_members: bool,
    /// Keep all that an entry point lists as its interface
    #[arg(long)]
    preserve_interface: bool,
    /// Keep unused specialisation constants
    #[arg(long)]
    preserve_spec_constants: bool,
    /// Run these lowerings after optimising, such as explicit-offsets or tex-projector
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = lowering)]
    lower: Vec<String>,
    /// Fix a specialisation constant, given by its id or name
    #[arg(long, value_name = "ID=VALUE", value_parser = spec)]
    spec: Vec<(String, String)>,
    /// Fix a member of a uniform or push-constant block; a vector takes numbers with commas between
    #[arg(long, value_name = "BLOCK.MEMBER=VALUE", value_parser = spec)]
    uniform: Vec<(String, String)>,
    /// Remove names, lines and source text
    #[arg(long)]
    pub strip: bool,
    /// Check the IR after every pass
    #[arg(long)]
    verify: bool,
    /// Fail on an internal error, instead of handing the input back with a warning
    #[arg(long)]
    strict: bool,
    /// Stop optimising after N rewrites, to bisect a fault
    #[arg(long, value_name = "N")]
    fuel: Option<u64>,
}

impl OptimizerArgs {
    /// The options that the flags ask for, at `default` if they give neither a level nor passes.
    pub fn options(&self, default: Level, source: &InputArgs) -> Result<Options> {
        self.refuse_without_passes(default, &[("--fast-math", self.fast_math)]);
        self.options_to_check(default, source)
    }

    /// The same for a comparison, whose tolerance `--fast-math` sets even if no pass runs.
    pub fn options_to_check(&self, default: Level, source: &InputArgs) -> Result<Options> {
        self.refuse_without_passes(default, &[]);
        let mut options = Options::default();
        let default = if self.passes.is_some() { Level::default() } else { default };
        options.level = self.level.unwrap_or(default);
        options.passes = self.passes.clone();
        options.disabled = self.disable.iter().map(|name| name.trim().into()).collect();
        options.rules =
            self.rules.iter().map(|path| crate::rules::load(path)).collect::<Result<_>>()?;
        options.inline = self.inline.unwrap_or_default();
        options.floats = match (self.exact, self.fast_math) {
            (true, _) => Floats::Exact,
            (_, true) => Floats::Fast,
            _ => Floats::Default,
        };
        options.assume_no_alias = self.assume_no_alias;
        options.opengl = source.is_for_opengl();
        let drops = [("--drop-unused-members", self.drop_unused_members && options.opengl)];
        refuse(&drops, "for OpenGL, whose stages must declare a block alike");
        options.preserve_bindings = self.preserve_bindings;
        options.drop_unused_members = self.drop_unused_members;
        options.preserve_interface = self.preserve_interface;
        options.preserve_spec_constants = self.preserve_spec_constants;
        self.lower.iter().try_for_each(|name| options.lower.enable(name))?;
        (options.spec, options.uniforms) = (self.spec.clone(), self.uniform.clone());
        options.strip = self.strip;
        options.verify = self.verify;
        options.strict = self.strict;
        options.fuel = self.fuel;
        // Only now are the names of the user's rules known.
        if let Err(lapidary_passes::Error::UnknownPass(name)) = lapidary_passes::check(&options) {
            let lists = "`lapidary passes` and `lapidary rules list` list them";
            let message =
                format!("--disable: there is no such pass or rule as `{name}`; {lists}\n");
            clap::Error::raw(ErrorKind::InvalidValue, message).exit();
        }
        Ok(options)
    }

    /// Refuses a flag that only steers passes, if none of those would run. A flag that forbids
    /// something, such as `--exact`, has its effect anyway.
    fn refuse_without_passes(&self, default: Level, more: &[Flag]) {
        let inlines = [("--inline", self.inline.is_some_and(|it| it != Inline::None))];
        let rules = [("--rules", !self.rules.is_empty())];
        if let Some(passes) = &self.passes {
            let pipelines = [
                &optimise::PASS,
                &optimise_size::PASS,
                &legalise_hlsl::PASS,
                &try_legalise_hlsl::PASS,
            ];
            let inliners = [&inline::PASS, &inline_all::PASS, &inline_single_calls::PASS];
            for (flags, users) in [(inlines, &inliners[..]), (rules, &[&apply_rules::PASS])] {
                if !users
                    .iter()
                    .chain(&pipelines)
                    .any(|it| passes.iter().any(|name| name == it.name))
                {
                    let [pass, pipeline] = [users[0].name, pipelines[0].name];
                    refuse(&flags, &format!("unless --passes has `{pass}` or `{pipeline}`"));
                }
            }
        } else if self.level.unwrap_or(default) == Level::None {
            let why = "when no pass runs; add -O or -Os";
            refuse(&[inlines, rules].concat(), why);
            let steering = [
                ("--disable", !self.disable.is_empty()),
                ("--assume-no-alias", self.assume_no_alias),
                ("--fuel", self.fuel.is_some()),
            ];
            if self.lower.is_empty() {
                refuse(&[&steering, more].concat(), why);
            }
        }
    }

    /// For a command whose only use for lines is to put them in its output.
    pub fn refuse_stripped_lines(&self, source: &InputArgs) {
        refuse(&[("--lines", source.lines && self.strip)], "with --strip, which removes them");
        #[cfg(feature = "glsl")]
        refuse(&[("-g", source.glsl.debug_info && self.strip)], "with --strip, which removes it");
    }

    /// Refuses what the Direct3D back end decides for itself.
    pub fn refuse_for_bytecode(&self) {
        let inline = self.inline.is_some_and(|it| it != Inline::All);
        refuse(&[("--inline", inline)], "on bytecode, where every call is inlined");
        let lower = self.lower.iter().any(|name| name != "tex-offsets");
        refuse(&[("--lower", lower)], "on bytecode, which takes only `tex-offsets`");
        let preserved = [
            ("--preserve-bindings", self.preserve_bindings),
            ("--preserve-interface", self.preserve_interface),
            ("--preserve-spec-constants", self.preserve_spec_constants),
        ];
        refuse(&preserved, "on bytecode, which has only what its code uses");
    }

    /// Refuses all that a comparison of two given shaders has no use for.
    pub fn refuse_optimising(&self, why: &str) {
        let flags = [
            ("-O", self.level.is_some()),
            ("--passes", self.passes.is_some()),
            ("--drop-unused-members", self.drop_unused_members),
            ("--disable", !self.disable.is_empty()),
            ("--rules", !self.rules.is_empty()),
            ("--inline", self.inline.is_some()),
            ("--preserve-bindings", self.preserve_bindings),
            ("--preserve-interface", self.preserve_interface),
            ("--preserve-spec-constants", self.preserve_spec_constants),
            ("--lower", !self.lower.is_empty()),
            ("--strip", self.strip),
            ("--verify", self.verify),
            ("--strict", self.strict),
            ("--fuel", self.fuel.is_some()),
        ];
        refuse(&flags, why);
    }
}

/// Gives a bare `-O` an empty value, or clap would take the next argument for its level.
pub fn spell_out_level(args: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut in_flags = true;
    args.map(move |arg| {
        in_flags &= arg != "--";
        if in_flags && arg == "-O" { "-O=".into() } else { arg }
    })
}

fn level(name: &str) -> Result<Level, &'static str> {
    match name {
        "" => Ok(Level::Speed),
        "s" => Ok(Level::Size),
        "0" => Ok(Level::None),
        _ => Err("the levels are -O, -Os and -O0"),
    }
}

fn inline(name: &str) -> Result<Inline, &'static str> {
    match name {
        "auto" => Ok(Inline::Auto),
        "all" => Ok(Inline::All),
        "none" => Ok(Inline::None),
        _ => Err("expected one of auto, all, none"),
    }
}

fn spec(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected ID=VALUE or NAME=VALUE")?;
    Ok((key.trim().into(), value.trim().into()))
}

fn pass(item: &str) -> Result<String, String> {
    match lapidary_passes::check_item(item.trim()) {
        Ok(()) => Ok(item.trim().into()),
        Err(lapidary_passes::Error::Refused(cause)) => Err(cause),
        Err(_) => Err("there is no such pass; `lapidary passes` lists them".into()),
    }
}

fn lowering(name: &str) -> Result<String, UnknownLowering> {
    Lowerings::default().enable(name.trim()).map(|()| name.trim().into())
}
