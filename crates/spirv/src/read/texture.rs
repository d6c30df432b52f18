//! Reads SPIR-V's many texture instructions as the IR's few.

use lapidary_grammar::Mismatch;
use lapidary_ir::{Op, Tex, TexFlags, TexOperand};

use super::instruction::Destination;
use super::words::{Raw, Words};
use super::{Parsed, Reader};
use crate::mapping::{IMAGE_FLAGS, IMAGE_OPERANDS, TextureForm, projector_lane};

impl<'a> Reader<'a> {
    pub(super) fn texture(
        &mut self,
        form: TextureForm,
        raw: Raw<'a>,
        destination: Destination,
        mut words: Words,
    ) -> Parsed {
        words.check(raw.info()?.operands)?;
        let image = words.next()?;
        let mut tex = Tex::new(self.value(image)?, self.value(words.next()?)?);
        tex.flags.set(TexFlags::SPARSE, form.sparse);

        let third = match form.op {
            _ if form.compares => Some(TexOperand::Comparator),
            Op::Gather => Some(TexOperand::Component),
            Op::ImageWrite => Some(TexOperand::Texel),
            _ => None,
        };
        if let Some(operand) = third {
            tex[operand] = Some(self.value(words.next()?)?);
        }
        let mask = words.0.split_off_first().copied().unwrap_or(0);
        for &(_, operand) in IMAGE_OPERANDS.iter().filter(|(bit, _)| mask & bit.0 != 0) {
            if tex[operand].replace(self.value(words.next()?)?).is_some() {
                invalid!("Op{}: {}", raw.opcode, Mismatch::TooLong);
            }
        }
        tex.flags.extend(IMAGE_FLAGS.iter().filter(|(bit, _)| mask & bit.0 != 0).map(|row| row.1));

        if form.projects {
            let Some(image) = self.module.types.image(self.module[tex.image].ty) else {
                return self.ids.mistaken(image, "an image");
            };
            let ty = self.module.types.lane(self.module[tex.coordinate].ty);
            let lane = self.module.literal(projector_lane(image.dim));
            let projector = self.append_new(Op::Extract, ty, &[tex.coordinate, lane])?;
            tex[TexOperand::Projector] = Some(projector);
        }
        let operands = tex.encode(&mut self.module);
        self.finish(form.op, raw, destination, &operands)
    }
}
