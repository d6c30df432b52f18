//! Code that is as deep as it may be fits a small stack.

use lapidary_glsl::limits::{EXPRESSION_DEPTH, NESTING};

use crate::{attempt, stage};

/// The library gives a debug build, whose frames are larger, a stack of its own.
const STACK: usize = if cfg!(debug_assertions) { 16 << 20 } else { 2 << 20 };

/// The messages about an operand within loops and so many of one operation.
fn messages(loops: usize, (open, close): (&str, &str), count: usize) -> String {
    let text = format!(
        "#version 450\nshared int i, a[2]; void main() {{ {} {}i{}; }}",
        "while (i > 0)".repeat(loops),
        open.repeat(count),
        close.repeat(count)
    );
    let thread = std::thread::Builder::new().stack_size(STACK);
    thread.spawn(|| attempt(stage("comp", text)).1).unwrap().join().unwrap()
}

#[test]
fn statements_operators_and_calls_share_one_limit() {
    for (loops, operation, weight) in [
        (0, ("abs(", ")"), 6),
        (0, ("int(", ")"), 6),
        (0, ("a[", "]"), 2),
        (0, ("true ? i : ", ""), 2),
        (NESTING / 2, ("abs(", ")"), 6),
        (NESTING - 10, ("", ".x"), 2),
    ] {
        // The innermost statement and operand count too.
        let most = (EXPRESSION_DEPTH - loops - 3) / weight;
        assert_eq!(messages(loops, operation, most), "", "{operation:?}");
        assert!(messages(loops, operation, most + 1).contains("too deep"), "{operation:?}");
    }
}
