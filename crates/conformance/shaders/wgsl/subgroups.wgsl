@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(32) fn main(@builtin(subgroup_invocation_id) id: u32, @builtin(subgroup_size) size: u32) {
    var x = subgroupAdd(id) + subgroupBroadcast(size, 1u) + subgroupShuffleXor(id, size);
    x += subgroupBallot(x > 2u).x + quadBroadcast(x, 1u) + quadSwapX(x) + u32(subgroupAll(x > 3u));
    data[id] = subgroupExclusiveMul(x) + subgroupShuffleUp(x, 1u);
}

@fragment fn fragment(@builtin(subgroup_invocation_id) id: u32, @builtin(subgroup_size) size: u32) -> @location(0) u32 {
    if (id == 0u) { discard; }
    return subgroupMax(id + size);
}
