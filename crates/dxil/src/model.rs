//! The versions of shader model 6.

use std::fmt;
use std::str::FromStr;

/// A shader model from 6.0 to 6.6, parsed from text such as `6.2` or `6_2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(u8);

/// A text that is no [`ShaderModel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a shader model from {} to {}", ShaderModel::LOWEST, ShaderModel::HIGHEST)]
#[non_exhaustive]
pub struct BadShaderModel;

impl ShaderModel {
    /// 6.0, the first that has DXIL.
    pub const LOWEST: Self = Self(0);
    /// 6.6, the last that lapidary writes.
    pub const HIGHEST: Self = Self(6);

    /// The first with views and barycentrics.
    pub(crate) const VIEWS: Self = Self(1);
    /// The first with 16-bit types, raw loads of any width, and a choice about denormals.
    pub(crate) const NARROW: Self = Self(2);
    /// The first with packed dot products.
    pub(crate) const DOTS: Self = Self(4);
    /// The first with ray queries.
    pub(crate) const RAYS: Self = Self(5);
    /// The first with 64-bit atomics, derivatives in compute shaders, and annotated handles.
    pub(crate) const BINDINGS: Self = Self(6);

    /// Shader model 6.`minor`, if lapidary writes it.
    pub fn new(minor: u32) -> Option<Self> {
        minor.try_into().ok().map(Self).filter(|&it| it <= Self::HIGHEST)
    }

    /// What messages call it.
    pub(crate) fn title(self) -> &'static str {
        macro_rules! titles {
            ($($minor:literal)*) => { [$(concat!("shader model 6.", $minor)),*] };
        }
        titles!(0 1 2 3 4 5 6)[usize::from(self.0)]
    }

    /// The number after the point.
    pub fn minor(self) -> u32 {
        self.0.into()
    }
}

impl FromStr for ShaderModel {
    type Err = BadShaderModel;

    fn from_str(text: &str) -> Result<Self, BadShaderModel> {
        let parts = text.trim().split_once(['.', '_']).filter(|it| it.0 == "6");
        parts.and_then(|it| Self::new(it.1.parse().ok()?)).ok_or(BadShaderModel)
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "6.{}", self.0)
    }
}
