//! The functions that ask about a texture or an image, and the marks that some filters need on one.

use lapidary_ir::grammar::{Decoration, Dim};
use lapidary_ir::{Op, Tex, Value, Values};

use super::built_in_functions::Call;
use super::calls::Argument;
use super::constants::Operand;
use super::qualifiers::Precision;
use super::signatures::{Parameter, Passing};
use super::textures::has_levels;
use super::types::{Image, ImageKind, Scalar, Ty};
use super::{Compiler, Result};
use crate::ast::Name;

impl Compiler<'_, '_> {
    /// `words` are what is asked, and `storage` if it is of a storage image.
    pub fn query(&mut self, words: &str, arguments: &[Argument], name: Name) -> Result<Operand> {
        let (what, is_storage) = words.split_once(' ').map_or((words, false), |it| (it.0, true));
        let fits = |image: Image| match (what, image.kind) {
            (_, ImageKind::Subpass | ImageKind::Attachment) => false,
            (_, kind) if (kind == ImageKind::Storage) != is_storage => false,
            ("lod", kind) => kind == ImageKind::Combined && has_levels(image),
            ("levels", _) => has_levels(image),
            ("samples", _) => image.is_multisampled,
            _ => true,
        };
        let image = self.image_argument(&arguments[0], name, fits)?;
        let sides = image.axes() - u8::from(image.dim == Dim::Cube) + u8::from(image.is_arrayed);
        let (size, floats) = (Ty::vector(Scalar::INT, sides), |it| Ty::vector(Scalar::FLOAT, it));
        let (op, result, second) = match what {
            "lod" => (Op::QueryLod, floats(2), Some(floats(image.axes()))),
            "levels" => (Op::QueryLevels, Ty::INT, None),
            "samples" => (Op::QuerySamples, Ty::INT, None),
            _ if has_levels(image) && !is_storage => (Op::QuerySizeLod, size, Some(Ty::INT)),
            _ => (Op::QuerySize, size, None),
        };
        let types = [Ty::Image(image)].into_iter().chain(second);
        let parameters = Vec::from_iter(types.map(|ty| Parameter { ty, passing: Passing::In }));
        self.check_overloads(name, arguments, &parameters, [parameters.len()].into_iter())?;
        let (handle, ir) = (self.read_argument(&arguments[0])?.value, self.ir_type(result));
        let second =
            second.map(|ty| self.read_as(&arguments[1], ty)).transpose()?.map(|it| it.value);
        let value = match (op, second) {
            (Op::QueryLod, _)
                if !self.need_derivatives(name.location, "asking for the level")? =>
            {
                self.b.constant(ir, 0.0)
            }
            (Op::QueryLod, Some(coordinate)) => {
                self.b.texture(op, ir, &Tex::new(handle, coordinate))
            }
            _ => {
                let operands =
                    Values::from_iter([self.image_alone(handle)].into_iter().chain(second));
                self.b.inst(op, ir, &operands)
            }
        };
        Ok(Operand::runtime(value, result, Precision::High))
    }

    /// `GL_QCOM_image_processing` wants decorations on the pointers behind some arguments.
    pub fn mark_filtered_textures(&mut self, kind: &str, call: &Call) {
        let (positions, for_textures): (&[usize], _) = match kind {
            "@weights" => (&[2], Decoration::WeightTextureQCOM),
            _ => (&[0, 2], Decoration::BlockMatchTextureQCOM),
        };
        for value in positions
            .iter()
            .map(|&at| self.without_copies(call.operands[at].value))
            .collect::<Values>()
        {
            let [texture, sampler] = match (self.b.module[value].op, self.b.module.operands(value))
            {
                (Op::Combine, &[texture, sampler]) => [texture, sampler],
                _ => [value; 2],
            };
            self.mark_source(texture, for_textures);
            if kind == "@windows" {
                self.mark_source(sampler, Decoration::BlockMatchSamplerQCOM);
            }
        }
    }

    fn mark_source(&mut self, handle: Value, decoration: Decoration) {
        let load = self.without_copies(handle);
        if let (Op::Load, &[pointer, ..]) = (self.b.module[load].op, self.b.module.operands(load))
            && !self.b.module.has_decoration(pointer, decoration)
        {
            self.decorate(pointer, decoration, &[]);
        }
    }

    fn without_copies(&self, mut value: Value) -> Value {
        while self.b.module[value].op == Op::Copy {
            value = self.b.module.operands(value)[0];
        }
        value
    }
}
