//! How the local structs and arrays that stay in memory are used.

use lapidary_ir::{Control, Module, Op, TypeKind, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::addresses::root;
use crate::memory::access_qualifiers;
use crate::outline::Outline;
use crate::scopes::{ScopeId, Scopes};

#[derive(Default)]
pub struct Uses {
    /// The stores to it or its parts, with their positions.
    pub stores: SmallVec<[(Value, usize); 2]>,
    /// Whether it is used but for plain loads and stores.
    pub escapes: bool,
    /// Whether a struct or an array is loaded from it.
    pub is_copied: bool,
    /// Whether its first store dominates every other use.
    pub follows_store: bool,
    /// The last position from which a load of what that store wrote may still be to come.
    pub live_to: usize,
    first_store: ScopeId,
}

pub struct Arrays {
    /// In the order of their declarations.
    pub locals: Vec<Value>,
    pub uses: FxHashMap<Value, Uses>,
    /// Where each load of a struct or an array stands.
    pub copies: FxHashMap<Value, usize>,
}

pub fn is_struct_or_array(module: &Module, ty: lapidary_ir::Type) -> bool {
    matches!(module.types[ty], TypeKind::Struct(_) | TypeKind::Array { .. })
}

/// Whether a type is a struct, an array or a matrix: one that a machine must take apart.
pub fn is_aggregate(module: &Module, ty: lapidary_ir::Type) -> bool {
    matches!(
        module.types[ty],
        TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::Matrix { .. }
    )
}

impl Arrays {
    /// The locals of a function that hold a struct or an array.
    pub fn locals(module: &Module, outline: &Outline) -> Vec<Value> {
        let is_array =
            |&it: &Value| module.pointee(it).is_some_and(|ty| is_struct_or_array(module, ty));
        outline.locals.iter().copied().filter(is_array).collect()
    }

    /// How a body uses these locals.
    pub fn survey(module: &Module, body: &[Value], locals: Vec<Value>) -> Self {
        let fresh = |&local: &Value| (local, Uses { follows_store: true, ..Uses::default() });
        let mut found =
            Self { uses: locals.iter().map(fresh).collect(), locals, copies: FxHashMap::default() };
        let (mut scopes, loops) = (Scopes::default(), super::loops::find(module, body));
        let (mut unmet, mut open) = (loops.iter(), Vec::<&super::loops::Loop>::new());
        for (position, &inst) in body.iter().enumerate() {
            let (op, control) = (module[inst].op, module.control(inst));
            control.into_iter().for_each(|control| scopes.pass(control));
            match control {
                Some(Control::Loop { .. }) => open.extend(unmet.next()),
                _ => _ = open.pop_if(|it| it.end == position),
            }
            let is_copy = op == Op::Load && is_struct_or_array(module, module[inst].ty);
            found.copies.extend(is_copy.then_some((inst, position)));
            for (slot, &operand) in module.operands(inst).iter().enumerate() {
                let is_pointer = matches!(module[operand].op, Op::Local | Op::Access | Op::Copy);
                let Some(uses) =
                    is_pointer.then(|| found.uses.get_mut(&root(module, operand))).flatten()
                else {
                    continue;
                };
                let is_plain = || access_qualifiers(module, inst).is_empty();
                uses.escapes |= slot > 0
                    || !(op == Op::Access || (matches!(op, Op::Load | Op::Store) && is_plain()));
                uses.is_copied |= is_copy;
                if op == Op::Store {
                    uses.first_store =
                        if uses.stores.is_empty() { scopes.here() } else { uses.first_store };
                    uses.stores.push((inst, position));
                }
                let stored = uses.stores.first().map(|it| it.1);
                uses.follows_store &= stored.is_some() && scopes.is_open(uses.first_store);
                let around = open.get(open.partition_point(|it| Some(it.start) < stored));
                uses.live_to = uses.live_to.max(around.map_or(position, |it| it.end));
            }
        }
        found
    }
}
