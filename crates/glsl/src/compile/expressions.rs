//! Walks expressions, and handles those that name something or a part of something.

use lapidary_ir::eval::Format;
use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Op, Type, Value};
use smallvec::SmallVec;

use super::constants::{Operand, Phase};
use super::places::Place;
use super::qualifiers::Precision;
use super::scopes::{Meaning, suggestion};
use super::types::{Length, Scalar, Ty};
use super::{Compiler, Result, fail, type_names};
use crate::ast::{ExprId, ExprKind, FloatFormat, Name, Number};
use crate::limits;
use crate::source::Location;
use crate::token::Kind;

/// What an expression comes to, before it is known whether it will be read.
#[derive(Clone)]
pub enum Term {
    Value(Operand),
    Place(Place),
}

impl Term {
    pub fn ty(&self) -> Ty {
        match self {
            Self::Value(operand) => operand.ty,
            Self::Place(place) => place.storage.ty,
        }
    }
}

impl Compiler<'_, '_> {
    pub fn location(&self, id: ExprId) -> Location {
        self.s.unit.expressions[id].location
    }

    /// The name that an expression is, if it is one.
    pub fn as_name(&self, id: ExprId) -> Option<Name> {
        let ExprKind::Name(symbol) = self.s.unit.expressions[id].kind else { return None };
        Some(Name { symbol, location: self.location(id) })
    }

    pub fn value(&mut self, id: ExprId) -> Result<Operand> {
        let term = self.term(id)?;
        self.load(term, self.location(id))
    }

    #[inline]
    pub fn load(&mut self, term: Term, location: Location) -> Result<Operand> {
        match term {
            Term::Value(operand) => Ok(operand),
            Term::Place(place) => self.read(&place, location),
        }
    }

    /// An expression that will be written to.
    pub fn target(&mut self, id: ExprId) -> Result<Place> {
        let term = self.term(id)?;
        self.writable(term, self.location(id))
    }

    pub fn writable(&self, term: Term, location: Location) -> Result<Place> {
        let Term::Place(place) = term else {
            return fail(location, "this is no variable, and cannot be written to");
        };
        self.check_is_writable(&place, location).map(|()| place)
    }

    pub fn term(&mut self, id: ExprId) -> Result<Term> {
        if self.depth == limits::EXPRESSION_DEPTH {
            return fail(
                self.location(id),
                format!("this expression nests over {} deep", self.depth),
            );
        }
        self.depth += 1;
        let term = self.unguarded_term(id);
        self.depth -= 1;
        term
    }

    fn unguarded_term(&mut self, id: ExprId) -> Result<Term> {
        let location = self.location(id);
        let operand = match self.s.unit.expressions[id].kind {
            ExprKind::Name(symbol) => return self.named(Name { symbol, location }),
            ExprKind::Index(base, Some(index)) => return self.index(base, index, location),
            ExprKind::Field(base, symbol) => return self.field(base, Name { symbol, location }),
            ExprKind::Call(callee, arguments) => return self.call(callee, arguments),
            ExprKind::Number(number) => self.number(number, location),
            ExprKind::Binary(..) => self.chain(id),
            ExprKind::Prefix(operator @ (Kind::Increment | Kind::Decrement), target) => {
                self.increment(target, operator, true, location)
            }
            ExprKind::Postfix(target, operator) => {
                self.increment(target, operator, false, location)
            }
            ExprKind::Prefix(operator, operand) => self.unary(operator, operand, location),
            ExprKind::Assign(target, operator, source) => {
                self.assign(target, operator, source, location)
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, [then, otherwise], location)
            }
            ExprKind::Index(_, None) => fail(location, "expected an index"),
            ExprKind::String(_) => fail(location, "only `debugPrintfEXT` takes a string"),
            ExprKind::List(_) => fail(location, "a list can only initialise a variable"),
            ExprKind::Parameterised(..) | ExprKind::SpirVType(_) => {
                fail(location, "this type is not supported")
            }
        };
        operand.map(Term::Value)
    }

    /// Walks down the left operands in a loop, since `a + b + c + ...` may be of any length.
    fn chain(&mut self, mut id: ExprId) -> Result<Operand> {
        let mut links = SmallVec::<[_; 4]>::new();
        while let ExprKind::Binary(left, operator, right) = self.s.unit.expressions[id].kind {
            links.push((operator, right, self.location(id)));
            id = left;
        }
        let first = self.value(id)?;
        links.into_iter().rev().try_fold(
            first,
            |left, (operator, right, location)| match operator {
                Kind::And | Kind::Or => self.short_circuit(left, operator, right, location),
                Kind::Comma => self.value(right).map(|it| Operand { phase: Phase::Runtime, ..it }),
                _ => {
                    self.value(right).and_then(|right| self.binary(left, operator, right, location))
                }
            },
        )
    }

    pub fn named(&mut self, name: Name) -> Result<Term> {
        match self.look_up(name)? {
            Meaning::Variable(variable) => Ok(Term::Place(self.place_of(variable))),
            Meaning::Value(operand) => Ok(Term::Value(operand)),
            _ => fail(
                name.location,
                format!("`{}` is a type or a function, and has no value", self.text(name)),
            ),
        }
    }

    fn number(&mut self, number: Number, location: Location) -> Result<Operand> {
        let float = |bits, value| (Scalar::Float(bits), Format::ieee(bits).encode(value));
        let (scalar, bits) = match number {
            Number::Int { value, width, is_signed } => {
                (if is_signed { Scalar::Int(width) } else { Scalar::Uint(width) }, value)
            }
            Number::Float { value, format: FloatFormat::Single } => float(32, value),
            Number::Float { value, format: FloatFormat::Half } => float(16, value),
            Number::Float { value, format: FloatFormat::Double } => float(64, value),
            Number::Float { .. } => {
                return fail(location, "floats of this format are not supported");
            }
        };
        if scalar.bytes() != 4 {
            self.require(type_names::condition(scalar), location, "a number of this type")?;
        }
        let ty = self.ir_type(Ty::vector(scalar, 1));
        let value = self.b.module.scalar(self.b.module.types.signless(ty), bits);
        Ok(Operand::constant(value, Ty::vector(scalar, 1)))
    }

    fn index(&mut self, base: ExprId, index: ExprId, location: Location) -> Result<Term> {
        let (base, index) = (self.term(base)?, self.value(index)?);
        let (ty, Some(scalar)) = (base.ty(), index.ty.as_scalar().filter(|it| it.is_integer()))
        else {
            return fail(
                location,
                format!("an index must be an integer, and this is {}", self.type_name(index.ty)),
            );
        };
        if let Ty::Reference(_) = ty {
            let reference = self.load(base, location)?;
            return self.binary(reference, Kind::Plus, index, location).map(Term::Value);
        }
        let Some(part) = self.s.types.part(ty, 0).filter(|_| !matches!(ty, Ty::Struct(_))) else {
            return fail(location, format!("{} cannot be indexed", self.type_name(ty)));
        };
        let known = self.integer(index).filter(|_| index.phase == Phase::Constant);
        let count = self.s.types.part_count(ty).unwrap_or(i32::MAX as u32);
        if let Some(known) = known.filter(|it| !(0..count.into()).contains(it)) {
            return fail(location, format!("{} has no element {known}", self.type_name(ty)));
        }
        if let Some((_, Length::Implicit(which))) = self.s.types.as_array(ty) {
            self.note_index(which, known, &base, location)?;
        }
        // SPIR-V takes a narrow index for signed, whatever its type.
        let index = if scalar.bytes() < 4 { self.cast(index, Scalar::INT) } else { index };
        Ok(match (base, known) {
            (Term::Place(place), _) => Term::Place(self.element_of(place, part, index.value)),
            (Term::Value(whole), Some(known)) => {
                Term::Value(
                    self.compute(part, &[whole], |this| this.b.member(whole.value, known as u32)),
                )
            }
            (Term::Value(whole), None) => {
                let value = self.b.element(whole.value, &[index.value]);
                [whole, index].iter().for_each(|it| self.b.module.stand_for(it.value, value));
                Term::Value(Operand::runtime(value, part, whole.precision))
            }
        })
    }

    /// Lengthens an array that was declared without a length to hold an index.
    fn note_index(
        &mut self,
        which: usize,
        index: Option<i64>,
        array: &Term,
        location: Location,
    ) -> Result {
        use StorageClass as S;
        let is_of_descriptors = matches!(array, Term::Place(it) if matches!(it.storage.class, S::UniformConstant | S::Uniform | S::StorageBuffer))
            && self.is_descriptor(self.s.types.innermost(array.ty()));
        let may_be_open = self.s.interface.last_members.contains(&which)
            && self.s.features.has("EXT_uniform_buffer_unsized_array");
        let length = &mut self.s.found.lengths[which];
        match index {
            Some(index) => *length = length.map(|it| it.max(index as u32 + 1)),
            None if may_be_open => *length = None,
            None if is_of_descriptors => {
                *length = None;
                self.require(
                    "EXT_nonuniform_qualifier",
                    location,
                    "indexing an array that has no length with a variable",
                )?;
            }
            None => return fail(location, "give this array a length, to index it with a variable"),
        }
        Ok(())
    }

    fn field(&mut self, base: ExprId, name: Name) -> Result<Term> {
        let (mut base, text) = (self.term(base)?, self.text(name));
        if let Ty::Reference(id) = base.ty() {
            let pointer = self.load(base, name.location)?.value;
            base = Term::Place(self.dereference(pointer, id));
        }
        let id = match base.ty() {
            Ty::Struct(id) => id,
            Ty::Numeric(vector) if !vector.is_matrix() => {
                return self.swizzle(base, vector.scalar, vector.rows, name);
            }
            other => {
                return fail(
                    name.location,
                    format!("{} has no member `{text}`", self.type_name(other)),
                );
            }
        };
        let fields = &self.s.types.structs[id].fields;
        let Some((index, field)) = (0..).zip(fields).find(|(_, field)| field.name == text) else {
            let hint = suggestion(text, fields.iter().map(|it| it.name));
            return fail(
                name.location,
                format!("{} has no member `{text}`{hint}", self.type_name(base.ty())),
            );
        };
        let (ty, precision) = (field.ty, field.precision);
        Ok(match base {
            Term::Place(place) => Term::Place(self.field_of(place, id, index)),
            Term::Value(whole) => {
                Term::Value(self.compute(ty, &[Operand { precision, ..whole }], |this| {
                    this.b.member(whole.value, index)
                }))
            }
        })
    }

    fn swizzle(&mut self, base: Term, scalar: Scalar, count: u8, name: Name) -> Result<Term> {
        let text = self.text(name);
        let in_set = |set: &[u8; 4]| {
            let lanes = text.bytes().map(|letter| {
                set[..count.into()].iter().position(|&it| it == letter).map(|it| it as u8)
            });
            lanes.collect::<Option<SmallVec<[u8; 4]>>>().filter(|lanes| lanes.len() <= 4)
        };
        let Some(lanes) = [b"xyzw", b"rgba", b"stpq"].into_iter().find_map(in_set) else {
            return fail(
                name.location,
                format!("{} has no components `{text}`", self.type_name(base.ty())),
            );
        };
        if count == 1 {
            self.require("420 ARB_shading_language_420pack", name.location, "swizzling a scalar")?;
        }
        let ty = Ty::vector(scalar, lanes.len() as u8);
        Ok(match base {
            Term::Place(place) => Term::Place(self.lanes_of(place, ty, &lanes)),
            Term::Value(whole) => {
                Term::Value(self.compute(ty, &[whole], |this| this.b.swizzle(whole.value, lanes)))
            }
        })
    }

    /// `base.length()`
    pub fn length(&mut self, base: ExprId, location: Location) -> Result<Operand> {
        let base = self.term(base)?;
        let ty = base.ty();
        match (self.s.types.as_array(ty).map(|it| it.1), self.s.types.part_count(ty), base) {
            (_, Some(count), _) if !matches!(ty, Ty::Struct(_)) => Ok(self.int(count)),
            (Some(Length::Specialised(value, _)), ..) => {
                Ok(Operand { phase: Phase::Specialised, ..Operand::constant(value, Ty::INT) })
            }
            (Some(Length::Open), _, Term::Place(place))
                if place.storage.layout.is_some()
                    && !self.is_descriptor(self.s.types.innermost(ty)) =>
            {
                let pointer = self.b.address(&place.lvalue).expect("a block is in memory");
                Ok(Operand::runtime(self.array_length(pointer), Ty::INT, Precision::None))
            }
            _ => fail(location, format!("{} has no length", self.type_name(ty))),
        }
    }

    /// SPIR-V asks the block, and not its last member.
    fn array_length(&mut self, member: Value) -> Value {
        let operands = self.b.module.operands(member).to_vec();
        let [base, ref path @ .., last] = operands[..] else {
            unreachable!("a member has an index")
        };
        let block = if path.is_empty() { base } else { self.b.access(base, path) };
        self.b.module.stand_for(member, block);
        let index = self.b.module.literal(self.b.module.bits(last).unwrap_or(0) as u32);
        self.b.inst(Op::ArrayLength, Type::I32, &[block, index])
    }
}
