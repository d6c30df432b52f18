//! Which capabilities and extensions a module needs.
//!
//! One walk over the words lists the [`Need`]s. Khronos's grammar gives those of each instruction
//! and enumerant, and [`prose`] and [`widths`] those that the specifications give only in their text.
//! [`check_declared`] looks for a need that the module does not meet, and [`trim`] for a
//! declaration that meets no need.
//!
//! A front end's module has no words yet, and passes must know its capabilities. So [`survey`] lists
//! the same needs from the IR, and [`declare_needs`] meets them.

mod check;
mod declare;
mod declared;
mod prose;
mod survey;
mod survey_declarations;
mod trim;
mod widths;

use lapidary_grammar::{
    Capability, Choice, EnumKind, Enumerant, Kind, Opcode, Operand, Requirement, choices,
    instructions,
};

pub use self::check::check_declared;
pub use self::declare::{NeedsVersion, declare_needs};
use self::declared::Declared;
pub use self::trim::trim;
use crate::definitions::{ById, Definitions};

/// Something that a module must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Want {
    /// Any one of these capabilities.
    AnyOf(&'static [Capability]),
    /// One of these capabilities. Which one is right may depend on the stage or on other things
    /// that are not looked at, so none may go.
    SomeOf(&'static [Capability]),
    /// Any one of these extensions.
    Extension(&'static [&'static str]),
    /// At least this minor version of SPIR-V.
    Version(u8),
}

/// Where `spirv-val` refuses a module that does not meet a need. Builds count on no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Checked {
    Always,
    InVulkan,
    /// Compilers may get it wrong unnoticed, but what meets it must stay.
    Never,
}

#[derive(Clone, Copy, Debug)]
struct Need {
    want: Want,
    checked: Checked,
    cause: Cause,
}

/// What has a need.
#[derive(Clone, Copy, Debug)]
enum Cause {
    Instruction(Opcode),
    Enumerant(EnumKind, &'static str),
    Other(&'static str),
}

bitflags::bitflags! {
    /// What is known of an id. A type has the widths of all its parts.
    #[derive(Clone, Copy, Default, PartialEq)]
    struct Facts: u8 {
        const INT8 = 1 << 0;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
        /// A float of 16 bits in another encoding.
        const OTHER16 = 1 << 3;
        const BUFFER_BLOCK = 1 << 4;
        const BLOCK = 1 << 5;
        const GLSL_SET = 1 << 6;
    }
}

/// How to pass over an instruction whose opcode has no more needs to tell.
#[derive(Clone, Copy, Default)]
struct Shortcut {
    /// It serves if the instruction has fewer words after its first, and so no enumerant or scope.
    limit: u16,
    /// How many of those words are its type and result.
    head: u16,
}

/// Only core opcodes have shortcuts.
const SHORTCUTS: usize = 512;

struct Scan<'a, F> {
    declared: &'a Declared,
    definitions: Definitions<'a>,
    facts: ById<Facts>,
    /// Whether the addressing model is `Logical`.
    is_logical: bool,
    has_vulkan_memory: bool,
    /// Whether there is a type of 8 or 16 bits that the module may not compute with.
    only_stores: bool,
    /// Where the instruction at hand starts.
    offset: usize,
    visit: F,
}

/// Visits the needs of a module's instructions, each with its offset. The words may be anything.
/// The needs of the capabilities themselves are [`Declared::needs_of`].
fn scan(words: &[u32], declared: &Declared, visit: impl FnMut(usize, Need)) {
    let (definitions, facts) = (Definitions::new(words), ById::new());
    let mut scan = Scan {
        declared,
        definitions,
        facts,
        is_logical: false,
        has_vulkan_memory: false,
        only_stores: false,
        offset: 0,
        visit,
    };
    let mut all = instructions(words).filter(|it| it.1 != Opcode::Capability).peekable();
    while let Some((offset, opcode, words)) = all.next_if(|it| it.1 != Opcode::Function) {
        // Names and lines are a large part of a module.
        if !matches!(opcode, Opcode::Name | Opcode::MemberName | Opcode::Line) {
            scan.grammar(offset, opcode, words);
            scan.declaration(opcode, words);
        }
    }
    let mut shortcuts = [Shortcut::default(); SHORTCUTS];
    for (offset, opcode, words) in all {
        let shortcut = shortcuts.get_mut(opcode.0 as usize);
        if let Some(&mut Shortcut { limit, head }) = shortcut
            && words.len() < limit.into()
        {
            scan.define(offset, words, head.into());
            continue;
        }
        let found = scan.grammar(offset, opcode, words);
        if let (false, Some(shortcut)) = (scan.operation(opcode, words), shortcut) {
            *shortcut = found;
        }
    }
}

impl<F: FnMut(usize, Need)> Scan<'_, F> {
    /// Visits the needs that the grammar gives an instruction.
    fn grammar(&mut self, offset: usize, opcode: Opcode, words: &[u32]) -> Shortcut {
        let Some(info) = opcode.info() else { return Shortcut::default() };
        let head = usize::from(info.has_type) + usize::from(info.has_result);
        self.offset = offset;
        self.define(offset, words, head);
        if let Some(requirement) = info.requirement() {
            self.opcode(opcode, requirement);
        }
        let is_choice = |operand: &Operand| matches!(operand.kind, Kind::Enum(_) | Kind::Scope);
        let first_choice = info.operands.iter().position(is_choice).map(|it| head + it);
        if first_choice.is_some_and(|at| at < words.len()) {
            // It is for the reader to refuse what does not fit the grammar.
            _ = choices(info.operands, &words[head..], |choice| match choice {
                Choice::Enumerant(kind, enumerant) => self.enumerant(kind, enumerant),
                Choice::Scope(id) => self.scope(opcode, id),
            });
        }
        Shortcut { limit: first_choice.map_or(u16::MAX, |at| at as u16 + 1), head: head as u16 }
    }

    /// The result is the last word of an instruction's head.
    #[inline]
    fn define(&mut self, offset: usize, words: &[u32], head: usize) {
        if let Some(&[.., result]) = words.get(..head) {
            self.definitions.define(result, offset);
        }
    }

    fn opcode(&mut self, opcode: Opcode, requirement: &'static Requirement) {
        let (cause, capabilities) = (Cause::Instruction(opcode), requirement.capabilities);
        if !capabilities.is_empty() {
            self.need(cause, Want::AnyOf(capabilities), self.is_opcode_checked(opcode));
        }
        if let Some(want) = self.declared.lacks_in_core(requirement) {
            self.need(cause, want, prose::is_version_checked(requirement));
        }
    }

    #[inline]
    fn enumerant(&mut self, kind: EnumKind, enumerant: &'static Enumerant) {
        let Some(requirement) = enumerant.requirement() else { return };
        let cause = Cause::Enumerant(kind, enumerant.name);
        let checked = self.is_enumerant_checked(kind, enumerant.value);
        if !requirement.capabilities.is_empty() {
            self.need(cause, Want::SomeOf(requirement.capabilities), checked);
        }
        if let Some(want) = self.declared.lacks_in_core(requirement) {
            self.need(cause, want, checked);
        }
    }

    fn need(&mut self, cause: Cause, want: Want, checked: Checked) {
        (self.visit)(self.offset, Need { want, checked, cause });
    }
}
