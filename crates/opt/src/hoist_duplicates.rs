//! Computes once, before a construct, what is computed inside it and again further on (GVN hoisting).
//!
//! ```text
//! if %c {                           %a = imul %x, %y
//!   %a = imul %x, %y                if %c {
//!   call @f(%a)               =>      call @f(%a)
//! }                                 }
//! %b = imul %x, %y                  call @g(%a)
//! call @g(%b)
//! ```
//!
//! `number-values` cannot merge the two, since the first does not dominate the second. It moves if
//! one of them was sure to run anyway, or else if running it is safe. At `-O` the two must stand
//! close together, since the value takes a register between them, and little may run in vain.

use hashbrown::HashTable;
use lapidary_analysis::addresses::is_fixed_path;
use lapidary_ir::{Control, Effect, Flags, Holds, Module, Op, Table, Value};
use lapidary_options::Level;
use lapidary_pass::{Body, Context, Pass, Result};

use crate::sweep::number_values::{are_alike, hash, widen};
use crate::sweep::simplify_branches::{needs_uniform_index, speculation_cost};

pub static PASS: Pass = Pass {
    name: "hoist-duplicates",
    summary: "Compute once, before a construct, what it and later code both compute",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// How many constructs one instruction may leave at a time.
const MAX_LEVELS: usize = 8;
/// At `-O`: across how many instructions a value may come to be live,
const MAX_DISTANCE: u32 = 512;
/// and how much work may run before a construct that need not have run, in cheap instructions.
const MAX_SPECULATED: u32 = 8;

/// An index into [`Hoister::regions`]. The first is the function's top level.
type RegionId = u32;

#[derive(Clone, Copy, Default)]
struct Region {
    /// The position of its construct's opener, and the region in which that stands.
    opener: u32,
    outer: RegionId,
    is_open: bool,
    /// For the first arm of an `if`, the position of the `else`, once that has been met.
    other_arm: Option<u32>,
}

/// Where a value is computed. One from outside the function has the default.
#[derive(Clone, Copy, Default)]
struct Site {
    /// Its own position, or that of the opener which it is to stand before.
    position: u32,
    region: RegionId,
    /// Whether it runs whenever the construct around it enters that region.
    is_sure: bool,
}

struct Hoister {
    sites: Table<Site>,
    regions: Vec<Region>,
    here: RegionId,
    /// The position of the last instruction after which the next may not run.
    doubt: u32,
    /// How much has been speculated before the opener at each position.
    speculated: Vec<u32>,
    /// The last instruction of each form that stood in a construct, with its hash.
    forms: HashTable<(u32, Value)>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut hoister = None;
    for func in cx.functions(module) {
        let body = &module.functions[func].body;
        let Some(first) = body.iter().position(|&inst| module[inst].op.opens()) else { continue };
        let mut body = std::mem::take(&mut module.functions[func].body);
        let hoister = hoister.get_or_insert_with(|| Hoister::new(module));
        if hoister.walk(module, cx, &body[first..]) {
            // An instruction that has moved goes before its opener, and after any that it uses.
            let mut keyed = Vec::with_capacity(body.len() - first);
            for (position, inst) in (1..).zip(body.drain(first..)) {
                let site = hoister.sites[inst].position;
                let has_moved = site != 0 && site < position;
                let key = if has_moved { 2 * site } else { 2 * position + 1 };
                keyed.extend((module[inst].op != Op::Removed).then_some((key, inst)));
            }
            keyed.sort_by_key(|it| it.0);
            body.extend(keyed.into_iter().map(|it| it.1));
        }
        module.functions[func].body = body;
    }
    Ok(())
}

impl Hoister {
    fn new(module: &Module) -> Self {
        let (regions, speculated, forms) = Default::default();
        Self { sites: module.table(), regions, here: 0, doubt: 0, speculated, forms }
    }

    /// Goes through the code from a function's first opener on, counting positions from 1. Gives
    /// whether anything was merged.
    fn walk(&mut self, module: &mut Module, cx: &mut Context, code: &[Value]) -> bool {
        self.regions.clear();
        self.regions.push(Region { is_open: true, ..Region::default() });
        (self.doubt, self.speculated) = (0, vec![0; code.len() + 1]);
        self.forms = HashTable::with_capacity(code.len() * 3 / 4);
        let (mut has_merged, mut start) = (false, 0);
        for (position, &inst) in (1..).zip(code) {
            if has_merged {
                module.resolve(inst);
            }
            if let Some(control) = module.control(inst) {
                self.control(module, code, position, control);
                start = if module[inst].op == Op::If { position } else { 0 };
                continue;
            }
            let (op, is_sure) = (module[inst].op, self.doubt < start);
            self.sites[inst] = Site { position, region: self.here, is_sure };
            if op == Op::Call || op.clobbers() {
                self.doubt = position;
            } else if matches!(op.effect(), Effect::Pure | Effect::Partial) || op == Op::Load {
                has_merged |= self.visit(module, cx, inst);
            }
        }
        has_merged
    }

    fn control(&mut self, module: &Module, code: &[Value], position: u32, control: Control) {
        let (inst, region) = (code[position as usize - 1], self.regions[self.here as usize]);
        let op = module[inst].op;
        if op.opens() {
            self.enter(position, self.here);
        } else if op.is_marker() {
            let ended = &mut self.regions[self.here as usize];
            (ended.is_open, ended.other_arm) = (false, (op == Op::Else).then_some(position));
            match op {
                Op::End => self.here = region.outer,
                _ => self.enter(region.opener, region.outer),
            }
        } else {
            // Only an arm that runs to its end is sure to lead to what follows the `if`.
            let opener = code[(region.opener as usize).saturating_sub(1)];
            let yields = matches!(control, Control::Exit { label }
                if module[opener].op == Op::If && module.operands(opener)[0] == label);
            self.doubt = if yields { self.doubt } else { position };
        }
        for &param in module.placed_label(inst).map_or(&[][..], |label| module.params(label)) {
            self.sites[param].position = position + 1;
        }
    }

    fn enter(&mut self, opener: u32, outer: RegionId) {
        self.here = self.regions.len() as RegionId;
        self.regions.push(Region { opener, outer, is_open: true, other_arm: None });
    }

    /// Gives whether an earlier instruction has come to serve for this one.
    #[inline]
    fn visit(&mut self, module: &mut Module, cx: &mut Context, inst: Value) -> bool {
        let hash = hash(module, inst);
        let is_match =
            |&(other, earlier): &(u32, Value)| other == hash && are_alike(module, earlier, inst);
        let Some(earlier) = self.forms.find(widen(hash), is_match).map(|it| it.1) else {
            if self.here != 0 {
                self.forms.insert_unique(widen(hash), (hash, inst), |it| widen(it.0));
            }
            return false;
        };
        if may_move(module, cx, inst) && self.hoist(module, cx, earlier, inst).is_some() {
            module.merge(inst, earlier);
            module.replace(inst, earlier);
            return true;
        }
        self.forms.find_mut(widen(hash), |it| it.1 == earlier).expect("it was found").1 = inst;
        false
    }

    /// Sees to it that `earlier` dominates `later`, if that is safe and worth it.
    fn hoist(
        &mut self,
        module: &mut Module,
        cx: &mut Context,
        earlier: Value,
        later: Value,
    ) -> Option<()> {
        let (site, position) = (self.sites[earlier], self.sites[later].position);
        let own = self.regions[site.region as usize];
        if own.is_open {
            return cx.spend(&PASS, "merge", module, later).then_some(());
        }
        let outer = |region: &Region| Some(self.regions[region.outer as usize]);
        let mut around = std::iter::successors(Some(own), outer).take(MAX_LEVELS);
        let left = around.find(|it| self.regions[it.outer as usize].is_open)?;
        let is_ready = |&operand: &Value| self.sites[operand].position <= left.opener;
        module.operands(earlier).iter().all(is_ready).then_some(())?;

        // It was sure to run after the construct, or else on both ways through an `if`.
        let follows = self.here == left.outer;
        let is_beside = follows || self.regions[self.here as usize].opener == left.opener;
        let is_in_both = site.is_sure
            && own.opener == left.opener
            && own.other_arm.is_some_and(|other_arm| is_beside && self.doubt < other_arm);
        let was_sure = is_in_both || (follows && self.doubt < left.opener);
        let is_free = is_fixed_address(module, earlier);
        let cost = if was_sure || is_free { 0 } else { speculation_cost(module, earlier)? };
        let speculated = &mut self.speculated[left.opener as usize];
        let is_worth_it = is_free
            || cx.mode.level == Level::Size
            || (*speculated + cost <= MAX_SPECULATED && position - left.opener <= MAX_DISTANCE);
        (is_worth_it && cx.spend(&PASS, "hoist", module, later)).then_some(())?;
        *speculated += cost;
        if !was_sure {
            module[earlier].flags -= Flags::NO_WRAP;
        }
        self.sites[earlier] = Site { position: left.opener, region: left.outer, is_sure: false };
        Some(())
    }
}

/// Whether an instruction gives the same wherever it stands, and may be used from afar.
fn may_move(module: &Module, cx: &mut Context, inst: Value) -> bool {
    let (op, holds) = (module[inst].op, module.types.holds(module[inst].ty));
    match op {
        _ if module[inst].flags.contains(Flags::DECORATED) => false,
        Op::Access => !needs_uniform_index(module, inst),
        _ if holds.intersects(Holds::HANDLE | Holds::OPAQUE | cx.storage_only) => false,
        Op::Load => cx.memory.accessed(module, inst).is_constant(),
        _ => op.effect() == Effect::Pure || op.is_arithmetic(),
    }
}

/// Whether an instruction only names a part of a variable that is sure to be there.
fn is_fixed_address(module: &Module, inst: Value) -> bool {
    let (Op::Access, [base, indices @ ..]) = (module[inst].op, module.operands(inst)) else {
        return false;
    };
    matches!(module[*base].op, Op::Global | Op::Local)
        && indices.iter().all(|&index| module[index].op == Op::Scalar)
        && is_fixed_path(module, *base, indices)
}
