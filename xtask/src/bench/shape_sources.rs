//! Shaders whose work is proportional to a number. Most are GLSL, and the rest `.lir`.

pub struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes at which it is measured.
    pub usual: usize,
    pub write: fn(usize) -> String,
}

macro_rules! shapes {
    ($($name:ident $usual:literal,)*) => {
        pub static SHAPES: &[Shape] =
            &[$(Shape { name: stringify!($name), usual: $usual, write: $name }),*];
    };
}
pub(super) use shapes;

shapes! {
    straight 2000, ifs 500, nesting 50, call_chain 100, call_tree 512, local_array 500, ssbo 1000,
    switch 500, sums 2000, repeats 1000, dead_code 2000, known_conditions 500, fall_through 500,
    loops 200, nested_loops 50, loop_variables 500, breaks 500, returns 300, live_variables 300,
    case_variables 100, functions 300, twins 300, out_parameters 200, privates 500, barriers 500,
    images 300, samples 500, members 400, bindings 300, matrices 200, vectors 1000,
    constant_table 500, array_copies 100, structs 200, spec_constants 500, entry_points 300,
    pointer_copies 1000, memory_copies 1000, floats 1000,
}

/// An odd literal that differs for each `i`.
fn constant(i: usize) -> String {
    format!("{}u", (2 * i as u32 + 1).wrapping_mul(2_654_435_761))
}

/// A statement that no rule merges with its neighbours.
fn mix(i: usize, target: &str, other: &str) -> String {
    format!("{target} = ({target} * {}) ^ ({other} >> {});", constant(i), i % 31 + 1)
}

pub fn step(i: usize) -> String {
    mix(i, "x", "y")
}

pub fn each(n: usize, line: impl Fn(usize) -> String) -> String {
    (0..n).map(|i| line(i) + "\n").collect()
}

/// A compute shader that loads `x` and `y`, runs the body and stores them.
pub fn shader(declarations: String, body: String) -> String {
    format!(
        "#version 450\nlayout(local_size_x = 1) in;\n\
         layout(std430, binding = 0) buffer Src {{ uint src[]; }};\n\
         layout(std430, binding = 1) buffer Dst {{ uint dst[]; }};\n\
         {declarations}void main() {{\nuint x = src[0], y = src[1];\n{body}dst[0] = x; dst[1] = y;\n}}\n"
    )
}

pub fn body(body: String) -> String {
    shader(String::new(), body)
}

fn straight(n: usize) -> String {
    body(each(n, |i| mix(i, ["x", "y"][i % 2], ["y", "x"][i % 2])))
}

fn ifs(n: usize) -> String {
    body(each(n, |i| {
        let (bit, yes, no) = (1u32 << (i % 32), step(i), mix(i, "y", "x"));
        format!("if (((x ^ y) & {bit}u) != 0u) {{ {yes} }} else {{ {no} }}")
    }))
}

fn nesting(n: usize) -> String {
    let opening = each(n, |i| format!("if (x != {}) {{ {}", constant(i), step(i)));
    body(opening + &each(n, |i| format!("}} {}", mix(i, "y", "x"))))
}

fn call_chain(n: usize) -> String {
    let functions = each(n, |i| {
        let result = if i == 0 { "x".into() } else { format!("f{}(y, x) + x", i - 1) };
        format!("uint f{i}(uint x, uint y) {{ {} return {result}; }}", step(i))
    });
    shader(functions, format!("x = f{}(x, y);\n", n - 1))
}

/// It doubles with each level, and inlines to `n` leaves.
fn call_tree(n: usize) -> String {
    fn define(leaves: usize, text: &mut String) {
        let (signature, left) = (format!("uint f{leaves}(uint x, uint y)"), leaves / 2);
        if leaves == 1 && text.is_empty() {
            *text += &format!("{signature} {{ {} return x; }}\n", step(0));
        } else if !text.contains(&signature) {
            define(left, text);
            define(leaves - left, text);
            *text +=
                &format!("{signature} {{ return f{left}(y, f{}(x, y)) + x; }}\n", leaves - left);
        }
    }
    let mut functions = String::new();
    define(n, &mut functions);
    shader(functions, format!("x = f{n}(x, y);\n"))
}

fn local_array(n: usize) -> String {
    let writes = each(n, |i| format!("{} a[{i}] = x;", step(i)));
    let reads = each(n, |i| format!("y = (y * 31u) ^ a[{}];", n - 1 - i));
    body(format!("uint a[{n}];\n{writes}{reads}"))
}

fn ssbo(n: usize) -> String {
    body(each(n, |i| {
        format!("x = (x * {}) ^ src[{i}]; dst[{i}] = x + dst[{}];", constant(i), i / 2)
    }))
}

fn cases(n: usize, case: impl Fn(usize) -> String) -> String {
    let cases = each(n, |i| format!("case {i}u: {}", case(i)));
    format!("switch (src[2] % {}u) {{\n{cases}default: y += x; break;\n}}\n", n + 1)
}

fn switch(n: usize) -> String {
    body(cases(n, |i| step(i) + " break;"))
}

/// Rules rewrite every statement.
fn sums(n: usize) -> String {
    body(each(n, |i| format!("x = (x + {}) * 1u - {i}u; y = (y << 1 >> 1) | 0u;", constant(i))))
}

fn repeats(n: usize) -> String {
    body(each(n, |i| format!("dst[{}] = (x * y + {}u) ^ (y * x);", i + 2, i % 7)))
}

fn dead_code(n: usize) -> String {
    body(format!("uint z = x;\n{}", each(n, |i| mix(i, "z", "y"))))
}

fn known_conditions(n: usize) -> String {
    let tests =
        each(n, |i| format!("if (c) {{ if (!c) y += 1u; dst[{}] = x; }} {}", i + 2, step(i)));
    body(format!("bool c = x < y;\n{tests}"))
}

fn fall_through(n: usize) -> String {
    body(cases(n, step))
}

/// Half can be unrolled, and each has something to hoist.
fn loops(n: usize) -> String {
    body(each(n, |i| {
        let limit = ["2u", "y"][i % 2];
        format!("for (uint i = 0u; i < {limit}; i++) {{ x ^= y * {}; x += src[i]; }}", constant(i))
    }))
}

fn nested_loops(n: usize) -> String {
    let opening = each(n, |i| format!("for (uint i = 0u; i < y; i++) {{ {} dst[i] = x;", step(i)));
    body(opening + &"}\n".repeat(n))
}

/// Declares `n` variables around some code, and uses each after it.
fn with_variables(n: usize, code: String) -> String {
    let declarations = each(n, |i| format!("uint v{i} = {i}u;"));
    body(declarations + &code + &each(n, |i| format!("y = (y * 31u) ^ v{i};")))
}

fn loop_variables(n: usize) -> String {
    let steps = each(n, |i| mix(i, &format!("v{i}"), &format!("v{}", (i + 1) % n)));
    with_variables(n, format!("for (uint i = 0u; i < x; i++) {{\n{steps}}}\n"))
}

fn breaks(n: usize) -> String {
    let steps =
        each(n, |i| format!("{} if (x == {i}u) {};", step(i), ["break", "continue"][i % 2]));
    body(format!("for (uint i = 0u; i < y; i++) {{\n{steps}}}\n"))
}

fn returns(n: usize) -> String {
    let steps = each(n, |i| format!("{} if (x == {i}u) return y;", step(i)));
    let function =
        format!("uint f(uint x, uint y) {{\nwhile (y-- > 0u) {{\n{steps}}}\nreturn x;\n}}\n");
    shader(function, "x = f(x, y);\n".into())
}

fn live_variables(n: usize) -> String {
    with_variables(n, each(n, |i| format!("if (x > {i}u) {{ v{i} = src[{i}]; }}")))
}

/// As values, every variable would need an argument from every case.
fn case_variables(n: usize) -> String {
    with_variables(n, cases(n, |i| format!("v{i} = x; break;")))
}

fn called_twice(n: usize, code: impl Fn(usize) -> String) -> String {
    let functions =
        each(n, |i| format!("uint f{i}(uint x, uint y, uint z) {{ {} return x; }}", code(i)));
    shader(functions, each(n, |i| format!("x = f{i}(x, y, 1u); y = f{i}(y, x, 1u);")))
}

fn functions(n: usize) -> String {
    called_twice(n, |i| step(i) + " x += z;")
}

fn twins(n: usize) -> String {
    called_twice(n, |_| each(4, step))
}

fn out_parameters(n: usize) -> String {
    let functions =
        each(n, |i| format!("void f{i}(inout uint x, out uint y) {{ y = x; {} }}", step(i)));
    shader(functions, each(n, |i| format!("f{i}(x, y); f{i}(y, x);")))
}

fn privates(n: usize) -> String {
    let uses = each(n, |i| format!("p{i} = x; unread{i} = y; {} y += p{};", step(i), i / 2));
    shader(each(n, |i| format!("uint p{i}; uint unread{i};")), uses)
}

fn barriers(n: usize) -> String {
    let steps = each(n, |i| format!("s[{}] = x; barrier(); x += s[y & 63u] + s[3];", i % 64));
    shader("shared uint s[64];\n".into(), steps)
}

fn images(n: usize) -> String {
    let steps = each(n, |i| {
        format!(
            "x += imageLoad(image, ivec2({i}, y)).x; imageStore(image, ivec2({}, y), uvec4(x));",
            i / 2
        )
    });
    shader("layout(binding = 2, r32ui) uniform uimage2D image;\n".into(), steps)
}

fn samples(n: usize) -> String {
    let steps = each(n, |i| format!("x += uint(textureProjLod(map, vec3(x, {i}, y), 0.0).x);"));
    shader("layout(binding = 2) uniform sampler2D map;\n".into(), steps)
}

/// Every other member is unused.
fn members(n: usize) -> String {
    let members = each(n, |i| format!("uint m{i}, spare{i};"));
    let block = format!("layout(binding = 2) uniform Block {{\n{members}}};\n");
    shader(block, each(n, |i| mix(i, "x", &format!("m{i}"))))
}

fn bindings(n: usize) -> String {
    let blocks = each(n, |i| format!("layout(binding = {}) buffer B{i} {{ uint b{i}; }};", i + 2));
    shader(blocks, each(n, |i| format!("b{i} = x; {}", mix(i, "x", &format!("b{}", i / 2)))))
}

fn matrices(n: usize) -> String {
    let steps = each(n, |i| format!("v = m[{i}] * v;"));
    let block = "layout(binding = 2, row_major) readonly buffer M { mat4 m[]; };\n";
    shader(block.into(), format!("vec4 v = vec4(x);\n{steps}y = uint(dot(v, v));\n"))
}

fn vectors(n: usize) -> String {
    let steps = each(n, |i| {
        let lanes = ["xy", "zw", "yz", "wx"][i % 4];
        format!("v.{lanes} = uvec2(v.w * {}, v.y * {i}u); v = v.yzwx + 1u;", constant(i))
    });
    body(format!("uvec4 v = uvec4(x, y, x, y);\n{steps}x = v.x ^ v.z;\n"))
}

fn constant_table(n: usize) -> String {
    let fill = each(n, |i| format!("a[{i}] = {};", constant(i)));
    body(format!("uint a[{n}];\n{fill}x = a[y % {n}u];\n"))
}

fn array_copies(n: usize) -> String {
    let copies = each(n, |i| format!("uint a{}[4] = a{i}; x += a{0}[x & 3u];", i + 1));
    body(format!("uint a0[4] = uint[](x, y, x + y, x * y); a0[y & 3u] = 7u;\n{copies}"))
}

fn structs(n: usize) -> String {
    let copies =
        each(n, |i| format!("S s{} = s{i}; s{0}.a[{}] ^= s{0}.b; s{0}.b += x;", i + 1, i % 3));
    let code =
        format!("S s0 = S(uint[](x, y, x), y);\n{copies}x = s{n}.a[0] + s{n}.a[1] + s{n}.a[2];\n");
    shader("struct S { uint a[3]; uint b; };\n".into(), code)
}

fn spec_constants(n: usize) -> String {
    let constants = each(n, |i| format!("const uint c{} = c{i} * 3u + {i}u;", i + 1));
    let first = "layout(constant_id = 0) const uint c0 = 1u;\n";
    shader(first.to_owned() + &constants, each(n, |i| format!("x = x * x + c{i};")))
}

fn entry_points(n: usize) -> String {
    let entries = each(n, |i| format!("entry Fragment @e{i} uses @out [OriginUpperLeft]"));
    let functions = each(n, |i| format!("fn @e{i}() {{ store @out, {i} }}"));
    format!("capability Shader\nvar @out: Output u32 [Location(0)]\n{entries}{functions}")
}

fn pointer_copies(n: usize) -> String {
    let copies = each(n, |i| {
        format!(
            "%p{} = copy %p{i}\n%v{i} = load %p{i}\n%w{i} = imul %v{i}, %v{i}\nstore %p{i}, %w{i}",
            i + 1
        )
    });
    format!(
        "capability Shader\nvar @in: Input u32 [Location(0), Flat]\nvar @out: Output u32 [Location(0)]\n\
         entry Fragment @main uses @in, @out [OriginUpperLeft]\n\
         fn @main() {{\nvar %p0: u32\n%x = load @in\nstore %p0, %x\n{copies}%y = load %p{n}\nstore @out, %y\n}}\n"
    )
}

/// Each function has work for a pass, and none may cost as much as the whole module.
fn memory_copies(n: usize) -> String {
    let entries = each(n, |i| format!("entry Fragment @e{i} uses @in, @out [OriginUpperLeft]"));
    let functions = each(n, |i| format!("fn @e{i}() {{ copy_memory @out, @in }}"));
    format!(
        "capability Shader\nvar @in: Input f32 [Location(0)]\nvar @out: Output f32 [Location(0)]\n\
         {entries}{functions}"
    )
}

/// Rules ask for the range of every value.
fn floats(n: usize) -> String {
    let steps = each(n, |i| {
        format!("f = abs(clamp(f * f + {i}.5, 0.0, g)) * 2.0 * 0.25; g = max(g - f, 0.0);")
    });
    body(format!("float f = float(x), g = float(y);\n{steps}x = uint(f + g);\n"))
}
