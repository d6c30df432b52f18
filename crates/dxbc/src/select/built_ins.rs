//! Built-in inputs: system values, and what is made of those and of parameters.

use lapidary_backend::Error;
use lapidary_direct3d::bindings::Parameter;
use lapidary_direct3d::ports::PortWord;
use lapidary_ir::grammar::BuiltIn;

use super::vector::{Vector, Word, Words, float, int, words_of};
use super::{Result, Selector, refusals};
use crate::machine::{Domain, File, Opcode, Stage, SystemValue};

impl Selector<'_> {
    fn generated(&mut self, value: SystemValue) -> Vector {
        let word = self.ports.generated(value);
        self.port_word(File::Input, word).into()
    }

    pub fn pixel_position(&mut self) -> Result<Words> {
        let first = self.ports.pixel_position()?;
        Ok((0..4).map(|lane| self.port_word(File::Input, PortWord { lane, ..first })).collect())
    }

    pub fn system_input(&mut self, built_in: BuiltIn, count: usize) -> Result<Words> {
        use BuiltIn as B;
        let mut parameter = |parameter, lane: u8| -> Result<Vector> {
            let lanes = u32::from(lane)..u32::from(lane) + count as u32;
            Ok(words_of(self.parameter(parameter, lanes)?, 4)[lane.into()..][..count].into())
        };
        let vector = match built_in {
            B::BaseVertex => parameter(Parameter::BaseVertex, 0)?,
            B::BaseInstance => parameter(Parameter::BaseInstance, 1)?,
            B::DrawIndex => parameter(Parameter::DrawIndex, 2)?,
            B::NumWorkgroups => parameter(Parameter::WorkgroupCount, 0)?,
            // Vulkan's count from the draw's base, and the machine's from 0.
            B::VertexIndex | B::VertexId | B::InstanceIndex => {
                let (base, value) = match built_in {
                    B::InstanceIndex => (B::BaseInstance, SystemValue::InstanceId),
                    _ => (B::BaseVertex, SystemValue::VertexId),
                };
                let (base, id) = (self.system_input(base, 1)?, self.generated(value));
                self.op(Opcode::IAdd, &[&id, &base.into()])
            }
            B::InstanceId => self.generated(SystemValue::InstanceId),
            B::FragCoord => {
                let mut words = self.pixel_position()?;
                words[3] = self.op(Opcode::Div, &[&float(1.0), &words[3].into()]).words[0];
                words.into()
            }
            B::FrontFacing => self.generated(SystemValue::IsFrontFace),
            B::PrimitiveId if self.out.stage != Stage::Pixel => {
                words_of(File::PrimitiveId.at(0), 1).into()
            }
            B::PrimitiveId => self.generated(SystemValue::PrimitiveId),
            B::SampleId => self.generated(SystemValue::SampleIndex),
            B::SamplePosition => {
                let index = self.generated(SystemValue::SampleIndex);
                self.sample_position(index.words[0]).into()
            }
            B::SampleMask => {
                let mut mask: Vector = Word::In(File::CoverageIn.at(0), 0).into();
                // Vulkan shows a sample only its own bit.
                if self.ports.runs_per_sample() {
                    let index = self.generated(SystemValue::SampleIndex);
                    let own = self.op(Opcode::IShl, &[&int(1), &index]);
                    mask = self.op(Opcode::And, &[&mask, &own]);
                }
                Words::from_elem(mask.words[0], count).into()
            }
            B::InvocationId => match &self.out.geometry {
                Some(geometry) if geometry.instances == 1 => int(0),
                Some(_) => words_of(File::GeometryInstance.at(0), 1).into(),
                None => words_of(File::ControlPointId.at(0), 1).into(),
            },
            B::TessCoord => {
                let mut words = words_of(File::DomainPoint.at(0), 3);
                if self.out.patches.as_ref().is_some_and(|it| it.domain != Domain::Triangles) {
                    words[2] = Word::Constant(0);
                }
                words[..count].into()
            }
            // The stage before can have given no other.
            B::PointSize => float(1.0),
            B::GlobalInvocationId => words_of(File::ThreadId.at(0), count).into(),
            B::WorkgroupId => words_of(File::GroupId.at(0), count).into(),
            B::LocalInvocationId => words_of(File::ThreadIdInGroup.at(0), count).into(),
            B::LocalInvocationIndex => words_of(File::ThreadIndexInGroup.at(0), count).into(),
            B::HelperInvocation => return Err(Error::lacks(refusals::HELPERS)),
            B::SubgroupSize
            | B::SubgroupMaxSize
            | B::NumSubgroups
            | B::NumEnqueuedSubgroups
            | B::SubgroupId
            | B::SubgroupLocalInvocationId
            | B::SubgroupEqMask
            | B::SubgroupGeMask
            | B::SubgroupGtMask
            | B::SubgroupLeMask
            | B::SubgroupLtMask => {
                return Err(Error::lacks(refusals::SUBGROUPS));
            }
            _ => return Err(Error::lacks(format!("the built-in {built_in}"))),
        };
        Ok(vector.words)
    }
}
