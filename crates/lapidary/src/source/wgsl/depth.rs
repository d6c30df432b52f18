//! Keeps naga within its stack, whose overflow would abort the process.
//!
//! It recurses over the syntax tree, which a chain of operators deepens as much as brackets do, and
//! from a declaration to those that it names. The tokens of a text bound how far, so one that is too
//! deep is refused, and any other is compiled on a thread with stack enough for it.

use crate::source::stack;

const MAX_LEVELS: usize = 50_000;

/// Unoptimised code has far larger frames.
const BASE_BYTES: usize = 64 << 20;
const BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 32 << 10 } else { 8 << 10 };

/// Does naga's work on a text that is so many levels deep.
pub(super) fn on_stack_for<T: Send>(
    levels: usize,
    work: impl FnOnce() -> T + Send,
) -> Result<T, String> {
    stack::run(BASE_BYTES + levels * BYTES_PER_LEVEL, work)
}

/// The text within a pair of brackets, or the whole of it.
#[derive(Default)]
struct Group {
    /// The levels that lie around it, as far as they are known when it opens.
    outside: usize,
    /// The operators of the statement or item at hand, and the depth of its deepest group.
    operators: usize,
    inner: usize,
    /// The depth of the deepest statement or item that has ended.
    deepest: usize,
}

impl Group {
    fn end_item(&mut self) {
        self.deepest = self.deepest.max(self.operators + self.inner);
        (self.operators, self.inner) = (0, 0);
    }
}

/// How many levels deep a text may be, unless that is past the limit.
pub(super) fn levels(text: &str) -> Result<usize, String> {
    let (mut group, mut around) = (Group::default(), Vec::new());
    let (mut previous, mut declarations, mut levels) = ("", 0, 0);
    for token in tokens(text) {
        match token {
            // The statement goes on, one level down.
            "else" => group.operators += 1,
            _ if matches!(previous, ";" | "}") && !matches!(token, "." | "[") => group.end_item(),
            _ => {}
        }
        match token {
            "(" | "[" | "{" => {
                // Each index in `a[i][j]` is an operator too.
                group.operators += usize::from(token == "[");
                let outside = group.outside + group.operators + 1;
                around.push(std::mem::replace(&mut group, Group { outside, ..Group::default() }));
            }
            ")" | "]" | "}" if let Some(outer) = around.pop() => {
                group.end_item();
                group = Group { inner: outer.inner.max(group.deepest + 1), ..outer };
            }
            "," => group.end_item(),
            "alias" | "const" | "fn" | "override" | "struct" | "var" if around.is_empty() => {
                declarations += 1;
            }
            ";" => {}
            _ => group.operators += usize::from(!token.starts_with(is_in_word)),
        }
        levels = levels.max(group.outside + group.operators + group.inner);
        previous = token;
        within_limit(levels, "operators and brackets deep, in one expression or statement")?;
        within_limit(declarations, "declarations at module scope")?;
    }
    Ok(levels + declarations)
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

/// Words, numbers, operators and brackets.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let until = |ends: fn(char) -> bool| text.find(ends).unwrap_or(text.len());
            let (length, is_token) = match *text.as_bytes() {
                [] => return None,
                [b' ' | b'\t' | b'\n', ..] => (1, false),
                [b'/', b'/', ..] => (until(ends_line), false),
                [b'/', b'*', ..] => (block_comment(text.as_bytes()), false),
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

fn ends_line(c: char) -> bool {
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
fn block_comment(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match text[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a text is taken with its `*` repeated past the limit.
    fn takes(frame: &str, part: &str) -> bool {
        levels(&frame.replace('*', &part.repeat(MAX_LEVELS + 1))).is_ok()
    }

    #[test]
    fn chains_and_nests_are_deep() {
        for part in ["a + ", "f(a, b) + ", "(", "!", "a.", "[0]", "if (a) { b; }\nelse "] {
            assert!(!takes("{ x = *; }", part), "{part}");
        }
        let half = "a + ".repeat(MAX_LEVELS / 2);
        assert!(levels(&format!("f({half} a, b) + {half} a")).is_err());
        assert!(!takes("*", "alias a = b;"));
    }

    #[test]
    fn lists_statements_and_comments_are_not() {
        for (frame, part) in [
            ("x = array(*0);", "-1.0, "),
            ("{*}", "x += 1; if (a) { b; } else { c; }"),
            ("// *\n", "="),
        ] {
            assert!(takes(frame, part), "{part}");
        }
    }
}
