//! Keeps glslang and naga within their stack, whose overflow would abort the process.
//!
//! Both recurse over the syntax tree, which a chain of operators deepens as much as brackets do, and
//! from a declaration to those that it names. The tokens of a text bound how far, so one that is too
//! deep is refused, and any other is compiled on a thread with stack enough for it.

use std::panic::resume_unwind;
use std::thread;

use super::options::Language;

const MAX_LEVELS: usize = 50_000;

/// Only the pages that are used take memory. Unoptimised code has far larger frames.
const BASE_BYTES: usize = 64 << 20;
const BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 32 << 10 } else { 8 << 10 };

/// Does a front end's work on a text that is so many levels deep.
pub(super) fn on_stack_for<T: Send>(
    levels: usize,
    work: impl FnOnce() -> T + Send,
) -> Result<T, String> {
    let thread = thread::Builder::new().stack_size(BASE_BYTES + levels * BYTES_PER_LEVEL);
    thread::scope(|scope| match thread.spawn_scoped(scope, work) {
        Ok(thread) => Ok(thread.join().unwrap_or_else(|panic| resume_unwind(panic))),
        Err(error) => Err(format!("cannot start a thread for the front end: {error}")),
    })
}

/// The text within a pair of brackets, or the whole of it.
#[derive(Default)]
struct Group {
    /// Whether its commas divide items. GLSL's other commas are operators.
    is_list: bool,
    /// The levels that lie around it, as far as they are known when it opens.
    outside: usize,
    /// The operators of the statement or item at hand, and the depth of its deepest group.
    operators: usize,
    inner: usize,
    /// The depth of the deepest statement or item that has ended.
    deepest: usize,
    /// Whether the statement at hand declares constants.
    is_const: bool,
}

impl Group {
    fn end_item(&mut self) {
        self.deepest = self.deepest.max(self.operators + self.inner);
        (self.operators, self.inner) = (0, 0);
    }
}

/// How many levels deep a text may be, unless that is past the limit.
pub(super) fn levels(text: &str, language: Language) -> Result<usize, String> {
    let is_wgsl = language == Language::Wgsl;
    let (mut group, mut around) = (Group::default(), Vec::new());
    let (mut previous, mut declarations, mut in_directive) = ("", 0, false);
    // glslang writes out a constant that specialisation computes wherever another uses it.
    let chains_constants =
        !is_wgsl && ["constant_id", "_x_id", "_y_id", "_z_id"].iter().any(|it| text.contains(it));
    let (mut levels, mut constants) = (0, 0);
    for token in tokens(text, is_wgsl) {
        match token {
            "const" => group.is_const = chains_constants,
            ";" if std::mem::take(&mut group.is_const) => {
                constants += group.operators + group.inner
            }
            _ => {}
        }
        match token {
            "#" => in_directive = !is_wgsl,
            "\n" if std::mem::take(&mut in_directive) => group.end_item(),
            "\n" => continue,
            // The statement goes on, one level down.
            "else" => group.operators += 1,
            _ if matches!(previous, ";" | "}") && !matches!(token, "." | "[") => group.end_item(),
            _ => {}
        }
        match token {
            "(" | "[" | "{" => {
                let is_list = match token {
                    "(" => previous == "]" || is_name(previous),
                    "{" => previous == "=" || group.is_list,
                    _ => false,
                };
                // Each index in `a[i][j]` is an operator too.
                group.operators += usize::from(token == "[");
                let outside = group.outside + group.operators + 1;
                around.push(std::mem::replace(
                    &mut group,
                    Group { is_list, outside, ..Group::default() },
                ));
            }
            ")" | "]" | "}" if let Some(outer) = around.pop() => {
                group.end_item();
                group = Group { inner: outer.inner.max(group.deepest + 1), ..outer };
            }
            "," if is_wgsl || group.is_list => group.end_item(),
            "alias" | "const" | "fn" | "override" | "struct" | "var" if around.is_empty() => {
                declarations += usize::from(is_wgsl);
            }
            ";" | "#" | "\n" => {}
            _ => group.operators += usize::from(!token.starts_with(is_in_word)),
        }
        levels = levels.max(group.outside + group.operators + group.inner);
        previous = token;
        within_limit(levels, "operators and brackets deep, in one expression or statement")?;
        within_limit(constants, "operators in all its declarations of constants")?;
        within_limit(declarations, "declarations at module scope")?;
    }
    Ok(levels + constants + declarations)
}

fn within_limit(count: usize, what: &str) -> Result<(), String> {
    if count > MAX_LEVELS {
        Err(format!("it is over the limit of {MAX_LEVELS} {what}"))
    } else {
        Ok(())
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || !c.is_ascii()
}

/// Whether a token may name a function, a constructor or a macro.
fn is_name(token: &str) -> bool {
    token.starts_with(is_in_word)
        && !["case", "do", "else", "for", "if", "return", "switch", "while"].contains(&token)
}

/// Words, numbers, operators, brackets and line ends.
fn tokens(mut text: &str, is_wgsl: bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let until = |ends: fn(char) -> bool| text.find(ends).unwrap_or(text.len());
            let (length, is_token) = match *text.as_bytes() {
                [] => return None,
                [b' ' | b'\t', ..] => (1, false),
                [b'\\', b'\n', ..] => (2, false),
                [b'/', b'/', ..] if is_wgsl => (until(ends_wgsl_line), false),
                [b'/', b'/', ..] => (until(|c| c == '\n'), false),
                [b'/', b'*', ..] => (block_comment(text.as_bytes(), is_wgsl), false),
                [b'0'..=b'9', ..] => (number(text), true),
                [a, b, ..] if is_pair(a, b) => (2, true),
                _ => (until(|c| !is_in_word(c)).max(1), true),
            };
            let token;
            (token, text) = text.split_at(length);
            if is_token {
                return Some(token);
            }
        }
    })
}

fn ends_wgsl_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Whether two characters are one operator.
fn is_pair(a: u8, b: u8) -> bool {
    b == b'=' && b"<>=!".contains(&a) || a == b && b"<>&|^".contains(&a)
}

/// The length of a number, with its point. Any later point is a swizzle's.
fn number(text: &str) -> usize {
    let mut has_point = false;
    let ends = |c| !is_in_word(c) && (c != '.' || std::mem::replace(&mut has_point, true));
    text.find(ends).unwrap_or(text.len())
}

/// The length of the comment at the start of a text.
fn block_comment(text: &[u8], nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match text[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each of GLSL and WGSL takes a text with its `*` repeated past the limit.
    fn takes(frame: &str, part: &str) -> [bool; 2] {
        let text = frame.replace('*', &part.repeat(MAX_LEVELS + 1));
        [Language::Glsl, Language::Wgsl].map(|language| levels(&text, language).is_ok())
    }

    #[test]
    fn chains_and_nests_are_deep() {
        for part in ["a + ", "f(a, b) + ", "(", "!", "a.", "[0]", "if (a) { b; }\nelse "] {
            assert_eq!(takes("{ x = *; }", part), [false; 2], "{part}");
        }
        let half = "a + ".repeat(MAX_LEVELS / 2);
        assert!(levels(&format!("f({half} a, b) + {half} a"), Language::Glsl).is_err());
        assert_eq!(takes("x = (*a);", "a, "), [false, true]);
        assert!(!takes("layout(constant_id = 0) const int a = 1; *", "const int b = a;")[0]);
        assert!(takes("*", "const int b = a;")[0]);
        assert_eq!(takes("*", "alias a = b;"), [true, false]);
    }

    #[test]
    fn lists_statements_and_comments_are_not() {
        for (frame, part) in [
            ("x = float[](*0);", "-1.0, "),
            ("x = {*};", "{-1, 2}, "),
            ("{*}", "x += 1; if (a) { b; } else { c; }"),
            ("// *\n", "="),
        ] {
            assert_eq!(takes(frame, part), [true; 2], "{part}");
        }
        assert!(takes("*", "#define A -1\n")[0]);
    }
}
