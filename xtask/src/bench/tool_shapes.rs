//! What ten times the work costs `link`, spirv-opt's effects, `--uniform`, `--spec` and `check`.

use anyhow::{Context, Result, ensure};
use lapidary::{Optimizer, Options, PassKind};
use lapidary_interp::Verdict;
use lapidary_ir::Module;

use super::shape_sources::each;
use super::shapes::{Row, growth, print};

/// Work that is ready to be timed.
enum Job {
    Optimise(Vec<u32>, Box<Options>),
    Link { stages: [Vec<u32>; 2], pack: bool },
    Check(Box<[Module; 2]>),
}

/// Makes the job of a size, for the shape of this name.
type Maker = fn(&str, usize) -> Result<Job>;

pub struct ToolShape {
    pub name: &'static str,
    /// The smaller of the two sizes at which it is measured.
    usual: usize,
    make: Maker,
}

/// The shapes of each tool. Those of the effects have the names of their passes.
pub fn all() -> Vec<ToolShape> {
    let own: [(_, _, Maker); _] = [
        ("link_varyings", 300, |_, n| link(n, false)),
        ("link_packed", 300, |_, n| link(n, true)),
        ("link_blocks", 200, |_, n| link_blocks(n)),
        ("uniform_members", 1000, |_, n| uniform_members(n)),
        ("uniform_blocks", 500, |_, n| uniform_blocks(n)),
        ("uniform_elements", 1000, |_, n| uniform_elements(n)),
        ("spec_values", 1000, |_, n| spec_values(n)),
        ("check_buffer_copy", 1000, |_, n| check(&copies(n, "y = x;"), "comp")),
        ("check_shared_copy", 1000, |_, n| check(&copies(n, "s = x; barrier(); y = s;"), "comp")),
        ("check_local_copies", 1000, |_, n| check(&copies(n, SWAPS), "comp")),
        ("check_entry_points", 10, |_, n| check(&entry_points(n), "lir")),
    ];
    let effects = lapidary::passes().filter(|it| it.kind == PassKind::Effect);
    let effects = effects.map(|it| (it.name, 200, effect as Maker));
    own.into_iter()
        .chain(effects)
        .map(|(name, usual, make)| ToolShape { name, usual, make })
        .collect()
}

pub fn run<'a>(shapes: impl Iterator<Item = &'a ToolShape>) -> Result<()> {
    let measure = |&ToolShape { name, usual, make }| {
        let cell = growth(&[make(name, usual)?, make(name, 10 * usual)?], Job::run)?;
        anyhow::Ok(Row { name, usual, cells: vec![Some(cell)] })
    };
    let rows = shapes.map(|shape| measure(shape).context(shape.name));
    print(&["its tool"], &rows.collect::<Result<Vec<_>>>()?);
    Ok(())
}

impl Job {
    fn run(&self) -> Result<()> {
        match self {
            Self::Optimise(words, options) => _ = Optimizer::new((**options).clone()).run(words)?,
            Self::Link { stages: [a, b], pack } => {
                _ = Optimizer::new(strict()).link(&[a, b], *pack)?
            }
            Self::Check(modules) => {
                let verdict =
                    lapidary_interp::compare(&modules[0], &modules[1], &Default::default());
                ensure!(matches!(verdict, Verdict::Same(_)), "the check does not say `same`");
            }
        }
        Ok(())
    }
}

fn strict() -> Options {
    let mut options = Options::default();
    options.strict = true;
    options
}

fn compile(text: &str, extension: &str) -> Result<Vec<u32>> {
    let text = if extension == "lir" { text.into() } else { format!("#version 450\n{text}") };
    Ok(lapidary::source::compile(&text, format!("shape.{extension}"), &Default::default())?.words)
}

/// A vertex and a fragment shader, with these declarations and statements. `_` stands for the side.
fn stages(declarations: &str, writes: &str, reads: &str, pack: bool) -> Result<Job> {
    let [outputs, inputs] =
        ["out", "in"].map(|side| declarations.replace(" _ ", &format!(" {side} ")));
    let vertex = format!("layout(location = 0) in vec4 p;\n{outputs}void main() {{\n{writes}}}");
    let fragment =
        format!("layout(location = 0) out float o;\n{inputs}void main() {{ o = 0.0;\n{reads}}}");
    Ok(Job::Link { stages: [compile(&vertex, "vert")?, compile(&fragment, "frag")?], pack })
}

/// Of each pair of lanes one is a constant, and every third varying is not read.
fn link(n: usize, pack: bool) -> Result<Job> {
    let declarations = each(n, |i| format!("layout(location = {i}) _ vec2 v{i};"));
    let writes = each(n, |i| format!("v{i} = vec2(p.x + {i}.5, 2.0);"));
    let reads =
        each(n, |i| if i % 3 == 0 { String::new() } else { format!("o += v{i}.x * v{i}.y;") });
    stages(&declarations, &writes, &reads, pack)
}

fn link_blocks(n: usize) -> Result<Job> {
    let declare = |i| format!("layout(location = {}) _ B{i} {{ float a, b; }} b{i};", 2 * i);
    let writes = each(n, |i| format!("b{i}.a = p.x + {i}.5; b{i}.b = p.y;"));
    stages(&each(n, declare), &writes, &each(n, |i| format!("o += b{i}.a;")), false)
}

/// Optimises a shader that [mixes](mixing) some terms, with each of `paths` given a value.
fn with_uniforms(
    declarations: &str,
    terms: &str,
    paths: impl Iterator<Item = String>,
) -> Result<Job> {
    let mut options = strict();
    options.uniforms =
        paths.zip(1..).map(|(path, value): (_, u32)| (path, value.to_string())).collect();
    Ok(Job::Optimise(mixing(declarations, terms)?, options.into()))
}

/// A shader that mixes the expression on each line of `terms` into `x`.
fn mixing(declarations: &str, terms: &str) -> Result<Vec<u32>> {
    let body: String =
        terms.lines().map(|term| format!("x = (x >> 1) ^ (x * {term});\n")).collect();
    let buffer = "layout(set = 1, binding = 0) buffer Io { uint io; };";
    compile(
        &format!("{buffer}\n{declarations}void main() {{ uint x = io;\n{body}io = x; }}"),
        "comp",
    )
}

fn uniform_members(n: usize) -> Result<Job> {
    let block =
        format!("layout(binding = 0) uniform U {{\n{}}} u;\n", each(n, |i| format!("uint m{i};")));
    with_uniforms(&block, &each(n, |i| format!("u.m{i}")), (0..n).map(|i| format!("u.m{i}")))
}

fn uniform_blocks(n: usize) -> Result<Job> {
    let blocks = each(n, |i| format!("layout(binding = {i}) uniform U{i} {{ uint m; }} u{i};"));
    with_uniforms(&blocks, &each(n, |i| format!("u{i}.m")), (0..n).map(|i| format!("u{i}.m")))
}

/// Every other element is given, and one load in fifty has a variable index.
fn uniform_elements(n: usize) -> Result<Job> {
    let block = format!("layout(binding = 0) uniform U {{ uint a[{n}]; }} u;\n");
    let terms =
        each(n, |i| if i % 50 == 0 { format!("u.a[x % {n}u]") } else { format!("u.a[{i}]") });
    with_uniforms(&block, &terms, (0..n).step_by(2).map(|i| format!("u.a[{i}]")))
}

fn spec_values(n: usize) -> Result<Job> {
    let constants = each(n, |i| format!("@c{i} = spec 1 [SpecId({i})]"));
    let steps = each(n, |i| format!("%x{} = ixor %x{i}, @c{i}\nstore @o, %x{i}", i + 1));
    let text = format!(
        "capability Shader\nvar @i: Input u32 [Location(0)]\nvar @o: Output u32 [Location(0)]
         {constants}entry Vertex @main uses @i, @o\nfn @main() {{\n%x0 = load @i\n{steps}}}"
    );
    let mut options = strict();
    options.spec = (0..n).map(|i| (i.to_string(), (i + 3).to_string())).collect();
    Ok(Job::Optimise(compile(&text, "lir")?, options.into()))
}

const SWAPS: &str = "S a = x, b = y; for (uint i = 0u; i < k; i++) { S c = a; a = b; b = c; } k = a.v[k % a.v.length()];";

/// A shader that copies structs of `n` numbers.
fn copies(n: usize, body: &str) -> String {
    format!(
        "struct S {{ uint v[{n}]; }}; shared S s;
         layout(binding = 0) buffer X {{ uint k; S x; }}; layout(binding = 1) buffer Y {{ S y; }};
         void main() {{ {body} }}"
    )
}

/// Checks a module against its optimised form.
fn check(text: &str, extension: &str) -> Result<Job> {
    let before = compile(text, extension)?;
    let after = Optimizer::new(strict()).run(&before)?.words;
    let read = |words| anyhow::Ok(lapidary_spirv::read(words)?.module);
    Ok(Job::Check([read(&before)?, read(&after)?].into()))
}

/// Each has a buffer of its own.
fn entry_points(n: usize) -> String {
    let declare = |i| {
        format!(
            "var @b{i}: Uniform $B [DescriptorSet(0), Binding({i})]
             entry GLCompute @e{i} [LocalSize(1, 1, 1)]"
        )
    };
    let define = |i| {
        format!(
            "fn @e{i}() {{\n%p = access @b{i}, 0\n%x = load %p\n%y = iadd %x, {i}\nstore %p, %y\n}}"
        )
    };
    let block = "capability Shader\nstruct $B [BufferBlock] { u32 [Offset(0)] }\n";
    [block, &each(n, declare), &each(n, define)].concat()
}

/// Runs one effect on a module that gives work to most of them: `n` times over in one entry point,
/// and once in each of `n` more.
fn effect(name: &str, n: usize) -> Result<Job> {
    let words = |each: &dyn Fn(usize) -> String| Vec::from_iter((0..n).map(each)).join(" ");
    let argument = match name {
        "combine-samplers" => words(&|i| format!("1:{i}")),
        "set-spec-defaults" => words(&|i| format!("{i}:0")),
        "split-descriptors" => "all".into(),
        "maximal-reconvergence" => "add".into(),
        "switch-descriptor-set" => "0:5".into(),
        _ => String::new(),
    };
    // It cannot split an array that a variable indexes.
    let index = if name == "split-descriptors" { "1" } else { "%n" };
    let mut options = strict();
    options.passes = Some(vec![[name, &argument].join(if argument.is_empty() { "" } else { "=" })]);
    Ok(Job::Optimise(compile(&resources(n, index), "lir")?, options.into()))
}

fn resources(n: usize, index: &str) -> String {
    let declare = |i| {
        format!(
            "@k{i} = spec 1 [SpecId({i})]
             var @both{i}: UniformConstant array<sampled<image<f32, 2D>>, 2> [DescriptorSet(0), Binding({i})]
             var @image{i}: UniformConstant image<f32, 2D> [DescriptorSet(1), Binding({i})]
             var @sampler{i}: UniformConstant sampler [DescriptorSet(1), Binding({i})]
             var @buffer{i}: StorageBuffer $B [DescriptorSet(2), Binding({i}), Coherent]
             var @in{i}: Input array<f32x2, 3> [Location({})]
             entry Vertex @e{i} uses @in{i}, @position",
            3 * i
        )
    };
    let work = |i| {
        format!(
            "%a{i} = access @in{i}, 0\n%uv{i} = load %a{i}
             %b{i} = access @both{i}, {index}\n%c{i} = load %b{i}
             %d{i} = sample_lod %c{i}, %uv{i}, lod: 0.0
             %e{i} = load @image{i}\n%f{i} = load @sampler{i}\n%g{i} = combine %e{i}, %f{i}
             %h{i} = sample_lod %g{i}, %uv{i}, lod: 0.0
             %m{i} = fmul %d{i}, %h{i} [relaxed]
             %p{i} = access @buffer{i}, 0, @k{i}\nstore %p{i}, %m{i}\nstore @position, %m{i}"
        )
    };
    let function =
        |name: &str, body: String| format!("fn @{name}() {{\n%n = load @number\n{body}\n}}\n");
    let inputs: String = (0..n).map(|i| format!(", @in{i}")).collect();
    format!(
        "spirv 1.3\ncapability Shader\nstruct $B [Block] {{ array<f32x4, stride 16> [Offset(0)] }}
         var @number: Private u32 = 0\nvar @position: Output f32x4 [BuiltIn(Position)]
         {}entry Vertex @main uses @position{inputs}\n{}{}",
        each(n, declare),
        function("main", each(n, work)),
        each(n, |i| function(&format!("e{i}"), work(i))),
    )
}
