//! The names of the checks.

use std::fmt;

use clap::ValueEnum;

/// A check, as `--check` and its list of expectations name it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Check {
    /// spirv-val takes each output, which is repeatable and reads back.
    Validity,
    /// spirv-val takes what the WGSL front end writes, for each version of Vulkan.
    Wgsl,
    /// Each trap meets its header.
    Traps,
    /// A device computes the same before and after.
    Device,
    /// A device computes the same once each module's constants are fixed.
    Specialised,
    /// The interpreter computes what a device does.
    Interpreter,
    /// naga and SPIRV-Cross translate each output as well as they do its input.
    Consumers,
    /// Pairs of stages draw the same once linked.
    Linked,
    /// Reflection agrees with spirv-cross.
    Reflection,
    /// Microsoft's library reads Direct3D bytecode as we mean it, and it computes the same on a device.
    Dxbc,
    /// Microsoft's validators accept DXIL, and it computes the same on a device.
    Dxil,
    /// spirv-opt's options leave what they leave in spirv-opt.
    Options,
    /// In spirv-opt's place we refuse the layouts and missing capabilities that spirv-val does.
    Refusals,
    /// Legalised HLSL is valid, and computes what spirv-opt's does.
    Hlsl,
    /// DXC's modules are valid once legalised, and compute what DXC's finished ones do. Any
    /// selection of modules leaves this out.
    Dxc,
    /// Debug info survives, and changes no code.
    DebugInfo,
    /// Piglit's shader tests pass. Any selection of modules leaves this out.
    Piglit,
    /// Our GLSL front end gives valid modules, with the interface and the effects of glslang's.
    Glsl,
    /// Its modules compute what glslang's do, and meet the traps' headers. This makes `glsl` too.
    GlslDevice,
    /// Piglit's shader tests pass as it compiles them. Any selection of modules leaves this out.
    GlslPiglit,
    /// It gives glslang's verdict on piglit's parser tests. Any selection of modules leaves this out.
    GlslParser,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("none is hidden").get_name())
    }
}
