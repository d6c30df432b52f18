//! A converted test: SPIR-V modules, and commands that use no names.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use lapidary_grammar::{Decoration, StorageClass};
use lapidary_judges::files;

use super::interface::{Counting, Interface, Variable};
use super::link::interfaces;
use super::script::{Script, Stage};

const REQUIRE: &str = "[require]\nSPIRV YES\nGL >= 3.3\nGLSL >= 4.50";

/// These ask which uniforms are active, which an optimiser is free to change.
const QUERIES: [&str; 2] = ["verify program_", "active uniform "];

/// All that a run depends on, the driver aside.
#[derive(Clone, Hash)]
pub struct Program {
    requirements: Vec<String>,
    specializations: String,
    vertex_data: Vec<String>,
    commands: Vec<String>,
    pub modules: Vec<(Stage, Vec<u32>)>,
}

impl Program {
    pub fn new(
        script: &Script,
        vertex_data: Vec<String>,
        mut commands: Vec<String>,
        modules: Vec<(Stage, Vec<u32>)>,
    ) -> Self {
        commands.retain(|command| !QUERIES.iter().any(|query| command.starts_with(query)));
        let Script { requirements, specializations, .. } = script.clone();
        Self { requirements, specializations, vertex_data, commands, modules }
    }

    /// The same test of other modules.
    pub fn map(&self, mut change: impl FnMut(Stage, &[u32]) -> Result<Vec<u32>>) -> Result<Self> {
        let modules =
            self.modules.iter().map(|(stage, words)| Ok((*stage, change(*stage, words)?)));
        Ok(Self { modules: modules.collect::<Result<_>>()?, ..self.clone() })
    }

    /// Writes `NAME.shader_test` and the modules, for a `shader_runner` that runs in the folder.
    pub fn write(&self, folder: &Path, name: &str) -> Result<()> {
        let mut lines = vec![REQUIRE.into()];
        lines.extend(self.requirements.clone());
        lines.push(self.specializations.clone());
        for (stage, words) in &self.modules {
            let file = format!("{name}.{}.spv", stage.extension());
            files::write(&folder.join(&file), &files::bytes(words))?;
            lines.push(format!("[{} shader spirv]\n{file}", stage.heading()));
        }
        if !self.vertex_data.is_empty() {
            lines.push("[vertex data]".into());
            lines.extend(self.vertex_data.clone());
        }
        lines.push("[test]".into());
        lines.extend(self.live_commands().cloned());
        files::write(
            &folder.join(format!("{name}.shader_test")),
            (lines.join("\n") + "\n").as_bytes(),
        )
    }

    /// The commands, without writes to uniforms that no module uses. A write to a missing
    /// location is an error, and one to a missing buffer would land in another.
    fn live_commands(&self) -> impl Iterator<Item = &String> {
        let (mut locations, mut bindings) = (Vec::new(), Vec::new());
        for module in interfaces(&self.modules) {
            for &variable in module.variables.iter().filter(|&&variable| module.is_used(variable)) {
                if variable.class == StorageClass::UniformConstant {
                    let count = module.locations(variable.ty, Counting::Uniform);
                    locations.extend(range(&module, variable, Decoration::Location, count));
                } else if module.is_uniform_buffer(variable) {
                    let (_, count) = module.elements(variable.ty);
                    bindings.extend(range(&module, variable, Decoration::Binding, count));
                }
            }
        }
        let holds =
            |ranges: &[Range<u32>], number| ranges.iter().any(|range| range.contains(&number));
        let mut binding = None;
        self.commands.iter().filter(move |command| {
            match command.split_whitespace().collect::<Vec<_>>()[..] {
                ["block", "binding", number, ..] => binding = number.parse().ok(),
                ["uniform", _, name, ..] => {
                    return match name.parse() {
                        Ok(location) => holds(&locations, location),
                        Err(_) => binding.is_none_or(|binding| holds(&bindings, binding)),
                    };
                }
                _ => {}
            }
            true
        })
    }
}

fn range(
    module: &Interface,
    variable: Variable,
    kind: Decoration,
    count: u32,
) -> Option<Range<u32>> {
    module.decoration(variable.id, kind).map(|first| first..first + count)
}
