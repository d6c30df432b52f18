//! Values as Vulkan gives them, and another size for workgroups.

use lapidary::{Error, Input, Optimizer, Options, Output, Target, Values, source};

fn shader(text: &str) -> String {
    format!("#version 450\nlayout(binding = 0) buffer B {{ uint o; }};\n{text}")
}

fn print(words: &[u32]) -> String {
    lapidary_ir::text::print(&lapidary_spirv::read(words).unwrap().module)
}

/// Specialises a prepared shader, and checks that compiling it with the size at once agrees.
fn resize(text: &str, env: &str, size: [u32; 3]) -> Result<([u32; 3], String), Error> {
    let (text, mut front_end, mut options) =
        (shader(text), source::Options::default(), Options::default());
    (front_end.target_env, options.reflect) = (env.parse().unwrap(), true);
    let input = Input::source(&text, "a.comp", &front_end);
    let prepared = Optimizer::new(options.clone()).prepare_loaded(&input.load(&options)?)?;
    let output = prepared.specialize(&Values::default().workgroup_size(size));
    options.workgroup_size = Some(size);
    let at_once = Optimizer::new(options).compile(input, Target::SpirV);
    assert_eq!(at_once.code.err().as_ref(), output.as_ref().err());
    let Output { words, reflection, .. } = output?;
    assert_eq!(at_once.reflection, reflection);
    Ok((reflection.unwrap().entry_points[0].workgroup_size.unwrap(), print(&words)))
}

#[test]
fn numbers_and_constants_both_take_a_size() {
    for env in ["vulkan1.0", "vulkan1.3"] {
        for layout in ["local_size_x = 2", "local_size_x_id = 0", "local_size_y_id = 7"] {
            let text = format!("layout({layout}, local_size_z = 3) in; void main() {{ o = 1; }}");
            assert_eq!(resize(&text, env, [8, 4, 0]).unwrap().0, [8, 4, 3], "{layout}");
        }
    }
}

#[test]
fn what_the_optimiser_knew_of_the_old_size_is_forgotten() {
    let text =
        "layout(local_size_x = 4) in; void main() { if (gl_LocalInvocationID.x > 5) o = 7; }";
    assert!(!resize(text, "vulkan1.0", [4, 1, 1]).unwrap().1.contains("store"));
    assert!(resize(text, "vulkan1.0", [8, 1, 1]).unwrap().1.contains("store"));
}

#[test]
fn code_that_reads_the_size_can_change_only_its_constants() {
    let text = "layout(local_size_x_id = 0, local_size_y = 2) in;
        void main() { o = gl_WorkGroupSize.x * gl_WorkGroupSize.y; }";
    assert!(resize(text, "vulkan1.0", [21, 2, 0]).unwrap().1.contains(", 42"));
    assert!(matches!(resize(text, "vulkan1.0", [21, 3, 0]), Err(Error::Spec(_))));
}

#[test]
fn a_size_that_cannot_be_had_is_refused() {
    let quads = "#extension GL_KHR_compute_shader_derivatives : require
        layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsKHR) in; void main() {}";
    assert!(resize(quads, "vulkan1.1", [4, 2, 1]).is_ok());
    assert!(matches!(resize(quads, "vulkan1.1", [3, 2, 1]), Err(Error::Spec(_))));
}

#[test]
fn data_has_the_size_of_its_type_and_may_be_for_no_constant() {
    let text = shader("layout(constant_id = 1) const double D = 0; void main() { o = uint(D); }");
    let words = source::compile(&text, "a.comp", &Default::default()).unwrap().words;
    let prepared = Optimizer::new(Options::default()).prepare(&words).unwrap();
    let values = Values::default().spec_data(2, &[0]);
    let output = prepared.specialize(&values.clone().spec_data(1, &9f64.to_ne_bytes())).unwrap();
    assert!(output.warnings.is_empty() && print(&output.words).contains(", 9"));
    assert!(prepared.specialize(&values.spec_data(1, &9f32.to_ne_bytes())).is_err());
}

#[test]
fn glslangs_built_in_changes_with_the_mode_unless_the_code_reads_it() {
    let resize = |stored: &str| {
        let text = format!(
            "capability Shader
             declare <4, 1, 1> [BuiltIn(WorkgroupSize)]
             var @all: Workgroup u32x3
             entry GLCompute @main [LocalSize(4, 1, 1)]
             fn @main() {{ store @all, {stored} }}"
        );
        let words = source::compile(&text, "a.lir", &Default::default()).unwrap().words;
        let mut options = Options::default();
        (options.workgroup_size, options.level) = (Some([8, 2, 0]), lapidary::Level::None);
        Optimizer::new(options).run(&words).map(|output| print(&output.words))
    };
    let text = resize("<5, 1, 1>").unwrap();
    assert!(text.contains("declare <8, 2, 1>") && text.contains("LocalSize(8, 2, 1)"), "{text}");
    assert!(matches!(resize("<4, 1, 1>"), Err(Error::Spec(_))));
}
