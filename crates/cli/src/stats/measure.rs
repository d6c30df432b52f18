//! The figures of one module.

use anyhow::Result;
use lapidary::lower::Liveness;
use lapidary::{Loaded, Options};
use lapidary_ir::grammar::{InstructionClass, Opcode, instructions};
use serde::{Deserialize, Serialize};

macro_rules! figures {
    ($($name:ident),*) => {
        /// `docs/tools.md` says what each counts.
        #[derive(Clone, Copy, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Figures {
            $(pub $name: u64,)*
        }

        impl Figures {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub fn values(&self) -> [u64; Self::NAMES.len()] {
                [$(self.$name),*]
            }
        }
    };
}

figures!(
    instructions,
    arithmetic,
    moves,
    loads,
    stores,
    atomics,
    samples,
    branches,
    loops,
    phis,
    calls,
    peak_live,
    bytes
);

impl Figures {
    /// Counts the words as they are, so that another tool's output is not seen through our reader.
    pub fn of(shader: &Loaded, options: &Options) -> Result<Self> {
        shader.validate(options)?;
        let (module, words) = (shader.module(options)?, shader.words()?);
        let pressure = |func| Liveness::new(&module, func).peak_scalars(&module);
        let peak_live = module.functions.keys().map(pressure).max().unwrap_or(0);
        let mut figures = Self { bytes: 4 * words.len() as u64, peak_live, ..Self::default() };
        let is_swapped = words[0] != lapidary_spirv::MAGIC;
        let words: Vec<_> =
            words.iter().map(|&word| if is_swapped { word.swap_bytes() } else { word }).collect();
        let (mut in_function, mut silent_sets) = (false, Vec::new());
        for (_, opcode, operands) in instructions(&words) {
            match (opcode, operands) {
                (Opcode::ExtInstImport, [id, name @ ..]) => {
                    let name: Vec<_> = name.iter().flat_map(|word| word.to_le_bytes()).collect();
                    silent_sets.extend(
                        name.starts_with(lapidary_ir::grammar::DEBUG_SET.as_bytes()).then_some(*id),
                    );
                }
                (Opcode::Function | Opcode::FunctionEnd, _) => {
                    in_function = opcode == Opcode::Function
                }
                (Opcode::ExtInst, [_, _, set, ..]) if silent_sets.contains(set) => {}
                (Opcode::Line | Opcode::NoLine | Opcode::Label | Opcode::FunctionParameter, _) => {}
                _ if in_function => figures.count(opcode),
                _ => {}
            }
        }
        Ok(figures)
    }

    fn count(&mut self, opcode: Opcode) {
        use Opcode as O;
        self.instructions += 1;
        *match opcode {
            O::Load | O::ImageRead | O::ImageSparseRead => &mut self.loads,
            O::Store | O::ImageWrite | O::CopyMemory => &mut self.stores,
            O::BranchConditional | O::Switch => &mut self.branches,
            O::LoopMerge => &mut self.loops,
            O::Phi => &mut self.phis,
            O::FunctionCall => &mut self.calls,
            O::Bitcast | O::CopyLogical => &mut self.moves,
            O::ExtInst => &mut self.arithmetic,
            _ if opcode.class() == InstructionClass::Atomic => &mut self.atomics,
            _ if (O::ImageSampleImplicitLod..=O::ImageDrefGather).contains(&opcode)
                || (O::ImageSparseSampleImplicitLod..=O::ImageSparseDrefGather)
                    .contains(&opcode) =>
            {
                &mut self.samples
            }
            O::ImageGatherQCOM
            | O::ImageBlockMatchGatherSSDQCOM
            | O::ImageBlockMatchGatherSADQCOM => &mut self.samples,
            _ if (O::VectorExtractDynamic.0..=O::Transpose.0).contains(&opcode.0) => {
                &mut self.moves
            }
            _ if (O::ConvertFToU.0..=O::FwidthCoarse.0).contains(&opcode.0) => &mut self.arithmetic,
            _ => return,
        } += 1;
    }
}
