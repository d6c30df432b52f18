//! Static tables of the SPIR-V grammar: what each number is called, what a module must declare to
//! use it, and which words of an instruction are ids.
//!
//! `cargo xtask grammar` makes the tables from Khronos's JSON. Nothing is built at start-up.
//!
//! ```
//! use lapidary_grammar::{Opcode, Word, classify};
//!
//! // OpStore %7 %9 Aligned 16
//! let store = Opcode::Store.info().unwrap();
//! let mut ids = Vec::new();
//! classify(store.operands, &[7, 9, 2, 16], |word| {
//!     if let Word::Id(id) = word {
//!         ids.push(id);
//!     }
//! })?;
//! assert_eq!(ids, [7, 9]);
//! # Ok::<(), lapidary_grammar::Mismatch>(())
//! ```

#[macro_use]
mod names;
#[rustfmt::skip]
mod generated;
mod walk;

pub use generated::*;
pub use walk::{Choice, Mismatch, Word, choices, classify, instructions, string_length};

/// The name of the set of extended instructions that [`Glsl`] numbers.
pub const GLSL_SET: &str = "GLSL.std.450";

/// The name of the set of debug instructions that debuggers of shaders read, without its version.
pub const DEBUG_SET: &str = "NonSemantic.Shader.DebugInfo";

/// The shape of an instruction.
#[derive(Debug)]
pub struct Instruction {
    /// Its name, without `Op`.
    pub name: &'static str,
    /// The section of the specification that it is in.
    pub class: InstructionClass,
    /// Whether its first word is the type of its result.
    pub has_type: bool,
    /// Whether a result id comes next.
    pub has_result: bool,
    /// What follows the type and the result.
    ///
    /// For `SpecConstantOp` this is only the inner opcode, whose own operands describe the rest.
    pub operands: &'static [Operand],
    requirement: u16,
}

/// The grammar's classes of instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are sections of the specification")]
pub enum InstructionClass {
    Annotation,
    Arithmetic,
    Atomic,
    Barrier,
    Bit,
    Composite,
    ConstantCreation,
    ControlFlow,
    Conversion,
    Debug,
    Derivative,
    DeviceSideEnqueue,
    Extension,
    Function,
    Graph,
    Group,
    Image,
    Memory,
    Miscellaneous,
    ModeSetting,
    NonUniform,
    Pipe,
    Primitive,
    RelationalAndLogical,
    Tensor,
    TypeDeclaration,
    /// Only an extension describes it.
    Unclassed,
}

/// What a module must be or declare to use an instruction or an enumerant.
#[derive(Debug)]
pub struct Requirement {
    /// The minor number of the first version of SPIR-V that has it, if any does.
    pub since: Option<u8>,
    /// The extensions that bring it to other versions. One is enough.
    pub extensions: &'static [&'static str],
    /// The capabilities that enable it, of which one is enough. For a capability, these are the
    /// ones that it declares implicitly.
    pub capabilities: &'static [Capability],
}

impl Instruction {
    /// What it takes to use it, unless every module may.
    #[inline]
    pub fn requirement(&self) -> Option<&'static Requirement> {
        requirement(self.requirement)
    }
}

#[inline]
fn requirement(row: u16) -> Option<&'static Requirement> {
    (row != 0).then(|| &generated::REQUIREMENTS[usize::from(row)])
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// What its words mean.
    pub kind: Kind,
    /// How often it occurs.
    pub count: Count,
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// Once.
    One,
    /// Once, if any words are left.
    Optional,
    /// Until no words are left.
    Any,
}

/// What the words of an operand mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An id.
    Id,
    /// The id of an integer that is a [`Scope`].
    Scope,
    /// A one-word number.
    Literal,
    /// UTF-8 text that ends with a zero byte.
    String,
    /// A number as wide as its type, which takes all the words left.
    Number,
    /// A case of `Switch`. The literal is taken to be one word: a 64-bit selector makes it two,
    /// which only a caller that knows the types can tell.
    LiteralIdPair,
    /// An id, then a one-word number.
    IdLiteralPair,
    /// Two ids.
    IdIdPair,
    /// An enumerant or a mask of them, then their parameters.
    Enum(EnumKind),
}

/// A value of an enumeration, or a bit of a mask.
#[derive(Debug)]
pub struct Enumerant {
    /// Its name in the grammar.
    pub name: &'static str,
    /// Its value.
    pub value: u32,
    /// The operands that follow it.
    pub parameters: &'static [Operand],
    requirement: u16,
}

impl Enumerant {
    /// What it takes to use it, unless every module may.
    #[inline]
    pub fn requirement(&self) -> Option<&'static Requirement> {
        requirement(self.requirement)
    }
}

/// Whether any instruction or enumerant comes with the extension of this name.
pub fn is_extension(name: &str) -> bool {
    generated::REQUIREMENTS.iter().any(|requirement| requirement.extensions.contains(&name))
}

/// What the tables hold about one [`EnumKind`].
struct EnumTable {
    name: &'static str,
    is_mask: bool,
    /// Sorted by value.
    enumerants: &'static [Enumerant],
    aliases: &'static [(&'static str, u32)],
}

impl EnumTable {
    fn get(&self, value: u32) -> Option<&'static Enumerant> {
        // Values are sorted and distinct, and the usual ones count up from zero.
        let candidates =
            &self.enumerants[..self.enumerants.len().min(value.saturating_add(1) as usize)];
        candidates.last().filter(|last| last.value == value).or_else(|| {
            Some(&candidates[candidates.binary_search_by_key(&value, |it| it.value).ok()?])
        })
    }

    fn named(&self, name: &str) -> Option<&'static Enumerant> {
        let by_alias = || self.get(value_of_alias(self.aliases, name)?);
        self.enumerants.iter().find(|enumerant| enumerant.name == name).or_else(by_alias)
    }
}

fn value_of_alias(aliases: &[(&str, u32)], name: &str) -> Option<u32> {
    aliases.iter().find(|(alias, _)| *alias == name).map(|&(_, value)| value)
}

impl EnumKind {
    fn table(self) -> &'static EnumTable {
        &generated::ENUMS[self as usize]
    }

    /// Its name in the grammar.
    pub fn name(self) -> &'static str {
        self.table().name
    }

    /// Whether a word of this kind is a set of bits.
    pub fn is_mask(self) -> bool {
        self.table().is_mask
    }

    /// The enumerant with this value; for a mask, one bit or zero.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        self.table().get(value)
    }

    /// The enumerant with this name or alias.
    pub fn enumerant_named(self, name: &str) -> Option<&'static Enumerant> {
        self.table().named(name)
    }
}

impl Opcode {
    /// The shape of this instruction, if the grammar knows it.
    #[inline]
    #[doc(hidden)]
    pub fn info(self) -> Option<&'static Instruction> {
        // Vendors' opcodes lie in scattered runs, so the index has pages, and shares the empty one.
        let page = *generated::PAGE_OF_OPCODE.get(self.0 as usize / generated::PAGE_SIZE)?;
        let index = generated::PAGES[usize::from(page)][self.0 as usize % generated::PAGE_SIZE];
        generated::INSTRUCTIONS.get(usize::from(index))
    }

    /// Its class in the grammar.
    pub fn class(self) -> InstructionClass {
        self.info().map_or(InstructionClass::Unclassed, |info| info.class)
    }

    /// Its name, without `Op`.
    pub fn name(self) -> Option<&'static str> {
        Some(self.info()?.name)
    }

    /// The opcode with this name or alias, without `Op`.
    pub fn from_name(name: &str) -> Option<Self> {
        use generated::{INSTRUCTIONS, OPCODE_ALIASES, PAGE_OF_OPCODE, PAGE_SIZE, PAGES};
        let Some(index) = INSTRUCTIONS.iter().position(|it| it.name == name) else {
            return value_of_alias(OPCODE_ALIASES, name).map(Self);
        };
        // The reverse of `info`, which is far quicker than trying every opcode.
        let slot = PAGES.as_flattened().iter().position(|&it| usize::from(it) == index)?;
        let page = PAGE_OF_OPCODE.iter().position(|&it| usize::from(it) == slot / PAGE_SIZE)?;
        Some(Self((page * PAGE_SIZE + slot % PAGE_SIZE) as u32))
    }
}

impl Glsl {
    /// Its name in `GLSL.std.450`.
    pub fn name(self) -> Option<&'static str> {
        Some(self.info()?.name)
    }

    /// Its row of the grammar, if that knows it.
    pub fn info(self) -> Option<&'static Enumerant> {
        generated::GLSL.get(self.0)
    }
}

/// Whether a set of extended instructions is known to take only ids, and is none of debug info.
pub fn is_opaque_set(name: &str) -> bool {
    (name.starts_with("NonSemantic.") || name.starts_with("SPV_AMD_"))
        && !name.starts_with(DEBUG_SET)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_opcode_is_found_by_its_name() {
        let known: Vec<_> =
            (0..=0xffff).map(Opcode).filter(|opcode| opcode.info().is_some()).collect();
        assert_eq!(known.len(), generated::INSTRUCTIONS.len());
        for opcode in known {
            assert_eq!(Opcode::from_name(opcode.name().unwrap()), Some(opcode));
        }
    }

    #[test]
    fn numbers_are_those_of_the_specification() {
        assert_eq!(Opcode::IAdd, Opcode(128));
        assert_eq!(Opcode::TraceRayKHR.name(), Some("TraceRayKHR"));
        assert_eq!(Opcode::TypeRayQueryKHR.class(), InstructionClass::TypeDeclaration);
        assert_eq!(Glsl(37).name(), Some("FMin"));
        assert_eq!(ImageOperands::MinLod, ImageOperands(0x80));
    }

    #[test]
    fn requirements_are_those_of_the_specification() {
        assert!(Opcode::IAdd.info().unwrap().requirement().is_none());
        let dot = Opcode::SDot.info().unwrap().requirement().unwrap();
        assert_eq!((dot.since, dot.capabilities), (Some(6), &[Capability::DotProduct][..]));
        assert_eq!(dot.extensions, ["SPV_KHR_integer_dot_product"]);
    }

    #[test]
    fn an_alias_prints_as_the_main_name() {
        assert_eq!(Opcode::from_name("SDotKHR").unwrap().to_string(), "SDot");
        assert_eq!(Decoration::from_name("NonUniformEXT"), Some(Decoration::NonUniform));
        assert_eq!(format!("{:?}", Decoration::NonUniformEXT), "NonUniform");
    }

    #[test]
    fn unknown_numbers_print_as_numbers() {
        assert_eq!(Opcode(u32::MAX).to_string(), "4294967295");
        assert_eq!(StorageClass(999).to_string(), "999");
        assert_eq!(Dim::Dim2D.to_string(), "2D");
    }
}
