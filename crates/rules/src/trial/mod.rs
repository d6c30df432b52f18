//! Tests a rule through the real matcher, on edge and random values.
//!
//! A replacement may add no undefined behaviour and no undefined lane. Where the pattern's result is
//! undefined it must still be the value that devices tend to give, since real shaders rely on that.

mod instance;
mod run;

use fastrand::Rng;
use lapidary_ir::eval::{self, Format};
use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::grammar::Capability;
use lapidary_ir::{Class, Flags, Module, Value, verify};

pub use instance::edge_values;
use instance::{Input, InstanceBuilder};
use run::{Lanes, Run};

use crate::{Environment, FloatFacts, Host, IntFacts, Kind, Rule, RuleSet, Target};

/// Values on which a rule is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Counterexample(String);

/// Tries a rule on so many instances of its pattern, and says how many of them it rewrote.
pub fn test(set: &RuleSet, rule: usize, trials: usize) -> Result<usize, Counterexample> {
    let (mut rewritten, mut rng) = (0, Rng::with_seed(1));
    generate(set, rule, trials, &mut |module, root, _, inputs| {
        let env = Environment::new(module, FloatEnv::new(module, Mode::Fast), Target::all());
        let mut host = Oracle { rule, inputs, seed: rng.u64(..) };
        let Some(rewrite) = set.rewrite(module, root, &env, &mut host) else { return Ok(()) };
        rewritten += 1;
        let is_valid = |&inst: &Value| verify::instruction(module, inst).is_ok();
        let fault = match rewrite.insts.iter().all(is_valid)
            && module[rewrite.result].ty == module[root].ty
        {
            true => compare(&set.rules[rule], module, inputs, root, rewrite.result),
            false => Some("the replacement is not well typed".into()),
        };
        let Some(fault) = fault else { return Ok(()) };
        let values = set.variables(rule).into_iter().zip(inputs).map(|(name, input)| {
            let lanes = Run::new(module, inputs).value(input.value);
            format!("{name}:{} = {}", input.kind.name(), show(input.kind, lanes.as_ref()))
        });
        Err(Counterexample(format!("with {}, {fault}", values.collect::<Vec<_>>().join(", "))))
    })?;
    Ok(rewritten)
}

/// Shows `visit` so many instances of a rule's pattern, as a list of instructions that ends with the
/// root. Their operands are constants, and parameters of no function.
pub fn instances(
    set: &RuleSet,
    rule: usize,
    count: usize,
    mut visit: impl FnMut(&mut Module, &[Value]),
) {
    _ = generate(set, rule, count, &mut |module, _, insts, _| {
        visit(module, insts);
        Ok(())
    });
}

type Visit<'a> =
    dyn FnMut(&mut Module, Value, &[Value], &[Input]) -> Result<(), Counterexample> + 'a;

fn generate(
    set: &RuleSet,
    rule: usize,
    count: usize,
    visit: &mut Visit,
) -> Result<(), Counterexample> {
    let (typings, lane_counts) = (set.typings(rule), set.lane_counts(rule));
    let (mut module, mut rng) = (Module::default(), Rng::with_seed(0));
    module.header.capabilities = vec![Capability::Int8, Capability::Int16, Capability::Float16];
    for trial in 0..count {
        // Scalars first, which give the plainest counterexample.
        let lane_counts =
            lane_counts.iter().take(if trial < count / 2 { 1 } else { lane_counts.len() });
        let (Some(&typing), Some(&vector_len)) = (rng.choice(&typings), rng.choice(lane_counts))
        else {
            break;
        };
        module.header.version = (1, rng.u8(3..=4));
        let (moderate, inputs, insts) =
            (set.rules[rule].changes_rounding(), Vec::new(), Vec::new());
        let mut builder = InstanceBuilder {
            set,
            module: &mut module,
            rng: &mut rng,
            typing,
            vector_len,
            moderate,
            inputs,
            insts,
        };
        let root = builder.pattern(set.rules[rule].pattern);
        visit(builder.module, root, &builder.insts, &builder.inputs)?;
    }
    Ok(())
}

fn compare(
    rule: &Rule,
    module: &Module,
    inputs: &[Input],
    root: Value,
    result: Value,
) -> Option<String> {
    let (mut old, mut new) = (Run::new(module, inputs), Run::new(module, inputs));
    let (before, after, kind) = (old.value(root)?, new.value(result), old.kind(root));
    if old.broken.intersects(rule.needs) {
        return None;
    }
    let inexact = rule.changes_rounding();
    // Sixteen bits overflow on moderate values.
    let overflowed = kind == Kind::F16 && !new.broken.is_empty();
    if inexact && (old.fragile || new.fragile || overflowed || before.iter().any(|lane| lane.1)) {
        return None;
    }
    let agrees = |(&(a, was_undefined), &(b, is_undefined)): (&(u64, bool), &(u64, bool))| {
        let is_alike = kind.class() == Class::Float && {
            let [x, y] = [a, b].map(|lane| Format::ieee(kind.bits()).decode(lane));
            (x.is_nan() && y.is_nan())
                || (x == y && rule.needs.contains(Flags::NO_SIGNED_ZERO))
                || (inexact && (x - y).abs() <= old.tolerance * old.magnitude)
        };
        (a == b || is_alike) && (was_undefined || !is_undefined)
    };
    if after.as_ref().is_some_and(|after| before.iter().zip(after).all(agrees)) {
        return None;
    }
    Some(format!(
        "the pattern gives {} and the replacement {}",
        show(kind, Some(&before)),
        show(kind, after.as_ref())
    ))
}

fn show(kind: Kind, lanes: Option<&Lanes>) -> String {
    let lane = |&(bits, undefined): &(u64, bool)| {
        kind.show(bits) + if undefined { " (undefined)" } else { "" }
    };
    match lanes.map(|lanes| &lanes[..]) {
        None => "undefined behaviour".into(),
        Some([only]) => lane(only),
        Some(lanes) => format!("[{}]", lanes.iter().map(lane).collect::<Vec<_>>().join(", ")),
    }
}

/// A host that knows the values, and tells true things about them, now sharp and now loose.
struct Oracle<'a> {
    rule: usize,
    inputs: &'a [Input],
    /// It gives one answer about a value however often it is asked, as the analyses do.
    seed: u64,
}

impl Oracle<'_> {
    /// The lanes of a value that is defined, perhaps with one more that it might have had.
    fn lanes(&self, module: &Module, value: Value) -> (u8, Option<Vec<u64>>) {
        let mut run = Run::new(module, self.inputs);
        let (kind, lanes) = (run.kind(value), run.value(value));
        let lanes = lanes.filter(|lanes| lanes.iter().all(|lane| !lane.1));
        let mut rng = Rng::with_seed(self.seed ^ value.index() as u64);
        let other = rng.choice(edge_values(kind)).filter(|_| rng.u8(..4) == 0);
        (
            kind.bits(),
            lanes.map(|lanes| {
                lanes.iter().map(|lane| lane.0 & eval::mask(kind.bits())).chain(other).collect()
            }),
        )
    }
}

impl Host for Oracle<'_> {
    fn is_enabled(&self, rule: usize) -> bool {
        rule == self.rule
    }

    fn is_used_once(&self, _: Value) -> bool {
        true
    }

    fn int_facts(&mut self, module: &Module, value: Value) -> IntFacts {
        let (bits, lanes) = self.lanes(module, value);
        let each = lanes.into_iter().flatten().map(|lane| IntFacts::exactly(lane, bits));
        each.reduce(IntFacts::join).unwrap_or(IntFacts::unknown(bits))
    }

    fn float_facts(&mut self, module: &Module, value: Value) -> FloatFacts {
        let (bits, lanes) = self.lanes(module, value);
        let each = lanes
            .into_iter()
            .flatten()
            .map(|lane| FloatFacts::exactly(Format::ieee(bits).decode(lane)));
        each.reduce(FloatFacts::join).unwrap_or(FloatFacts::UNKNOWN)
    }
}
