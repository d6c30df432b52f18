//! What ten times the source costs the GLSL front end, on the optimiser's shapes and on its own.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use lapidary::source::glsl::{DebugInfo, Include, Included, Includes, Resolver};
use lapidary::{Loaded, source};
use lapidary_conformance::corpus::Selection;

use super::shape_sources::{self, Shape, body, each, shader, shapes, step};
use super::shapes::{Row, growth, print};

shapes! {
    macros 1000, macro_chain 500, macro_arguments 25, conditionals 1000, comments 2000, includes 500,
    included_once 500, parentheses 40, long_sum 1000, else_ifs 100, scopes 80, shadowing 80,
    initialiser 2000, nested_initialiser 300, constants 1000, uniforms 500, inputs 300, types 500,
    overloads 100, unused_functions 500, prototypes 500, built_in_calls 1000, precise_chain 500,
}

/// The include `N` defines the function `fN`.
struct Headers;

impl Resolver for Headers {
    fn resolve(&self, Include { name, .. }: Include) -> Result<Included, String> {
        let text = format!("#pragma once\nuint f{name}(uint x) {{ return x * {name}u; }}\n").into();
        Ok(Included { path: name.into(), identity: name.into(), text })
    }
}

pub fn run(selection: &Selection) -> Result<()> {
    let all = SHAPES.iter().chain(shape_sources::SHAPES);
    let all = all.filter(|shape| (shape.write)(1).starts_with("#version")).collect();
    let mut rows = Vec::new();
    for shape in selection.narrow(all, |shape| shape.name.into())? {
        let texts = [shape.usual, 10 * shape.usual].map(shape.write);
        let measure = |debug_info| {
            let mut options = source::Options::default();
            options.glsl.includes = Includes::Resolver(Arc::new(Headers));
            (options.glsl.assignment.bindings, options.glsl.assignment.locations) = (true, true);
            options.glsl.debug_info = debug_info;
            let path = Path::new(if shape.name == "inputs" { "shape.frag" } else { "shape.comp" });
            let compile = |text: &String| {
                Ok(Loaded::of_source(text, path, &options, &Default::default())?
                    .words()
                    .map(drop)?)
            };
            growth(&texts, compile).map(Some).context(shape.name)
        };
        let cells = vec![measure(DebugInfo::None)?, measure(DebugInfo::Source)?];
        rows.push(Row { name: shape.name, usual: shape.usual, cells });
    }
    print(&["GLSL", "GLSL -gVS"], &rows);
    Ok(())
}

fn macros(n: usize) -> String {
    let definitions = each(n, |i| format!("#define M{i}(a, b) a = (a ^ {i}u) + b##{i}"));
    shader(definitions, each(n, |i| format!("uint v{i} = y; M{i}(x, v);")))
}

fn macro_chain(n: usize) -> String {
    let definitions = each(n, |i| format!("#define M{} M{i} + {i}u", i + 1));
    shader(format!("#define M0 y\n{definitions}"), format!("x = M{n};\n"))
}

/// A call within each argument. By C's rules every level scans those within it again.
fn macro_arguments(n: usize) -> String {
    shader("#define F(a) a\n".into(), format!("x = {}y{};\n", "F(".repeat(n), ")".repeat(n)))
}

fn conditionals(n: usize) -> String {
    body(each(n, |i| {
        format!("#if defined(A) || {i} % 2\n{}\n#else\n#define B{i}\n#endif", step(i))
    }))
}

fn comments(n: usize) -> String {
    body(each(n, |i| format!("/* {i}\n */ x += \\\n y; // {i}")))
}

fn includes(n: usize) -> String {
    shader(each(n, |i| format!("#include \"{i}\"")), each(n, |i| format!("x = f{i}(x);")))
}

fn included_once(n: usize) -> String {
    shader(each(n, |_| "#include \"0\"".into()), "x = f0(x);\n".into())
}

fn parentheses(n: usize) -> String {
    body(format!("x = {}y{};\n", "(x + ".repeat(n), ")".repeat(n)))
}

fn long_sum(n: usize) -> String {
    body(format!("x = {}y;\n", each(n, |i| format!("x * {i}u +"))))
}

fn else_ifs(n: usize) -> String {
    body(each(n, |i| format!("if (y == {i}u) {{ {} }} else", step(i))) + "x = 0u;\n")
}

fn scopes(n: usize) -> String {
    body(each(n, |i| format!("{{ uint v{i} = x; x += v0;")) + &"}".repeat(n))
}

fn shadowing(n: usize) -> String {
    body(each(n, |_| "{ uint x = x + y; y ^= x;".into()) + &"}".repeat(n))
}

fn initialiser(n: usize) -> String {
    let table = format!("const uint table[] = {{\n{}}};\n", each(n, |i| format!("{i}u,")));
    shader(table, each(n / 10, |i| format!("x += table[y] + table[{i}];")))
}

fn nested_initialiser(n: usize) -> String {
    let rows = each(n, |i| format!("{{ {{ x, {i}u }}, vec3({i}) }},"));
    shader(
        "struct S { uint a[2]; vec3 b; };\n".into(),
        format!("S s[] = {{ {rows} }}; x = s[y].a[1];\n"),
    )
}

fn constants(n: usize) -> String {
    let chain = each(n, |i| format!("const uint c{} = max(c{i} * 3u, {i}u) >> 1;", i + 1));
    shader(format!("const uint c0 = 1u;\n{chain}"), format!("x += c{n};\n"))
}

/// They get their bindings automatically.
fn uniforms(n: usize) -> String {
    let all = each(n, |i| format!("uniform B{i} {{ uint u{i}; }}; uniform usampler2D t{i};"));
    shader(all, each(n, |i| format!("x += u{i} + texelFetch(t{i}, ivec2(x), 0).x;")))
}

fn inputs(n: usize) -> String {
    let (all, sum) = (each(n, |i| format!("in vec4 v{i};")), each(n, |i| format!("v{i} +")));
    format!("#version 450\n{all}out vec4 colour;\nvoid main() {{ colour = {sum} v0; }}\n")
}

fn types(n: usize) -> String {
    let all = each(n, |i| format!("struct S{i} {{ uint a; uint b[{}]; }};", i + 1));
    shader(all, each(n, |i| format!("S{i} s{i}; s{i}.a = x; x += s{i}.a;")))
}

/// One name has them all.
fn overloads(n: usize) -> String {
    let all = each(n, |i| format!("struct S{i} {{ uint a; }}; uint f(S{i} s) {{ return s.a; }}"));
    shader(all, each(n, |i| format!("x += f(S{i}(y));")))
}

fn unused_functions(n: usize) -> String {
    let all = each(n, |i| format!("uint f{i}(uint x, uint y) {{ {} return x; }}", step(i)));
    shader(all, String::new())
}

/// Each calls one that is defined after it.
fn prototypes(n: usize) -> String {
    let definitions = each(n, |i| format!("uint f{i}(uint x) {{ return f{}(x) + 1u; }}", i + 1));
    let declarations = each(n + 1, |i| format!("uint f{i}(uint);"));
    shader(declarations, "x = f0(x);\n".into())
        + &definitions
        + &format!("uint f{n}(uint x) {{ return x; }}")
}

fn built_in_calls(n: usize) -> String {
    body(each(n, |i| {
        format!("x = uint(dot(mix(vec3(x), sin(vec3(y)), 0.5), vec3(clamp(x, 1, {i}))));")
    }))
}

/// The last is `precise`, and so is the arithmetic of all before it.
fn precise_chain(n: usize) -> String {
    let chain = each(n, |i| format!("float f{} = f{i} * float(y) + 1.0;", i + 1));
    body(format!("float f0 = float(x);\n{chain}precise float last = f{n}; x = uint(last);\n"))
}
