//! The flags that only the GLSL front end has.

use lapidary::source::glsl::{DebugInfo, Includes, Options, Version};

use crate::ignored::Flag;

#[derive(Clone, clap::Args)]
pub struct GlslArgs {
    /// Undefine a GLSL macro, even one that -D defines
    #[arg(short = 'U', value_name = "NAME")]
    undefines: Vec<String>,
    /// The version of GLSL, such as 450 or 310es, in place of #version
    #[arg(long, value_name = "VERSION")]
    glsl_version: Option<Version>,
    /// The version of SPIR-V that GLSL gives, in place of the API's own
    #[arg(long, value_name = "1.N", value_parser = spirv_version)]
    target_spv: Option<(u8, u8)>,
    /// Give a binding to each resource of GLSL that has none
    #[arg(long)]
    auto_bindings: bool,
    /// Give a location to each input and output of GLSL that has none
    #[arg(long)]
    auto_locations: bool,
    /// For Vulkan, accept the loose uniforms and atomic counters of OpenGL
    #[arg(long)]
    relaxed: bool,
    /// Make GLSL's min, max and clamp give the other operand where one is a NaN
    #[arg(long)]
    nan_clamp: bool,
    /// Describe GLSL's source, scopes, types and variables for a debugger
    #[arg(short = 'g', long)]
    pub debug_info: bool,
    /// Refuse GLSL that has a warning
    #[arg(long)]
    deny_warnings: bool,
}

impl GlslArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.includes = Includes::Unconfined;
        options.undefines = self.undefines.clone();
        options.version = self.glsl_version;
        options.spirv_version = self.target_spv;
        options.assignment.bindings = self.auto_bindings;
        options.assignment.locations = self.auto_locations;
        options.relaxed = self.relaxed;
        options.ignore_nan = self.nan_clamp;
        options.debug_info = if self.debug_info { DebugInfo::Source } else { DebugInfo::None };
        options.warnings_are_errors = self.deny_warnings;
        options
    }

    pub fn flags(&self) -> [Flag; 9] {
        [
            ("-U", !self.undefines.is_empty()),
            ("--glsl-version", self.glsl_version.is_some()),
            ("--target-spv", self.target_spv.is_some()),
            ("--auto-bindings", self.auto_bindings),
            ("--auto-locations", self.auto_locations),
            ("--relaxed", self.relaxed),
            ("--nan-clamp", self.nan_clamp),
            ("-g", self.debug_info),
            ("--deny-warnings", self.deny_warnings),
        ]
    }
}

fn spirv_version(text: &str) -> Result<(u8, u8), &'static str> {
    match *text.as_bytes() {
        [b'1', b'.', minor @ b'0'..=b'6'] => Ok((1, minor - b'0')),
        _ => Err("expected 1.0 to 1.6"),
    }
}
