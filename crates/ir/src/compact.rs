//! Frees the part of the arena that a module no longer uses.
//!
//! Passes never free a value, so most of an optimised module's arena is dead. Every copy of the
//! module, and every side table of a later pass, pays for it. This is a mark-and-compact collection.
//! The live values keep their order, so no later pass or writer can tell that it ran.

use crate::arena::Arena;
use crate::{Annotation, Module, Op, Table, Value};

/// The new number of each live value.
pub(crate) type Renumbering = Table<Option<Value>>;

impl Module {
    /// Drops every value that nothing refers to, and renumbers the rest. Any [`Value`] that is held
    /// outside the module is stale afterwards. Types and functions keep their handles.
    pub fn compact(&mut self) {
        let mut pending = Vec::new();
        self.visit_roots(&mut |root| pending.push(*root));
        let mut is_live: Table<bool> = self.table();
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut is_live[value], true) {
                pending.extend(self.operands(value));
                pending.push(self.resolved(value));
                self.visit_attachments(value, &mut |it| pending.push(*it));
            }
        }

        let live: Vec<_> =
            (0..self.value_count()).map(Value::at).filter(|&it| is_live[it]).collect();
        let mut numbers = Renumbering::new();
        live.iter().enumerate().for_each(|(at, &old)| numbers[old] = Some(Value::at(at)));
        let mut renumber = |it: &mut Value| *it = numbers[*it].expect("it was marked");
        self.visit_roots(&mut renumber);
        live.iter().for_each(|&value| self.visit_attachments(value, &mut renumber));
        self.move_attachments(&live, &numbers);

        let (mut insts, mut pool) = (Arena::default(), Vec::new());
        insts.reserve(live.len());
        for &old in &live {
            let mut inst = self[old];
            match inst.op {
                Op::Scalar | Op::Literal | Op::Text | Op::String | Op::Function => {}
                Op::Removed => {
                    inst.data = numbers[self.resolved(old)].map_or(0, Value::index) as u32
                }
                _ => inst.data = pool.len() as u32,
            }
            pool.extend(self.operands(old));
            insts.push(inst);
        }
        pool.iter_mut().for_each(renumber);
        (self.insts, self.pool) = (insts, pool);
        self.renumber_interned(&numbers);
    }

    /// Visits the references that are not those of a value: from declarations, bodies and types.
    fn visit_roots(&mut self, visit: &mut impl FnMut(&mut Value)) {
        for entry in &mut self.entry_points {
            entry.interface.iter_mut().chain([&mut entry.function]).for_each(&mut *visit);
            visit_annotations(&mut entry.modes, visit);
        }
        for function in self.functions.values_mut() {
            let own = [&mut function.value, &mut function.entry];
            function.body.iter_mut().chain(own).for_each(&mut *visit);
        }
        self.globals.iter_mut().for_each(&mut *visit);
        visit_annotations(&mut self.sources, visit);
        self.type_names.values_mut().flatten().for_each(&mut *visit);
        self.types.visit_values(visit);
        if let Some(debug) = &mut self.debug {
            debug.visit_record_values(visit);
        }
    }

    /// Visits the references in the side tables that describe a value.
    fn visit_attachments(&mut self, value: Value, visit: &mut impl FnMut(&mut Value)) {
        // Indexing a table for writing would grow it.
        if let Some(mut name) = self.names[value] {
            visit(&mut name);
            self.names[value] = Some(name);
        }
        self.aliases.get_mut(&value).into_iter().flatten().for_each(&mut *visit);
        if let Some(mut line) = self.lines[value] {
            visit(&mut line.file);
            self.lines[value] = Some(line);
        }
        if let Some(decorations) = self.decorations.get_mut(&value) {
            visit_annotations(decorations, visit);
        }
        if let Some(debug) = self.debug.as_mut().filter(|it| !it.marks[value].is_empty()) {
            let values = debug.marks[value].iter_mut().flat_map(|it| [&mut it.home, &mut it.value]);
            values.flatten().for_each(visit);
        }
    }

    /// Files what the side tables say of each live value under its new number.
    fn move_attachments(&mut self, live: &[Value], numbers: &Renumbering) {
        move_entries(&mut self.names, live);
        move_entries(&mut self.lines, live);
        let aliases = self.aliases.drain();
        self.aliases = aliases.filter_map(|(old, it)| Some((numbers[old]?, it))).collect();
        let decorations = self.decorations.drain();
        self.decorations = decorations.filter_map(|(old, it)| Some((numbers[old]?, it))).collect();
        if let Some(debug) = &mut self.debug {
            move_entries(&mut debug.sites, live);
            move_entries(&mut debug.marks, live);
            let definitions = debug.definitions.drain();
            debug.definitions =
                definitions.filter_map(|(old, it)| Some((numbers[old]?, it))).collect();
        }
    }
}

pub(crate) fn visit_annotations<K>(list: &mut [Annotation<K>], visit: &mut impl FnMut(&mut Value)) {
    list.iter_mut().flat_map(|it| &mut it.operands).for_each(visit);
}

fn move_entries<T: Clone + Default>(table: &mut Table<T>, live: &[Value]) {
    let old = std::mem::take(table);
    for (at, entry) in live.iter().map_while(|&value| old.get(value)).enumerate() {
        table[Value::at(at)] = entry.clone();
    }
}
