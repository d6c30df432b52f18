//! Piglit's parser tests: single shaders, each of which a compiler must accept or must refuse.
//!
//! They are written for OpenGL's own compilers, so glslang is the judge of what holds for SPIR-V,
//! and piglit's verdict settles only who is right where we and glslang are at odds.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use lapidary_judges::spirv_tools::{Layout, SpirvTools};
use lapidary_judges::{Judges, files};
use rayon::prelude::*;
use regex::Regex;

use super::ENV;
use super::compile::{self, Compiler, OPENGL, VULKAN};
use super::install::Piglit;
use super::script::{Source, Stage};
use crate::check::Check;
use crate::expectations::{Exception, Expectations, Status};
use crate::front_end;
use crate::validator::Validator;

/// The sample is one in so many.
const SAMPLE_EVERY: usize = 8;

struct Test {
    name: String,
    stage: Stage,
    api: &'static str,
    source: Source,
    /// What piglit says.
    is_valid: bool,
}

/// Fails if we give an invalid module. The expectations hold the verdicts.
pub fn check(full: bool, expected: &Expectations) -> Result<()> {
    let (judges, piglit) = (Judges::install()?, Piglit::install()?);
    let tools = SpirvTools::load(&judges)?;
    let names = files::list(&piglit.home())?.into_par_iter();
    let tests = names.map(|name| read(&piglit, name)).collect::<Result<Vec<_>>>()?.into_iter();
    let tests: Vec<_> = tests.flatten().step_by(if full { 1 } else { SAMPLE_EVERY }).collect();
    ensure!(!tests.is_empty(), "piglit has no parser tests");

    let (validator, mut agreed, mut faults) = (Validator::new(&tools)?, 0, 0);
    for api in [OPENGL, VULKAN] {
        let glslang = Compiler::new(&judges, api)?;
        let tests: Vec<_> = tests.iter().filter(|test| test.api == api).collect();
        glslang.prepare(tests.iter().map(|test| (&test.stage, &test.source)))?;
        let all: Vec<_> = tests.par_iter().map(|test| judge(test, &glslang, &validator)).collect();
        for (test, found) in tests.iter().zip(all) {
            match found {
                Ok(found) => {
                    agreed += usize::from(found.is_none());
                    expected.report(Check::GlslParser, &test.name, found);
                }
                Err(fault) => {
                    println!("  {}\n      {fault:#}", test.name);
                    faults += 1;
                }
            }
        }
    }
    let share = 100.0 * agreed as f64 / tests.len() as f64;
    println!(
        "\nparser tests: we agree with glslang on {agreed} of {}, or {share:.1}%",
        tests.len()
    );
    ensure!(faults == 0, "{faults} tests give an invalid module or a panic");
    Ok(())
}

fn judge(test: &Test, glslang: &Compiler, validator: &Validator) -> Result<Option<Exception>> {
    let env = if test.api == OPENGL { ENV } else { test.api };
    let validate = |words: &[u32]| validator.check(words, env, Layout::Scalar);
    let (Source::Glsl(text) | Source::Assembly(text)) = &test.source;
    let how = compile::invocation(test.stage, test.api);
    let ours = front_end::load(text.as_bytes(), &how, &front_end::options(&how)?)?;
    if let Ok(shader) = &ours {
        front_end::modules(shader)?.iter().try_for_each(|words| validate(words))?;
    }
    let (status, message) = match (ours, glslang.module(test.stage, &test.source)?) {
        (Ok(_), Ok(_)) | (Err(_), Err(_)) => return Ok(None),
        (Err(_), Ok(theirs)) if validate(&theirs).is_err() => {
            (Status::Inconclusive, "we refuse it, and glslang's module is invalid".into())
        }
        (Err(message), Ok(_)) if test.is_valid => (Status::Refused, message),
        (Err(_), Ok(_)) => {
            (Status::Inconclusive, "we and piglit refuse it, but not glslang".into())
        }
        (Ok(_), Err(message)) if test.is_valid => {
            (Status::Inconclusive, format!("we and piglit accept it, but glslang gives {message}"))
        }
        (Ok(_), Err(message)) => {
            (Status::Differs, format!("we accept it, but glslang gives {message}"))
        }
    };
    Ok(Some(status.because(message)))
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// The test in a file, if it holds one in a version that compiles to SPIR-V.
fn read(piglit: &Piglit, name: String) -> Result<Option<Test>> {
    static EXPECTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"expect_result:\s*(\w+)"));
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^\s*#\s*version\s+(?:(330|4[0-6]0)|140|150|3[12]0\s+es)\b"));
    let has_extension = |stage: &Stage| name.rsplit('.').next() == Some(stage.extension());
    let Some(stage) = Stage::ALL.into_iter().find(has_extension) else { return Ok(None) };
    let text = String::from_utf8_lossy(&files::read(&piglit.home().join(&name))?).into_owned();
    let (Some(expected), Some(version)) = (EXPECTED.captures(&text), VERSION.captures(&text))
    else {
        return Ok(None);
    };
    // OpenGL allows more, such as loose uniforms, but its SPIR-V starts at desktop version 330.
    let api = if version.get(1).is_some() { OPENGL } else { VULKAN };
    let (source, is_valid) = (Source::Glsl(complete(&text, stage)), &expected[1] == "pass");
    Ok(Some(Test { name, stage, api, source, is_valid }))
}

/// A module is a whole stage, where piglit compiles any part of one. This adds what only a whole
/// stage needs, and drops the comments that glslang does not allow before the version of ES.
fn complete(text: &str, stage: Stage) -> String {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\A(?:\s|//.*|/\*(?:[^*]|\*+[^*/])*\*+/)*(#\s*version\s+3[12]0\s+es\b)")
    });
    static PARTS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        [
            (r"\bmain\s*\(", "void main() {}"),
            (r"\b(points|lines|triangles)(_adjacency)?\b[^;]*\bin\s*;", "layout(triangles) in;"),
            (r"\b(points|line_strip|triangle_strip)\b[^;]*\bout\s*;", "layout(points) out;"),
            ("max_vertices", "layout(max_vertices = 3) out;"),
        ]
        .map(|(sign, part)| (pattern(sign), part))
    });
    let needed = if stage == Stage::Geometry { &PARTS[..] } else { &PARTS[..1] };
    let lacking = needed.iter().filter(|(sign, _)| !sign.is_match(text));
    lacking.fold(HEADING.replace(text, "$1").into(), |text: String, (_, part)| text + "\n" + part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_stage_lacks_is_added() {
        let whole = "// a\n#version 150\nvoid main() {}";
        assert_eq!(complete(whole, Stage::Vertex), whole);
        assert_eq!(
            complete("/* a */ // b\n#version 310 es\nlayout(lines) in;", Stage::Geometry),
            "#version 310 es\nlayout(lines) in;\nvoid main() {}\nlayout(points) out;\n\
             layout(max_vertices = 3) out;"
        );
    }
}
