//! One request, for each kind of input and each target.

use lapidary::ir::{Module, text};
use lapidary::{Code, Error, Input, Level, Optimizer, Options, Request, Response, Target, source};

const SHADER: &str = "capability Shader
    struct $Data [BufferBlock] { x: u32 [Offset(0)] }
    var @data: Uniform $Data [DescriptorSet(0), Binding(3)]
    entry GLCompute @main [LocalSize(4, 1, 1)]
    fn @main() {
      %p = access @data, 0
      %sum = iadd 2, 3
      store %p, %sum
    }";

fn compile(text: &str, path: &str, options: &Options, target: Target) -> Response {
    let front_end = source::Options::default();
    let mut request = Request::new(Input::source(text, path, &front_end), options);
    request.target = target;
    request.compile()
}

fn printed(code: Result<Code, Error>) -> String {
    String::from_utf8(code.unwrap().to_bytes()).unwrap()
}

#[test]
fn words_text_and_a_module_give_the_same_for_each_target() {
    let (module, front_end) = (text::parse(SHADER).unwrap(), source::Options::default());
    let words = source::compile(SHADER, "a.lir", &front_end).unwrap().words;
    let mut options = Options::default();
    options.reflect = true;
    let optimizer = Optimizer::new(options);
    for target in [
        Target::SpirV,
        Target::Dxbc(Default::default()),
        Target::Dxil(Default::default()),
        Target::Ir,
    ] {
        let inputs = [
            Input::SpirV(&words),
            Input::source(SHADER, "a.lir", &front_end),
            Input::Module(&module),
        ];
        let codes = inputs.map(|input| {
            let response = optimizer.compile(input, target.clone());
            assert_eq!(response.reflection.unwrap().bindings[0].binding, 3);
            assert_eq!(
                response.bindings.is_some(),
                matches!(target, Target::Dxbc(_) | Target::Dxil(_))
            );
            response.code.unwrap().to_bytes()
        });
        assert!(codes[0] == codes[1] && codes[1] == codes[2], "{target:?}");
    }
    assert!(printed(optimizer.compile(Input::Module(&module), Target::Ir).code).contains("%p, 5"));
}

#[test]
fn a_module_that_does_not_verify_is_refused() {
    let mut module: Module = text::parse(SHADER).unwrap();
    module.functions.values_mut().for_each(|function| function.body.swap(0, 2));
    let response = Request::new(Input::Module(&module), &Options::default()).compile();
    assert!(matches!(response.code, Err(Error::Malformed(_))), "{response:?}");
}

#[test]
fn text_that_breaks_a_rule_of_spirv_gives_no_module() {
    let store = "store %p, %sum";
    for (from, to, cause) in [
        ("Binding(3)", "Binding", "not valid as SPIR-V"),
        (store, "opaque Store(%p)", "not valid as SPIR-V"),
        (store, "%q: ptr<Uniform, u32> = offset @data, 0, 4, 0\nstore %q, 1", "a byte address"),
        ("entry GLCompute @main [LocalSize(4, 1, 1)]", "", "needs an entry point"),
    ] {
        for level in [Level::None, Level::Speed, Level::Size] {
            let mut options = Options::default();
            options.level = level;
            match compile(&SHADER.replace(from, to), "a.lir", &options, Target::SpirV).code {
                Err(Error::NotSpirv(message)) if message.contains(cause) => {}
                other => panic!("{to:?} at {level:?}: {other:?}"),
            }
        }
    }
}

#[cfg(feature = "wgsl")]
#[test]
fn the_options_values_reach_overrides() {
    let text = "override n = 1u;
        @group(0) @binding(0) var<storage, read_write> x: u32;
        @compute @workgroup_size(1) fn main() { x = n * 2u; }";
    let mut options = Options::default();
    options.spec.push(("n".into(), "21".into()));
    let response = compile(text, "a.wgsl", &options, Target::Ir);
    assert!(response.warnings.is_empty() && printed(response.code).contains(", 42"));
}

#[cfg(feature = "glsl")]
#[test]
fn a_failed_request_still_names_its_includes() {
    let folder = tempfile::tempdir().unwrap();
    let (main, included) = (folder.path().join("a.comp"), folder.path().join("b.glsl"));
    let text = "#version 450\n#include \"b.glsl\"\n";
    let mut options = Options::default();
    options.spec.push(("missing".into(), "1".into()));
    for (body, is_valid) in [("void main() { x; }", false), ("void main() {}", true)] {
        std::fs::write(&included, body).unwrap();
        let response = compile(text, main.to_str().unwrap(), &options, Target::SpirV);
        assert!(matches!(&response.includes[..], [path] if path.ends_with("b.glsl")));
        match response.code {
            Err(Error::Source(_)) => assert!(!is_valid),
            Err(Error::Spec(_)) => assert!(is_valid),
            other => panic!("{other:?}"),
        }
    }
}
