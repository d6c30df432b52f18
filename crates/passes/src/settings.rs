//! What a caller can ask of a run.

use std::borrow::Cow;
use std::sync::Arc;

use lapidary_ir::Header;
use lapidary_rules::RuleSet;

use crate::lower::Lowerings;
use crate::{Error, Pass, built_in, effect, opt};

/// Which pipeline to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// No pass.
    None,
    /// Less work at run time, within a budget for growth.
    #[default]
    Speed,
    /// A small module.
    Size,
}

/// Which calls to inline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inline {
    /// Those that are worth it at the chosen [`Level`].
    #[default]
    Auto,
    /// Every call that SPIR-V allows to be inlined.
    All,
    /// No call.
    None,
}

/// How far floating-point results may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Floats {
    /// Not by one bit.
    Exact,
    /// As far as the module permits, short of what real shaders rely on.
    #[default]
    Default,
    /// As far as the module permits.
    Fast,
}

/// The settings of a run. The default is `-O`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Which pipeline to run.
    pub level: Level,
    /// The passes to run, in order, in place of the level's pipeline.
    pub passes: Option<Vec<String>>,
    /// Passes and rules that must not run.
    pub disabled: Vec<String>,
    /// Rules to try before the built-in ones.
    pub rules: Vec<Arc<RuleSet>>,
    /// Which calls to inline.
    pub inline: Inline,
    /// How far floating-point results may change.
    pub floats: Floats,
    /// Take two bindings for separate memory unless they are declared `Aliased`.
    pub assume_no_alias: bool,
    /// The module is for OpenGL, even if nothing in it shows that.
    pub opengl: bool,
    /// Keep unused buffers, images, samplers and push constants.
    pub preserve_bindings: bool,
    /// Run `drop-unused-members` after the other passes.
    pub drop_unused_members: bool,
    /// Keep all that an entry point lists as its interface.
    pub preserve_interface: bool,
    /// Keep unused specialisation constants.
    pub preserve_spec_constants: bool,
    /// Specialisation constants to fix first: the id or name of each, and its value as text.
    pub spec: Vec<(String, String)>,
    /// Report a key of `spec` that names no constant, and go on.
    pub ignore_unknown_spec: bool,
    /// Members of uniform and push-constant blocks to fix first: the path of each, and its numbers.
    pub uniforms: Vec<(String, String)>,
    /// Give all other specialisation constants their defaults.
    pub freeze_spec_constants: bool,
    /// What to lower, after the passes.
    pub lower: Lowerings,
    /// The module may be ill-typed, as HLSL compilers leave it.
    pub before_legalisation: bool,
    /// Run `strip` first.
    pub strip: bool,
    /// Verify the module after every pass.
    pub verify: bool,
    /// Stop after this many rewrites.
    pub fuel: Option<u64>,
    /// The module is this optimiser's own output, so only what `spec` and `uniforms` change is left to do.
    pub is_prepared: bool,
    /// Keep a log of all that the passes do.
    pub record: bool,
}

impl Settings {
    /// Refuses the name of a pass or rule that does not exist.
    pub fn check(&self) -> Result<(), Error> {
        let sets =
            || self.rules.iter().map(|set| &**set).chain([&built_in::GENERAL, &built_in::LATE]);
        let not_rules = self.disabled.iter().filter(|name| {
            Pass::named(name).is_err() && sets().all(|set| set.find(name).is_none())
        });
        not_rules.map(|name| Pass::named(name)).try_for_each(|pass| pass.map(drop))?;
        self.passes.iter().flatten().try_for_each(|item| Pass::check(item))
    }

    /// The same, with what more it takes for the result to be written as SPIR-V.
    pub fn for_spirv(&self) -> Cow<'_, Self> {
        let mut settings = Cow::Borrowed(self);
        if self.lower.explicit_offsets.is_some() && !self.lower.buffer_views {
            settings.to_mut().lower.buffer_views = true;
        }
        settings
    }

    /// Whether the caller leaves it to us which passes run, and wants some.
    pub(crate) fn has_pipeline(&self) -> bool {
        self.passes.is_none() && self.level != Level::None
    }

    /// Whether the caller wants something to be seen in the output, and not only a better module.
    pub fn asks_for_effect(&self) -> bool {
        self.strip
            || !self.lower.is_empty()
            || self.specialises()
            || !self.uniforms.is_empty()
            || self.listed().any(Pass::has_effect)
    }

    /// Whether the reader should accept what HLSL compilers write before legalisation.
    pub fn may_be_illegal(&self) -> bool {
        use effect::{fix_interpolants, fix_storage_classes, legalise_hlsl};
        let legalisers =
            [&legalise_hlsl::PASS, &fix_storage_classes::PASS, &fix_interpolants::PASS]
                .map(|it| it.name);
        self.before_legalisation || self.listed().any(|pass| legalisers.contains(&pass.name))
    }

    /// The same for one module. Optimising legalises what DXC made, without being asked.
    pub fn accepts_illegal(&self, header: &Header) -> bool {
        let tries = |pass: &Pass| pass.name == opt::try_legalise_hlsl::PASS.name;
        self.may_be_illegal()
            || (header.is_from_dxc() && (self.has_pipeline() || self.listed().any(tries)))
    }

    fn listed(&self) -> impl Iterator<Item = &'static Pass> {
        self.passes.iter().flatten().filter_map(|item| Some(Pass::parse(item).ok()?.0))
    }

    pub(crate) fn specialises(&self) -> bool {
        self.freeze_spec_constants || !self.spec.is_empty()
    }
}
