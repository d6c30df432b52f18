//! Rewrites a test for GLSL 4.50 and a core context, which is what SPIR-V has.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::script::{Script, Source, Stage};

/// The inputs that `draw rect` feeds, at locations 0 and 1, each under its own name and the old one.
pub const DRAWN_INPUTS: [[&str; 2]; 2] =
    [["piglit_vertex", "old_Vertex"], ["piglit_texcoord", "old_MultiTexCoord0"]];

/// The window's size, unless a test gives one.
const SIZE: f64 = 250.0;

/// Stands in for the fixed-function vertex stage.
const FIXED_VERTEX: &str = "void main() {
    gl_Position = ftransform();
    gl_FrontColor = gl_Color;
    gl_TexCoord[0] = gl_MultiTexCoord0;
}";

const FIXED_FRAGMENT: &str = "void main() { gl_FragColor = gl_Color; }";

/// Patterns, and what replaces them in every stage.
static REWRITES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rewrites = [
        (r"(?m)^\s*#\s*version.*$", ""),
        (r"(?m)^(\s*#\s*extension.*:\s*)require", "${1}enable"),
        (r"\battribute\b", "in"),
        (r"(\blayout\s*\([^)]*)\b(?:shared|packed)\b", "${1}std140"),
        (
            r"\btexture(?:[123]D|2DRect|[12]DArray|Cube)(Proj)?(Lod|Grad)?(?:ARB|EXT)?\b",
            "texture$1$2",
        ),
        (r"\bshadow(?:[12]D|2DRect|[12]DArray)(Proj)?(Lod|Grad)?(?:ARB)?\s*\(", "old_shadow$1$2("),
        (r"\bvarying\s+vec4\s+gl_TexCoord\s*\[\w*\]\s*;", ""),
        (r"\bftransform\s*\(\s*\)", "(gl_ProjectionMatrix * gl_Vertex)"),
        (r"\bgl_(?:ModelView)?ProjectionMatrix\b", "old_Projection"),
        (r"\bgl_ModelViewMatrix\b", "mat4(1.0)"),
        (r"\bgl_FragData\s*\[\s*0\s*\]", "gl_FragColor"),
        (r"\bgl_(Vertex|MultiTexCoord0|TexCoord|FragColor|FrontColor)\b", "old_$1"),
    ];
    rewrites.map(|(pattern, with)| (Regex::new(pattern).expect("it is valid"), with)).into()
});

/// What a stage declares if it uses the name. `varying` becomes `in` or `out`.
const DECLARATIONS: [(&str, &str); 7] = [
    ("old_Vertex", "in vec4 old_Vertex;"),
    ("old_MultiTexCoord0", "in vec4 old_MultiTexCoord0;"),
    ("old_Projection", "uniform mat4 old_Projection;"),
    ("old_Color", "uniform vec4 old_Color;"),
    ("old_FrontColor", "varying vec4 old_FrontColor;"),
    ("old_TexCoord", "varying vec4 old_TexCoord[8];"),
    ("old_FragColor", "layout(location = 0) out vec4 old_FragColor;"),
];

/// Rewrites the shaders, supplies missing stages, and turns fixed-function state into uniforms.
pub fn script(script: &mut Script) {
    if script.shaders.keys().any(|&stage| stage != Stage::Compute) {
        if script.glsl().any(|text| text.contains("gl_FrontColor")) {
            script.shaders.entry(Stage::Fragment).or_insert(Source::Glsl(FIXED_FRAGMENT.into()));
        }
        script.shaders.entry(Stage::Vertex).or_insert(Source::Glsl(FIXED_VERTEX.into()));
    }
    for (&stage, source) in &mut script.shaders {
        if let Source::Glsl(text) = source {
            *text = shader(stage, text);
        }
    }
    if !script.is_for_spirv() {
        let size = script.requirements.iter().find_map(|line| numbers(line.strip_prefix("SIZE")?));
        let [width, height] = size.unwrap_or([SIZE; 2]);
        let defaults = ["ortho -1 1 -1 1", "color 1 1 1 1"];
        let commands = defaults.into_iter().chain(script.commands.iter().map(String::as_str));
        script.commands = commands.map(|line| command(line, [0.0, width, 0.0, height])).collect();
    }
}

fn shader(stage: Stage, text: &str) -> String {
    static BY_STAGE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(varying|gl_Color)\b").expect("it is valid"));
    let by_stage = |text: &str| {
        let replace = |found: &Captures| match (&found[0], stage) {
            ("varying", Stage::Fragment) => "in",
            ("varying", _) => "out",
            (_, Stage::Fragment) => "old_FrontColor",
            _ => "old_Color",
        };
        BY_STAGE.replace_all(text, replace).into_owned()
    };
    let text = REWRITES.iter().fold(by_stage(text), |text, (pattern, with)| {
        pattern.replace_all(&text, *with).into_owned()
    });

    let mut head = String::from("#version 450\n");
    for (_, declaration) in DECLARATIONS.iter().filter(|(name, _)| text.contains(name)) {
        head += &(by_stage(declaration) + "\n");
    }
    // The old functions give a depth as luminance. GLSL has no variadic macro, so there is no bias.
    for (form, extra) in [("", ""), ("Proj", ""), ("Lod", ", l"), ("ProjLod", ", l")] {
        if text.contains(&format!("old_shadow{form}(")) {
            let call = format!("{form}(s, c{extra})");
            head += &format!("#define old_shadow{call} vec4(vec3(texture{call}), 1.0)\n");
        }
    }
    head + &text
}

fn command(line: &str, window: [f64; 4]) -> String {
    if let Some(colour) = line.strip_prefix("color ") {
        return format!("uniform vec4 old_Color {colour}");
    }
    let Some(bounds) = line.strip_prefix("ortho") else { return line.into() };
    let [left, right, bottom, top] = numbers(bounds).unwrap_or(window);
    let (x, y) = (2.0 / (right - left), 2.0 / (top - bottom));
    let (dx, dy) = ((left + right) / (left - right), (bottom + top) / (bottom - top));
    format!("uniform mat4 old_Projection {x} 0 0 0 0 {y} 0 0 0 0 -1 0 {dx} {dy} 0 1")
}

fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let numbers = text.split_whitespace().map_while(|word| word.parse().ok());
    numbers.collect::<Vec<_>>().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_names_are_declared_and_renamed() {
        let old = "#version 120\nvarying vec4 c; void main() { gl_FragColor = texture2DProj(t, gl_Color); }";
        let new = "#version 450\nin vec4 old_FrontColor;\n\
            layout(location = 0) out vec4 old_FragColor;\n\n\
            in vec4 c; void main() { old_FragColor = textureProj(t, old_FrontColor); }";
        assert_eq!(shader(Stage::Fragment, old), new);
    }

    #[test]
    fn ortho_maps_the_window_to_the_clip_square() {
        let matrix = "uniform mat4 old_Projection 0.5 0 0 0 0 0.25 0 0 0 0 -1 0 -1 -1 0 1";
        assert_eq!(command("ortho", [0.0, 4.0, 0.0, 8.0]), matrix);
        assert_eq!(command("ortho 0 4 0 8", [0.0; 4]), matrix);
    }
}
