//! Declarations of types and variables.

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Flags, Op};

use super::constants::{Operand, Phase};
use super::places::{Root, Storage, Variable};
use super::qualifiers::{Access, Key, Precision, Qualifiers, precision_key};
use super::scopes::Meaning;
use super::types::{Contents, Field, Length, Scalar, Struct, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{self, Declaration, Declarator, ExprId, Name, Specifier};
use crate::limits;
use crate::source::Location;

impl<'a> Compiler<'a, '_> {
    pub fn declaration(&mut self, declaration: &'a Declaration) {
        let is_global = self.s.scopes.is_global();
        let result = match declaration {
            Declaration::Variables(variables) => return self.variables(variables),
            Declaration::Precision(precision, ty) => self.default_precision(*precision, ty),
            Declaration::Function(function) => self.declare_function(function).map(drop),
            Declaration::Block { qualifiers, name, members, instance } if is_global => {
                let declared = self.block(qualifiers, *name, members, instance.as_ref());
                let names = instance.iter().chain(
                    members.iter().filter(|_| instance.is_none()).flat_map(|it| &it.declarators),
                );
                declared.inspect_err(|_| {
                    names.for_each(|it| self.s.scopes.bind(it.name, Meaning::Broken))
                })
            }
            Declaration::Block { name, .. } => {
                fail(name.location, "a block cannot be declared in a function")
            }
            Declaration::Qualifiers(qualifiers, names) => self.requalify(qualifiers, names),
        };
        self.report(result);
    }

    fn default_precision(&mut self, precision: Name, ty: &'a ast::Type) -> Result {
        let qualifier = ast::Qualifier { name: precision, arguments: Vec::new() };
        let (given, ty) = (self.qualifiers(&[qualifier])?.precision, self.ty(ty)?);
        if given == Precision::None || precision_key(ty) != Some(ty) {
            return fail(
                precision.location,
                "expected a precision, and then `float`, `int` or an opaque type",
            );
        }
        self.s.defaults.precisions.push((ty, given));
        Ok(())
    }

    pub fn ty(&mut self, ty: &'a ast::Type) -> Result<Ty> {
        let element = match &ty.specifier {
            Specifier::Named(name, parameters) => match self.look_up(*name)? {
                Meaning::Type(ty) if self.s.unit.list(*parameters).is_empty() => ty,
                _ => return fail(name.location, format!("`{}` is no type", self.text(*name))),
            },
            Specifier::Struct { location, name, members } => {
                let declared = self.struct_type(*location, *name, members);
                name.map_or(Ok(()), |name| {
                    self.declare(
                        name,
                        declared.as_ref().map_or(Meaning::Broken, |&it| Meaning::Type(it)),
                    )
                })?;
                declared?
            }
            Specifier::SpirV(id) => {
                return fail(
                    self.s.unit.spirv_types[*id].name.location,
                    "`spirv_type` is not supported",
                );
            }
        };
        self.arrays(element, &ty.dimensions, None)
    }

    /// Wraps a type in arrays, given from the outermost in.
    pub fn arrays(
        &mut self,
        element: Ty,
        dimensions: &[Option<ExprId>],
        name: Option<Name>,
    ) -> Result<Ty> {
        dimensions.iter().rev().try_fold(element, |element, &dimension| {
            let location = dimension
                .map(|it| self.location(it))
                .or(name.map(|it| it.location))
                .unwrap_or(Location(0));
            if element == Ty::Void || self.s.types.depth(element) >= limits::TYPE_DEPTH {
                return fail(
                    location,
                    format!(
                        "there cannot be an array of `void`, or of a type that nests {} deep",
                        limits::TYPE_DEPTH
                    ),
                );
            }
            let length = dimension.map_or(Ok(Length::Open), |id| self.array_length_of(id))?;
            Ok(self.s.types.array(element, length))
        })
    }

    fn array_length_of(&mut self, id: ExprId) -> Result<Length> {
        let operand = self.value(id)?;
        match (self.integer(operand).and_then(|it| i32::try_from(it).ok()), operand.phase) {
            (Some(length @ 1..), Phase::Constant) => Ok(Length::Fixed(length as u32)),
            (Some(length), Phase::Specialised) => {
                Ok(Length::Specialised(self.cast(operand, Scalar::INT).value, length.max(1) as u32))
            }
            _ => fail(self.location(id), "an array's length must be a constant integer above 0"),
        }
    }

    /// An array whose outermost length is open gets the length that its indices need.
    pub fn sized_by_indices(&mut self, ty: Ty) -> Ty {
        let Some((element, Length::Open)) = self.s.types.as_array(ty) else { return ty };
        let which = self.s.found.lengths.len();
        self.s.found.lengths.push(Some(1));
        let declared = self
            .assumed_length(Length::Implicit(which))
            .filter(|_| self.s.assumed.declared.contains(&which));
        self.s.types.array(element, declared.map_or(Length::Implicit(which), Length::Fixed))
    }

    fn struct_type(
        &mut self,
        location: Location,
        name: Option<Name>,
        members: &'a [ast::Variables],
    ) -> Result<Ty> {
        let mut fields = Vec::new();
        for (field, qualifiers, location) in self.fields(members)? {
            if !qualifiers.are_local()
                || qualifiers.is_const
                || self.s.types.contents(field.ty).contains(Contents::UNSIZED)
            {
                return fail(
                    location,
                    "a struct's member must have its length, and no qualifier but a precision",
                );
            }
            fields.push(field);
        }
        let name = name.map_or("", |name| self.text(name));
        self.completed(Struct { name, fields, ..Struct::default() }, location)
            .map(|it| Ty::Struct(self.s.types.structs.push(it)))
    }

    /// Works out what follows from a struct's members.
    pub fn completed(&self, mut def: Struct<'a>, location: Location) -> Result<Struct<'a>> {
        def.contents = def.fields.iter().map(|it| self.s.types.contents(it.ty)).collect();
        def.depth = 1 + def.fields.iter().map(|it| self.s.types.depth(it.ty)).max().unwrap_or(0);
        if def.depth > limits::TYPE_DEPTH {
            return fail(location, format!("this type nests over {} deep", limits::TYPE_DEPTH));
        }
        Ok(def)
    }

    /// The members of a struct or a block, each with its qualifiers.
    pub fn fields(
        &mut self,
        members: &'a [ast::Variables],
    ) -> Result<Vec<(Field<'a>, Qualifiers, Location)>> {
        let (mut fields, mut names) = (Vec::new(), rustc_hash::FxHashSet::default());
        for member in members {
            let (qualifiers, element) =
                (self.qualifiers(&member.qualifiers)?, self.ty(&member.ty)?);
            for &Declarator { name, ref dimensions, .. } in &member.declarators {
                let (ty, text) = (self.arrays(element, dimensions, Some(name))?, self.text(name));
                if ty == Ty::Void || !names.insert(name.symbol) || fields.len() == limits::FIELDS {
                    return fail(
                        name.location,
                        format!(
                            "the member `{text}` is `void`, is declared twice, or is one too many"
                        ),
                    );
                }
                let precision = if text.starts_with("gl_") {
                    Precision::High
                } else {
                    self.precision(&qualifiers, ty, name.location)?
                };
                let (access, is_row_major) = (qualifiers.access, qualifiers.is_row_major);
                let field = Field {
                    declared: Some(name),
                    access,
                    is_row_major,
                    ..Field::new(text, ty, precision)
                };
                fields.push((field, qualifiers.clone(), name.location));
            }
        }
        Ok(fields)
    }

    pub fn variables(&mut self, variables: &'a ast::Variables) {
        let head = self
            .qualifiers(&variables.qualifiers)
            .and_then(|qualifiers| Ok((qualifiers, self.ty(&variables.ty)?)));
        let head = self.report(head);
        for declarator in &variables.declarators {
            let declared =
                head.as_ref().map(|(qualifiers, ty)| self.variable(qualifiers, *ty, declarator));
            if declared.and_then(|it| self.report(it)).is_none() {
                self.s.scopes.bind(declarator.name, Meaning::Broken);
            }
        }
    }

    fn variable(
        &mut self,
        qualifiers: &Qualifiers,
        element: Ty,
        declarator: &Declarator,
    ) -> Result {
        let (name, location) = (declarator.name, declarator.name.location);
        let mut ty = self.arrays(element, &declarator.dimensions, Some(name))?;
        let is_global = self.s.scopes.is_global();
        if is_global && self.text(name).starts_with("gl_") {
            return self.redeclare_built_in(name, qualifiers, ty);
        } else if ty == Ty::Void {
            return fail(location, "a variable cannot be `void`");
        }
        let precision = self.precision(qualifiers, ty, location)?;
        if qualifiers.class.is_some() && is_global {
            return self.interface_variable(qualifiers, ty, precision, declarator);
        }
        let id = qualifiers.number(Key::ConstantId).filter(|_| is_global && qualifiers.is_const);
        if !qualifiers.are_local() && id.is_none()
            || qualifiers.access.intersects(Access::MEMORY) && !matches!(ty, Ty::Reference(_))
        {
            return fail(location, "these qualifiers are for inputs, outputs and resources");
        } else if self.s.types.contents(ty).contains(Contents::OPAQUE)
            && !self.s.types.innermost(ty).is_local_handle()
        {
            return fail(
                location,
                format!("only a uniform or a parameter can be of the type {}", self.type_name(ty)),
            );
        }
        let initial = declarator.initialiser.map(|id| self.initialiser(ty, id)).transpose()?;
        ty = initial.map_or_else(|| self.sized_by_indices(ty), |it| it.ty);
        if self
            .s
            .types
            .as_array(ty)
            .is_some_and(|it| self.s.types.contents(it.0).contains(Contents::UNSIZED))
        {
            return fail(location, "only the outermost length of an array can be left out");
        }
        let meaning = match (initial, id) {
            (None, _) if qualifiers.is_const => return fail(location, "a constant needs a value"),
            (Some(initial), Some(id)) => {
                Meaning::Value(self.specialisation_constant(initial, id, name)?)
            }
            (Some(initial), _) if qualifiers.is_const && initial.phase != Phase::Runtime => {
                if initial.phase == Phase::Specialised
                    && self.b.module.names[initial.value].is_none()
                {
                    self.b.module.names[initial.value] =
                        Some(self.b.module.text(self.text(name).as_bytes()));
                }
                Meaning::Value(Operand { precision, ..initial })
            }
            _ if qualifiers.is_const && is_global => {
                return fail(location, "a global constant needs a constant value");
            }
            _ => Meaning::Variable(self.own_variable(qualifiers, ty, precision, name, initial)?),
        };
        self.declare(name, meaning)
    }

    fn specialisation_constant(
        &mut self,
        default: Operand,
        id: u32,
        name: Name,
    ) -> Result<Operand> {
        let Some(scalar) = default.ty.as_scalar().filter(|_| default.phase == Phase::Constant)
        else {
            return fail(
                name.location,
                "a specialisation constant must be a scalar, with a constant for its default",
            );
        };
        let value = self.add_specialisation_constant(default.value, id);
        self.b.module[value].flags.set(Flags::SIGNED, matches!(scalar, Scalar::Int(_)));
        self.b.module.names[value] = Some(self.b.module.text(self.text(name).as_bytes()));
        Ok(Operand { value, phase: Phase::Specialised, ..default })
    }

    pub fn add_specialisation_constant(
        &mut self,
        default: lapidary_ir::Value,
        id: u32,
    ) -> lapidary_ir::Value {
        let (value, id) = (
            self.b.module.add(Op::Spec, self.b.module[default].ty, &[default]),
            self.annotation(Decoration::SpecId, &[id]),
        );
        self.b.module.decorate(value, id);
        self.b.module.globals.push(value);
        value
    }

    /// A variable that only its own invocation sees.
    fn own_variable(
        &mut self,
        qualifiers: &Qualifiers,
        ty: Ty,
        precision: Precision,
        name: Name,
        mut initial: Option<Operand>,
    ) -> Result<Variable> {
        let access = qualifiers.access - Access::MEMORY;
        let mut variable = if self.s.scopes.is_global() {
            let ir = self.ir_type(ty);
            let pointer = self.add_global(StorageClass::Private, ir, self.text(name));
            if let Some(constant) = initial.take_if(|it| it.phase == Phase::Constant) {
                self.b.module.set_operands(pointer, &[constant.value]);
            }
            self.s.entry.is_initialising |= initial.is_some();
            let storage =
                Storage { ty, class: StorageClass::Private, layout: None, precision, access };
            Variable { root: Root::Pointer(pointer), storage, member: None }
        } else {
            self.local(ty, precision, access, self.text(name))
        };
        if let Some(initial) = initial {
            let place = self.place_of(variable);
            self.write(&place, initial, name.location)?;
        }
        variable.storage.access.set(Access::READ_ONLY, qualifiers.is_const);
        Ok(variable)
    }

    /// Qualifiers with no type: defaults, `invariant x;`, `precise x;`, or a buffer reference to be defined later.
    fn requalify(&mut self, list: &[ast::Qualifier], names: &[Name]) -> Result {
        let (qualifiers, location) = (self.qualifiers(list)?, list[0].name.location);
        if names.is_empty() && self.s.scopes.is_global() {
            return self.set_defaults(&qualifiers, location);
        } else if let (&[name], true) = (names, qualifiers.is_reference) {
            return self.referent(name).map(drop);
        } else if names.is_empty()
            || qualifiers.class.is_some()
            || qualifiers.has_layout
            || qualifiers.access.intersects(Access::MEMORY)
        {
            return fail(location, "this declaration needs a type");
        }
        names.iter().try_for_each(|&name| {
            let Meaning::Variable(mut variable) = self.look_up(name)? else {
                return fail(name.location, "this is no variable");
            };
            variable.storage.access |= qualifiers.access;
            self.s.scopes.amend(name.symbol, Meaning::Variable(variable));
            if qualifiers.has(Decoration::Invariant) {
                self.make_invariant(variable, name)
            } else {
                Ok(())
            }
        })
    }
}
