//! Known bits and ranges, worked out when a guard asks and then remembered.
//!
//! A fact holds for every lane. Where SPIR-V leaves a value undefined, it holds for the value that
//! devices tend to give. Nothing is known of a parameter, so no search goes round a loop.

mod built_in;
mod float;
mod int;

use lapidary_ir::eval::Format;
use lapidary_ir::float::FloatEnv;
use lapidary_ir::{Class, Flags, Module, Op, Value};
use rustc_hash::FxHashMap;

pub use float::FloatFacts;
pub use int::IntFacts;

/// How far one question may reach back. Answers are kept, so the next one starts from there.
const MAX_DEPTH: u8 = 8;

/// The answers so far, for one module.
#[derive(Debug)]
pub struct Facts {
    env: FloatEnv,
    ints: FxHashMap<Value, IntFacts>,
    floats: FxHashMap<Value, FloatFacts>,
    depth: u8,
}

impl Facts {
    /// No answers yet.
    pub fn new(env: FloatEnv) -> Self {
        Self { env, ints: FxHashMap::default(), floats: FxHashMap::default(), depth: 0 }
    }

    /// What is known about an integer or a vector of them.
    pub fn int(&mut self, module: &Module, value: Value) -> IntFacts {
        let value = module.resolved(value);
        let bits = module.types.shape(module[value].ty).bits;
        if let Some(lane) = module.bits(value) {
            return IntFacts::exactly(lane, bits);
        }
        if let Some(&facts) = self.ints.get(&value) {
            return facts;
        }
        if !self.may_look_into(module, value) {
            return IntFacts::unknown(bits);
        }
        self.depth += 1;
        let facts = match sources(module, value) {
            Some(sources) => {
                sources.iter().map(|&part| self.int(module, part)).reduce(IntFacts::join)
            }
            None => self.derive_int(module, value, bits),
        };
        self.depth -= 1;
        // A relaxed integer may be cut to 16 bits.
        let survives = |facts: &IntFacts| {
            !module[value].flags.contains(Flags::RELAXED) || facts.unsigned.1 <= i16::MAX as u64
        };
        let facts = built_in::facts(module, value).or(facts).filter(survives);
        remember(&mut self.ints, module, value, facts.unwrap_or(IntFacts::unknown(bits)))
    }

    /// What is known about a float or a vector of them.
    pub fn float(&mut self, module: &Module, value: Value) -> FloatFacts {
        let value = module.resolved(value);
        if let Some(lane) = module.bits(value) {
            let format = Format::ieee(module.types.shape(module[value].ty).bits);
            return FloatFacts::exactly(format.decode(lane)).coarsened();
        }
        if let Some(&facts) = self.floats.get(&value) {
            return facts;
        }
        if !self.may_look_into(module, value) {
            return FloatFacts::UNKNOWN;
        }
        self.depth += 1;
        let facts = match sources(module, value) {
            Some(sources) => {
                sources.iter().map(|&part| self.float(module, part)).reduce(FloatFacts::join)
            }
            None => self.derive_float(module, value).map(FloatFacts::coarsened),
        };
        self.depth -= 1;
        remember(&mut self.floats, module, value, facts.unwrap_or(FloatFacts::UNKNOWN))
    }

    fn may_look_into(&self, module: &Module, value: Value) -> bool {
        self.depth < MAX_DEPTH
            && module[value].op != Op::Param
            && !module[value].flags.contains(Flags::DECORATED)
    }
}

fn remember<T: Copy>(
    known: &mut FxHashMap<Value, T>,
    module: &Module,
    value: Value,
    facts: T,
) -> T {
    // Many sweeps ask nothing, and few ask about more values than this.
    if known.is_empty() {
        known.reserve(module.value_count() / 64 + 16);
    }
    known.insert(value, facts);
    facts
}

/// The scalars and vectors that all of a value's lanes come from, if it only moves lanes.
fn sources(module: &Module, value: Value) -> Option<&[Value]> {
    let operands = module.operands(value);
    let is_undefined = |&lane: &Value| module.word(lane) == Some(u32::MAX);
    match module[value].op {
        Op::Composite | Op::Construct | Op::Copy => Some(operands),
        Op::Select => Some(&operands[1..]),
        Op::Insert => Some(&operands[..2]),
        Op::Shuffle if !operands[2..].iter().any(is_undefined) => Some(&operands[..2]),
        Op::Extract if module.types.shape(module[operands[0]].ty).class != Class::Other => {
            Some(&operands[..1])
        }
        _ => None,
    }
}
