// Whole values move between a buffer's layout and workgroup memory, which has none.
struct Inner { m: mat3x2f, v: vec3i }
struct Outer { first: Inner, many: array<Inner, 9>, grid: array<array<u32, 6>, 2> }
@group(0) @binding(0) var<storage, read_write> data: array<Outer, 2>;
@group(0) @binding(1) var<uniform> seed: Inner;
var<workgroup> tile: Outer;
var<private> own: Outer;

fn first(p: ptr<private, Outer>) -> Inner { return (*p).first; }

@compute @workgroup_size(1) fn main() {
    tile = data[0];
    tile.many[3] = seed;
    own = workgroupUniformLoad(&tile);
    tile.first = first(&own);
    data[1] = tile;
    for (var i = 0; i < 2; tile.grid = data[0].grid) { i++; }
}
