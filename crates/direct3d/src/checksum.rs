//! The container's checksum: MD5 with its own padding, the "retail hash" of hlsl-specs INF-0004.

use md5::block_api::compress;

/// RFC 1321, section 3.3.
const INITIAL: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/// The checksum of all that follows it in a container.
pub fn checksum(bytes: &[u8]) -> [u32; 4] {
    let (mut state, (blocks, rest)) = (INITIAL, bytes.as_chunks());
    compress(&mut state, blocks);

    // The length opens and closes the last block, where MD5 has it only at the end.
    let (mut padded, mut last, length) = ([0; 64], [0; 64], bytes.len() as u32);
    padded[..rest.len()].copy_from_slice(rest);
    padded[rest.len()] = 0x80;
    if rest.len() < 56 {
        last[4..60].copy_from_slice(&padded[..56]);
    } else {
        compress(&mut state, &[padded]);
    }
    last[..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &[last]);
    state
}
