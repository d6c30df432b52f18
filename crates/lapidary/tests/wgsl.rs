//! The WGSL front end.

use lapidary::source::{Error, Options, Stage, TargetEnv, compile};

const PAIR: &str = "override grey = 0.75;
@vertex fn vs1() -> @builtin(position) vec4f {
    return vec4f(0.25);
}
@fragment fn fs1() -> @location(0) vec4f {
    return vec4f(grey);
}
";

fn words(text: &str, change: impl FnOnce(&mut Options)) -> Result<Vec<u32>, Error> {
    let mut options = Options::default();
    change(&mut options);
    Ok(compile(text, "a.wgsl", &options)?.words)
}

/// Whether the vertex and the fragment shader's names and constants are in the module.
fn contents(words: Vec<u32>) -> [bool; 4] {
    let [vs, fs] = [*b"vs1\0", *b"fs1\0"].map(u32::from_le_bytes);
    [vs, 0.25f32.to_bits(), fs, 0.75f32.to_bits()].map(|word| words.contains(&word))
}

#[test]
fn entry_points_are_all_kept_or_chosen() {
    assert_eq!(words(PAIR, |_| ()).map(contents), Ok([true; 4]));
    let by_name = words(PAIR, |options| options.entry = Some("vs1".into()));
    assert_eq!(by_name.map(contents), Ok([true, true, false, false]));
    let by_stage = words(PAIR, |options| options.stage = Some(Stage::Fragment));
    assert_eq!(by_stage.map(contents), Ok([false, false, true, true]));
    let error = words(PAIR, |options| options.entry = Some("main".into())).unwrap_err();
    assert_eq!(
        error.to_string(),
        "error: a.wgsl: there is no entry point `main` among `vs1`, `fs1`"
    );
}

#[test]
fn how_a_file_is_saved_does_not_matter() {
    let saved = format!("\u{feff}// größe 灰色\n{PAIR}").replace('\n', " \r\n");
    assert_eq!(words(saved.trim_end(), |_| ()).unwrap(), words(PAIR, |_| ()).unwrap());
}

#[test]
fn the_target_sets_the_version() {
    let module = words(PAIR, |options| options.target_env = TargetEnv::Vulkan1_2).unwrap();
    assert_eq!(module[1], 0x1_0400);
    let error = words(PAIR, |options| options.target_env = TargetEnv::OpenGl).unwrap_err();
    assert!(error.to_string().contains("Vulkan only"));
}

#[test]
fn errors_of_parsing_and_of_validation_show_their_line() {
    for wrong in ["return vec4f(gray);", "return vec3f(grey).xy;", "_ = dpdx(1u); return vec4f();"]
    {
        let error = words(&PAIR.replace("return vec4f(grey);", wrong), |_| ()).unwrap_err();
        assert_eq!(error.diagnostics[0].line, Some(6), "{error}");
        assert!(error.to_string().contains(&format!("6 |     {wrong}")), "{error}");
    }
    let error = words(&PAIR.replace(" = 0.75", ": f32"), |_| ()).unwrap_err();
    assert!(error.to_string().contains("grey"), "{error}");
}

#[test]
fn only_what_a_buffer_holds_has_a_stride() {
    let text = "var<workgroup> near: array<vec2u, 4>;
        @group(0) @binding(0) var<storage, read_write> far: array<array<vec4u, 2>>;
        @compute @workgroup_size(1) fn main() { far[0][0].x = near[1].y; }";
    let module = words(text, |_| ()).unwrap();
    let (decorate, array_stride) = (4 << 16 | 71, 6);
    let strides = module.windows(4).filter(|inst| inst[0] == decorate && inst[2] == array_stride);
    assert_eq!(strides.map(|inst| inst[3]).collect::<Vec<_>>(), [16, 32]);
}

#[test]
fn the_options_set_overrides() {
    let set = |key: &str, lenient| {
        let mut options = Options::default();
        (options.spec, options.ignore_unknown_spec) = (vec![(key.into(), "0.125".into())], lenient);
        compile(PAIR, "a.wgsl", &options)
            .map(|it| (it.words.contains(&0.125f32.to_bits()), it.overridden))
    };
    assert_eq!(set("grey", false), Ok((true, vec!["grey".into()])));
    assert_eq!(set("gray", true), Ok((false, vec![])));
    assert!(set("gray", false).unwrap_err().to_string().contains("the shader has grey (f32)"));
}

#[test]
fn a_feature_that_the_target_lacks_is_refused() {
    let text = PAIR.replace("vec4f(grey)", "vec4f(subgroupAdd(grey))");
    assert!(words(&text, |_| ()).unwrap_err().to_string().contains("--target-env vulkan1.1"));
    words(&text, |options| options.target_env = TargetEnv::Vulkan1_1).unwrap();
}

#[test]
fn an_expression_at_the_limit_needs_no_stack_of_the_callers() {
    let sum = |terms| {
        PAIR.replace("vec4f(0.25)", &vec!["p"; terms].join(" + "))
            .replace("vs1()", "vs1(@location(0) p: vec4f)")
    };
    words(&sum(49_900), |_| ()).unwrap();
    assert!(words(&sum(50_100), |_| ()).unwrap_err().to_string().contains("over the limit"));
}
