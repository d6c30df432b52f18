//! Links a test's stages by name.
//!
//! OpenGL links SPIR-V by number alone, and glslang numbers each stage on its own. So this
//! overwrites the locations and bindings, and puts the same numbers into the test's commands.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use lapidary_grammar::{Decoration, StorageClass};
use regex::Regex;

use super::interface::{Counting, Interface, Variable};
use super::modernise::DRAWN_INPUTS;
use super::program::Program;
use super::script::{Script, Stage};

/// A variable of one of the modules, which wants this many consecutive numbers.
struct Claim {
    module: usize,
    variable: Variable,
    size: u32,
}

struct Linker<'a> {
    stages: Vec<Stage>,
    interfaces: Vec<Interface<'a>>,
    linked: Vec<(Stage, Vec<u32>)>,
}

/// Makes a program of a script and its modules, which are in the order of the pipeline.
pub fn link(script: &Script, modules: Vec<(Stage, Vec<u32>)>) -> Program {
    if script.is_for_spirv() {
        return Program::new(script, script.vertex_data.clone(), script.commands.clone(), modules);
    }
    let mut linker = Linker {
        stages: modules.iter().map(|(stage, _)| *stage).collect(),
        interfaces: interfaces(&modules),
        linked: modules.clone(),
    };
    linker.uniforms();
    linker.resources(script);
    linker.attributes();
    // Stages that give locations to their varyings need not give them the same names.
    static LOCATED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"location\s*=[^;{]*\b(?:in|out)\b[^;{]*").expect("it is valid")
    });
    let is_located = |text| LOCATED.find_iter(text).any(|found| !found.as_str().contains("old_"));
    if script.glsl().filter(|text| is_located(text)).count() < 2 {
        (1..modules.len()).for_each(|consumer| linker.varyings(consumer));
    }

    let linked = interfaces(&linker.linked);
    let commands = script.commands.iter().flat_map(|line| command(&linked, line)).collect();
    let mut vertex_data = script.vertex_data.clone();
    if let Some(columns) = vertex_data.first_mut() {
        let numbered = columns.split_whitespace().map(|column| attribute(&linked[0], column));
        *columns = numbered.collect::<Vec<_>>().join(" ");
    }
    Program::new(script, vertex_data, commands, linker.linked)
}

pub fn interfaces(modules: &[(Stage, Vec<u32>)]) -> Vec<Interface<'_>> {
    modules.iter().map(|(_, words)| Interface::read(words)).collect()
}

impl Linker<'_> {
    /// The variables of a module and a class, each with its size.
    fn claims(
        &self,
        module: usize,
        class: StorageClass,
        size: impl Fn(&Interface, Variable) -> u32,
    ) -> Vec<Claim> {
        let interface = &self.interfaces[module];
        let variables = interface.variables.iter().filter(|variable| variable.class == class);
        variables
            .map(|&variable| Claim { module, variable, size: size(interface, variable) })
            .collect()
    }

    fn all_claims(&self, class: StorageClass, size: fn(&Interface, Variable) -> u32) -> Vec<Claim> {
        (0..self.stages.len()).flat_map(|module| self.claims(module, class, size)).collect()
    }

    fn name(&self, claim: &Claim) -> &str {
        self.interfaces[claim.module].name(claim.variable)
    }

    fn set(&mut self, claim: &Claim, kind: Decoration, value: u32) {
        if let Some(position) = self.interfaces[claim.module].position(claim.variable.id, kind) {
            self.linked[claim.module].1[position] = value;
        }
    }

    /// Gives the same numbers to claims of one name, and distinct ones to the others.
    fn number(&mut self, claims: Vec<Claim>, kind: Decoration, mut next: u32) {
        let mut by_name = BTreeMap::<String, Vec<Claim>>::new();
        for claim in claims {
            if self.interfaces[claim.module].position(claim.variable.id, kind).is_some() {
                by_name.entry(self.name(&claim).into()).or_default().push(claim);
            }
        }
        for claims in by_name.into_values() {
            claims.iter().for_each(|claim| self.set(claim, kind, next));
            next += claims.iter().map(|claim| claim.size).max().unwrap_or(0);
        }
    }

    fn uniforms(&mut self) {
        let size = |module: &Interface, variable: Variable| {
            module.locations(variable.ty, Counting::Uniform)
        };
        self.number(self.all_claims(StorageClass::UniformConstant, size), Decoration::Location, 0);
    }

    /// Each uniform buffer gets a binding of its own. Anything else that names none gets 0, as in GLSL.
    fn resources(&mut self, script: &Script) {
        static BOUND: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"binding\s*=[^;{]*").expect("it is valid"));
        let bound = script.glsl().flat_map(|text| BOUND.find_iter(text));
        let bound: Vec<_> =
            bound.flat_map(|found| found.as_str().split([' ', '\t', '\n', '['])).collect();

        let classes = [StorageClass::Uniform, StorageClass::UniformConstant];
        let claims =
            classes.map(|class| self.all_claims(class, |module, each| module.elements(each.ty).1));
        let (buffers, others): (Vec<_>, Vec<_>) = claims
            .into_iter()
            .flatten()
            .partition(|claim| self.interfaces[claim.module].is_uniform_buffer(claim.variable));
        self.number(buffers, Decoration::Binding, 0);
        for claim in others {
            if !bound.contains(&self.name(&claim)) {
                self.set(&claim, Decoration::Binding, 0);
            }
        }
    }

    fn attributes(&mut self) {
        let mut claims = self.claims(0, StorageClass::Input, |module, variable| {
            module.locations(variable.ty, Counting::Attribute)
        });
        let mut next = 0;
        for (location, names) in (0..).zip(DRAWN_INPUTS) {
            let drawn: Vec<_> =
                claims.extract_if(.., |claim| names.contains(&self.name(claim))).collect();
            for claim in drawn {
                self.set(&claim, Decoration::Location, location);
                next = location + 1;
            }
        }
        self.number(claims, Decoration::Location, next);
    }

    /// Matches a stage's inputs with the outputs of the one before it.
    fn varyings(&mut self, consumer: usize) {
        let sides = [(consumer - 1, StorageClass::Output), (consumer, StorageClass::Input)];
        let claims = sides.map(|(module, class)| {
            let is_per_vertex = match self.stages[module] {
                Stage::Control => true,
                Stage::Evaluation | Stage::Geometry => class == StorageClass::Input,
                _ => false,
            };
            self.claims(module, class, |module, variable| {
                let vertex = module
                    .array(variable.ty)
                    .filter(|_| is_per_vertex && !module.is_patch(variable));
                module.locations(vertex.map_or(variable.ty, |(ty, _)| ty), Counting::Varying)
            })
        });
        self.number(claims.into_iter().flatten().collect(), Decoration::Location, 0);
    }
}

/// The commands that do by number what this one does by name. A write to no uniform is left out.
fn command(modules: &[Interface], line: &str) -> Vec<String> {
    let words: Vec<_> = line.split_whitespace().collect();
    let ["uniform", ty, name, values @ ..] = &words[..] else { return vec![line.into()] };
    let (path, values) = (steps(name), values.join(" "));
    let write = |module: &Interface, variable: Variable| {
        if let Some(location) = locate(module, variable, StorageClass::UniformConstant, &path) {
            return Some(vec![format!("uniform {ty} {location} {values}")]);
        }
        let block = module.block(variable).filter(|_| module.is_uniform_buffer(variable))?;
        let path = path.strip_prefix(&[module.name(variable)]).unwrap_or(&path);
        let part = module.part(block, path, Counting::Uniform)?;
        Some(vec![
            format!("block binding {}", module.decoration(variable.id, Decoration::Binding)?),
            format!("block offset {}", part.offset),
            format!("block matrix stride {}", part.matrix_stride),
            format!("block row major {}", u8::from(part.is_row_major)),
            line.into(),
        ])
    };
    let mut writes = modules
        .iter()
        .flat_map(|module| module.variables.iter().filter_map(|&variable| write(module, variable)));
    writes.next().unwrap_or_default()
}

/// A column of `[vertex data]`, such as `colour/float/4`, with a location for its name.
fn attribute(module: &Interface, column: &str) -> String {
    let (name, format) = column.split_once('/').unwrap_or((column, ""));
    let mut variables = module.variables.iter();
    let location =
        variables.find_map(|&each| locate(module, each, StorageClass::Input, &steps(name)));
    location.map_or(column.into(), |location| format!("{location}/{format}"))
}

/// The location that a path names, if it starts at this variable.
fn locate(
    module: &Interface,
    variable: Variable,
    class: StorageClass,
    path: &[&str],
) -> Option<u32> {
    let path = path.strip_prefix(&[module.name(variable)]).filter(|_| variable.class == class)?;
    let counting =
        if class == StorageClass::Input { Counting::Attribute } else { Counting::Uniform };
    let part = module.part(variable.ty, path, counting)?;
    Some(module.decoration(variable.id, Decoration::Location)? + part.location)
}

/// `a[1].b` as `a`, `1` and `b`.
fn steps(name: &str) -> Vec<&str> {
    name.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect()
}
