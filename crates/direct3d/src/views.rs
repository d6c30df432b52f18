//! The shapes and formats of views.

use lapidary_backend::Error;
use lapidary_ir::grammar::{Dim, ImageFormat};
use lapidary_ir::{Class, Image, Module, Op, Tex, TexOperand, TypeKind, Value};

use crate::numbered;

numbered! {
    /// The shape of a view.
    Dimension {
        1 Buffer "buffer",
        2 Texture1D "texture1d",
        3 Texture2D "texture2d",
        4 Texture2DMs "texture2dms",
        5 Texture3D "texture3d",
        6 Cube "texturecube",
        7 Texture1DArray "texture1darray",
        8 Texture2DArray "texture2darray",
        9 Texture2DMsArray "texture2dmsarray",
        10 CubeArray "texturecubearray",
        11 Raw "raw_buffer",
    }
}

numbered! {
    /// What a view's channels are read as.
    Channel {
        1 Unorm "unorm", 2 Snorm "snorm", 3 Sint "sint", 4 Uint "uint", 5 Float "float",
        6 Mixed "mixed",
    }
}

/// The view through which an image is bound.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Its shape.
    pub dimension: Dimension,
    /// What its channels are read as.
    pub channel: Channel,
    /// Whether it is an unordered access view.
    pub is_unordered: bool,
}

impl View {
    /// Refuses an operation that does not suit it. Few such are valid SPIR-V, but the reader takes all.
    pub fn check(self, op: Op, has: impl Fn(TexOperand) -> bool) -> Result<(), Error> {
        let Self { dimension, is_unordered, .. } = self;
        let is_filtered = !is_unordered && !dimension.is_buffer() && !dimension.is_multisampled();
        let is_cube = dimension.is_cube();
        let suits = match op {
            Op::Sample | Op::SampleLod | Op::QueryLod => {
                is_filtered && !(has(TexOperand::Comparator) && dimension == Dimension::Texture3D)
            }
            Op::Gather => is_filtered && (is_cube || dimension.axes() == 2),
            Op::Fetch | Op::ImageRead => {
                !is_cube && has(TexOperand::Sample) == dimension.is_multisampled()
            }
            Op::ImageWrite | Op::TexelPointer => is_unordered,
            Op::QuerySamples => dimension.is_multisampled(),
            _ => true,
        };
        let is_offset = has(TexOperand::Offset) || has(TexOperand::Offsets);
        match suits && !(is_cube && is_offset) {
            true => Ok(()),
            false => {
                Err(Error::lacks(format!("this form of `{}` on this kind of image", op.name())))
            }
        }
    }

    /// Refuses a texture operation that no shader model up to 6.6 has for it.
    pub fn check_texture(self, module: &Module, op: Op, tex: &Tex) -> Result<(), Error> {
        let (has, is_zero) = (|operand| tex[operand].is_some(), |it| module.bits(it) == Some(0));
        let class = module.types.shape(module[tex.coordinate].ty).class;
        if (class == Class::Float) != op.samples() {
            return Err(Error::lacks("sampling at integers, and loading or storing at floats"));
        }
        self.check(op, has)?;
        let is_sample = matches!(op, Op::Sample | Op::SampleLod);
        // Gradients of zero are the idiom for the first level of a depth array.
        let is_first_level = |operand| {
            let lanes = |it: &'_ Value| match module[*it].op {
                Op::Composite => module.operands(*it).iter().all(|&it| is_zero(it)),
                _ => is_zero(*it),
            };
            tex[operand].as_ref().is_none_or(lanes)
        };
        let levels = [TexOperand::Lod, TexOperand::GradX, TexOperand::GradY];
        let is_first_level = levels.into_iter().all(is_first_level) && !has(TexOperand::Bias);
        Err(Error::lacks(match op {
            _ if self.is_unordered && !is_first_level => "levels of storage images",
            _ if is_sample && self.channel.is_integer() => "sampling of integer textures",
            _ if is_sample && has(TexOperand::Comparator) && !is_first_level => {
                "depth comparison with a bias, gradients or a level other than 0"
            }
            Op::Gather if has(TexOperand::Bias) || has(TexOperand::Lod) => {
                "gathering from a level other than 0"
            }
            _ => return Ok(()),
        }))
    }

    /// Refuses an atomic that its texels cannot take.
    pub fn check_atomic(self, op: Op) -> Result<(), Error> {
        self.check(Op::TexelPointer, |_| false)?;
        match (op, self.channel) {
            (_, channel) if !channel.is_integer() => {
                Err(Error::lacks("atomics on images of floats"))
            }
            (Op::AtomicSMin | Op::AtomicSMax, Channel::Uint)
            | (Op::AtomicUMin | Op::AtomicUMax, Channel::Sint) => {
                Err(Error::lacks("atomic minima and maxima with another sign than their image"))
            }
            _ => Ok(()),
        }
    }
}

impl Dimension {
    /// That of the view through which an image is bound.
    pub fn of(image: &Image) -> Result<Self, Error> {
        use Dimension::*;
        let shapes = match (image.dim, image.multisampled) {
            (Dim::Buffer, _) => [Buffer; 2],
            (Dim::Dim1D, _) => [Texture1D, Texture1DArray],
            (Dim::Dim2D | Dim::SubpassData, false) => [Texture2D, Texture2DArray],
            (Dim::Dim2D | Dim::SubpassData, true) => [Texture2DMs, Texture2DMsArray],
            (Dim::Dim3D, _) => [Texture3D; 2],
            // Faces are layers to all but a sampler.
            (Dim::Cube, _) if image.is_storage() => [Texture2DArray; 2],
            (Dim::Cube, _) => [Cube, CubeArray],
            (dim, _) => return Err(Error::lacks(format!("images of dimension {dim}"))),
        };
        Ok(shapes[usize::from(image.arrayed)])
    }

    /// How many lanes a coordinate has, with the layer.
    pub fn lanes(self) -> usize {
        self.axes() + usize::from(self.is_arrayed())
    }

    /// How many lanes a gradient has.
    pub fn axes(self) -> usize {
        match self {
            Self::Buffer | Self::Raw | Self::Texture1D | Self::Texture1DArray => 1,
            Self::Texture3D | Self::Cube | Self::CubeArray => 3,
            _ => 2,
        }
    }

    /// Whether it has layers.
    pub fn is_arrayed(self) -> bool {
        use Dimension::*;
        matches!(self, Texture1DArray | Texture2DArray | Texture2DMsArray | CubeArray)
    }

    /// Whether it has samples.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMs | Self::Texture2DMsArray)
    }

    /// Whether it has faces.
    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// Whether it is a buffer, typed or raw.
    pub fn is_buffer(self) -> bool {
        matches!(self, Self::Buffer | Self::Raw)
    }
}

impl Channel {
    /// Whether it is an integer, which no sampler filters.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Sint | Self::Uint)
    }

    /// That of an image. An unordered access view must say whether its format is normalised.
    pub fn of(module: &Module, image: &Image) -> Self {
        use ImageFormat as F;
        match (module.types[image.texel], image.format) {
            (TypeKind::Int { signed: true, .. }, _) => Self::Sint,
            (TypeKind::Int { .. }, _) => Self::Uint,
            (_, F::Rgba8 | F::Rg8 | F::R8 | F::Rgba16 | F::Rg16 | F::R16 | F::Rgb10A2) => {
                Self::Unorm
            }
            (
                _,
                F::Rgba8Snorm
                | F::Rg8Snorm
                | F::R8Snorm
                | F::Rgba16Snorm
                | F::Rg16Snorm
                | F::R16Snorm,
            ) => Self::Snorm,
            _ => Self::Float,
        }
    }
}

/// Whether a texel is known to be one channel of 32 bits, which every device can load from a `u`.
pub fn is_one_word(image: &Image) -> bool {
    matches!(image.format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui)
}
