//! Writes compiled rules as Rust, so that the built-in ones cost nothing at start-up.

use std::fmt::Write;

use crate::{Index, Rule, RuleSet};

impl RuleSet {
    /// A constant Rust expression for the set, for a build script to write.
    pub fn to_rust(&self) -> String {
        let mut rules = String::new();
        for Rule { pattern, guard, replacement, needs, kinds, fast, growth, text } in &*self.rules {
            let (needs, kinds) = (needs.bits(), kinds.map(|kinds| kinds.bits()));
            let kinds = kinds.map(|bits| format!("Kinds::from_bits_retain({bits})")).join(", ");
            _ = writeln!(
                rules,
                "Rule {{ pattern: {pattern}, guard: {guard}, replacement: {replacement}, \
                 needs: lapidary_ir::Flags::from_bits_retain({needs}), kinds: [{kinds}], \
                 fast: {fast}, growth: {growth}, text: {text} }},"
            );
        }
        // A variant prints without its type's name, which the field's name gives.
        let nodes: String = self.nodes.iter().map(|node| format!("Node::{node:?},\n")).collect();
        let nodes = nodes
            .replace("op: ", "op: lapidary_ir::Op::")
            .replace("query: ", "query: lapidary_rules::Query::")
            .replace("literal: ", "literal: lapidary_rules::Literal::");
        let Index { roots, rules: bits, columns, width, cells } = &self.index;
        let index = format!(
            "Index {{ roots: Borrowed(&{roots:?}), rules: Borrowed(&{bits:?}), \
             columns: Borrowed(&{columns:?}), width: {width}, cells: Borrowed(&{cells:?}) }}"
        );
        format!(
            "{{ use {{lapidary_rules::{{Index, Kinds, Node, Rule, RuleSet}}, std::borrow::Cow::Borrowed}};\n\
             RuleSet {{ nodes: Borrowed(const {{ &[{nodes}] }}), rules: Borrowed(const {{ &[{rules}] }}), \
             index: {index}, text: Borrowed({:?}) }} }}",
            self.text
        )
    }
}
