//! Describes files, types, scopes and variables in `NonSemantic.Shader.DebugInfo.100`.

use std::path::Path;

use lapidary_ir::debug::Operand::{self, Number, Record as Named};
use lapidary_ir::debug::{DebugInfo, Event, Mark, Record, RecordId, kind};
use lapidary_ir::grammar::DEBUG_SET;
use lapidary_ir::{Func, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use super::lines::pieces;
use super::places::{Root, Variable};
use super::types::{Length, Scalar, Ty};
use crate::ast::Name;
use crate::source::Location;

const COMPILATION_UNIT: u32 = 1;
const TYPE_BASIC: u32 = 2;
const TYPE_ARRAY: u32 = 5;
const TYPE_VECTOR: u32 = 6;
const TYPE_FUNCTION: u32 = 8;
const TYPE_COMPOSITE: u32 = 10;
const TYPE_MEMBER: u32 = 11;
const FUNCTION: u32 = 20;
const LEXICAL_BLOCK: u32 = 21;
const SOURCE: u32 = 35;
const SOURCE_CONTINUED: u32 = 102;
const ENTRY_POINT: u32 = 107;
const TYPE_MATRIX: u32 = 108;

const IS_PUBLIC: Operand = Number(3);
const IS_LOCAL: Operand = Number(4);
const IS_DEFINITION: Operand = Number(8);

/// The records that have been made.
#[derive(Default)]
pub struct Records<'a> {
    unit: Option<RecordId>,
    expression: Option<RecordId>,
    sources: FxHashMap<&'a Path, RecordId>,
    types: FxHashMap<Ty, RecordId>,
    /// The globals, of which several names may stand for one.
    globals: FxHashSet<Value>,
}

/// The tables that a module with such debug info starts with.
pub fn tables() -> Box<DebugInfo> {
    let mut tables = Box::<DebugInfo>::default();
    tables.set = format!("{DEBUG_SET}.100");
    tables
}

impl<'a> Compiler<'a, '_> {
    fn tables(&mut self) -> &mut DebugInfo {
        self.b.module.debug.as_mut().expect("the caller has checked")
    }

    fn record(&mut self, kind: u32, parts: &[&[Operand]]) -> RecordId {
        self.tables().records.push(Record {
            kind,
            operands: parts.concat().into(),
            is_derived: false,
        })
    }

    fn string(&mut self, text: &str) -> Operand {
        Operand::Value(self.b.module.string(text.as_bytes()))
    }

    fn source_record(&mut self, path: &'a Path) -> RecordId {
        if self.s.records.sources.is_empty() {
            for (path, text) in self.s.shader.sources.files() {
                let text = Vec::from_iter(pieces(text).iter().map(|it| self.string(it)));
                let name = Operand::Value(self.file_name(path));
                let source = self.record(SOURCE, &[&[name, text[0]]]);
                text[1..].iter().for_each(|&it| _ = self.record(SOURCE_CONTINUED, &[&[it]]));
                self.s.records.sources.insert(path, source);
            }
        }
        // `#line` may name a file that was never read.
        self.s.records.sources.get(path).copied().unwrap_or_else(|| {
            let name = Operand::Value(self.file_name(path));
            let source = self.record(SOURCE, &[&[name]]);
            *self.s.records.sources.entry(path).or_insert(source)
        })
    }

    /// A source, a line and a column.
    fn place(&mut self, location: Location) -> [Operand; 3] {
        let (source, line) = self.source_line(location);
        [Named(source), Number(line), Number(0)]
    }

    /// A debugger shows the module's own text, so `#line` counts only if it names a file without any.
    pub fn source_line(&mut self, location: Location) -> (RecordId, u32) {
        let sources = &self.s.shader.sources;
        let (named, (path, line)) = (sources.position(location), sources.actual_line(location));
        let source = self.source_record(named.path);
        match self.tables().records[source].operands.len() {
            1 => (source, named.line),
            _ => (self.source_record(path), line),
        }
    }

    fn unit(&mut self) -> Operand {
        let unit = self.s.records.unit.unwrap_or_else(|| {
            let (source, language) = (self.place(Location(0))[0], Number(self.language().0));
            // The versions of this format, and of DWARF.
            self.record(COMPILATION_UNIT, &[&[Number(1), Number(4), source, language]])
        });
        Named(*self.s.records.unit.insert(unit))
    }

    fn type_record(&mut self, ty: Ty) -> Operand {
        if ty == Ty::Void {
            return Operand::Value(self.b.module.type_name(Type::VOID));
        }
        let known = self.s.records.types.get(&ty).copied();
        let record = known.unwrap_or_else(|| self.describe_type(ty));
        self.s.records.types.insert(ty, record);
        Named(record)
    }

    fn describe_type(&mut self, ty: Ty) -> RecordId {
        let name = self.s.types.name(ty);
        let name = self.string(&name);
        let part = self.s.types.part(ty, 0).filter(|_| matches!(ty, Ty::Numeric(_) | Ty::Array(_)));
        match (ty, part.map(|it| self.type_record(it))) {
            (Ty::Numeric(it), Some(column)) if it.is_matrix() => {
                let has_columns = Operand::Value(self.b.module.boolean(true));
                self.record(TYPE_MATRIX, &[&[column, Number(it.columns.into()), has_columns]])
            }
            (Ty::Numeric(it), Some(lane)) => {
                self.record(TYPE_VECTOR, &[&[lane, Number(it.rows.into())]])
            }
            (Ty::Array(id), Some(element)) => {
                let length = match self.s.types.arrays[id].1 {
                    Length::Specialised(value, _) => Operand::Value(value),
                    other => Number(self.assumed_length(other).unwrap_or(0)),
                };
                self.record(TYPE_ARRAY, &[&[element, length]])
            }
            // A reference shows as its address, so that no type leads back to itself.
            (Ty::Numeric(_) | Ty::Reference(_), _) => {
                let scalar = ty.as_scalar().unwrap_or(Scalar::Uint(64));
                let encoding = match scalar {
                    Scalar::Encoded(_) => 0,
                    Scalar::Bool => 2,
                    Scalar::Float(_) => 3,
                    Scalar::Int(_) => 4,
                    Scalar::Uint(_) => 6,
                };
                self.record(
                    TYPE_BASIC,
                    &[&[name, Number(scalar.bytes() * 8), Number(encoding), Number(0)]],
                )
            }
            _ => {
                let fields = if let Ty::Struct(id) = ty {
                    self.s.types.structs[id].fields.clone()
                } else {
                    Vec::new()
                };
                let start =
                    fields.first().and_then(|it| it.declared).map_or(Location(0), |it| it.location);
                let members =
                    Vec::from_iter(fields.iter().map(|field| {
                        let head = [self.string(field.name), self.type_record(field.ty)];
                        let place = self.place(field.declared.map_or(start, |it| it.location));
                        Named(self.record(
                            TYPE_MEMBER,
                            &[&head, &place, &[Number(0), Number(0), IS_PUBLIC]],
                        ))
                    }));
                // What is opaque is a class with no members, whose linkage name starts with `@`.
                let (is_struct, place, unit) =
                    (!members.is_empty(), self.place(start), self.unit());
                let linkage = if is_struct {
                    name
                } else {
                    self.string(&format!("@{}", self.s.types.name(ty)))
                };
                let size = if is_struct { Number(0) } else { Named(self.record(kind::NONE, &[])) };
                let parts: [&[_]; 4] = [
                    &[name, Number(is_struct.into())],
                    &place,
                    &[unit, linkage, size, IS_PUBLIC],
                    &members,
                ];
                self.record(TYPE_COMPOSITE, &parts)
            }
        }
    }

    /// Opens the scope of the function that is being defined.
    pub fn describe_function(&mut self, index: usize, name: Name) {
        if self.b.module.debug.is_none() {
            return;
        }
        let function = &self.s.functions[index];
        let func: Func = function.func;
        let types = Vec::from_iter(
            [function.result].into_iter().chain(function.parameters.iter().map(|it| it.ty)),
        );
        let types = Vec::from_iter(types.into_iter().map(|it| self.type_record(it)));
        let ty = Named(self.record(TYPE_FUNCTION, &[&[IS_PUBLIC], &types]));
        let (text, place, unit) =
            (self.string(self.text(name)), self.place(name.location), self.unit());
        let record =
            self.record(FUNCTION, &[&[text, ty], &place, &[unit, text, IS_PUBLIC, place[1]]]);
        if self.text(name) == "main" {
            let compiler = [self.string("lapidary"), self.string("")];
            self.record(ENTRY_POINT, &[&[Named(record), unit], &compiler]);
        }
        let value = self.b.module.functions[func].value;
        self.tables().definitions.insert(value, record);
        self.s.lines.site.scope = Some(record);
    }

    /// Does some work in a scope of its own, which a debugger knows of.
    pub fn in_block<T>(&mut self, location: Location, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(outer) = self.s.lines.site.scope else { return self.scoped(work) };
        self.place_new_code();
        let place = self.place(location);
        self.s.lines.site.scope = Some(self.record(LEXICAL_BLOCK, &[&place, &[Named(outer)]]));
        let result = self.scoped(work);
        self.place_new_code();
        self.s.lines.site.scope = Some(outer);
        result
    }

    /// Describes a variable that has just been declared. A parameter has its position, from 1.
    #[cold]
    pub fn describe_variable(&mut self, name: Name, variable: Variable, position: Option<u32>) {
        let Root::Pointer(home) = variable.root else { return };
        let is_global = self.b.module.is_variable(home);
        if is_global && !self.s.records.globals.insert(home) {
            return;
        }
        let text = self.string(if variable.member.is_some() { "" } else { self.text(name) });
        let (head, place) =
            ([text, self.type_record(variable.storage.ty)], self.place(name.location));
        let (Some(scope), Some(index), false) = (self.s.lines.site.scope, self.function, is_global)
        else {
            let rest = [self.unit(), text, Operand::Value(home), IS_DEFINITION];
            self.record(kind::GLOBAL_VARIABLE, &[&head, &place, &rest]);
            return;
        };
        let position = position.map(Number);
        let variable = self.record(
            kind::LOCAL_VARIABLE,
            &[&head, &place, &[Named(scope), IS_LOCAL], position.as_slice()],
        );
        let expression =
            self.s.records.expression.unwrap_or_else(|| self.record(kind::EXPRESSION, &[]));
        self.s.records.expression = Some(expression);
        let mark = Mark {
            event: Event::Declared,
            variable,
            expression,
            path: Default::default(),
            home: Some(home),
            value: None,
            ty: Type::VOID,
            site: self.s.lines.site,
        };
        let function = self.b.module.functions[self.s.functions[index].func].value;
        let anchor = self.b.body.last().copied().unwrap_or(function);
        if self.b.is_reachable() {
            self.tables().marks[anchor].push(mark);
        }
    }
}
