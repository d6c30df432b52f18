//! Gives an integer its other sign.

use lapidary_grammar::{Decoration, Opcode};
use lapidary_ir::{Flags, Value};

use super::{Id, Writer};

impl Writer<'_> {
    /// Casts a value in the block at hand. The cast serves again wherever it dominates.
    pub(super) fn cast(&mut self, value: Value, signed: bool) -> Id {
        let id = self.put_cast(value, signed);
        self.casts.push(value);
        self.values[value].ids[usize::from(signed)] = id;
        id
    }

    /// Like [`Self::with_sign`], for a user that is relaxed. A cast of a relaxed value then is too,
    /// and so can serve only such users: it widens a negative number otherwise.
    pub(super) fn relaxed_with_sign(&mut self, value: Value, signed: bool) -> Id {
        let value = self.signs.source(self.module, value);
        let ids = self.values[value].ids;
        if self.module.precision(value).is_empty() || ids[usize::from(signed)] != 0 || ids == [0; 2]
        {
            return self.with_sign(value, signed);
        } else if let Some(&id) = self.relaxed_casts.get(&(value, self.flow.block)) {
            return id;
        }
        let id = self.put_cast(value, signed);
        self.decorations.put(Opcode::Decorate, &[id, Decoration::RelaxedPrecision.0]);
        self.relaxed_casts.insert((value, self.flow.block), id);
        id
    }

    fn put_cast(&mut self, value: Value, signed: bool) -> Id {
        let (module, ty) = (self.module, self.module[value].ty);
        let from = self.values[value].ids[usize::from(!signed)];
        let target = self.type_with_sign(ty, signed);
        let id = if module.types.holds(ty).intersects(self.storage_only) {
            // A type that may only be stored and converted has no bitcast.
            let convert = |signed| if signed { Opcode::SConvert } else { Opcode::UConvert };
            let lanes = module.types.shape(ty).lanes;
            let [before, after] = [!signed, signed].map(|it| self.type_of_words(lanes, it));
            let wide = self.put_unary(convert(!signed), before, from);
            let wide = self.put_unary(Opcode::Bitcast, after, wide);
            self.put_unary(convert(signed), target, wide)
        } else {
            self.put_unary(Opcode::Bitcast, target, from)
        };
        if module.is_non_uniform(value) {
            self.decorations.put(Opcode::Decorate, &[id, Decoration::NonUniform.0]);
        }
        id
    }

    pub(super) fn put_unary(&mut self, opcode: Opcode, ty: Id, operand: Id) -> Id {
        let id = self.fresh();
        self.code.put(opcode, &[ty, id, operand]);
        id
    }

    /// Forgets all but the first `keep` casts: the others do not dominate what follows.
    pub(super) fn forget_casts(&mut self, keep: usize) {
        for value in self.casts.drain(keep..) {
            let written = &mut self.values[value];
            written.ids[usize::from(!written.signed)] = 0;
        }
    }

    /// Like [`Self::with_sign`], where a specialisation constant must stay one. Only a kernel may
    /// bitcast it, so this adds zero. naga reads no such operation, so other uses get a bitcast.
    pub(super) fn still_constant(&mut self, value: Value, signed: bool) -> Id {
        let (module, value) = (self.module, self.signs.source(self.module, value));
        if !self.values[value].is_global || module[value].flags.contains(Flags::SIGNED) == signed {
            return self.with_sign(value, signed);
        } else if let Some(&id) = self.global_casts.get(&value) {
            return id;
        }
        let (from, ty) =
            (self.with_sign(value, !signed), self.type_with_sign(module[value].ty, signed));
        let (zero, id) = (self.fresh(), self.fresh());
        self.declarations.put(Opcode::ConstantNull, &[ty, zero]);
        self.declarations.put(Opcode::SpecConstantOp, &[ty, id, Opcode::IAdd.0, from, zero]);
        self.global_casts.insert(value, id);
        id
    }
}
