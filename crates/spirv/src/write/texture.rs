//! Writes the IR's few texture operations as SPIR-V's many.

use lapidary_grammar::{ImageOperands, Opcode};
use lapidary_ir::{Op, Tex, TexFlags, TexOperand, Value};

use super::{Id, Words, Writer};
use crate::mapping::{IMAGE_FLAGS, IMAGE_OPERANDS, TEXTURE_FORMS, TextureForm, projector_lane};
use lapidary_analysis::signs::rules::is_int;

impl Writer<'_> {
    /// Like [`Self::encode`].
    #[inline(never)]
    pub(super) fn texture(&mut self, inst: Value) -> Opcode {
        let module = self.module;
        let tex = module.tex(inst).expect("the instruction verifies");
        let image = module.types.image(module[tex.image].ty).expect("the instruction verifies");
        let form = TextureForm {
            op: module[inst].op,
            compares: tex[TexOperand::Comparator].is_some(),
            projects: tex[TexOperand::Projector].is_some(),
            sparse: tex.flags.contains(TexFlags::SPARSE),
        };
        let row = TEXTURE_FORMS.iter().find(|row| row.1 == form);
        let &(opcode, _) = row.expect("SPIR-V has this form of texture operation");

        let mut words = Words::new();
        words.push(self.either_sign(tex.image, false));
        words.push(match tex[TexOperand::Projector] {
            Some(projector) => self.projective(&tex, projector, projector_lane(image.dim)),
            None => self.either_sign(tex.coordinate, true),
        });
        if let Some(third) = tex[TexOperand::Comparator].or(tex[TexOperand::Component]) {
            words.push(self.still_constant(third, is_int(module, third)));
        } else if let Some(texel) = tex[TexOperand::Texel] {
            words.push(self.with_sign(texel, module.types.is_signed(image.texel)));
        }

        let (mut mask, mut operands) = (0, Words::new());
        for (bit, operand) in IMAGE_OPERANDS {
            let Some(value) = tex[operand] else { continue };
            let source = self.signs.source(module, value);
            let is_constant = self.values[source].is_global
                || (module[source].op.is_constant() && module[source].op != Op::Undef);
            let applies = match bit {
                ImageOperands::ConstOffset | ImageOperands::ConstOffsets => is_constant,
                ImageOperands::Offset | ImageOperands::Offsets => !is_constant,
                _ => true,
            };
            if applies {
                mask |= bit.0;
                operands.push(self.still_constant(value, is_int(module, value)));
            }
        }
        let flags = IMAGE_FLAGS.iter().filter(|row| tex.flags.contains(row.1));
        mask |= flags.map(|row| row.0.0).sum::<u32>();
        if mask != 0 {
            words.push(mask);
            words.extend(operands);
        }
        self.operands.extend_from_slice(&words);
        opcode
    }

    /// The coordinate with the projector in `lane`, where SPIR-V wants it.
    fn projective(&mut self, tex: &Tex, projector: Value, lane: u32) -> Id {
        let module = self.module;
        let coordinate = self.either_sign(tex.coordinate, false);
        let in_place = match (module[projector].op, module.operands(projector)) {
            (Op::Extract, &[from, at]) => from == tex.coordinate && module.word(at) == Some(lane),
            _ => {
                let (whole, parts) = (module[tex.coordinate], module.operands(tex.coordinate));
                matches!(whole.op, Op::Construct | Op::Composite)
                    && parts.len() == module.types.shape(whole.ty).lanes.into()
                    && parts.get(lane as usize) == Some(&projector)
            }
        };
        if in_place {
            return coordinate;
        }
        let (projector, ty) = (self.either_sign(projector, false), module[tex.coordinate].ty);
        assert!(lane < module.types.shape(ty).lanes.into(), "no lane is spare for the projector");
        let (ty, id) = (self.ty(ty), self.fresh());
        self.code.put(Opcode::CompositeInsert, &[ty, id, projector, coordinate, lane]);
        id
    }
}
