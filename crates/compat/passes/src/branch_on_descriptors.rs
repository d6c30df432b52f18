//! Makes every index into an array of descriptors a constant, by a `switch` around each use.
//!
//! ```text
//! %p = access @buffers, %i, 0          %x = switch %i {
//! %x = load %p                   =>      case 0 { leave (load (access @buffers, 0, 0)) }
//!                                        case 1 { leave (load (access @buffers, 1, 0)) }
//!                                        default { leave 0 }
//!                                      }
//! ```
//!
//! No label may carry a pointer or an image, so the *steps* that make those are repeated in each case,
//! up to the *use* that gives a number or has an effect. Steps read nothing that can change. An index
//! that is out of range reads zero and writes nothing. An array of unknown length is left alone.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Effect, Holds, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use lapidary_analysis::addresses::address;
use lapidary_analysis::interface::binding;
use lapidary_edit::rewrite_bodies;
use lapidary_hlsl::split_descriptors::is_group;
use lapidary_opt::remove_dead_code;
use lapidary_pass::Context;
use lapidary_pass::Result;
use lapidary_pass::Step::{Run, Then};
use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "branch-on-descriptors",
    summary: "Replace a run-time index into an array of descriptors with a switch",
    // The first steps are left unused, but exits may still carry them.
    body: Body::Steps(&[Then(&[Run(&BRANCH)], &[Run(&remove_dead_code::PASS)])]),
    ..Pass::EFFECT
};

static BRANCH: Pass = Pass { body: Body::Function(run), ..PASS };

/// SPIR-V's limit on the cases of a `switch`.
const MAX_CASES: u32 = 16_383;
/// How many instructions may be made: about as many as SPIR-V has ids for.
const MAX_GROWTH: u64 = 1 << 21;

/// A run-time index, and the length of the array that it picks from.
type Index = (Value, u32);

/// An instruction that gives a pointer or an image that depends on such an index.
struct Derivation {
    /// Steps are numbered in the order of their bodies.
    number: usize,
    /// Those among its own operands.
    indices: SmallVec<[Index; 1]>,
}

#[derive(Default)]
struct Brancher {
    steps: FxHashMap<Value, Derivation>,
    growth: u64,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut brancher = Brancher::default();
    rewrite_bodies(module, |builder, inst| brancher.visit(builder, inst))?;
    cx.note_progress(!brancher.steps.is_empty());
    Ok(())
}

/// The run-time indices with which an access picks descriptors.
fn own_indices(module: &Module, inst: Value) -> SmallVec<[Index; 1]> {
    let mut indices = SmallVec::new();
    if module[inst].op != Op::Access {
        return indices;
    }
    let (variable, path) = address(module, inst);
    let first_own = path.len() + 1 - module.operands(inst).len();
    let mut ty = binding(module, variable).and(module.pointee(variable));
    for (position, &index) in path.iter().enumerate() {
        let Some(group) = ty.filter(|&ty| is_group(module, ty)) else { break };
        let constant = module.bits(index);
        if constant.is_none() && position >= first_own {
            indices.extend(module.member_count(group).map(|len| (index, len)));
        }
        ty = module.types.member(group, constant.unwrap_or(0) as u32);
    }
    indices
}

/// Whether an instruction gives a pointer or an image, and would give the same at any later time.
fn may_be_step(module: &Module, inst: Value) -> bool {
    let loads_descriptor = || {
        let class = module.types.storage_class(module[module.operands(inst)[0]].ty);
        class == Some(StorageClass::UniformConstant)
    };
    match module[inst].op {
        Op::Load => loads_descriptor(),
        op => matches!(op.effect(), Effect::Pure | Effect::Partial),
    }
}

impl Brancher {
    fn visit(&mut self, builder: &mut Builder, inst: Value) -> Result {
        let module = &*builder.module;
        let indices = own_indices(module, inst);
        let depends = module.operands(inst).iter().any(|it| self.steps.contains_key(it));
        if module.types.holds(module[inst].ty).contains(Holds::HANDLE) {
            if (depends || !indices.is_empty()) && may_be_step(module, inst) {
                self.steps.insert(inst, Derivation { number: self.steps.len(), indices });
            }
        } else if depends && module[inst].op.effect() != Effect::Control {
            return self.branch_around(builder, inst);
        }
        builder.body.push(inst);
        Ok(())
    }

    fn branch_around(&mut self, builder: &mut Builder, user: Value) -> Result {
        let module = &*builder.module;
        let mut chain = self.steps_to(module, user);
        let mut indices: Vec<_> =
            chain.iter().flat_map(|it| self.steps[it].indices.clone()).collect();
        // An index into two arrays is out of range past the shorter.
        indices.sort_unstable();
        indices.dedup_by_key(|index| index.0);
        chain.push(user);

        let cases = indices.iter().fold(1u64, |all, it| all.saturating_mul(u64::from(it.1) + 1));
        self.growth = self.growth.saturating_add(cases.saturating_mul(chain.len() as u64));
        if self.growth > MAX_GROWTH || indices.iter().any(|it| it.1 > MAX_CASES) {
            return Err("the arrays of descriptors are too long to branch on".into());
        } else if module.types.holds(module[user].ty).intersects(module.storage_only()) {
            return Err("a number of 8 or 16 bits cannot leave a branch on a descriptor, \
                unless the module declares Int8, Int16 or Float16 for it"
                .into());
        }
        match self.branch(builder, &chain, &indices, &mut FxHashMap::default()) {
            Some(result) => builder.module.replace(user, result),
            None => builder.module.remove(user),
        }
        Ok(())
    }

    /// The steps that an instruction depends on, in order.
    fn steps_to(&self, module: &Module, user: Value) -> Vec<Value> {
        let (mut seen, mut work) = (FxHashSet::default(), vec![user]);
        while let Some(inst) = work.pop() {
            let operands = module.operands(inst).iter().copied();
            work.extend(operands.filter(|it| self.steps.contains_key(it) && seen.insert(*it)));
        }
        let mut chain: Vec<_> = seen.into_iter().collect();
        chain.sort_unstable_by_key(|step| self.steps[step].number);
        chain
    }

    /// Appends a `switch` on each of the `open` indices around copies of the chain, and gives its result.
    fn branch(
        &self,
        builder: &mut Builder,
        chain: &[Value],
        open: &[Index],
        fixed: &mut FxHashMap<Value, Value>,
    ) -> Option<Value> {
        let ty = Some(builder.module[*chain.last()?].ty).filter(|&ty| ty != Type::VOID);
        let Some((&(selector, len), rest)) = open.split_first() else {
            return self.copy(builder, chain, fixed).filter(|_| ty.is_some());
        };
        builder.begin_switch(selector);
        for index in 0..len {
            let constant = builder.module.scalar(builder.module[selector].ty, index.into());
            // A narrow index cannot reach every element.
            if builder.module.bits(constant) != Some(index.into()) {
                break;
            }
            builder.case(index.into());
            fixed.insert(selector, constant);
            let result = self.branch(builder, chain, rest, fixed);
            builder.yield_values(result.as_slice());
        }
        builder.default_case();
        // A physical pointer has no null constant.
        let nothing = ty.map(|ty| match builder.module.types.holds(ty).contains(Holds::ADDRESS) {
            true => builder.module.undef(ty),
            false => builder.module.zero(ty),
        });
        builder.yield_values(nothing.as_slice());
        builder.end().first().copied()
    }

    /// Appends the chain with its indices fixed, and gives its last instruction.
    fn copy(
        &self,
        builder: &mut Builder,
        chain: &[Value],
        fixed: &FxHashMap<Value, Value>,
    ) -> Option<Value> {
        let mut copies = FxHashMap::default();
        for &inst in chain {
            let (copy, picks) =
                (builder.module.duplicate(inst), builder.module[inst].op == Op::Access);
            for operand in builder.module.operands_mut(copy) {
                let constant = fixed.get(operand).filter(|_| picks);
                *operand = *copies.get(operand).or(constant).unwrap_or(operand);
            }
            copies.insert(inst, copy);
            builder.body.push(copy);
        }
        builder.body.last().copied()
    }
}
