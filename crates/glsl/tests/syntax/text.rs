//! A preprocessed shader as text, and the stage that it names.

use lapidary_glsl::{Preprocessed, Stage};

use crate::{run, spelt};

/// The file and the line of each token but the last.
fn places(shader: &Preprocessed) -> Vec<String> {
    let positions = shader.tokens.iter().map(|it| shader.sources.position(it.location));
    let places = positions.map(|it| format!("{}:{}:{}", it.path.display(), it.string, it.line));
    places.take(shader.tokens.len() - 1).collect()
}

#[test]
fn the_text_keeps_lines_indents_and_directives() {
    let source = "#version 310 es\n#define F(a) (a+ 1)\n#extension E : warn // why\n\
        \t x  =F(2); /*\n*/ y\n#pragma optimize( off)\n#include \"b\"\nz";
    let expected = "#version 310 es\n#extension GL_GOOGLE_include_directive : enable\n#line 2\n\n\
        #extension E : warn\n\t x =(2+ 1);\ny\n#pragma optimize( off)\n\
        #line 2 \"b\"\nw\n#line 8 \"a.frag\"\nz\n";
    assert_eq!(run(source, &[], &[("b", "#pragma once\nw")]).text(), expected);
}

#[test]
fn the_text_reads_back_as_the_same_tokens_in_the_same_places() {
    let macros = "#define N 1\n#define E 1e\n#define M -\n#define S /\n#define I(a) a\n";
    let far = "\n".repeat(100);
    for version in ["", "#version 150\n", "#version 450\n"] {
        for body in [
            "I(a)I(b) N.x I(.)N E+1 M-a -M S/ S* I(<)I(<)=",
            "a\n#include <b>\nc\n#include <b>\n#include <b>\nd",
            "a\n#line 1\nb\n#line 7 3\nc\n#line 2 \"x y\"\nd",
            &format!("a{far}b"),
        ] {
            let shader = run(format!("{version}{macros}{body}"), &[], &[("b", "e\nf")]);
            let again = run(shader.text(), &[], &[]);
            assert_eq!(spelt(&again), spelt(&shader), "{}", shader.text());
            assert_eq!(places(&again), places(&shader), "{}", shader.text());
        }
    }
}

#[test]
fn arguments_that_change_places_add_no_directive() {
    assert_eq!(run("#define F(a, b) b a\nF(1,\n2) 3", &[], &[]).text(), "\n\n2 1 3\n");
}

#[test]
fn a_pragma_names_one_stage() {
    let stage = |text: &str| run(text, &[], &[]).stage().map_err(|error| error.message);
    let closest = "#pragma shader_stage( closest )\n";
    assert_eq!(stage(&closest.repeat(2)), Ok(Some(Stage::ClosestHit)));
    assert_eq!(stage(&format!("#pragma other(mesh)\n#if 0\n{closest}#endif")), Ok(None));
    assert!(stage("#pragma shader_stage(vert)").unwrap_err().contains("vertex"));
    let both = format!("{closest}#pragma shader_stage(miss)");
    assert!(stage(&both).unwrap_err().contains("only one stage"));
}
