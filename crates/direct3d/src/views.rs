//! The shapes and formats of views.

use lapidary_backend::Error;
use lapidary_ir::grammar::{Dim, ImageFormat};
use lapidary_ir::{Image, Module, TypeKind};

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
