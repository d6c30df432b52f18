//! The blocks of built-ins, such as `gl_PerVertex`.

use lapidary_ir::grammar::{Decoration, StorageClass as S};

use super::blocks::Block;
use super::built_in_variables::Definition;
use super::layout_qualifiers::Key;
use super::places::{Storage, Variable};
use super::qualifiers::{Access, Class, Precision, Qualifiers};
use super::scopes::Meaning;
use super::types::{Field, Struct, Ty};
use super::varyings::PerVertex;
use super::{Compiler, Result, fail};
use crate::ast::Name;
use crate::source::Location;

struct Shape {
    instance: &'static str,
    name: &'static str,
    class: S,
    stages: &'static str,
    arrayed: Option<PerVertex>,
    /// In their order, which a redeclaration does not change.
    members: &'static [&'static str],
}

impl Shape {
    fn is_per_primitive(&self) -> bool {
        matches!(self.arrayed, Some(PerVertex::Primitives))
    }
}

#[rustfmt::skip]
const SHAPES: [Shape; 5] = {
    const OUTPUTS: &[&str] = &[
        "gl_Position", "gl_PointSize", "gl_ClipDistance", "gl_CullDistance", "gl_ViewportMask",
        "gl_SecondaryPositionNV", "gl_SecondaryViewportMaskNV", "gl_PositionPerViewNV", "gl_ViewportMaskPerViewNV",
    ];
    const VERTEX: &[&str] = OUTPUTS.split_at(4).0;
    const INPUTS: &[&str] =
        &["gl_Position", "gl_PointSize", "gl_ClipDistance", "gl_CullDistance", "gl_SecondaryPositionNV", "gl_PositionPerViewNV"];
    const PRIMITIVE: &[&str] =
        &["gl_PrimitiveID", "gl_Layer", "gl_ViewportIndex", "gl_CullPrimitiveEXT", "gl_PrimitiveShadingRateEXT"];
    [
        Shape { instance: "", name: "gl_PerVertex", class: S::Output, stages: "+vert +tese +geom", arrayed: None, members: VERTEX },
        Shape { instance: "gl_in", name: "gl_PerVertex", class: S::Input, stages: "+tesc +tese +geom", arrayed: Some(PerVertex::Inputs), members: INPUTS },
        Shape { instance: "gl_out", name: "gl_PerVertex", class: S::Output, stages: "+tesc", arrayed: Some(PerVertex::Outputs), members: OUTPUTS },
        Shape { instance: "gl_MeshVerticesEXT", name: "gl_MeshPerVertexEXT", class: S::Output, stages: "+mesh", arrayed: Some(PerVertex::Outputs), members: VERTEX },
        Shape { instance: "gl_MeshPrimitivesEXT", name: "gl_MeshPerPrimitiveEXT", class: S::Output, stages: "+mesh", arrayed: Some(PerVertex::Primitives), members: PRIMITIVE },
    ]
};

impl<'a> Compiler<'a, '_> {
    fn member_definition(&self, name: &str) -> Option<Definition> {
        Definition::all(name).find(|it| it.kind == "member" && self.s.features.allows(it.condition))
    }

    fn mark_built_in(&mut self, field: &mut Field, definition: Definition) {
        let built_in = definition.built_in().expect("a test checks the table");
        field.decorations.push(self.annotation(Decoration::BuiltIn, &[built_in.0]));
    }

    /// The block with this instance name, as it is if the shader does not redeclare it.
    pub fn built_in_block(&mut self, instance: &str) -> Result<Variable> {
        let shape =
            SHAPES.iter().find(|it| it.instance == instance).expect("a test checks the table");
        let mut qualifiers = Qualifiers::default();

        qualifiers
            .decorations
            .extend(shape.is_per_primitive().then_some(Decoration::PerPrimitiveEXT));
        let mut fields = Vec::new();
        for &name in shape.members {
            let Some(definition) = self.member_definition(name) else { continue };
            let ty = self.table_type(definition.ty);
            let mut field = Field::new(name, self.sized_by_indices(ty), Precision::High);
            field.decorations = self.varying_decorations(&qualifiers, shape.class, Location(0))?;
            self.mark_built_in(&mut field, definition);
            fields.push(field);
        }
        let def = Struct {
            name: shape.name,
            fields,
            decoration: Some(Decoration::Block),
            ..Struct::default()
        };
        let def = self.completed(def, Location(0))?;
        let block = Ty::Struct(self.s.types.structs.push(def));
        let ty = shape.arrayed.map_or(block, |which| self.arrayed(block, which));
        let (class, access) = (shape.class, Access::empty());
        let storage = Storage { ty, class, layout: None, precision: Precision::None, access };
        let (global, variable) = self.add_variable(instance, storage, &qualifiers);
        self.s.interface.built_ins.implicit.insert(global);
        Ok(variable)
    }

    /// `gl_Position` or one of its kin, in a stage that has one output vertex.
    pub fn member_of_vertex(&mut self, name: Name) -> Result<Variable> {
        let block =
            self.s.interface.built_ins.vertex.map_or_else(|| self.built_in_block(""), Ok)?;
        self.s.interface.built_ins.vertex = Some(block);
        let (Ty::Struct(id), text) = (block.storage.ty, self.text(name)) else {
            unreachable!("it is a block")
        };
        match self.s.types.structs[id].fields.iter().position(|it| it.name == text) {
            Some(index) => Ok(Variable { member: Some(index as u32), ..block }),
            None => fail(
                name.location,
                format!("`{text}` is left out of the redeclared `gl_PerVertex`"),
            ),
        }
    }

    pub fn redeclare_built_in_block(&mut self, block: Block<'a, '_>) -> Result {
        let (text, location) = (self.text(block.name), block.name.location);
        let class = if block.qualifiers.class == Some(Class::In) { S::Input } else { S::Output };
        let is_varying = matches!(block.qualifiers.class, Some(Class::In | Class::Out));
        let fits =
            |it: &&Shape| (it.name, it.class) == (text, class) && self.s.features.allows(it.stages);
        let Some(shape) = SHAPES.iter().find(fits).filter(|_| is_varying) else {
            return fail(location, format!("this stage has no such block `{text}` to redeclare"));
        };
        let condition =
            "410 es320 ARB_separate_shader_objects EXT_shader_io_blocks OES_shader_io_blocks";
        self.require(condition, location, "redeclaring a built-in block")?;
        let instance = self.instance_name(&block);
        let is_passed = instance.is_empty() && block.qualifiers.has(Decoration::PassthroughNV);
        let is_known = match block.instance {
            Some(instance) => self.s.scopes.known(instance.name.symbol).is_some(),
            None => class == S::Output && self.s.interface.built_ins.vertex.is_some(),
        };
        if instance != shape.instance && !is_passed {
            let wanted = if shape.instance.is_empty() {
                "none".into()
            } else {
                format!("`{}`", shape.instance)
            };
            return fail(location, format!("the instance name of this block must be {wanted}"));
        } else if is_known {
            return fail(location, "a built-in block must be redeclared before it is used");
        }
        let mut qualifiers = block.qualifiers.clone();
        qualifiers
            .decorations
            .extend(shape.is_per_primitive().then_some(Decoration::PerPrimitiveEXT));
        let block = Block { qualifiers: &qualifiers, ..block };
        let mut members = self.varying_members(&block, class)?;
        for (field, own, location) in &mut members {
            let definition =
                self.member_definition(field.name).filter(|_| shape.members.contains(&field.name));
            let (Some(definition), Some(name)) = (definition, field.declared) else {
                return fail(*location, format!("`{text}` has no member `{}`", field.name));
            };
            self.redeclared_type(name, field.ty, definition)?;
            self.mark_built_in(field, definition);
            if own.number(Key::Location).or(block.qualifiers.number(Key::Location)).is_some() {
                return fail(*location, "a built-in has no location");
            }
        }

        let (_, variable, one) = self.add_varying_block(&block, class, members, shape.members)?;
        if self.s.types.as_array(one).is_some() {
            return fail(location, "this block has too many dimensions");
        } else if let Some(instance) = block.instance {
            self.s.scopes.amend(instance.name.symbol, Meaning::Variable(variable));
        } else if class == S::Output {
            self.s.interface.built_ins.vertex = Some(variable);
        } else if let Ty::Struct(id) = one {
            for (index, field) in (0..).zip(&self.s.types.structs[id].fields) {
                let name = field.declared.expect("the shader declared it");
                let member = Variable { member: Some(index), ..variable };
                self.s.scopes.amend(name.symbol, Meaning::Variable(member));
            }
        }
        Ok(())
    }
}
