//! What a caller can ask of the optimiser.

use crate::Rules;
use crate::lower::Lowerings;

/// What to optimise for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// `-O0`: read the module and write it back.
    None,
    /// `-O`: do less work at run time, within a budget for growth.
    #[default]
    Speed,
    /// `-Os`: make the module small.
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

/// The settings of an [`Optimizer`](crate::Optimizer). The default is `lapidary opt -O`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What to optimise for.
    pub level: Level,
    /// The [passes](crate::passes) to run, in order, in place of the level's own. One that takes
    /// an argument is given as `name=argument`.
    pub passes: Option<Vec<String>>,
    /// Passes and [rules](crate::rules) that must not run.
    pub disabled: Vec<String>,
    /// Algebraic rules to try before the built-in ones.
    pub rules: Vec<Rules>,
    /// Which calls to inline.
    pub inline: Inline,
    /// How far floating-point results may change.
    pub floats: Floats,
    /// Take two bindings for separate memory unless they are declared `Aliased`, as SPIR-V allows.
    pub assume_no_alias: bool,
    /// The module is for OpenGL, where a store that is out of bounds must not reach a later load.
    /// Only a module that is also valid for Vulkan needs this said.
    pub opengl: bool,
    /// Keep unused buffers, images, samplers and push constants.
    pub preserve_bindings: bool,
    /// Remove the members of uniform and push-constant blocks that nothing reads. Reflection then
    /// misses them, and SPIRV-Cross may be unable to express the gaps.
    pub drop_unused_members: bool,
    /// Keep all that an entry point lists as its interface, used or not.
    pub preserve_interface: bool,
    /// Keep unused specialisation constants.
    pub preserve_spec_constants: bool,
    /// What to lower, after optimising.
    pub lower: Lowerings,
    /// Specialisation constants to fix: the id or name of each, and its value. That is `true`,
    /// `false` or a decimal number, as the constant's type asks, or its bits after `0x`.
    pub spec: Vec<(String, String)>,
    /// Make a key of `spec` that names no constant a warning, and not an error.
    pub ignore_unknown_spec: bool,
    /// Members of uniform or push-constant blocks to fix: the path of each, such as
    /// `params.lights[1].colour`, and its numbers with commas between. The block keeps its layout.
    pub uniforms: Vec<(String, String)>,
    /// Describe the output in [`Output::reflection`](crate::Output::reflection).
    pub reflect: bool,
    /// Accept the ill-typed pointers and stores of HLSL compilers, as `legalise-hlsl` always does.
    pub before_legalisation: bool,
    /// Remove names, lines and source text.
    pub strip: bool,
    /// Check the IR after every pass.
    pub verify: bool,
    /// Make a failure of the optimiser itself an [`Error::Internal`](crate::Error::Internal).
    /// By default the input comes back with a warning, so that a build goes on.
    pub strict: bool,
    /// Stop optimising after this many rewrites. The output is still valid.
    pub fuel: Option<u64>,
}

impl Options {
    /// The same, for the crate of passes, whose types are no part of this one's promise.
    #[doc(hidden)]
    pub fn settings(&self) -> lapidary_passes::Settings {
        use lapidary_passes as inner;
        let Self { passes, disabled, lower, .. } = self.clone();
        let mut settings = inner::Settings::default();
        settings.level = match self.level {
            Level::None => inner::Level::None,
            Level::Speed => inner::Level::Speed,
            Level::Size => inner::Level::Size,
        };
        settings.inline = match self.inline {
            Inline::Auto => inner::Inline::Auto,
            Inline::All => inner::Inline::All,
            Inline::None => inner::Inline::None,
        };
        settings.floats = match self.floats {
            Floats::Exact => inner::Floats::Exact,
            Floats::Default => inner::Floats::Default,
            Floats::Fast => inner::Floats::Fast,
        };
        (settings.passes, settings.disabled, settings.lower) = (passes, disabled, lower);
        settings.rules = self.rules.iter().map(|rules| rules.0.clone()).collect();
        (settings.assume_no_alias, settings.opengl) = (self.assume_no_alias, self.opengl);
        settings.preserve_bindings = self.preserve_bindings;
        settings.drop_unused_members = self.drop_unused_members;
        settings.preserve_interface = self.preserve_interface;
        settings.preserve_spec_constants = self.preserve_spec_constants;
        (settings.spec, settings.uniforms) = (self.spec.clone(), self.uniforms.clone());
        settings.before_legalisation = self.before_legalisation;
        settings.ignore_unknown_spec = self.ignore_unknown_spec;
        (settings.strip, settings.verify, settings.fuel) = (self.strip, self.verify, self.fuel);
        settings
    }
}
