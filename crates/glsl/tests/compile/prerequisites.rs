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
