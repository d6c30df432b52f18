//! The text form: what prints parses back, and what is wrong is named.

use lapidary_ir::text::{parse, print};

/// Texts as the printer writes them, which between them use all of the syntax. They are also the
/// record of the format: a later version must still parse each.
const TEXTS: [&str; 3] = [
    include_str!("texts/control.lir"),
    include_str!("texts/declarations.lir"),
    include_str!("texts/textures.lir"),
];

fn reprint(text: &str) -> String {
    print(&parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

#[test]
fn printed_texts_come_back_unchanged() {
    for text in TEXTS {
        assert_eq!(reprint(text).lines().collect::<Vec<_>>(), text.lines().collect::<Vec<_>>());
    }
}
