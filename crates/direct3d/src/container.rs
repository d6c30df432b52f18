//! The file that holds a shader: a header with a checksum, and chunks that each have a tag.

use crate::checksum::checksum;

const MAGIC: u32 = u32::from_le_bytes(*b"DXBC");
/// The checksum covers all that follows it.
const CHECKED_FROM: usize = 20;
const HEADER_WORDS: usize = 8;

/// The four letters that say what a chunk holds, such as `ISGN`.
pub type Tag = [u8; 4];

bitflags::bitflags! {
    /// What a shader needs that not every device has: `D3D_SHADER_FEATURE_*`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        /// Doubles.
        const DOUBLES = 0x1;
        /// A `u` register in a stage before the pixel shader.
        const UAVS_AT_EVERY_STAGE = 0x4;
        /// A `u` register above 7.
        const UAVS_64 = 0x8;
        /// Division, `fma` and integer conversions of doubles.
        const DOUBLE_EXTENSIONS = 0x20;
        /// The code asks whether texels are resident, or clamps the level of a sample.
        const TILED_RESOURCES = 0x100;
        /// A pixel shader gives the stencil reference.
        const STENCIL_REF = 0x200;
        /// A typed `u` is read that has more than one channel of 32 bits.
        const TYPED_UAV_LOAD_ADDITIONAL_FORMATS = 0x800;
        /// A vertex or domain shader picks the viewport or the layer.
        const VIEWPORT_AND_LAYER_FROM_ANY_SHADER = 0x2000;
        /// Wave and quad operations.
        const WAVES = 0x4000;
        /// Integers of 64 bits.
        const INT64 = 0x8000;
        /// The number of the view.
        const VIEW_ID = 0x1_0000;
        /// Barycentrics, and the inputs of each vertex.
        const BARYCENTRICS = 0x2_0000;
        /// Integers and floats of 16 bits.
        const NATIVE_16_BIT = 0x4_0000;
        /// Ray queries.
        const RAY_QUERIES = 0x10_0000;
        /// Atomics of 64 bits on a typed `u`.
        const TYPED_ATOMIC_INT64 = 0x40_0000;
        /// Atomics of 64 bits on shared memory.
        const SHARED_ATOMIC_INT64 = 0x80_0000;
    }
}

impl Features {
    /// The words of the `SFI0` chunk.
    pub fn encode(self) -> [u32; 2] {
        [self.bits(), 0]
    }
}

/// A container of these chunks, in this order.
pub fn write(chunks: &[(Tag, &[u32])]) -> Vec<u8> {
    let mut words = vec![MAGIC, 0, 0, 0, 0, 1, 0, chunks.len() as u32];
    words.resize(HEADER_WORDS + chunks.len(), 0);
    for (position, &(tag, body)) in chunks.iter().enumerate() {
        words[HEADER_WORDS + position] = 4 * words.len() as u32;
        words.extend([u32::from_le_bytes(tag), 4 * body.len() as u32]);
        words.extend(body);
    }
    words[6] = 4 * words.len() as u32;
    let mut bytes = bytes_of(&words);
    let sum = bytes_of(&checksum(&bytes[CHECKED_FROM..]));
    bytes[4..CHECKED_FROM].copy_from_slice(&sum);
    bytes
}

/// The chunks of a container, or what is wrong with it.
pub fn read(bytes: &[u8]) -> Result<Vec<(Tag, Vec<u32>)>, &'static str> {
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let &[MAGIC, a, b, c, d, 1, size, count, ref rest @ ..] = &words[..] else {
        return Err("it is no DXBC container");
    };
    if size as usize != bytes.len() {
        return Err("the container's size is wrong");
    } else if [a, b, c, d] != checksum(&bytes[CHECKED_FROM..]) {
        return Err("the checksum is wrong");
    }
    let chunk = |&offset: &u32| match words.get(offset as usize / 4..)? {
        [tag, size, rest @ ..] => Some((tag.to_le_bytes(), rest.get(..*size as usize / 4)?.into())),
        _ => None,
    };
    let chunks = rest.get(..count as usize).and_then(|it| it.iter().map(chunk).collect());
    chunks.ok_or("a chunk lies outside the container")
}

/// The words that hold some bytes, with zeros after the last.
pub fn words_of(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.chunks(4).map(|word| word.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
}

pub(crate) fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Appends a string with its terminator to a chunk, and gives the byte at which it starts.
pub fn put_string(chunk: &mut Vec<u32>, text: &str) -> u32 {
    let start = 4 * chunk.len() as u32;
    chunk.extend(words_of(format!("{text}\0").as_bytes()));
    start
}
