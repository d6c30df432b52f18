//! Makes the loads of a block give what is known of it.
//!
//! A load by a variable index reads a constant table in place of the block. If only some elements
//! are known, the table holds those, and the load looks its indices up and falls back on the block.
//! All loads of one shape share their tables, so none adds code for each element.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Builder, Class, Holds, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::{Known, MAX_ELEMENTS};
use lapidary_analysis::addresses::{address, root};
use lapidary_analysis::interface::describe;
use lapidary_edit::Relayout;
use lapidary_edit::rewrite_bodies;
use lapidary_pass::Result;

/// One index of a load.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subscript {
    Fixed(u32),
    /// Any of so many.
    Variable(u32),
}

/// What is known of one part of a loaded value. A key is the load's variable indices taken as the
/// digits of one number, and the keys ascend.
#[derive(Default)]
struct Column {
    keys: Vec<u32>,
    values: Vec<Value>,
}

/// Each column under the path to its part.
type Columns = BTreeMap<Vec<u32>, Column>;

/// A column as two constant arrays.
struct Lookup {
    path: Vec<u32>,
    keys: Value,
    values: Value,
}

struct Loads<'a> {
    known: &'a FxHashMap<Value, Known>,
    relayout: Relayout,
    /// The private variable that holds each constant.
    tables: FxHashMap<Value, Value>,
    lookups: FxHashMap<(Value, Vec<Subscript>), Rc<[Lookup]>>,
}

pub(super) fn rewrite(
    module: &mut Module,
    known: &FxHashMap<Value, Known>,
    relayout: Relayout,
) -> Result {
    let mut loads =
        Loads { known, relayout, tables: Default::default(), lookups: Default::default() };
    rewrite_bodies(module, |builder, inst| {
        let module = &*builder.module;
        let mut roots = module.operands(inst).iter().map(|&it| root(module, it));
        match (module[inst].op, roots.find(|it| known.contains_key(it))) {
            (Op::Load, Some(block)) => return loads.load(builder, inst, block),
            (Op::Access | Op::Copy, _) | (_, None) => builder.body.push(inst),
            (_, Some(block)) => return Err(misused(module, block)),
        }
        Ok(())
    })
}

fn misused(module: &Module, block: Value) -> String {
    let name = describe(module, block);
    format!("the block {name} is used otherwise than by loads of 32 or 64 bits")
}

impl Loads<'_> {
    fn load(&mut self, builder: &mut Builder, load: Value, block: Value) -> Result {
        let (ty, module) = (builder.module[load].ty, &mut *builder.module);
        let (start, indices) = address(module, module.operands(load)[0]);
        if start != block {
            return Err(misused(module, block));
        }
        let (mut known, mut rest) = (Some(&self.known[&block]), &indices[..]);
        while let (Some(Known::Parts(parts)), [index, more @ ..]) = (known, rest)
            && let Some(index) = module.bits(*index)
        {
            (known, rest) = (index.try_into().ok().and_then(|it| parts.get(&it)), more);
        }
        let first = builder.body.len();
        let value = match known {
            _ if self.relayout.is_empty(module, ty) => None,
            Some(&Known::All(constant)) => Some(self.member(builder, constant, rest, ty)),
            Some(_) => self.overlay(builder, load, block, &indices)?,
            None => None,
        };
        let Some(value) = value else {
            builder.body.push(load);
            return Ok(());
        };
        // Other integers than the result may be keys, which need all their bits.
        let module = &mut *builder.module;
        for &made in builder.body[first..].iter().chain([&value]) {
            let is_int = module.types.shape(module[made].ty).class == Class::Int;
            if !module[made].op.is_constant() && (made == value || !is_int) {
                module.inherit(load, made);
            }
        }
        module.replace(load, value);
        Ok(())
    }

    /// The part of a constant that some indices select.
    fn member(
        &mut self,
        builder: &mut Builder,
        whole: Value,
        indices: &[Value],
        ty: Type,
    ) -> Value {
        let module = &*builder.module;
        let Some((&index, rest)) = indices.split_first() else { return whole };
        let fixed = module.bits(index).and_then(|it| module.operands(whole).get(it as usize));
        if let Some(&part) = fixed {
            return self.member(builder, part, rest, ty);
        }
        let table = match self.tables.entry(whole) {
            Entry::Occupied(it) => *it.get(),
            Entry::Vacant(it) => *it.insert(table(builder, &mut self.relayout, whole)),
        };
        let pointer = builder.access(table, indices);
        let loaded = builder.load(pointer);
        self.relayout.convert(builder, loaded, ty)
    }

    /// What a load gives, with the known parts in their places, if it may meet any.
    fn overlay(
        &mut self,
        builder: &mut Builder,
        load: Value,
        block: Value,
        indices: &[Value],
    ) -> Result<Option<Value>> {
        let module = &mut *builder.module;
        let step = |(at, &index): (usize, &Value)| match module.bits(index) {
            Some(index) => Subscript::Fixed(index.try_into().unwrap_or(u32::MAX)),
            None => {
                let ty = module.accessed_type(block, &indices[..at]).expect("the path verifies");
                Subscript::Variable(module.member_count(ty).unwrap_or(0))
            }
        };
        let steps: Vec<_> = indices.iter().enumerate().map(step).collect();
        let lookups = match self.lookups.entry((block, steps.clone())) {
            Entry::Occupied(it) => it.get().clone(),
            Entry::Vacant(it) => it.insert(lookups(module, &self.known[&block], &steps)?).clone(),
        };
        if lookups.is_empty() {
            return Ok(None);
        } else if module
            .types
            .holds(module[load].ty)
            .intersects(module.storage_only() | Holds::OPAQUE)
        {
            return Err(misused(module, block));
        }
        let mut value = module.duplicate(load);
        builder.body.push(value);
        let (key, key_count) = key(builder, indices, &steps);
        for Lookup { path, keys, values } in &*lookups {
            let (position, is_found) = self.search(builder, *keys, key, key_count);
            let ty = builder.module[builder.module.operands(*values)[0]].ty;
            let part = self.member(builder, *values, &[position], ty);
            let new = if path.is_empty() { part } else { builder.insert(part, value, path) };
            value = is_found.map_or(new, |is_found| choose(builder, is_found, new, value));
        }
        Ok(Some(value))
    }

    /// A position among `keys`, and whether `key` lies there, unless it must.
    fn search(
        &mut self,
        builder: &mut Builder,
        keys: Value,
        key: Value,
        key_count: u64,
    ) -> (Value, Option<Value>) {
        let module = &mut *builder.module;
        let all = module.operands(keys);
        let (count, first) = (all.len() as u32, all[0]);
        let span =
            module.bits(all[all.len() - 1]).zip(module.bits(first)).map(|it| it.0 - it.1 + 1);
        let (zero, last) = (module.int(0), module.int(count - 1));
        if u64::from(count) == key_count {
            return (key, None);
        } else if count > 1 && span == Some(count.into()) {
            let offset = builder.same(Op::ISub, &[key, first]);
            let [above, below] = [[zero, offset], [offset, last]]
                .map(|pair| builder.inst(Op::SLe, Type::BOOL, &pair));
            let is_found = builder.same(Op::And, &[above, below]);
            return (
                builder.inst(Op::Select, Type::I32, &[is_found, offset, zero]),
                Some(is_found),
            );
        }
        // A binary search for the last key that is no greater.
        let (mut position, mut left) = (zero, count);
        while left > 1 {
            let half = builder.module.int(left / 2);
            let middle = builder.same(Op::IAdd, &[position, half]);
            let there = self.member(builder, keys, &[middle], Type::I32);
            let is_before = builder.inst(Op::SLt, Type::BOOL, &[key, there]);
            position = builder.inst(Op::Select, Type::I32, &[is_before, position, middle]);
            left -= left / 2;
        }
        let there = self.member(builder, keys, &[position], Type::I32);
        (position, Some(builder.inst(Op::IEq, Type::BOOL, &[key, there])))
    }
}

/// A private variable that starts with a constant, and is never written.
fn table(builder: &mut Builder, relayout: &mut Relayout, constant: Value) -> Value {
    let ty = builder.module[constant].ty;
    let ty = relayout.bare(builder.module, ty);
    let contents = relayout.convert(builder, constant, ty);
    let module = &mut *builder.module;
    let pointer = module.types.pointer(StorageClass::Private, ty);
    let table = module.add(Op::Global, pointer, &[contents]);
    module.globals.push(table);
    if module.header.version >= (1, 4) {
        module.entry_points.iter_mut().for_each(|entry| entry.interface.push(table));
    }
    table
}

/// The key of a load, and how many keys there are.
fn key(builder: &mut Builder, indices: &[Value], steps: &[Subscript]) -> (Value, u64) {
    let (mut key, mut key_count) = (None, 1u64);
    for (mut index, &step) in indices.iter().copied().zip(steps) {
        let Subscript::Variable(count) = step else { continue };
        if builder.module[index].ty != Type::I32 {
            index = builder.inst(Op::SConvert, Type::I32, &[index]);
        }
        if let Some(outer) = key {
            let count = builder.module.int(count);
            let scaled = builder.same(Op::IMul, &[outer, count]);
            index = builder.same(Op::IAdd, &[scaled, index]);
        }
        (key, key_count) = (Some(index), key_count.saturating_mul(count.into()));
    }
    (key.unwrap_or_else(|| builder.module.int(0)), key_count)
}

fn lookups(module: &mut Module, block: &Known, steps: &[Subscript]) -> Result<Rc<[Lookup]>> {
    let mut columns = Columns::new();
    let fits = gather(module, block, steps, 0, &mut Vec::new(), &mut columns).is_some();
    if !fits || columns.values().any(|it| it.keys.len() > MAX_ELEMENTS) {
        return Err(format!("a table would be over the limit of {MAX_ELEMENTS} elements"));
    }
    let lookup = |(path, Column { keys, values })| {
        let keys: Vec<_> = keys.into_iter().map(|key| module.int(key)).collect();
        Lookup { path, keys: array(module, &keys), values: array(module, &values) }
    };
    Ok(columns.into_iter().map(lookup).collect())
}

/// Adds all that is known at the end of some steps. It fails if a key overflows.
fn gather(
    module: &Module,
    known: &Known,
    steps: &[Subscript],
    key: u32,
    path: &mut Vec<u32>,
    columns: &mut Columns,
) -> Option<()> {
    let mut visit = |index: u32, part: &Known| match *steps {
        [Subscript::Fixed(_), ref rest @ ..] => gather(module, part, rest, key, path, columns),
        [Subscript::Variable(count), ref rest @ ..] => {
            gather(module, part, rest, key.checked_mul(count)?.checked_add(index)?, path, columns)
        }
        [] => {
            path.push(index);
            gather(module, part, steps, key, path, columns)?;
            path.pop().map(drop)
        }
    };
    match (known, steps.first()) {
        (&Known::All(constant), None) => {
            let column = columns.entry(path.clone()).or_default();
            // Keys are compared as signed, since the module may have nothing unsigned.
            i32::try_from(key).ok()?;
            column.keys.push(key);
            column.values.push(constant);
            Some(())
        }
        (&Known::All(whole), Some(&Subscript::Fixed(index))) => {
            let part = module.operands(whole).get(index as usize);
            part.map_or(Some(()), |&part| visit(index, &Known::All(part)))
        }
        (&Known::All(whole), _) => {
            (0..).zip(module.operands(whole)).try_for_each(|(at, &it)| visit(at, &Known::All(it)))
        }
        (Known::Parts(parts), Some(&Subscript::Fixed(index))) => {
            parts.get(&index).map_or(Some(()), |part| visit(index, part))
        }
        (Known::Parts(parts), _) => parts.iter().try_for_each(|(&index, part)| visit(index, part)),
    }
}

fn array(module: &mut Module, elements: &[Value]) -> Value {
    let (element, len) = (module[elements[0]].ty, Some(module.int(elements.len() as u32)));
    let has_signed = module.types.find(TypeKind::Int { bits: 32, signed: true }).is_some();
    let element = if has_signed { module.types.signed(element) } else { element };
    let ty = module.types.intern(TypeKind::Array { element, len, stride: None });
    module.composite(ty, elements)
}

/// An `if` chooses between values of any type, in any version of SPIR-V.
fn choose(builder: &mut Builder, condition: Value, yes: Value, no: Value) -> Value {
    builder.begin_if(condition);
    builder.yield_values(&[yes]);
    builder.begin_else();
    builder.yield_values(&[no]);
    builder.end()[0]
}
