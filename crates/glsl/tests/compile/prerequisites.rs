//! The versions that stages need, and extensions that are not supported.

use crate::{attempt, refused, stage, valid};

#[test]
fn a_stage_needs_a_version_that_has_it() {
    let shader =
        |extension, version| stage(extension, format!("#version {version}\nvoid main() {{}}"));
    for (extension, old, new) in
        [("vert", "130", "140"), ("frag", "300 es", "310 es"), ("comp", "410", "420")]
    {
        refused(shader(extension, old), &format!("needs `#version {new}`"));
        valid(shader(extension, new));
    }
    refused(shader("rgen", "320 es"), "does not exist in GLSL ES");
}

#[test]
fn an_unsupported_extension_is_an_error_if_it_is_required_or_the_shader_fails() {
    let outcome = |behaviour: &str, body: &str| {
        let text = format!("#version 450\n#extension GL_X_y : {behaviour}\nvoid main() {{{body}}}");
        let (module, messages) = attempt(stage("comp", text));
        let said =
            messages.lines().find_map(|it| it.strip_suffix(": extension not supported: GL_X_y"));
        (module.is_some(), said.unwrap_or_default().replace("shader:2: ", ""))
    };
    assert_eq!(outcome("require", ""), (false, "error".into()));
    assert_eq!(outcome("enable", "yX();"), (false, "error".into()));
    assert_eq!(outcome("enable", "\n#ifdef GL_X_y\nyX();\n#endif\n"), (true, "warning".into()));
    assert_eq!(outcome("disable", ""), (true, "".into()));
}

#[test]
fn an_extension_has_a_macro_where_it_does_in_glslang() {
    let is_defined = |version: &str, name: &str| {
        let text = format!("#version {version}\n#ifdef GL_{name}\nvoid main() {{}}\n#endif");
        crate::attempt(text).0.is_some()
    };
    let names =
        ["KHR_shader_subgroup_basic", "EXT_multiview", "ARB_shader_clock", "OES_texture_buffer"];
    assert_eq!(names.map(|it| is_defined("450", it)), [true, true, false, false]);
    assert_eq!(names.map(|it| is_defined("310 es", it)), [false, true, false, true]);
}

#[test]
fn the_compatibility_profile_is_refused() {
    crate::refused("#version 450 compatibility\nvoid main() {}", "no `compatibility` profile");
    crate::valid("#version 450 core\nvoid main() {}");
}
