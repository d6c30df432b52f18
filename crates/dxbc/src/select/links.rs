//! What passes between two stages: varyings, arrays over vertices, patches and emitted vertices.

use lapidary_analysis::interface::IoVariable;
use lapidary_backend::Error;
use lapidary_direct3d::geometry::{Emission, Topology};
use lapidary_direct3d::ports::Side;

use super::vector::{Word, Words};
use super::{Result, Selector};
use crate::machine::{File, Lanes, Opcode, Register, Stage};

impl Selector<'_> {
    /// The tessellator reads every factor, so those that the shader does not have are zero.
    pub fn clear_missing_factors(&mut self) {
        let is_written = |register| {
            self.out.code.iter().any(|it| it.result().is_some_and(|it| it.register == register))
        };
        let factors = self.ports.signatures[Side::Patch as usize]
            .iter()
            .filter(|it| it.element.system_value.is_some());
        let missing: Vec<_> = factors
            .map(|it| File::Output.at(it.element.register))
            .filter(|&it| !is_written(it))
            .collect();
        missing.iter().for_each(|&it| self.copy(it, 0, &[Word::Constant(0)]));
        self.out.code.rotate_right(missing.len());
    }

    pub fn emission(&mut self, Emission { is_cut, stream }: Emission) -> Result {
        let geometry = self.out.geometry.as_ref();
        let geometry =
            geometry.ok_or_else(|| Error::lacks("primitives outside geometry shaders"))?;
        if !is_cut || geometry.output != Topology::Points {
            let opcode = if is_cut { Opcode::CutStream } else { Opcode::EmitStream };
            self.emit(opcode, &[File::Stream.at(stream).with(Lanes::None)]);
        }
        Ok(())
    }

    /// The file through which the code at hand reaches a variable.
    pub fn file_of(&self, io: &IoVariable, is_output: bool) -> File {
        let is_patch_phase = self.phase == Some(Opcode::HsForkPhase);
        match (is_output, io.is_arrayed, self.out.stage) {
            (true, true, _) if is_patch_phase => File::OutputPoints,
            (true, ..) => File::Output,
            (false, true, stage) if is_patch_phase || stage == Stage::Domain => File::InputPoints,
            (false, true, _) => File::Vertices,
            (false, false, Stage::Domain) => File::PatchConstant,
            (false, false, _) => File::Input,
        }
    }

    /// The same words, of the vertex that an index picks. GLSL's arrays are longer than the patch,
    /// and what lies beyond that is undefined.
    pub fn of_vertex(&mut self, words: &[Word], index: Word) -> Words {
        let moved = |&word: &Word| match (word, index) {
            (Word::In(register, _), _) if !register.file.is_per_vertex() => word,
            (Word::In(register, lane), Word::Constant(index))
                if index < self.out.vertices(register.file) =>
            {
                Word::In(Register { index, ..register }, lane)
            }
            (Word::In(register, lane), Word::In(..)) => {
                Word::In(Register { relative: Some(self.relative(index)), ..register }, lane)
            }
            (Word::In(..), _) => Word::Undefined,
            _ => word,
        };
        words.iter().map(moved).collect()
    }
}
