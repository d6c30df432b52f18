//! Writes entry points, names, decorations and source text.

use lapidary_grammar::{Decoration, Opcode};
use lapidary_ir::float::FAST_MATH_BITS;
use lapidary_ir::{Annotation, Flags, Op, StructDef, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::section::push_string;
use super::{Id, Words, Writer};
use crate::mapping::FLAG_DECORATIONS;
use lapidary_analysis::signs::rules::is_int;

impl Writer<'_> {
    pub(super) fn entry_points(&mut self) {
        let module = self.module;
        for entry in &module.entry_points {
            let mut words = Words::from_slice(&[entry.model.0, self.promise(entry.function)]);
            push_string(&mut words, entry.name.as_bytes());
            words.extend(self.plain_operands(&entry.interface));
            self.entry_points.put(Opcode::EntryPoint, &words);
        }
        // Modes belong to the function, which entry points may share.
        let mut seen = FxHashSet::default();
        for entry in &module.entry_points {
            if module.entry_points.len() > 1 && !seen.insert(entry.function) {
                continue;
            }
            for mode in &entry.modes {
                let has_ids = mode.operands.iter().any(|&it| module[it].op != Op::Literal);
                let opcode = if has_ids { Opcode::ExecutionModeId } else { Opcode::ExecutionMode };
                let head = [self.promise(entry.function), mode.kind.0];
                let operands = self.plain_operands(&mode.operands);
                self.entry_points.put_parts(opcode, &head, &operands);
            }
        }
    }

    pub(super) fn sources(&mut self) {
        for source in &self.module.sources {
            let operands = self.plain_operands(&source.operands);
            match source.kind {
                Opcode::ModuleProcessed => self.processes.put(source.kind, &operands),
                _ => self.sources.put(source.kind, &operands),
            }
        }
    }

    /// Annotates globals and types last, since a decoration may name what is declared after them.
    pub(super) fn annotate_declarations(&mut self) {
        let module = self.module;
        for &global in &module.globals {
            match module[global].op {
                Op::Signed => {}
                Op::Declare => {
                    let constant = self.with_sign(module.operands(global)[0], false);
                    self.annotate(global, constant, false);
                }
                _ => {
                    let signed = self.values[global].signed;
                    self.annotate(global, self.values[global].ids[usize::from(signed)], signed);
                }
            }
        }
        let mut next = 0;
        while let Some(&(ty, id)) = self.types.written.get(next) {
            next += 1;
            match module.types[ty] {
                TypeKind::Array { stride: Some(stride), .. }
                | TypeKind::Pointer { stride: Some(stride), .. } => {
                    self.decorations
                        .put(Opcode::Decorate, &[id, Decoration::ArrayStride.0, stride]);
                }
                TypeKind::Struct(def) => self.annotate_struct(&module.types[def], id),
                _ => {}
            }
        }
        for ty in (0..module.types.count()).map(Type::at) {
            if let (Some(name), id @ 1..) = (module.type_names[ty], self.types.id(module, ty)) {
                self.put_name(Opcode::Name, &[id], name);
            }
        }
    }

    fn annotate_struct(&mut self, def: &StructDef, id: Id) {
        def.decorations.iter().for_each(|decoration| self.decorate(&[id], decoration));
        for (index, member) in (0..).zip(&def.members) {
            if let Some(name) = member.name {
                self.put_name(Opcode::MemberName, &[id, index], name);
            }
            if let Some(offset) = member.offset {
                let words = [id, index, Decoration::Offset.0, offset];
                self.decorations.put(Opcode::MemberDecorate, &words);
            }
            member.decorations.iter().for_each(|it| self.decorate(&[id, index], it));
        }
    }

    /// Gives `id`, which stands for `value` with this sign, its name and decorations.
    #[inline(always)]
    pub(super) fn annotate(&mut self, value: Value, id: Id, signed: bool) {
        self.name(value, id);
        if !(self.module[value].flags - Flags::SIGNED).is_empty() {
            self.decorate_value(value, id, signed);
        }
    }

    #[inline(never)]
    fn decorate_value(&mut self, value: Value, id: Id, signed: bool) {
        let (module, mut flags) = (self.module, self.module[value].flags);
        // A relaxed integer is widened by its sign (SPIR-V 2.14). Full precision is always right.
        if is_int(module, value) && signed != flags.contains(Flags::SIGNED) {
            flags -= Flags::RELAXED;
        }
        for (decoration, _) in FLAG_DECORATIONS.iter().filter(|row| flags.contains(row.1)) {
            self.decorations.put(Opcode::Decorate, &[id, decoration.0]);
        }
        if flags.contains(Flags::FAST_MATH) {
            let bits = FAST_MATH_BITS.iter().filter(|row| flags.contains(row.1)).map(|row| row.0.0);
            self.decorations.put(Opcode::Decorate, &[id, Decoration::FPFastMathMode.0, bits.sum()]);
        }
        module.decorations(value).iter().for_each(|decoration| self.decorate(&[id], decoration));
    }

    /// `target` is an id, and then the index of a member if it is one.
    fn decorate<const N: usize>(&mut self, target: &[u32; N], decoration: &Annotation<Decoration>) {
        let (module, kind) = (self.module, decoration.kind.0);
        let plain = if N == 1 { Opcode::Decorate } else { Opcode::MemberDecorate };
        match decoration.operands[..] {
            [] => return self.decorations.put_parts(plain, target, &[kind]),
            [only] if let Some(word) = module.word(only) => {
                return self.decorations.put_parts(plain, target, &[kind, word]);
            }
            _ => {}
        }
        // A pass may have taken away the variable that it speaks of.
        let is_gone = |&it: &Value| {
            matches!(self.module[it].op, Op::Global | Op::Removed) && !self.values[it].is_global
        };
        if decoration.operands.iter().any(is_gone) {
            return;
        }
        let ops = || decoration.operands.iter().map(|&operand| self.module[operand].op);
        let only_strings = ops().next().is_some() && ops().all(|op| op == Op::Text);
        let has_ids = ops().any(|op| !matches!(op, Op::Literal | Op::Text));
        let opcode = match target[..] {
            [_, _] if only_strings => Opcode::MemberDecorateString,
            [_, _] if has_ids => Opcode::MemberDecorateIdEXT,
            _ if only_strings => Opcode::DecorateString,
            _ if has_ids => Opcode::DecorateId,
            _ => plain,
        };
        let mut words = Words::from_slice(&[kind]);
        decoration.operands.iter().for_each(|&it| self.push_plain(&mut words, it));
        self.decorations.put_parts(opcode, target, &words);
    }

    #[inline(always)]
    pub(super) fn name(&mut self, value: Value, id: Id) {
        if let Some(name) = self.module.names[value] {
            self.put_names(value, id, name);
        }
    }

    #[inline(never)]
    fn put_names(&mut self, value: Value, id: Id, first: Value) {
        self.put_name(Opcode::Name, &[id], first);
        if let Some(aliases) = self.module.aliases.get(&value) {
            aliases.iter().for_each(|&alias| self.put_name(Opcode::Name, &[id], alias));
        }
    }

    #[inline(always)]
    fn put_name(&mut self, opcode: Opcode, target: &[u32], name: Value) {
        self.names.put_string(opcode, target, self.module.bytes(name).unwrap_or_default());
    }
}
