//! Builds a program that is well defined by construction.
//!
//! - Every loop counts to a small bound, every index and divisor is masked or guarded, and no
//!   undefined value is ever looked at.
//! - Every float that can be reused is *tame*: finite, and at most [`arithmetic::TAME`] in size.
//! - An invocation has its own element of each shared variable, and reads another's only between
//!   two barriers. Those, and derivatives, stand only where control flow is uniform.
//!
//! A program is a tree of *parts*, each with dice of its own. To shrink it is to build it again
//! without some of them.

mod arithmetic;
mod control;
mod declare;
mod effects;
mod images;
mod loops;
mod memory;
mod types;
mod values;

use std::collections::BTreeSet;

use lapidary_ir::{Builder, Func, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

use self::control::Frame;
use self::declare::Builtins;
use self::memory::Place;
use crate::Program;
use crate::dice::Dice;

/// What a function's code can use.
#[derive(Clone, Copy)]
enum Item {
    Value(Value),
    /// A `u32` that is the same in every invocation.
    Uniform(Value),
    /// An integer that is below a small bound.
    Index {
        value: Value,
        bound: u32,
    },
    /// A condition that has been branched on.
    Tested(Value),
    Place(Place),
    /// A pointer to a storage image.
    Image(Value),
    /// A buffer with one narrow scalar for each invocation.
    Narrow(Value),
    Function(Callee),
}

#[derive(Clone, Copy)]
struct Callee {
    func: Func,
    /// Whether it may be called only where control flow is uniform.
    uniform: bool,
    /// About how many instructions one call runs.
    cost: u32,
    /// See [`Function::is_formula`].
    is_formula: bool,
}

/// What holds for a whole program. Programs that differ in these reach more than one mixture does.
struct Style {
    /// The minor version of SPIR-V.
    minor: u8,
    fragment: bool,
    /// Whether it has barriers or derivatives, and so no invocation ends early on its own.
    uniform: bool,
    /// The weight of constants among the kinds of value.
    constants: u32,
    /// The weight of loads and stores.
    memory: u32,
    /// The chance in a hundred that a value is observed as soon as it is made. That shows more
    /// faults, but leaves less to remove.
    watchful: u32,
}

struct Generator<'a> {
    module: Module,
    style: Style,
    dice: Dice,
    omitted: &'a BTreeSet<u64>,
    parts: Vec<u64>,
    /// The types that this program works in.
    palette: Vec<Type>,
    builtins: Option<Builtins>,
    /// What is in scope, each with its key for [`Dice::choose`].
    scope: Vec<(u64, Item)>,
    /// The keys of the parameters of labels.
    keys: FxHashMap<Value, u64>,
    /// How deep in an expression the current value is.
    depth: u32,
    function: Function,
    /// How many more constants to make before one that [`Self::nearly_again`] changes.
    twist: Option<u32>,
}

/// The function that is being built.
#[derive(Default)]
struct Function {
    body: Vec<Value>,
    result: Option<Type>,
    uniform: bool,
    /// Whether it sees no globals and observes nothing, so that a call may fold to a constant.
    is_formula: bool,
    open: Vec<Frame>,
    /// How often the current place may run in one call.
    trips: u32,
    cost: u32,
}

/// The program of this seed, less the `omitted` parts.
fn program(seed: u64, omitted: &BTreeSet<u64>) -> Program {
    let mut dice = Dice::new(seed);
    let style = Style {
        minor: dice.pick(&[0, 3, 4, 5, 6]),
        fragment: dice.percent(25),
        uniform: dice.percent(30),
        constants: dice.pick(&[10, 25, 80]),
        memory: dice.pick(&[5, 20, 40]),
        watchful: dice.pick(&[0, 0, 5, 20]),
    };
    let mut generator = Generator {
        module: Module::default(),
        style,
        dice,
        omitted,
        parts: Vec::new(),
        palette: Vec::new(),
        builtins: None,
        scope: Vec::new(),
        keys: FxHashMap::default(),
        depth: 0,
        function: Function::default(),
        twist: None,
    };
    let inputs = generator.declare();
    Program { module: generator.module, inputs, parts: generator.parts }
}

impl Generator<'_> {
    /// Builds a part, unless it is omitted. Either way the choices after it are the same.
    fn part<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let id = self.dice.next();
        if self.omitted.contains(&id) {
            return None;
        }
        self.parts.push(id);
        Some(self.with_dice(id, build))
    }

    /// Builds what cannot be omitted, but must not disturb the choices after it.
    fn apart<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let seed = self.dice.next();
        self.with_dice(seed, build)
    }

    fn with_dice<T>(&mut self, seed: u64, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.dice, Dice::new(seed));
        let built = build(self);
        self.dice = outer;
        built
    }

    /// Builds what this seed has built before, perhaps with one constant changed: what may be
    /// merged, and what may not.
    fn nearly_again<T>(&mut self, seed: u64, build: impl FnOnce(&mut Self) -> T) -> T {
        self.twist = self.dice.percent(50).then(|| self.dice.below(3));
        let built = self.with_dice(seed, build);
        self.twist = None;
        built
    }

    /// Builds up to `most` parts of one kind.
    fn parts<T>(&mut self, most: u32, mut build: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.dice.below(most + 1)).filter_map(|_| self.part(&mut build)).collect()
    }

    /// Builds a part with this chance in a hundred.
    fn perhaps<T>(&mut self, chance: u32, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.dice.percent(chance) { self.part(build) } else { None }
    }

    fn offer(&mut self, item: Item) {
        self.scope.push((self.dice.next(), item));
    }

    /// One of the things in scope that `fits` makes something of.
    fn choose<T>(&mut self, fits: impl Fn(&Module, Item) -> Option<T>) -> Option<T> {
        let module = &self.module;
        self.dice
            .choose(self.scope.iter().filter_map(|&(key, item)| Some((key, fits(module, item)?))))
    }

    fn builder(&mut self) -> Builder<'_> {
        self.function.cost += self.function.trips;
        Builder::new(&mut self.module, &mut self.function.body)
    }

    fn inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.builder().inst(op, ty, operands)
    }

    fn same(&mut self, op: Op, operands: &[Value]) -> Value {
        self.builder().same(op, operands)
    }

    /// `value op constant`, with the constant in every lane.
    fn with(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.module.splat(self.module[value].ty, bits);
        self.same(op, &[value, constant])
    }

    /// The same for a comparison of scalars.
    fn compare(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let constant = self.module.splat(self.module[value].ty, bits);
        self.inst(op, Type::BOOL, &[value, constant])
    }
}

impl Program {
    /// The program of this seed.
    pub fn new(seed: u64) -> Self {
        program(seed, &BTreeSet::new())
    }

    /// The program of this seed, with no part left whose loss would keep `fails` true.
    pub(crate) fn shrunk(seed: u64, mut fails: impl FnMut(&Self) -> bool) -> Self {
        let (mut omitted, mut smallest) = (BTreeSet::new(), Self::new(seed));
        loop {
            let before = omitted.len();
            for part in smallest.parts.clone() {
                if smallest.parts.contains(&part) {
                    omitted.insert(part);
                    match program(seed, &omitted) {
                        smaller if fails(&smaller) => smallest = smaller,
                        _ => _ = omitted.remove(&part),
                    }
                }
            }
            if omitted.len() == before {
                return smallest;
            }
        }
    }
}
