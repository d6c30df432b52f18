//! The entry point: its execution modes, and all that can be done only once the shader has ended.

use lapidary_ir::grammar::{
    BuiltIn, Decoration, ExecutionMode, Opcode, SourceLanguage, StorageClass,
};
use lapidary_ir::{Annotation, Builder, Op, Table, Type, Value};
use rustc_hash::FxHashSet;

use super::constants::{Operand, Phase};
use super::interface::PerVertex;
use super::qualifiers::{Class, Key, Qualifiers};
use super::types::{Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::source::Location;
use crate::target::Stage;

/// Of each of these sets a shader may have one mode.
#[rustfmt::skip]
const EXCLUSIVE: [&[ExecutionMode]; 5] = {
    use ExecutionMode as M;
    [
        &[M::Triangles, M::Quads, M::Isolines, M::InputPoints, M::InputLines, M::InputLinesAdjacency, M::InputTrianglesAdjacency],
        &[M::OutputPoints, M::OutputLineStrip, M::OutputTriangleStrip, M::OutputLinesEXT, M::OutputTrianglesEXT],
        &[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd],
        &[M::VertexOrderCcw, M::VertexOrderCw],
        &[M::DepthGreater, M::DepthLess, M::DepthUnchanged],
    ]
};

#[derive(Default)]
pub struct EntryPoint {
    modes: Vec<(ExecutionMode, Option<u32>)>,
    /// For each axis of the workgroup, its size and the id that specialises it.
    sizes: [[Option<u32>; 2]; 3],
    /// `gl_WorkGroupSize`, once it has been made.
    workgroup_size: Option<Operand>,
    /// The code that gives globals their initial values.
    pub initialisers: Vec<Value>,
    /// Whether the declaration at hand has built some of that.
    pub is_initialising: bool,
    /// Whether the code has an interlock, which needs a mode.
    pub interlocks: bool,
}

impl Compiler<'_, '_> {
    /// Obeys a declaration such as `layout(triangles) in;`.
    pub fn set_defaults(&mut self, qualifiers: &Qualifiers, location: Location) -> Result {
        let defaults = &mut self.s.defaults;
        if let Some(class @ (Class::Uniform | Class::Buffer)) = qualifiers.class {
            let layout =
                if class == Class::Uniform { &mut defaults.uniform } else { &mut defaults.buffer };
            layout.packing = qualifiers.packing.unwrap_or(layout.packing);
            layout.is_row_major = qualifiers.is_row_major.unwrap_or(layout.is_row_major);
        }
        let is_out = qualifiers.class == Some(Class::Out);
        for &mode in &qualifiers.modes {
            self.add_mode(
                if is_out && mode == ExecutionMode::InputPoints {
                    ExecutionMode::OutputPoints
                } else {
                    mode
                },
                None,
                location,
            )?;
        }
        for &(key, number) in &qualifiers.numbers {
            match key {
                Key::Stream if is_out => self.s.defaults.stream = Some(number),
                Key::Mode(mode) if self.s.features.allows("+tesc +geom +mesh") => {
                    self.add_mode(mode, Some(number), location)?
                }
                Key::LocalSize(axis, is_id)
                    if self.s.features.allows("+comp +task +mesh") && (is_id || number > 0) =>
                {
                    let old = self.s.entry.sizes[axis][usize::from(is_id)].replace(number);
                    if old.map_or(self.s.entry.workgroup_size.is_some(), |old| old != number) {
                        return fail(
                            location,
                            "the workgroup's size has been declared, or used, already",
                        );
                    }
                }
                _ => return fail(location, "this layout cannot be a default of this stage"),
            }
        }
        Ok(())
    }

    pub fn add_mode(
        &mut self,
        mode: ExecutionMode,
        number: Option<u32>,
        location: Location,
    ) -> Result {
        use ExecutionMode as M;
        let rivals = EXCLUSIVE.iter().find(|set| set.contains(&mode)).copied().unwrap_or_default();
        match self.s.entry.modes.iter().find(|it| it.0 == mode || rivals.contains(&it.0)) {
            Some(&old) if old != (mode, number) => {
                return fail(location, "this contradicts an earlier layout");
            }
            Some(_) => {}
            None if mode == M::PixelCenterInteger => {
                return fail(location, "Vulkan has no `pixel_center_integer`");
            }
            None => self.s.entry.modes.push((mode, number)),
        }
        let (which, length) = match mode {
            M::OutputVertices => (PerVertex::Outputs, number),
            M::OutputPrimitivesEXT => (PerVertex::Primitives, number),
            M::InputPoints => (PerVertex::Inputs, Some(1)),
            M::InputLines => (PerVertex::Inputs, Some(2)),
            M::Triangles => (PerVertex::Inputs, Some(3)),
            M::InputLinesAdjacency => (PerVertex::Inputs, Some(4)),
            M::InputTrianglesAdjacency => (PerVertex::Inputs, Some(6)),
            _ => return Ok(()),
        };
        self.s.found.per_vertex[which as usize] = length;
        Ok(())
    }

    pub fn workgroup_size(&mut self) -> Operand {
        if let Some(made) = self.s.entry.workgroup_size {
            return made;
        }
        let sides = self.s.entry.sizes.map(|[size, id]| {
            let size = self.b.module.int(size.unwrap_or(1));
            id.map_or(size, |id| self.add_specialisation_constant(size, id))
        });
        let (ty, ir) = (Ty::vector(Scalar::UINT, 3), self.b.module.types.vector(Type::I32, 3));
        let size = if sides.iter().all(|&it| self.b.module[it].op.is_constant()) {
            Operand::constant(self.b.module.composite(ir, &sides), ty)
        } else {
            let value = self.b.module.add(Op::Construct, ir, &sides);
            self.b.module.globals.push(value);
            self.decorate(value, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.0]);
            Operand { phase: Phase::Specialised, ..Operand::constant(value, ty) }
        };
        *self.s.entry.workgroup_size.insert(size)
    }

    pub fn finish_module(&mut self) -> Result {
        let end = self.s.shader.tokens.last().map_or(Location(0), |it| it.location);
        let main = self.keep_what_main_calls(end)?;
        self.finish_calls()?;
        let modes = self.modes(end)?;
        self.assign_places();
        self.finish_built_in_blocks();
        let (module, version) = (&*self.b.module, self.s.target.version);
        let is_listed = |&it: &Value| {
            let class = module.types.storage_class(module[it].ty);
            module[it].op == Op::Global
                && (version >= (1, 4)
                    || matches!(class, Some(StorageClass::Input | StorageClass::Output)))
        };
        let interface = module.globals.iter().copied().filter(is_listed).collect();
        let (model, name) = (self.s.features.stage.model(), self.s.target.entry.into());
        self.b.module.entry_points.push(lapidary_ir::EntryPoint {
            model,
            name,
            function: main,
            interface,
            modes,
        });
        let language =
            if self.s.features.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        let source = self.annotation(Opcode::Source, &[language.0, self.s.features.version.number]);
        self.b.module.sources.push(source);
        Ok(())
    }

    /// Drops the functions that `main` does not reach, and the built-ins that only those name. Gives `main`.
    fn keep_what_main_calls(&mut self, end: Location) -> Result<Value> {
        let main =
            self.s.functions.iter().position(|it| self.text(it.name) == "main" && it.is_defined);
        let main = main.map_or_else(|| fail(end, "the shader has no `main`"), Ok)?;
        if !self.s.entry.initialisers.is_empty() {
            self.call_initialisers(main);
        }
        let module = &mut *self.b.module;
        let main = module.functions[self.s.functions[main].func].value;
        let (mut is_used, mut work): (Table<bool>, _) = (module.table(), vec![main]);
        is_used[main] = true;
        while let Some(func) = work.pop().and_then(|it| module.func(it)) {
            for &operand in
                module.functions[func].body.iter().flat_map(|&inst| module.operands(inst))
            {
                let is_new = !std::mem::replace(&mut is_used[operand], true);
                work.extend((is_new && module[operand].op == Op::Function).then_some(operand));
            }
        }
        let is_called = |it: &&super::functions::Function| is_used[module.functions[it.func].value];
        if let Some(missing) = self.s.functions.iter().filter(is_called).find(|it| !it.is_defined) {
            return fail(missing.name.location, "this function is called, and never defined");
        }
        module.retain_functions(|it| is_used[it.value]);
        if lapidary_ir::verify::callees_first(module).is_err() {
            return fail(end, "a function calls itself, directly or through others");
        }
        let is_idle = |module: &lapidary_ir::Module, it: Value| {
            module[it].op == Op::Global
                && !is_used[it]
                && module.has_decoration(it, Decoration::BuiltIn)
        };
        module.globals =
            module.globals.iter().copied().filter(|&it| !is_idle(module, it)).collect();
        Ok(main)
    }

    fn call_initialisers(&mut self, main: usize) {
        let (module, mut code) =
            (&mut *self.b.module, std::mem::take(&mut self.s.entry.initialisers));
        let func = module.add_function(&[], Type::VOID);
        Builder::new(module, &mut code).finish_function(func);
        let call = module.add(Op::Call, Type::VOID, &[module.functions[func].value]);
        module.functions[self.s.functions[main].func].body.insert(0, call);
    }

    fn has_built_in(&self, built_in: BuiltIn) -> bool {
        let module = &*self.b.module;
        module.globals.iter().any(|&it| {
            module.annotation_word(module.decorations(it), Decoration::BuiltIn) == Some(built_in.0)
        })
    }

    /// The declared modes, with those that a stage has by default.
    fn modes(&mut self, end: Location) -> Result<Vec<Annotation<ExecutionMode>>> {
        use ExecutionMode as M;
        let has = |set: &[M]| self.s.entry.modes.iter().any(|it| set.contains(&it.0));
        let (stage, has_vertices) = (self.s.features.stage, has(&[M::OutputVertices]));
        let missing = match stage {
            Stage::TessellationControl if !has_vertices => "`layout(vertices = N) out;`",
            Stage::TessellationEvaluation | Stage::Geometry if !has(EXCLUSIVE[0]) => {
                "a primitive, as in `layout(triangles) in;`"
            }
            Stage::Geometry | Stage::Mesh if !has(EXCLUSIVE[1]) || !has_vertices => {
                "an output primitive and `max_vertices`"
            }
            Stage::Mesh if !has(&[M::OutputPrimitivesEXT]) => "`max_primitives`",
            _ => "",
        };
        if !missing.is_empty() {
            return fail(end, format!("this stage needs {missing}"));
        }
        let defaults = [
            (stage == Stage::Fragment, M::OriginUpperLeft, None),
            (self.has_built_in(BuiltIn::FragDepth), M::DepthReplacing, None),
            (self.has_built_in(BuiltIn::FragStencilRefEXT), M::StencilRefReplacingEXT, None),
            (has(&[M::PostDepthCoverage]), M::EarlyFragmentTests, None),
            (stage == Stage::TessellationEvaluation && !has(EXCLUSIVE[2]), M::SpacingEqual, None),
            (stage == Stage::TessellationEvaluation && !has(EXCLUSIVE[3]), M::VertexOrderCcw, None),
            (stage == Stage::Geometry, M::Invocations, Some(1)),
            (
                self.s.entry.interlocks
                    && !has(&[
                        M::PixelInterlockUnorderedEXT,
                        M::SampleInterlockOrderedEXT,
                        M::SampleInterlockUnorderedEXT,
                    ]),
                M::PixelInterlockOrderedEXT,
                None,
            ),
        ];
        let defaults =
            defaults.into_iter().filter(|it| it.0 && !has(&[it.1])).map(|it| (it.1, it.2));
        let all = Vec::from_iter(self.s.entry.modes.iter().copied().chain(defaults));
        let mut modes = Vec::from_iter(
            all.into_iter().map(|(mode, number)| self.annotation(mode, number.as_slice())),
        );
        if self.s.features.allows("+comp +task +mesh") {
            self.workgroup_size();
            modes.push(
                self.annotation(M::LocalSize, &self.s.entry.sizes.map(|it| it[0].unwrap_or(1))),
            );
        }
        Ok(modes)
    }

    /// Gives each variable that has no location or binding the first that is free.
    fn assign_places(&mut self) {
        let module = &*self.b.module;
        let word = |global, kind| module.annotation_word(module.decorations(global), kind);
        // The first number says which locations or bindings these are: those of a class, or of a set.
        let space = |global, kind| match kind {
            Decoration::Binding => (true, word(global, Decoration::DescriptorSet).unwrap_or(0)),
            _ => (false, module.types.storage_class(module[global].ty).map_or(0, |it| it.0)),
        };
        let bindings = module.globals.iter().filter_map(|&it| {
            Some((space(it, Decoration::Binding), word(it, Decoration::Binding)?))
        });
        let taken = FxHashSet::from_iter(
            self.s.interface.taken.iter().map(|it| ((false, it.0.0), it.1)).chain(bindings),
        );
        let (mut next, mut chosen) = (rustc_hash::FxHashMap::default(), Vec::new());
        for &(global, kind, count) in &self.s.interface.unplaced {
            let (space, first) =
                (space(global, kind), next.entry(space(global, kind)).or_insert(0));
            while let Some(last) =
                (*first..*first + count).rfind(|&it| taken.contains(&(space, it)))
            {
                *first = last + 1;
            }
            chosen.push((global, kind, *first));
            *first += count;
        }
        chosen
            .into_iter()
            .for_each(|(global, kind, number)| self.decorate(global, kind, &[number]));
    }

    fn finish_built_in_blocks(&mut self) {
        for (block, member) in std::mem::take(&mut self.s.interface.invariant) {
            let invariant = self.annotation(Decoration::Invariant, &[]);
            let mut def = self.b.module.types.struct_def(block).expect("it is a block").clone();
            let decorations = &mut def.members[member as usize].decorations;
            decorations.retain(|it| it.kind != Decoration::Invariant);
            decorations.push(invariant);
            self.b.module.types.define_struct(block, def);
        }
    }
}
