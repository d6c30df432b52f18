//! Builds the IR from SPIR-V.
//!
//! Declarations are read in order. Functions are first cut into [blocks], which [flow] then visits
//! in the order of their constructs, so that definitions come before uses.

/// Returns from the reader because the module breaks a rule.
macro_rules! invalid {
    ($($cause:tt)*) => { return Err($crate::read::Refusal::invalid(format_args!($($cause)*))) };
}

/// Returns from the reader because the module, though perhaps valid, is beyond it.
macro_rules! unsupported {
    ($($cause:tt)*) => { return Err($crate::read::Refusal::unsupported(format_args!($($cause)*))) };
}

mod annotations;
mod blocks;
mod calls;
mod common;
mod debug;
mod declarations;
mod flow;
mod ids;
mod illegal;
mod instruction;
mod loops;
mod scopes;
mod switch;
mod texture;
mod types;
mod words;

use std::fmt;

use lapidary_grammar::{Capability, Opcode, instructions};
use lapidary_ir::{Header, Line, Module, Table, Type, Value};
use rustc_hash::FxHashMap;

use self::words::{Raw, Words};
use crate::header::{MAGIC, MAX_BOUND};

const HEADER_WORDS: usize = 5;
const MAX_BYTES: usize = 256 << 20;
/// Room is made for at most so many words at first, so that refusing a huge module takes little.
const MAX_RESERVED_WORDS: usize = 4 << 20;
const USUAL_TYPES: usize = 64;

/// A module that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// Its IR.
    pub module: Module,
    /// The names of the debug instruction sets whose instructions were left out.
    pub dropped: Vec<String>,
}

/// Why a module was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It is not valid SPIR-V, or is past a limit.
    #[error("word {offset}: {cause}")]
    Invalid {
        /// Where the faulty instruction starts, in words.
        offset: usize,
        /// What is wrong.
        cause: String,
    },
    /// It may be valid, but uses something that the IR cannot carry.
    #[error(
        "lapidary does not support {0}; compile the shader without that, or give it to another tool, such as spirv-opt"
    )]
    Unsupported(String),
}

/// Reads a module in either byte order.
pub fn read(words: &[u32]) -> Result<Input, ReadError> {
    read_as(words, false)
}

/// Also accepts the ill-typed code of HLSL compilers. The pass `fix-storage-classes` must come first.
pub fn read_before_legalisation(words: &[u32]) -> Result<Input, ReadError> {
    read_as(words, true)
}

/// The generator and the capabilities of a module that need not be readable otherwise.
pub fn peek_header(words: &[u32]) -> Header {
    let mut header = Header::default();
    header.generator = words.get(2).copied().unwrap_or(0);
    let capabilities = instructions(words).take_while(|it| it.1 == Opcode::Capability);
    header.capabilities.extend(capabilities.flat_map(|it| it.2).map(|&it| Capability(it)));
    header
}

fn read_as(words: &[u32], may_be_illegal: bool) -> Result<Input, ReadError> {
    if words.first() == Some(&MAGIC.swap_bytes()) && size_of_val(words) <= MAX_BYTES {
        let words: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
        return read_as(&words, may_be_illegal);
    }
    let mut reader = Reader { words, may_be_illegal, ..Reader::default() };
    match reader.read() {
        Ok(()) => Ok(Input { module: reader.module, dropped: reader.dropped }),
        Err(refusal) => Err(match *refusal {
            Refusal::Invalid(cause) => ReadError::Invalid { offset: reader.offset, cause },
            Refusal::Unsupported(cause) => ReadError::Unsupported(cause),
        }),
    }
}

/// A [`ReadError`] that has no offset yet. It travels boxed, so that results stay in registers.
enum Refusal {
    Invalid(String),
    Unsupported(String),
}

impl Refusal {
    #[cold]
    fn invalid(cause: fmt::Arguments) -> Box<Self> {
        Box::new(Self::Invalid(cause.to_string()))
    }

    #[cold]
    fn unsupported(cause: fmt::Arguments) -> Box<Self> {
        Box::new(Self::Unsupported(cause.to_string()))
    }
}

type Parsed<T = ()> = Result<T, Box<Refusal>>;

#[derive(Default)]
struct Reader<'a> {
    words: &'a [u32],
    may_be_illegal: bool,
    /// Where the instruction at hand starts.
    offset: usize,
    module: Module,
    dropped: Vec<String>,
    ids: ids::Ids,
    annotations: annotations::Annotations<'a>,
    /// Entry points and their modes, which name what is defined later.
    entry_points: Vec<Raw<'a>>,
    has_memory_model: bool,
    /// What each pointer type points to, if anything, once a forward pointer has made that worth finding.
    pointees: FxHashMap<u32, Option<u32>>,
    /// How many structs deep each struct is.
    struct_depths: Table<u32, Type>,
    /// The structs made for the results of `Modf` and `Frexp`.
    pairs: FxHashMap<[Type; 2], Type>,

    /// The globals, and later the body of the function at hand.
    body: Vec<Value>,
    line: Option<Line>,
    debug: debug::State<'a>,
    blocks: blocks::Blocks<'a>,
    calls: calls::Calls,
    flow: flow::Flow,
    scopes: scopes::Scopes,
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Parsed {
        self.header()?;
        let mut offset = HEADER_WORDS;
        while offset < self.words.len() {
            let raw = self.raw(offset)?;
            if raw.opcode == Opcode::Function {
                break;
            }
            self.declaration(raw)?;
            offset = raw.end();
        }
        // The room that was reserved stays for the functions.
        self.module.globals.append(&mut self.body);

        let pending_functions = self.outline_functions(offset)?;
        for pending_function in &pending_functions {
            self.function(pending_function)?;
        }
        self.finish_declarations()?;
        self.refuse_recursion(&pending_functions)?;
        self.finish_debug_info();
        Ok(())
    }

    fn header(&mut self) -> Parsed {
        if size_of_val(self.words) > MAX_BYTES {
            invalid!("the module is larger than 256 MiB");
        }
        if self.words.first() != Some(&MAGIC) {
            invalid!("this is not SPIR-V: it does not start with the magic number");
        }
        let &[_, version, generator, bound, _, ..] = self.words else {
            invalid!("the module ends inside its header");
        };
        let (major, minor) = match version.to_be_bytes() {
            [0, 1, minor @ 0..=6, 0] => (1, minor),
            [0, major @ 1..=255, minor, 0] => {
                unsupported!("SPIR-V version {major}.{minor}")
            }
            _ => {
                self.offset = 1;
                invalid!("{version:#010x} is not a version of SPIR-V");
            }
        };
        if bound > MAX_BOUND {
            self.offset = 3;
            invalid!("the id bound {bound} is above the limit of {MAX_BOUND}");
        }
        self.module.header.version = (major, minor);
        self.module.header.generator = generator;

        // An instruction takes about four words, and more than half of them are operands.
        let words = self.words.len().min(MAX_RESERVED_WORDS);
        let values = words / 3;
        self.module.reserve(values, words * 2 / 3);
        self.module.names.resize(values);
        self.module.type_names.resize(USUAL_TYPES);
        self.struct_depths.resize(USUAL_TYPES);
        self.ids = ids::Ids::new(bound, self.words.len());
        self.scopes = scopes::Scopes::new(values);
        self.annotations = annotations::Annotations::with_capacity(values / 6 + 16);
        self.body.reserve(values / 2);
        Ok(())
    }

    /// The instruction at `offset`, which from now on takes the blame.
    #[inline]
    fn raw(&mut self, offset: usize) -> Parsed<Raw<'a>> {
        self.offset = offset;
        let first = self.words[offset];
        let (opcode, count) = (Opcode(first & 0xffff), (first >> 16) as usize);
        match self.words.get(offset + 1..offset + count) {
            Some(words) => Ok(Raw { opcode, offset, words: Words(words) }),
            None if count == 0 => invalid!("an instruction has a word count of 0"),
            None => invalid!("the module ends inside an instruction: it may be truncated"),
        }
    }
}
