//! Root signatures, for one shader and for a pipeline.

use lapidary::dxil::{self, RootKind, RootSignature, Stage};
use lapidary::{Error, Optimizer, source};

const VERTEX: &str = "
    layout(push_constant) uniform Push { vec4 offset; float scale; };
    layout(binding = 0) uniform Camera { mat4 view; };
    layout(location = 0) in vec4 position;
    void main() { gl_Position = view * position * scale + offset; }";

const FRAGMENT: &str = "
    layout(binding = 1) uniform texture2D layers[3];
    layout(binding = 4) uniform sampler linear;
    layout(binding = 5) buffer Log { uint count; };
    layout(set = 1, binding = 0) uniform texture2D heap[];
    layout(location = 0) out vec4 colour;
    void main() {
        uint i = count++;
        colour = texture(sampler2D(layers[i], linear), vec2(0)) + texture(sampler2D(heap[i], linear), vec2(0));
    }";

fn compile(path: &str, text: &str) -> Result<dxil::Output, Error> {
    let text = format!("#version 450\n#extension GL_EXT_nonuniform_qualifier : require\n{text}");
    let words = source::compile(&text, path, &Default::default()).unwrap().words;
    let mut options = dxil::Options::default();
    options.root_signature = true;
    Optimizer::new(Default::default()).dxil(&words, &options)
}

fn of_pipeline(shaders: &[&dxil::Output]) -> Result<RootSignature, Error> {
    Ok(RootSignature::new(shaders.iter().map(|it| (it.stage, &it.map)))?)
}

fn kinds(signature: &RootSignature) -> Vec<RootKind> {
    signature.parameters.iter().map(|it| it.kind).collect()
}

/// DXC gives these words for the same parameters in a `RootSignature` attribute, as version 1.0.
#[test]
fn that_of_a_pipeline_is_laid_out_as_by_dxc() {
    #[rustfmt::skip]
    const WORDS: &[u32] = &[
        1, 5, 24, 0, 228, 1, 1, 1, 84, 0, 1, 96, 0, 5, 124, 0, 5, 172, 0, 5, 200, 0, 100, 8, 1,
        104, 2, 1, 0, 0, 0, 2, 132, 0, 3, 1, 0, 0, 1, 1, 5, 0, 3, 1, 180, 3, 1, 4, 0, 0, 1, 208,
        0, !0, 0, 1, 0,
    ];
    let [vertex, pixel] =
        [("a.vert", VERTEX), ("a.frag", FRAGMENT)].map(|it| compile(it.0, it.1).unwrap());
    let signature = of_pipeline(&[&vertex, &pixel]).unwrap();
    let part = Vec::from_iter(WORDS.iter().flat_map(|word| word.to_le_bytes()));
    assert!(signature.to_bytes().ends_with(&part), "{signature:?}");
    let places = pixel.map.bindings.iter().map(|it| signature.place(Stage::Pixel, it).unwrap());
    assert_eq!(Vec::from_iter(places), [(2, 0), (3, 0), (2, 3), (4, 0)]);
    assert_eq!(signature.place(Stage::Vertex, &pixel.map.bindings[0]), None);

    let own = of_pipeline(&[&pixel]).unwrap();
    assert!(!own.allows_input_layout && pixel.map.root_signature == Some(own));
    assert!(matches!(of_pipeline(&[&pixel, &pixel]), Err(Error::Mismatch(_))));
}

#[test]
fn constants_that_are_indexed_or_do_not_fit_go_to_a_buffer() {
    let shader = |words: u32, index: &str| {
        let text = format!(
            "layout(push_constant) uniform Push {{ float x[{words}]; }};
            layout(binding = 0) buffer Out {{ float y; uint i; }};
            void main() {{ y = x[{index}]; }}"
        );
        compile("a.comp", &text).unwrap().map
    };
    let first = |map: dxil::Map| kinds(&map.root_signature.unwrap())[0];
    assert_eq!(first(shader(60, "1")), RootKind::Constants(60));
    assert_eq!(first(shader(64, "1")), RootKind::ConstantBuffer);
    assert_eq!(first(shader(4, "i")), RootKind::ConstantBuffer);
    assert!(shader(4, "i").to_json().contains("\"indexed\": true"));
}

#[test]
fn captured_outputs_allow_stream_output() {
    let text = "layout(location = 0, xfb_offset = 0) out float x; void main() { x = 1.0; }";
    assert!(compile("a.vert", text).unwrap().map.root_signature.unwrap().allows_stream_output);
}

#[test]
fn too_many_tables_are_an_error() {
    let shader = |sets: u32| {
        let buffers = (0..sets).map(|set| {
            format!(
                "layout(set = {}, binding = {set}) buffer B{set} {{ uint x{set}[]; }} b{set}[];",
                set % 8
            )
        });
        let stores = (0..sets).map(|set| format!("b{set}[gl_WorkGroupID.x].x{set}[0] = 1;"));
        let text = format!(
            "{} void main() {{ {} }}",
            String::from_iter(buffers),
            String::from_iter(stores)
        );
        compile("a.comp", &text)
    };
    assert_eq!(shader(64).unwrap().map.root_signature.unwrap().parameters.len(), 64);
    assert!(shader(65).unwrap_err().to_string().contains("would take 65 words"));
}
