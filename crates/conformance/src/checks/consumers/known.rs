//! The outputs that a consumer is known to refuse although it takes their inputs.

/// These inputs read a `NonReadable` buffer, which is undefined. glslang refuses that in most
/// expressions, but not in the ones that SPIRV-Cross happens to make of the input.
const READS_WRITE_ONLY: &str = "can't read from writeonly object";

/// Each module, its consumer, and a part of the message.
const REFUSALS: &[(&str, &str, &str)] = &[
    ("suites/spirv-cross/shaders-msl/comp/mod.comp", "glsl-vulkan", READS_WRITE_ONLY),
    (
        "suites/spirv-cross/shaders-msl/comp/buffers-unsized-discrete-aliasing.msl2.argument-tier-1.comp",
        "glsl-vulkan",
        READS_WRITE_ONLY,
    ),
];

/// A part of the message with which a consumer must refuse some output of this module.
pub fn refusal(module: &str, consumer: &str) -> Option<&'static str> {
    REFUSALS.iter().find(|row| (row.0, row.1) == (module, consumer)).map(|row| row.2)
}
