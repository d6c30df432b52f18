//! How texels are stored.

use lapidary_ir::grammar::ImageFormat;
use smallvec::{SmallVec, smallvec};

use crate::{Kind, Scalar};

/// The channels of a texel, from its lowest bits up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Channels(pub SmallVec<[Scalar; 4]>);

impl Channels {
    /// The channels of a format, unless it is `Unknown`.
    pub fn of(format: ImageFormat) -> Option<Self> {
        let packed = |kind, widths: &[u8]| {
            Some(Self(widths.iter().map(|&bits| Scalar { kind, bits }).collect()))
        };
        match format {
            ImageFormat::R11fG11fB10f => return packed(Kind::Float, &[11, 11, 10]),
            ImageFormat::Rgb10A2 => return packed(Kind::Unorm, &[10, 10, 10, 2]),
            ImageFormat::Rgb10a2ui => return packed(Kind::Unsigned, &[10, 10, 10, 2]),
            _ => {}
        }
        // Every other name is the channels' letters, their width and their kind: `Rg16Snorm`.
        let name = format.name()?;
        let (letters, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let kind = match suffix {
            "" => Kind::Unorm,
            "Snorm" => Kind::Snorm,
            "f" => Kind::Float,
            "i" => Kind::Signed,
            "ui" => Kind::Unsigned,
            _ => return None,
        };
        let bits = rest.strip_suffix(suffix)?.parse().ok()?;
        Some(Self(smallvec![Scalar { kind, bits }; letters.len()]))
    }

    /// How many bytes a texel takes.
    pub fn size(&self) -> u64 {
        self.0.iter().map(|channel| u64::from(channel.bits)).sum::<u64>() / 8
    }

    /// The word that holds all the channels, if they are not whole bytes.
    pub(crate) fn packed(&self) -> Option<Scalar> {
        (!self.0[0].bits.is_multiple_of(8)).then_some(Scalar { kind: Kind::Unsigned, bits: 32 })
    }

    /// Each channel with the bit at which it starts.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (u64, Scalar)> {
        self.0.iter().scan(0, |next, &channel| {
            Some((std::mem::replace(next, *next + u64::from(channel.bits)), channel))
        })
    }
}
