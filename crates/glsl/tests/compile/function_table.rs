//! Calls every row of `tables/functions.txt`, with each type that it takes.

use lapidary_glsl::Api;

use crate::{Source, attempt, stage, valid};

/// Each scalar's letter, its name, and the prefix of its vectors.
#[rustfmt::skip]
const SCALARS: [(char, &str, &str); 12] = [
    ('b', "bool", "b"), ('d', "double", "d"), ('f', "float", ""), ('h', "float16_t", "f16"),
    ('l', "int64_t", "i64"), ('i', "int", "i"), ('s', "int16_t", "i16"), ('c', "int8_t", "i8"),
    ('m', "uint64_t", "u64"), ('u', "uint", "u"), ('t', "uint16_t", "u16"), ('e', "uint8_t", "u8"),
];

#[rustfmt::skip]
const CAPITALS: [(char, &str); 11] = [
    ('A', "bdfhliscmute"), ('N', "dfhliscmute"), ('F', "dfh"), ('H', "fh"), ('Z', "liscmute"), ('W', "fiu"),
    ('S', "fhisut"), ('I', "lisc"), ('J', "isc"), ('U', "mute"), ('V', "ute"),
];

const EXTENSIONS: &str =
    "EXT_shader_explicit_arithmetic_types EXT_ray_query EXT_ray_tracing EXT_mesh_shader
    EXT_shader_subgroup_extended_types_int8 EXT_shader_subgroup_extended_types_int16
    EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_float16
    EXT_texture_shadow_lod EXT_samplerless_texture_functions AMD_texture_gather_bias_lod
    KHR_memory_scope_semantics EXT_shader_atomic_int64 EXT_shader_image_int64 EXT_long_vector";

struct Row {
    name: &'static str,
    condition: &'static str,
    result: &'static str,
    parameters: Vec<&'static str>,
    action: &'static str,
}

fn rows() -> Vec<Row> {
    let (mut rows, mut condition) = (Vec::new(), "");
    for line in include_str!("../../tables/functions.txt").lines() {
        if let Some(rest) = line.strip_prefix('[') {
            condition = rest.trim_end_matches(']');
        } else if !line.is_empty() && !line.starts_with('#') {
            let (names, rest) = line.split_once(": ").unwrap();
            let (head, action) = rest.split_once(") = ").unwrap();
            let (result, list) = head.split_once('(').unwrap();
            let parameters = || list.split_terminator(", ").collect();
            let row = |name| Row { name, condition, result, parameters: parameters(), action };
            rows.extend(names.split(' ').map(row));
        }
    }
    rows
}

/// The type for a pattern, where capitals stand for the scalar `generic`.
fn type_name(pattern: &str, generic: char, lanes: char) -> String {
    if let Some(scalar) = pattern.strip_suffix('*') {
        return if lanes == '1' { scalar.into() } else { format!("vector<{scalar}, {lanes}>") };
    }
    let (letter, shape) = match Vec::from_iter(pattern.chars())[..] {
        [letter] => (letter, '1'),
        [letter, 'n' | 'v'] => (letter, lanes),
        [letter, shape] => (letter, shape),
        _ => return pattern.into(),
    };
    let at = |letter| SCALARS.iter().position(|it| it.0 == letter).unwrap();
    let (_, scalar, prefix) = SCALARS[match letter {
        'I' | 'J' => 4 + at(generic) % 4,
        'U' | 'V' => 8 + at(generic) % 4,
        _ => at(if letter.is_uppercase() { generic } else { letter }),
    }];
    if shape == '1' { scalar.into() } else { format!("{prefix}vec{shape}") }
}

/// A shader that meets a row's condition, and calls its function.
struct Caller<'a> {
    row: &'a Row,
    declarations: String,
    code: String,
    count: u32,
}

impl<'a> Caller<'a> {
    fn new(row: &'a Row) -> Self {
        Self { row, declarations: String::new(), code: String::new(), count: 0 }
    }

    /// Declares a new variable, of whatever storage its type needs.
    fn variable(&mut self, ty: &str) -> String {
        self.count += 1;
        let (name, n) = (format!("v{}", self.count), self.count);
        let has = |words: &[&str]| words.iter().any(|it| ty.contains(it));
        let storage = match () {
            _ if has(&["subpass"]) => {
                format!("layout(binding = {n}, input_attachment_index = 0) uniform")
            }
            _ if has(&["attachment"]) => format!("layout(location = {n}) tileImageEXT"),
            _ if has(&["64image"]) => format!("layout(binding = {n}, r64ui) uniform"),
            _ if has(&["image"]) => format!("layout(binding = {n}, r32ui) uniform"),
            _ if has(&["sampler", "texture", "accel", "atomic"]) => {
                format!("layout(binding = {n}) uniform")
            }
            _ if self.row.action.starts_with("@interpolate") => {
                format!("layout(location = {n}) flat in")
            }
            _ if self.row.action.starts_with("@atomic") => "shared".into(),
            _ => String::new(),
        };
        self.declarations += &format!("{storage} {ty} {name};\n");
        name
    }

    /// A parameter after `!` gets a constant. One that is a number gets that.
    fn call(&mut self, result: &str, parameters: &[String]) {
        let Row { name, action, .. } = *self.row;
        let order = [("arrive", "4"), ("wait", "2")].into_iter().find(|it| action.ends_with(it.0));
        let mut scoped = vec![order.map_or("8", |it| it.1), "64", "2", "2"];
        scoped.truncate(parameters.len());
        let argument = |ty: &String| match ty.strip_prefix('!') {
            Some(_) if action.contains("@barrier") => scoped.pop().unwrap().into(),
            Some("ivec2[4]") => "ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3))".into(),
            Some(ty) => format!("{ty}(1)"),
            None if ty.starts_with(|it: char| it.is_ascii_digit()) => ty.clone(),
            None => self.variable(ty),
        };
        let call =
            format!("{name}({})", Vec::from_iter(parameters.iter().map(argument)).join(", "));
        if result == "void" {
            self.code += &format!("{call};\n");
        } else {
            self.code += &format!("{{ {result} result = {call}; }}\n");
        }
    }

    fn source(&self) -> Source {
        let Row { name, condition, action, .. } = *self.row;
        let words = || condition.split(' ');
        let extension = words().find_map(|it| it.strip_prefix('+'));
        let usual = if action.starts_with("@texture") { "frag" } else { "comp" };
        let extension = extension.unwrap_or(usual);
        let named =
            words().filter(|it| it.starts_with(char::is_uppercase) && !it.starts_with("OES"));
        let api = match words().find(|it| ["opengl", "relaxed"].contains(it)) {
            Some("opengl") => Api::OpenGl,
            Some(_) => Api::RelaxedVulkan,
            None => Api::Vulkan,
        };
        let common = EXTENSIONS.split_whitespace().filter(|_| api == Api::Vulkan);
        let enable = |name| format!("#extension GL_{name} : enable\n");
        let directives = String::from_iter(named.chain(common).map(enable));
        let layout = match (extension, action.split(' ').next().unwrap()) {
            ("tesc", _) => "layout(vertices = 3) out;",
            ("geom", _) => "layout(points) in; layout(points, max_vertices = 1) out;",
            ("mesh", _) => "layout(points, max_vertices = 1, max_primitives = 1) out;",
            (_, "@payload") => "layout(location = 1) rayPayloadEXT vec4 payload;",
            (_, "@callable") => "layout(location = 1) callableDataEXT vec4 data;",
            (_, "@attribute") if name.ends_with("NV") => {
                "layout(location = 1) hitObjectAttributeNV vec4 hit;"
            }
            (_, "@attribute") => "layout(location = 1) hitObjectAttributeEXT vec4 hit;",
            _ => "",
        };
        let first =
            if name.starts_with("endInvocation") { "beginInvocationInterlockARB();" } else { "" };
        let Self { declarations, code, .. } = self;
        let text = format!("{directives}{layout}\n{declarations}void main() {{ {first}\n{code}}}");
        Source { api, ..stage(extension, text) }
    }

    /// The overloads that the message for a wrong call lists, given its first argument.
    fn overloads(row: &Row, first: &str) -> Vec<Vec<String>> {
        let mut caller = Caller::new(row);
        let too_many = [first, "bool", "bool"].map(String::from);
        caller.call("void", &too_many);
        let messages = attempt(caller.source()).1;
        let Some((_, list)) = messages.lines().next().unwrap().split_once("; there ") else {
            assert!(messages.contains("does not take"), "{messages}");
            return Vec::new();
        };
        let lists = list.split('(').skip(1).map(|it| it.split_once(')').unwrap().0);
        lists.map(|it| it.split(", ").map(String::from).collect()).collect()
    }
}

#[test]
fn every_listed_overload_gives_a_valid_module() {
    let rows = rows();
    for row in rows.iter().filter(|it| it.parameters != [".."]) {
        let bare = || row.parameters.iter().map(|it| it.trim_start_matches(['>', '&', '!']));
        let capital = bare()
            .filter(|it| it.len() <= 2)
            .find_map(|it| CAPITALS.iter().find(|row| it.starts_with(row.0)));
        let scalars = match capital {
            Some(capital) if !row.action.starts_with("@interpolate") => capital.1,
            _ => "f",
        };
        let has = |shape| bare().chain([row.result]).any(|it| it.len() == 2 && it.ends_with(shape));
        let counts = if has('v') {
            "24"
        } else if has('n') {
            "13"
        } else {
            "1"
        };
        let mut caller = Caller::new(row);
        for (generic, lanes) in scalars.chars().flat_map(|it| counts.chars().map(move |n| (it, n)))
        {
            let parameter = |(text, bare): (&&str, _)| {
                let mark = if text.starts_with('!') { "!" } else { "" };
                format!("{mark}{}", type_name(bare, generic, lanes))
            };
            let parameters = Vec::from_iter(row.parameters.iter().zip(bare()).map(parameter));
            caller.call(&type_name(row.result, generic, lanes), &parameters);
        }
        println!("{}: {}", row.name, row.action);
        valid(caller.source());
    }
}

#[test]
fn every_overload_on_an_image_gives_a_valid_module() {
    let shapes = "1D 2D 3D Cube Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray".split(' ');
    let shadows = "1D 2D Cube 1DArray 2DArray CubeArray".split(' ');
    let mut images = Vec::from_iter(shadows.map(|it| format!("sampler{it}Shadow")));
    images.extend(shapes.flat_map(|it| ["sampler", "uimage"].map(|kind| format!("{kind}{it}"))));
    images.extend(
        "isampler2D texture2D u64image2D subpassInput usubpassInputMS".split(' ').map(String::from),
    );
    let is_on_image = |row: &&Row| {
        ["@texture", "@query", "@image_atomic"].iter().any(|it| row.action.starts_with(it))
    };
    for row in rows().iter().filter(is_on_image) {
        let mut caller = Caller::new(row);
        let images = images
            .iter()
            .filter(|it| !it.contains("subpass") || row.action.starts_with("@texture"));
        for mut parameters in images.flat_map(|it| Caller::overloads(row, it)) {
            let needs_constant = row.action.contains("OFFSET") || row.action.contains("GATHER");
            for ty in parameters.iter_mut().skip(2) {
                if row.action.starts_with("@image_atomic") && ty == "int" {
                    *ty = "0".into();
                } else if needs_constant && ty.starts_with('i') && ty != "ivec4" {
                    ty.insert(0, '!');
                }
            }
            // The scope follows the data, and is the first of an odd number of integers.
            let zeros = parameters.iter().rev().take_while(|it| *it == "0").count();
            if let (3.., length) = (zeros, parameters.len()) {
                parameters[length - if zeros >= 5 { 5 } else { 3 }] = "1".into();
            }
            caller.call("void", &parameters);
        }
        println!("{}: {}", row.name, row.action);
        assert!(!caller.code.is_empty(), "it takes no image");
        valid(caller.source());
    }
}

#[test]
fn every_atomic_on_memory_gives_a_valid_module() {
    for row in rows().iter().filter(|it| it.action.starts_with("@atomic")) {
        let mut caller = Caller::new(row);
        for ty in ["int", "uint", "int64_t", "uint64_t"] {
            let (data, scoped) = match row.name {
                "atomicLoad" => (1, "1 0 0"),
                "atomicCompSwap" => (3, "1 0 0 0 0"),
                _ => (2, "1 0 0"),
            };
            let parameters = std::iter::repeat_n(ty, data).chain(scoped.split(' '));
            caller.call("void", &Vec::from_iter(parameters.map(String::from)));
        }
        valid(caller.source());
    }
}
