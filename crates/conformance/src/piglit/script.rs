//! A `.shader_test` file, as piglit has it.

use anyhow::{Result, bail, ensure};

/// The stages in the order of a pipeline: their names in a section's heading, and their extensions.
const STAGES: [(&str, &str); 6] = [
    ("vertex", "vert"),
    ("tessellation control", "tesc"),
    ("tessellation evaluation", "tese"),
    ("geometry", "geom"),
    ("fragment", "frag"),
    ("compute", "comp"),
];

const PASSTHROUGH: &str = "in vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }\n";

/// A stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Vertex,
    Control,
    Evaluation,
    Geometry,
    Fragment,
    Compute,
}

impl Stage {
    pub const ALL: [Self; 6] = [
        Self::Vertex,
        Self::Control,
        Self::Evaluation,
        Self::Geometry,
        Self::Fragment,
        Self::Compute,
    ];

    pub fn heading(self) -> &'static str {
        STAGES[self as usize].0
    }

    pub fn extension(self) -> &'static str {
        STAGES[self as usize].1
    }
}

/// The text of a stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Glsl(String),
    Assembly(String),
}

/// A test's sections.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The lines of `[require]` that still apply to SPIR-V.
    pub requirements: Vec<String>,
    pub shaders: std::collections::BTreeMap<Stage, Source>,
    /// The `specializations` sections, headings included.
    pub specializations: String,
    pub vertex_data: Vec<String>,
    /// The lines of `[test]`.
    pub commands: Vec<String>,
}

impl Script {
    /// Reads a test. The error says why it is of no use to us.
    pub fn parse(text: &str) -> Result<Self> {
        let mut script = Self::default();
        for section in format!("\n{text}").split("\n[").skip(1) {
            let Some((heading, body)) = section.split_once(']') else { bail!("an odd section") };
            let body = body.split_once('\n').map_or("", |(_, body)| body);
            let lines = body.lines().map(str::trim).filter(|line| !line.is_empty());
            let lines = lines.filter(|line| !line.starts_with('#'));
            match heading {
                "require" => script.requirements.extend(lines.filter(applies).map(String::from)),
                "vertex data" => script.vertex_data.extend(lines.map(String::from)),
                "test" => script.commands.extend(lines.map(String::from)),
                _ => script.add_shader(heading, body)?,
            }
        }
        ensure!(script.commands.iter().any(|command| is_probe(command)), "it probes nothing");
        ensure!(!script.shaders.is_empty(), "it has no shader");
        Ok(script)
    }

    fn add_shader(&mut self, heading: &str, body: &str) -> Result<()> {
        let found = Stage::ALL.into_iter().find_map(|stage| {
            Some((stage, heading.strip_prefix(stage.heading())?.strip_prefix(" shader")?.trim()))
        });
        match found {
            Some((stage, kind @ ("" | "passthrough"))) => {
                // Several shaders of one stage become one. Assembly comes before the GLSL it is of.
                let source = self.shaders.entry(stage).or_insert(Source::Glsl(String::new()));
                if let Source::Glsl(text) = source {
                    *text += if kind.is_empty() { body } else { PASSTHROUGH };
                    text.push('\n');
                }
            }
            Some((stage, "spirv")) => {
                let lines = body.lines().filter(|line| !line.starts_with('#'));
                self.shaders.insert(stage, Source::Assembly(lines.collect::<Vec<_>>().join("\n")));
            }
            Some((_, "specializations")) => {
                self.specializations += &format!("[{heading}]\n{body}\n")
            }
            _ => bail!("it has a section [{heading}]"),
        }
        Ok(())
    }

    /// Whether it was written for SPIR-V, and so has numbers where others have names.
    pub fn is_for_spirv(&self) -> bool {
        self.shaders.values().any(|source| matches!(source, Source::Assembly(_)))
    }

    /// The text of its GLSL stages.
    pub fn glsl(&self) -> impl Iterator<Item = &str> {
        self.shaders.values().filter_map(|source| match source {
            Source::Glsl(text) => Some(text.as_str()),
            Source::Assembly(_) => None,
        })
    }
}

/// Whether a command checks a result.
pub fn is_probe(command: &str) -> bool {
    command.starts_with("probe ") || command.starts_with("relative probe ")
}

fn applies(requirement: &&str) -> bool {
    ["GL_", "INT ", "SIZE ", "depthbuffer"].iter().any(|start| requirement.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_needs_a_shader_and_a_probe() {
        let text = "# Why.\n[require]\nGLSL >= 1.10\nSIZE 4 4\n[fragment shader]\nA\n\
            [fragment shader]\nB\n[test]\n# How.\n  probe all rgb 0 1 0\n";
        let script = Script::parse(text).unwrap();
        assert_eq!(script.requirements, ["SIZE 4 4"]);
        assert_eq!(script.glsl().collect::<Vec<_>>(), ["A\nB\n"]);
        assert_eq!(script.commands, ["probe all rgb 0 1 0"]);
        assert!(Script::parse(&text.replace("probe", "clear")).is_err());
        assert!(Script::parse(&text.replace("shader", "program")).is_err());
    }
}
