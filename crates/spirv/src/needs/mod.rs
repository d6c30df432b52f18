//! Which capabilities and extensions a module needs.
//!
//! One walk over the words lists the [`Need`]s. Khronos's grammar gives those of each instruction
//! and enumerant, and [`prose`] those that the specifications give only in their text.
//! [`check_declared`] looks for a need that the module does not meet, and [`trim`] for a
//! declaration that meets no need.

mod check;
mod declared;
mod prose;
mod trim;

use lapidary_grammar::{
    Capability, Choice, EnumKind, Enumerant, Kind, Opcode, Requirement, choices, instructions,
};

pub use self::check::check_declared;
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

struct Scan<'a, F> {
    declared: &'a Declared,
    definitions: Definitions<'a>,
    facts: ById<prose::Facts>,
    has_vulkan_memory: bool,
    /// Where the instruction at hand starts.
    offset: usize,
    visit: F,
}

/// Visits the needs of a module's instructions, each with its offset. The words may be anything.
/// The needs of the capabilities themselves are [`Declared::needs_of`].
fn scan(words: &[u32], declared: &Declared, visit: impl FnMut(usize, Need)) {
    let (definitions, facts) = (Definitions::new(words), ById::new());
    let mut scan =
        Scan { declared, definitions, facts, has_vulkan_memory: false, offset: 0, visit };
    for (offset, opcode, operands) in instructions(words) {
        scan.offset = offset;
        scan.instruction(opcode, operands);
    }
}

impl<F: FnMut(usize, Need)> Scan<'_, F> {
    #[inline]
    fn instruction(&mut self, opcode: Opcode, words: &[u32]) {
        let Some(info) = opcode.info().filter(|_| opcode != Opcode::Capability) else { return };
        let head = usize::from(info.has_type) + usize::from(info.has_result);
        let Some((head, operands)) = words.split_at_checked(head) else { return };
        if let Some(&result) = head.last() {
            self.definitions.define(result, self.offset);
        }
        if let Some(requirement) = info.requirement() {
            self.opcode(opcode, requirement);
        }
        let mut given = info.operands.iter().take(operands.len());
        if given.any(|operand| matches!(operand.kind, Kind::Enum(_) | Kind::Scope)) {
            // It is for the reader to refuse what does not fit the grammar.
            _ = choices(info.operands, operands, |choice| match choice {
                Choice::Enumerant(kind, enumerant) => self.enumerant(kind, enumerant),
                Choice::Scope(id) => self.scope(opcode, id),
            });
        }
        self.prose(opcode, words);
    }

    fn opcode(&mut self, opcode: Opcode, requirement: &'static Requirement) {
        let (cause, capabilities) = (Cause::Instruction(opcode), requirement.capabilities);
        if !capabilities.is_empty() {
            self.need(cause, Want::AnyOf(capabilities), self.is_opcode_checked(opcode));
        }
        // An instruction's own capability answers for the version. `Shader` is no one's own.
        let is_covered = !matches!(capabilities, [] | [Capability::Shader]);
        if let Some(want) = self.declared.lacks_in_core(requirement) {
            self.need(cause, want, if is_covered { Checked::Never } else { Checked::Always });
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
