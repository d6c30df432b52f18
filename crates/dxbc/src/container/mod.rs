//! The file that holds a program, its signatures and its reflection data.

mod checksum;
pub(crate) mod reflection;
mod signature;

use self::checksum::checksum;
pub use self::signature::{Component, Element};
use crate::Fault;
use crate::machine::{self, Program};

const MAGIC: u32 = u32::from_le_bytes(*b"DXBC");
/// The checksum covers all that follows it.
const CHECKED_FROM: usize = 20;
const HEADER_WORDS: usize = 8;

bitflags::bitflags! {
    /// What a shader needs that not every Direct3D 11 device has: `D3D_SHADER_FEATURE_*`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        /// Doubles.
        const DOUBLES = 0x1;
        /// A `u` register in a vertex shader.
        const UAVS_AT_EVERY_STAGE = 0x4;
        /// A `u` register above 7.
        const UAVS_64 = 0x8;
        /// Division, `fma` and integer conversions of doubles.
        const DOUBLE_EXTENSIONS = 0x20;
        /// A pixel shader gives the stencil reference.
        const STENCIL_REF = 0x200;
        /// A typed `u` is read that has more than one channel of 32 bits.
        const TYPED_UAV_LOAD_ADDITIONAL_FORMATS = 0x800;
        /// A vertex shader picks the viewport or the layer.
        const VIEWPORT_AND_LAYER_FROM_ANY_SHADER = 0x2000;
    }
}

/// A compiled shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container {
    /// `SHEX`
    pub program: Program,
    /// `ISGN`
    pub inputs: Vec<Element>,
    /// `OSGN`
    pub outputs: Vec<Element>,
    /// `SFI0`, which is left out if it is empty.
    pub features: Features,
    /// The words of `RDEF`, likewise.
    pub reflection: Vec<u32>,
}

impl Container {
    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let features =
            if self.features.is_empty() { vec![] } else { vec![self.features.bits(), 0] };
        let mut chunks = vec![
            (b"RDEF", self.reflection.clone()),
            (b"ISGN", signature::encode(&self.inputs)),
            (b"OSGN", signature::encode(&self.outputs)),
            (b"SHEX", machine::encode(&self.program)),
            (b"SFI0", features),
        ];
        chunks.retain(|(_, body)| !body.is_empty());

        let mut words = vec![MAGIC, 0, 0, 0, 0, 1, 0, chunks.len() as u32];
        words.resize(HEADER_WORDS + chunks.len(), 0);
        for (position, (tag, body)) in chunks.into_iter().enumerate() {
            words[HEADER_WORDS + position] = 4 * words.len() as u32;
            words.extend([u32::from_le_bytes(*tag), 4 * body.len() as u32]);
            words.extend(body);
        }
        words[6] = 4 * words.len() as u32;
        let mut bytes = bytes_of(&words);
        let sum = bytes_of(&checksum(&bytes[CHECKED_FROM..]));
        bytes[4..CHECKED_FROM].copy_from_slice(&sum);
        bytes
    }

    /// Reads a file, as far as it keeps to what [`to_bytes`](Self::to_bytes) can write.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let &[MAGIC, a, b, c, d, 1, size, count, ref rest @ ..] = &words[..] else {
            return Err("it is no DXBC container".into());
        };
        Fault::unless(size as usize == bytes.len(), "the container's size is wrong")?;
        Fault::unless([a, b, c, d] == checksum(&bytes[CHECKED_FROM..]), "the checksum is wrong")?;
        let body = |&offset: &u32| match words.get(offset as usize / 4..)? {
            [tag, size, rest @ ..] => Some((tag.to_le_bytes(), rest.get(..*size as usize / 4)?)),
            _ => None,
        };
        let chunks = rest.get(..count as usize).and_then(|it| it.iter().map(body).collect());
        let chunks: Vec<_> = chunks.ok_or("a chunk lies outside the container")?;
        let chunk = |tag: &[u8; 4]| chunks.iter().find(|it| it.0 == *tag).map(|it| it.1);
        let features = chunk(b"SFI0").and_then(<[u32]>::first);
        Ok(Self {
            program: machine::decode(chunk(b"SHEX").ok_or("there is no program")?)?,
            inputs: signature::decode(chunk(b"ISGN").ok_or("there is no input signature")?)?,
            outputs: signature::decode(chunk(b"OSGN").ok_or("there is no output signature")?)?,
            features: Features::from_bits_retain(features.copied().unwrap_or(0)),
            reflection: chunk(b"RDEF").unwrap_or_default().into(),
        })
    }
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Appends a string with its terminator to a chunk, and gives the byte at which it starts.
fn put_string(chunk: &mut Vec<u32>, text: &str) -> u32 {
    let (start, mut bytes) = (4 * chunk.len() as u32, text.as_bytes().to_vec());
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    chunk.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    start
}
