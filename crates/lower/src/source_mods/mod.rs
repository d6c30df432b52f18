//! `source-mods`: a view in which operands carry swizzles, negation and `abs`, and results saturation.
//!
//! ```text
//! %a = fabs %x
//! %n = fneg %a                     =>    %s = fadd.sat -|%x|, %y
//! %t = fadd %n, %y
//! %s = fclamp %t, 0.0, 1.0
//! ```
//!
//! It is the last step for a back end. No pass knows modifiers, so the view cannot be optimised.

mod fold;

use lapidary_ir::text::{self, Markup};
use lapidary_ir::verify::{self, Fault};
use lapidary_ir::{Builder, Class, Effect, Flags, Module, Op, Table, Value};
use lapidary_options::lower::{Modifiers, SourceMods};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What `inst` can carry on `value`, which is one of its operands or itself.
fn allowed(options: &SourceMods, module: &Module, inst: Value, value: Value) -> Modifiers {
    let (op, shape) = (module[inst].op, module.types.shape(module[value].ty));
    if op.effect() == Effect::Control || op == Op::Call || op.keeps_signs() {
        return Modifiers::empty();
    }
    let mut allowed = (options.takes)(op);
    allowed.set(Modifiers::SATURATE, op == Op::Copy || allowed.contains(Modifiers::SATURATE));
    if !options.abs_on_three_sources && op.is_arithmetic() && module.operands(inst).len() >= 3 {
        allowed -= Modifiers::FLOAT_ABS | Modifiers::INT_ABS;
    }
    let of_type = match shape.class {
        Class::Other => return Modifiers::empty(),
        _ if shape.bits == 64 && !options.wide => Modifiers::empty(),
        Class::Bool => Modifiers::empty(),
        Class::Int => Modifiers::INT_NEGATE | Modifiers::INT_ABS,
        Class::Float => Modifiers::FLOAT_NEGATE | Modifiers::FLOAT_ABS | Modifiers::SATURATE,
    };
    allowed & options.modifiers & (of_type | Modifiers::SWIZZLE)
}

/// The lanes that an operand takes from its value. A scalar has lane 0 alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    lanes: [u8; 4],
    len: u8,
}

impl Swizzle {
    fn identity(len: u8) -> Self {
        Self {
            lanes: std::array::from_fn(|lane| if lane < len.into() { lane as u8 } else { 0 }),
            len,
        }
    }

    /// For each lane of the operand, the lane of the value.
    pub fn lanes(&self) -> &[u8] {
        &self.lanes[..self.len.into()]
    }
}

/// An operand: some lanes of a value, then perhaps their magnitude, then perhaps negated. The
/// value's type says whether those are done on floats or on integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The value.
    pub value: Value,
    /// Its lanes. There are none if it is no scalar or vector.
    pub swizzle: Swizzle,
    /// Whether the magnitude is taken.
    pub abs: bool,
    /// Whether it is negated.
    pub negate: bool,
}

impl Source {
    /// A value as it is.
    pub fn plain(module: &Module, value: Value) -> Self {
        let swizzle = Swizzle::identity(module.types.shape(module[value].ty).lanes);
        Self { value, swizzle, abs: false, negate: false }
    }

    /// The modifiers that it has.
    pub fn modifiers(&self, module: &Module) -> Modifiers {
        let (negate, abs) = match module.types.shape(module[self.value].ty).class {
            Class::Int => (Modifiers::INT_NEGATE, Modifiers::INT_ABS),
            _ => (Modifiers::FLOAT_NEGATE, Modifiers::FLOAT_ABS),
        };
        let swizzles = self.swizzle != Self::plain(module, self.value).swizzle;
        let all = [(swizzles, Modifiers::SWIZZLE), (self.abs, abs), (self.negate, negate)];
        all.into_iter().filter_map(|(has, modifier)| has.then_some(modifier)).collect()
    }
}

/// How many instructions were folded away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Negations.
    pub negates: u32,
    /// Magnitudes.
    pub abs: u32,
    /// Saturations that went into the instruction that makes the value.
    pub saturates: u32,
    /// Extracts, shuffles and constructs.
    pub swizzles: u32,
}

/// A module with its modifiers folded.
#[derive(Clone, Debug)]
pub struct Folded {
    module: Module,
    options: SourceMods,
    /// By instruction and position. The values in them are not kept up to date: the module's are.
    sources: FxHashMap<(Value, usize), Source>,
    saturated: Table<bool>,
    counts: Counts,
}

impl Folded {
    /// A view in which nothing is folded.
    pub fn plain(module: Module) -> Self {
        let mut options = SourceMods::default();
        options.modifiers = Modifiers::empty();
        Self {
            module,
            options,
            sources: FxHashMap::default(),
            saturated: Table::new(),
            counts: Counts::default(),
        }
    }

    /// The instructions that are left. Their operands are the values under the modifiers, so their
    /// types need not fit: ask [`Self::source`] for each. [`Liveness`](lapidary_analysis::liveness::Liveness),
    /// [`Variables`](lapidary_analysis::variables::Variables) and [`Divergence`](lapidary_analysis::divergence::Divergence) work on it.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// An operand of an instruction, with its modifiers.
    ///
    /// # Panics
    /// If the instruction has no such operand.
    pub fn source(&self, inst: Value, position: usize) -> Source {
        let value = self.module.operands(inst)[position];
        match self.sources.get(&(inst, position)) {
            Some(&source) => Source { value, ..source },
            None => Source::plain(&self.module, value),
        }
    }

    /// Whether the result of an instruction is saturated.
    pub fn saturates(&self, inst: Value) -> bool {
        self.saturated[inst]
    }

    /// How much was folded, for the figures of `cargo xtask lower`.
    #[doc(hidden)]
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The view as text, with operands like `-|%x.yx|` and operations like `fadd.sat`.
    pub fn print(&self) -> String {
        text::print_marked(&self.module, self)
    }

    /// Checks that the options allow each modifier, and that the types fit.
    pub fn verify(&self) -> Result<(), Fault> {
        let module = &self.module;
        for &inst in module.functions.values().flat_map(|function| &function.body) {
            let allows =
                |value, modifiers| allowed(&self.options, module, inst, value).contains(modifiers);
            let mut sources = (0..module.operands(inst).len()).map(|at| self.source(inst, at));
            if !sources.all(|source| allows(source.value, source.modifiers(module)))
                || (self.saturates(inst) && !allows(inst, Modifiers::SATURATE))
            {
                let cause = "it has a modifier that the options do not allow";
                return Err(Fault::new(module, inst, cause));
            }
        }
        verify::module(&self.unfold())
    }

    /// An ordinary module with an instruction for each modifier, which the interpreter can run.
    pub fn unfold(&self) -> Module {
        let mut module = self.module.clone();
        for func in module.functions.keys() {
            let mut body = Vec::new();
            let mut b = Builder::new(&mut module, &mut body);
            for &inst in &self.module.functions[func].body {
                for position in 0..b.module.operands(inst).len() {
                    b.module.operands_mut(inst)[position] =
                        spell(&mut b, self.source(inst, position));
                }
                if self.saturates(inst) {
                    let unclamped = b.module.duplicate(inst);
                    b.body.push(unclamped);
                    let [zero, one] = fold::unit_bounds(b.module, self.module[inst].ty);
                    (b.module[inst].op, b.module[inst].flags) = (Op::NClamp, Flags::empty());
                    b.module.set_operands(inst, &[unclamped, zero, one]);
                }
                b.body.push(inst);
            }
            module.functions[func].body = body;
        }
        module
    }
}

fn spell(b: &mut Builder, source: Source) -> Value {
    let (mut value, lanes) = (source.value, source.swizzle.lanes());
    let (ty, shape) = (b.module[value].ty, b.module.types.shape(b.module[value].ty));
    if source.modifiers(b.module).contains(Modifiers::SWIZZLE) {
        let part =
            |&lane: &u8| if shape.lanes == 1 { value } else { b.extract(value, &[lane.into()]) };
        let parts: SmallVec<[Value; 4]> = lanes.iter().map(part).collect();
        let ty = b.module.types.vector(b.module.types.lane(ty), lanes.len() as u8);
        value = if let [only] = parts[..] { only } else { b.inst(Op::Construct, ty, &parts) };
    }
    let ops = if shape.class == Class::Int { [Op::SAbs, Op::INeg] } else { [Op::FAbs, Op::FNeg] };
    let steps = ops.into_iter().zip([source.abs, source.negate]).filter(|step| step.1);
    steps.fold(value, |value, (op, _)| b.same(op, &[value]))
}

impl Markup for Folded {
    fn suffix(&self, inst: Value) -> &str {
        if self.saturates(inst) { ".sat" } else { "" }
    }

    fn operand(&self, inst: Value, position: usize, mut text: String) -> String {
        let Some(source) = self.sources.get(&(inst, position)) else { return text };
        if self.source(inst, position).modifiers(&self.module).contains(Modifiers::SWIZZLE) {
            text.push('.');
            text.extend(
                source.swizzle.lanes().iter().map(|&lane| b"xyzw"[usize::from(lane)] as char),
            );
        }
        let (sign, bar) = (if source.negate { "-" } else { "" }, if source.abs { "|" } else { "" });
        format!("{sign}{bar}{text}{bar}")
    }
}
