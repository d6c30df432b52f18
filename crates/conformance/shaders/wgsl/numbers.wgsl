enable f16;

struct Half { a: f16, b: vec3h, m: mat2x2h, n: mat4x2f }
struct Counters { signed: atomic<i32>, all: array<atomic<u32>> }
@group(0) @binding(0) var<uniform> half: Half;
@group(0) @binding(1) var<storage, read_write> counters: Counters;
@group(0) @binding(2) var<storage, read_write> out: array<Half>;
var<workgroup> near: array<atomic<u32>, 4>;
var<workgroup> copy: Half;

@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
    var u = vec4u(id, atomicLoad(&counters.all[id.x]));
    var i = vec4i(u);
    u = (u << u) / u % (u >> vec4u(3u)) + extractBits(u, u.x, u.y) + countLeadingZeros(u);
    i = (i >> u) / i % i + insertBits(i, -i, u.x, u.y) + firstLeadingBit(i) + countTrailingZeros(i);
    u += unpack4xU8(pack4xI8Clamp(i)) + dot4U8Packed(u.x, u.y) + u32(dot4I8Packed(u.x, u.y) + dot(i, i));
    atomicMin(&counters.signed, i.x);
    u.x += atomicCompareExchangeWeak(&near[u.y], u.z, u.w).old_value;
    u.y += u32(atomicCompareExchangeWeak(&counters.signed, i.z, i.w).exchanged);
    storageBarrier();
    textureBarrier();
    copy = half;
    let h = smoothstep(half.b, clamp(half.b, copy.b, vec3h(u.xyz)), vec3h(modf(half.a).whole));
    copy.b = select(h, ldexp(frexp(h).fract, i.xyz), u.x > 1u) % vec3h(vec3i(h));
    copy.m[u.x] = half.m[u.y] * vec2h(bitcast<vec2h>(u.z));
    copy.n[u.x] = half.n[u.y];
    out[arrayLength(&out) - u.x] = copy;
}

@fragment fn halves(@location(0) h: vec2h) -> @location(0) vec4h { return h.xyxy; }
