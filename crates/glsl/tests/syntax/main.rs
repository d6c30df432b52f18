//! The preprocessor and the parser, through their public interface.

mod includes;
mod limits;
mod parser;
mod preprocessor;
mod text;

use std::path::Path;

use lapidary_glsl::{Environment, Include, Included, Preprocessed, Resolver, parse, preprocess};

/// Files in memory, by name.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Resolver for Files<'_> {
    fn resolve(&self, include: Include) -> Result<Included, String> {
        let &(name, text) = self.0.iter().find(|it| it.0 == include.name).ok_or("it is missing")?;
        Ok(Included { path: name.into(), identity: name.into(), text: text.into() })
    }
}

fn run(
    text: impl AsRef<[u8]>,
    defines: &[(&str, Option<&str>)],
    files: &[(&str, &str)],
) -> Preprocessed {
    let defines =
        Vec::from_iter(defines.iter().map(|&(name, body)| (name.into(), body.map(String::from))));
    let predefined = &|name: &str, _| (name == "VULKAN").then_some(100);
    preprocess(
        Path::new("a.frag"),
        text.as_ref(),
        Environment {
            defines: &defines,
            preamble: "",
            version: None,
            resolver: &Files(files),
            predefined,
        },
    )
}

/// Its tokens, with one space between them.
fn spelt(shader: &Preprocessed) -> String {
    assert!(!shader.has_failed(), "{}", shader.show(&shader.diagnostics));
    Vec::from_iter(shader.tokens.iter().map(|it| it.text(&shader.symbols)))
        .join(" ")
        .trim_end()
        .into()
}

fn expanded(text: impl AsRef<[u8]>) -> String {
    spelt(&run(text, &[], &[]))
}

/// All that the preprocessor says, or if it finds no error, all that the parser says.
fn messages(shader: &Preprocessed) -> String {
    match shader.has_failed() {
        true => shader.show(&shader.diagnostics),
        false => shader.show(&parse(shader).err().unwrap_or_default()),
    }
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, cause: &str) {
    let messages = messages(&run(text, &[], &[]));
    let errors = Vec::from_iter(messages.lines().filter(|line| line.contains(": error: ")));
    assert!(
        matches!(errors[..], [only] if only.contains(cause)),
        "not `{cause}` alone:\n{messages}"
    );
}
