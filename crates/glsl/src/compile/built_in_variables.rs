//! Declares a built-in variable when a shader first names it.

use lapidary_ir::grammar::{BuiltIn, Decoration, StorageClass};

use super::constants::Operand;
use super::interface::PerVertex;
use super::places::{Root, Storage, Variable};
use super::qualifiers::{Access, Precision, Qualifiers};
use super::scopes::Meaning;
use super::tables::{self, VARIABLES};
use super::types::{Contents, Field, Length, Struct, Ty};
use super::{Compiler, Result, fail, type_names};
use crate::ast::Name;
use crate::source::Location;
use crate::target::Stage;

const VERTEX: &[&str] = &["gl_Position", "gl_PointSize", "gl_ClipDistance", "gl_CullDistance"];
const PRIMITIVE: &[&str] =
    &["gl_PrimitiveID", "gl_Layer", "gl_ViewportIndex", "gl_CullPrimitiveEXT"];

fn built_in(name: &str) -> u32 {
    BuiltIn::from_name(name).expect("a test checks the table").0
}

impl<'a> Compiler<'a, '_> {
    pub fn built_in_variable(&mut self, name: Name) -> Result<Option<Meaning>> {
        let (input, output) = (StorageClass::Input, StorageClass::Output);
        let (text, allows) = (self.text(name), |condition| self.s.features.allows(condition));
        let variable = match text {
            "true" | "false" => {
                return Ok(Some(Meaning::Value(Operand::constant(
                    self.b.module.boolean(text == "true"),
                    Ty::BOOL,
                ))));
            }
            "gl_WorkGroupSize" if allows("+comp +task +mesh") => {
                return Ok(Some(Meaning::Value(self.workgroup_size())));
            }
            "gl_in" if allows("+tesc +tese +geom") => {
                self.built_in_block("gl_PerVertex", VERTEX, input, text, Some(PerVertex::Inputs))?
            }
            "gl_out" if allows("+tesc") => {
                self.built_in_block("gl_PerVertex", VERTEX, output, text, Some(PerVertex::Outputs))?
            }
            "gl_MeshVerticesEXT" if allows("+mesh") => self.built_in_block(
                "gl_MeshPerVertexEXT",
                VERTEX,
                output,
                text,
                Some(PerVertex::Outputs),
            )?,
            "gl_MeshPrimitivesEXT" if allows("+mesh") => self.built_in_block(
                "gl_MeshPerPrimitiveEXT",
                PRIMITIVE,
                output,
                text,
                Some(PerVertex::Primitives),
            )?,
            _ => return self.built_in_of_table(text, None),
        };
        Ok(Some(Meaning::Variable(variable)))
    }

    /// `ty` is the type with which the shader has redeclared it, if it has.
    fn built_in_of_table(
        &mut self,
        name: &'a str,
        redeclared: Option<Ty>,
    ) -> Result<Option<Meaning>> {
        let Some(row) =
            tables::find(VARIABLES, name).iter().find(|row| self.s.features.allows(row.condition))
        else {
            return Ok(None);
        };
        let [kind, ty, ref rest @ ..] = Vec::from_iter(row.text.split(' '))[..] else {
            unreachable!("a test checks the table")
        };
        let ty = redeclared.unwrap_or_else(|| self.table_type(ty));
        let class = match kind {
            "const" => {
                let numbers = Vec::from_iter(
                    rest.iter().map(|it| self.int(it.parse::<i32>().unwrap_or(0) as u32)),
                );
                return self
                    .construct(ty, &numbers, Location(0))
                    .map(|it| Some(Meaning::Value(it)));
            }
            "vertex" => {
                let block = match self.s.interface.vertex {
                    Some(block) => block,
                    None => {
                        self.built_in_block("gl_PerVertex", VERTEX, StorageClass::Output, "", None)?
                    }
                };
                self.s.interface.vertex = Some(block);
                let Ty::Struct(id) = block.storage.ty else { return Ok(None) };
                let member = self.s.types.structs[id].fields.iter().position(|it| it.name == name);
                return Ok(member
                    .map(|it| Meaning::Variable(Variable { member: Some(it as u32), ..block })));
            }
            "in" => StorageClass::Input,
            "out" => StorageClass::Output,
            _ => return Ok(None),
        };
        let ty = match (self.s.features.stage, self.s.types.as_array(ty)) {
            (Stage::Mesh, Some((element, _))) => self.arrayed(element, PerVertex::Primitives),
            _ => self.sized_by_indices(ty),
        };
        let ir = self.ir_type(ty);
        let global = self.add_global(class, ir, name);
        self.decorate(global, Decoration::BuiltIn, &[built_in(rest[0])]);
        if rest.contains(&"patch") {
            self.decorate(global, Decoration::Patch, &[]);
        } else if (self.s.features.stage, class) == (Stage::Fragment, StorageClass::Input)
            && self.s.types.contents(ty).contains(Contents::FLAT)
        {
            self.decorate(global, Decoration::Flat, &[]);
        }
        let storage = Storage {
            ty,
            class,
            layout: None,
            precision: Precision::High,
            access: Access::empty(),
        };
        Ok(Some(Meaning::Variable(Variable { root: Root::Pointer(global), storage, member: None })))
    }

    /// A type as the table writes it.
    fn table_type(&mut self, text: &str) -> Ty {
        let (name, length) = text
            .trim_end_matches(']')
            .split_once('[')
            .map_or((text, None), |it| (it.0, Some(it.1)));
        let element = type_names::parse(name).expect("a test checks the table").0;
        length.map_or(element, |length| {
            self.s.types.array(element, length.parse().map_or(Length::Open, Length::Fixed))
        })
    }

    /// The type and the name in SPIR-V of a member of a built-in block.
    fn member_row(name: &str) -> Option<(&'static str, &'static str)> {
        let mut rows = tables::find(VARIABLES, name).iter();
        rows.find_map(|row| {
            row.text.strip_prefix("vertex ").or(row.text.strip_prefix("member "))?.split_once(' ')
        })
    }

    /// Whether a redeclaration keeps a built-in's type, but for the length of an array.
    fn keeps_type(&mut self, declared: Ty, table: &str) -> bool {
        let table = self.table_type(table);
        match (self.s.types.as_array(declared), self.s.types.as_array(table)) {
            (Some(declared), Some((element, Length::Open))) => declared.0 == element,
            _ => declared == table,
        }
    }

    pub fn built_in_member(&mut self, field: &mut Field, location: Location) -> Result {
        let Some((_, name)) =
            Self::member_row(field.name).filter(|row| self.keeps_type(field.ty, row.0))
        else {
            return fail(
                location,
                format!("no built-in block has a member `{}` of this type", field.name),
            );
        };
        field.decorations.push(self.annotation(Decoration::BuiltIn, &[built_in(name)]));
        Ok(())
    }

    fn built_in_block(
        &mut self,
        name: &'a str,
        members: &[&'a str],
        class: StorageClass,
        instance: &str,
        arrayed: Option<PerVertex>,
    ) -> Result<Variable> {
        let mut fields = Vec::new();
        for &name in members
            .iter()
            .filter(|it| !it.ends_with("Distance") || !self.s.features.is_es())
            .collect::<Vec<_>>()
        {
            let ty = self.table_type(Self::member_row(name).expect("a test checks the table").0);
            let mut field = Field::new(name, self.sized_by_indices(ty), Precision::High);
            self.built_in_member(&mut field, Location(0))?;
            if members == PRIMITIVE {
                field.decorations.push(self.annotation(Decoration::PerPrimitiveEXT, &[]));
            }
            fields.push(field);
        }
        let def = self.completed(
            Struct { name, fields, decoration: Some(Decoration::Block), ..Struct::default() },
            Location(0),
        )?;
        let block = Ty::Struct(self.s.types.structs.push(def));
        let ty = arrayed.map_or(block, |which| self.arrayed(block, which));
        let ir = self.ir_type(ty);
        let storage = Storage {
            ty,
            class,
            layout: None,
            precision: Precision::None,
            access: Access::empty(),
        };
        Ok(Variable {
            root: Root::Pointer(self.add_global(class, ir, instance)),
            storage,
            member: None,
        })
    }

    /// A declaration of a name that starts with `gl_`, which may give it a length or a layout.
    pub fn redeclare_built_in(&mut self, name: Name, qualifiers: &Qualifiers, ty: Ty) -> Result {
        let text = self.text(name);
        let row =
            tables::find(VARIABLES, text).iter().find(|row| self.s.features.allows(row.condition));
        let mut words = row.into_iter().flat_map(|row| row.text.split(' '));
        let (kind, table) = (words.next(), words.next().unwrap_or("void"));
        if !matches!(kind, Some("in" | "out" | "vertex")) || !self.keeps_type(ty, table) {
            return fail(
                name.location,
                format!("`{text}` is reserved, or cannot be redeclared with this type"),
            );
        }
        let meaning = match self.s.scopes.known(name.symbol) {
            Some(meaning) => Some(meaning),
            None => self.built_in_of_table(text, Some(ty).filter(|_| kind != Some("vertex")))?,
        };
        let Some(Meaning::Variable(variable)) = meaning else {
            return fail(name.location, format!("`{text}` is not in its block"));
        };
        let place = self.place_of(variable);
        if let (Some((_, Length::Implicit(which))), Some(length)) =
            (self.s.types.as_array(place.storage.ty), self.s.types.part_count(ty))
        {
            self.s.found.lengths[which] = Some(length);
            // The walk that knows the length takes it as declared.
            self.s.found.declared.push(which);
        }
        self.s.scopes.amend(name.symbol, Meaning::Variable(variable));
        qualifiers.modes.iter().try_for_each(|&mode| self.add_mode(mode, None, name.location))?;
        if qualifiers.has(Decoration::Invariant) {
            self.make_invariant(variable, name)
        } else {
            Ok(())
        }
    }
}
