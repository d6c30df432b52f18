//! Metadata: strings, constants, and tuples of those.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use super::module::{Module, Val};

/// A node, by its place in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Md(pub(super) u32);

/// A node that an instruction carries, and what kind of thing it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment(NonZeroU32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    String(String),
    Value(Val),
    Tuple(Vec<Option<Md>>),
    /// A tuple that starts with itself, so that it is merged with no other.
    Distinct(Vec<Option<Md>>),
}

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub named: Vec<(&'static str, Md)>,
    /// Each after its parts.
    pub(super) nodes: Vec<Node>,
    /// The kinds of attachment, by their numbers.
    pub(super) kinds: Vec<&'static str>,
    attachments: Vec<(u32, Md)>,
    interned: FxHashMap<Node, Md>,
}

impl Metadata {
    pub fn string(&mut self, text: &str) -> Md {
        self.intern(Node::String(text.into()))
    }

    pub fn value(&mut self, constant: Val) -> Md {
        self.intern(Node::Value(constant))
    }

    pub fn tuple(&mut self, parts: impl IntoIterator<Item: Into<Option<Md>>>) -> Md {
        self.intern(Node::Tuple(parts.into_iter().map(Into::into).collect()))
    }

    /// A tuple, or null in place of an empty one.
    pub fn list(&mut self, parts: Vec<Md>) -> Option<Md> {
        (!parts.is_empty()).then(|| self.tuple(parts))
    }

    pub fn distinct(&mut self, parts: &[Md]) -> Md {
        let itself = Md(self.nodes.len() as u32);
        self.nodes.push(Node::Distinct([itself].iter().chain(parts).copied().map(Some).collect()));
        itself
    }

    fn intern(&mut self, node: Node) -> Md {
        *self.interned.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Md(self.nodes.len() as u32 - 1)
        })
    }

    pub fn attachment(&mut self, kind: &'static str, node: Md) -> Attachment {
        let known = self.kinds.iter().position(|&it| it == kind).unwrap_or(self.kinds.len());
        self.kinds.resize(self.kinds.len().max(known + 1), kind);
        self.attachments.push((known as u32, node));
        Attachment(NonZeroU32::new(self.attachments.len() as u32).expect("one was just added"))
    }

    /// The number of its kind, and its node.
    pub(super) fn attached(&self, attachment: Attachment) -> (u32, Md) {
        self.attachments[attachment.0.get() as usize - 1]
    }
}

impl Module {
    /// A node that holds a constant of 32 bits.
    pub fn md_int(&mut self, number: u32) -> Md {
        let constant = self.int(number);
        self.metadata.value(constant)
    }

    /// A tuple of those.
    pub fn md_ints(&mut self, numbers: &[u32]) -> Md {
        let parts: Vec<_> = numbers.iter().map(|&it| self.md_int(it)).collect();
        self.metadata.tuple(parts)
    }
}
