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
use super::{Compiler, Result, fail};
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
            (Op::QueryLod, Some(coordinate)) => {
                self.need_derivatives(name.location, self.text(name))?;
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

    /// `GL_QCOM_image_processing` wants the variables behind some arguments to be decorated.
    pub fn mark_filtered_textures(&mut self, kind: &str, call: &Call) -> Result {
        let (positions, for_texture, for_sampler): (&[usize], _, _) = match kind {
            "@weights" => (&[2], Decoration::WeightTextureQCOM, None),
            "@blocks" => (&[0, 2], Decoration::BlockMatchTextureQCOM, None),
            _ => (
                &[0, 2],
                Decoration::BlockMatchTextureQCOM,
                Some(Decoration::BlockMatchSamplerQCOM),
            ),
        };
        for &at in positions {
            let value = call.operands[at].value;
            let [texture, sampler] = match (self.b.module[value].op, self.b.module.operands(value))
            {
                (Op::Combine, &[texture, sampler]) => [texture, sampler],
                _ => [value; 2],
            };
            for (handle, decoration) in [(texture, Some(for_texture)), (sampler, for_sampler)] {
                let Some(decoration) = decoration else { continue };
                let Some(variable) = self.variable_behind(handle) else {
                    let message =
                        "this texture and its sampler must be uniforms, and no parameters";
                    return fail(call.arguments[at].location, message);
                };
                if !self.b.module.has_decoration(variable, decoration) {
                    self.decorate(variable, decoration, &[]);
                }
            }
        }
        Ok(())
    }

    fn variable_behind(&self, mut handle: Value) -> Option<Value> {
        let module = &*self.b.module;
        while matches!(module[handle].op, Op::Load | Op::Access | Op::Copy) {
            handle = module.operands(handle)[0];
        }
        (module[handle].op == Op::Global).then_some(handle)
    }
}
