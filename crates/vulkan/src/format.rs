//! The Vulkan format for each of SPIR-V's image formats.

use ash::vk::Format;
use lapidary_grammar::ImageFormat;

macro_rules! formats {
    ($($bytes:literal: $($spirv:ident $vulkan:ident),*;)*) => {
        &[$($((ImageFormat::$spirv, Format::$vulkan, $bytes),)*)*]
    };
}

/// By the bytes of a texel.
const FORMATS: &[(ImageFormat, Format, u32)] = formats! {
    1: R8 R8_UNORM, R8Snorm R8_SNORM, R8i R8_SINT, R8ui R8_UINT;
    2: Rg8 R8G8_UNORM, Rg8Snorm R8G8_SNORM, Rg8i R8G8_SINT, Rg8ui R8G8_UINT;
    2: R16f R16_SFLOAT, R16 R16_UNORM, R16Snorm R16_SNORM, R16i R16_SINT, R16ui R16_UINT;
    4: Rgba8 R8G8B8A8_UNORM, Rgba8Snorm R8G8B8A8_SNORM, Rgba8i R8G8B8A8_SINT, Rgba8ui R8G8B8A8_UINT;
    4: Rg16f R16G16_SFLOAT, Rg16 R16G16_UNORM, Rg16Snorm R16G16_SNORM;
    4: Rg16i R16G16_SINT, Rg16ui R16G16_UINT, R32f R32_SFLOAT, R32i R32_SINT, R32ui R32_UINT;
    4: Rgb10A2 A2B10G10R10_UNORM_PACK32, Rgb10a2ui A2B10G10R10_UINT_PACK32;
    4: R11fG11fB10f B10G11R11_UFLOAT_PACK32;
    8: Rgba16f R16G16B16A16_SFLOAT, Rgba16 R16G16B16A16_UNORM, Rgba16Snorm R16G16B16A16_SNORM;
    8: Rgba16i R16G16B16A16_SINT, Rgba16ui R16G16B16A16_UINT;
    8: Rg32f R32G32_SFLOAT, Rg32i R32G32_SINT, Rg32ui R32G32_UINT, R64i R64_SINT, R64ui R64_UINT;
    16: Rgba32f R32G32B32A32_SFLOAT, Rgba32i R32G32B32A32_SINT, Rgba32ui R32G32B32A32_UINT;
};

/// The format that stores texels as this one says, and the bytes of its texel.
pub fn image_format(format: ImageFormat) -> Option<(Format, u32)> {
    FORMATS.iter().find(|row| row.0 == format).map(|row| (row.1, row.2))
}

/// The format with this name in GLSL, such as `rgba8_snorm`, and the bytes of its texel.
pub fn format_named(name: &str) -> Option<(Format, u32)> {
    let name = name.replace('_', "");
    let row = FORMATS.iter().find(|row| row.0.to_string().eq_ignore_ascii_case(&name))?;
    Some((row.1, row.2))
}
