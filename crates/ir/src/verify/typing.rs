//! Checks the types of one instruction.

use rustc_hash::FxHashSet;

use super::{Check, require};
use crate::control::HINT_POSITION;
use crate::grammar::{Opcode, StorageClass};
use crate::{
    Class, Constraint, Control, Family, Module, Op, Shape, TexFlags, TexOperand, Type, TypeKind,
    Types, Value,
};

const RESULT: &str = "the result type does not fit the operation";
const OPERAND: &str = "an operand has the wrong type";
const COUNT: &str = "it has the wrong number of operands";

/// Checks that the result and operands of `inst` have the types that its operation needs.
pub fn instruction(module: &Module, inst: Value) -> Result<(), &'static str> {
    let (op, ty, operands) = (module[inst].op, module[inst].ty, module.operands(inst));
    let typed = Typed { module, ty, operands };
    let (result, constraints) = op.typing();
    let (fixed, open) = match constraints {
        [fixed @ .., Constraint::Rest] => (fixed, true),
        _ => (constraints, false),
    };
    require(operands.len() == fixed.len() || (open && operands.len() > fixed.len()), COUNT)?;
    for (&constraint, &operand) in fixed.iter().zip(operands) {
        require(typed.holds(constraint, operand), OPERAND)?;
    }
    let may_be_void = op == Op::Call || op.is_opaque();
    require(may_be_void || typed.fits(result, ty), RESULT)?;
    require(module.types.is_signed(ty) == (op == Op::Signed), "a value must be signless")?;
    typed.by_operation(op, inst, &operands[fixed.len()..])
}

struct Typed<'a> {
    module: &'a Module,
    ty: Type,
    operands: &'a [Value],
}

impl Typed<'_> {
    fn of(&self, position: usize) -> Type {
        self.module[self.operands[position]].ty
    }

    fn shape(&self, ty: Type) -> Shape {
        self.module.types.shape(ty)
    }

    /// Whether `value` is the signless twin of a declared type.
    fn is(&self, value: Value, declared: Option<Type>) -> bool {
        declared.is_some_and(|ty| {
            self.holds(Constraint::Any, value)
                && self.module.types.signless(ty) == self.module[value].ty
        })
    }

    #[inline]
    fn holds(&self, constraint: Constraint, value: Value) -> bool {
        let inst = &self.module[value];
        match constraint {
            Constraint::Word => inst.op == Op::Literal,
            _ => inst.op != Op::TypeName && inst.ty != Type::VOID && self.fits(constraint, inst.ty),
        }
    }

    #[inline]
    fn fits(&self, constraint: Constraint, ty: Type) -> bool {
        let types = &self.module.types;
        let shape = || self.shape(ty);
        let exactly = |class, bits, lanes| shape() == Shape { class, bits, lanes };
        match constraint {
            Constraint::Same => ty == self.ty,
            Constraint::Void => ty == Type::VOID,
            Constraint::Any => ty != Type::VOID,
            Constraint::Bool => ty == Type::BOOL,
            Constraint::Int => shape().class == Class::Int && shape().lanes == 1,
            Constraint::Float => shape().class == Class::Float && shape().lanes == 1,
            Constraint::Bools => shape().class == Class::Bool,
            Constraint::Ints => shape().class == Class::Int,
            Constraint::Floats => shape().class == Class::Float,
            Constraint::Lanes => shape().class != Class::Other,
            Constraint::Vector => shape().lanes > 1,
            Constraint::Matrix => matches!(types[ty], TypeKind::Matrix { .. }),
            Constraint::I32(lanes) => exactly(Class::Int, 32, lanes),
            Constraint::F32(lanes) => exactly(Class::Float, 32, lanes),
            Constraint::F64 => exactly(Class::Float, 64, 1),
            Constraint::Pointer => matches!(types[ty], TypeKind::Pointer { .. }),
            Constraint::Image => matches!(types[ty], TypeKind::Image(_)),
            Constraint::Scope => ty == Type::I32,
            Constraint::SameLane => ty == types.lane(self.ty),
            Constraint::First => ty == self.of(0),
            Constraint::FirstLane => ty == types.lane(self.of(0)),
            Constraint::Pointee => {
                types.pointee(self.of(0)).is_some_and(|pointee| types.signless(pointee) == ty)
            }
            Constraint::IntEach => {
                shape().class == Class::Int && shape().lanes == self.shape(self.ty).lanes
            }
            Constraint::FloatEach => {
                shape().class == Class::Float && shape().lanes == self.shape(self.ty).lanes
            }
            Constraint::Word | Constraint::Rest => false,
        }
    }

    /// What the table cannot say. `rest` is what follows the operands that it describes.
    fn by_operation(&self, op: Op, inst: Value, rest: &[Value]) -> Check {
        let (module, types, operands) = (self.module, &self.module.types, self.operands);
        let fits = match op {
            _ if op.is_control() => return self.control(inst),
            _ if op.is_texture() => return self.texture(op, inst),
            Op::Call => return self.call(),
            Op::Abort => return require(types.struct_def(self.of(0)).is_some(), OPERAND),
            Op::Local | Op::Global => {
                (op == Op::Local) == (types.storage_class(self.ty) == Some(StorageClass::Function))
                    && rest.len() <= 1
                    && rest.iter().all(|&initial| self.is(initial, types.pointee(self.ty)))
            }
            Op::Spec => module[operands[0]].op == Op::Scalar,
            Op::Declare => matches!(rest, &[constant] if module[constant].op.is_constant()),
            Op::Access | Op::PointerAccess => {
                rest.iter().all(|&index| self.holds(Constraint::Int, index))
                    && module.accessed_type(operands[0], rest) == types.pointee(self.ty)
                    && types.storage_class(self.of(0)) == types.storage_class(self.ty)
            }
            Op::Offset => {
                let shape = self.shape(types.pointee(self.ty).unwrap_or(Type::VOID));
                let fits = |mask: u8| mask != 0 && mask >> shape.lanes == 0;
                matches!(shape.class, Class::Int | Class::Float)
                    && module.byte_address(inst).is_some_and(|at| at.mask.is_none_or(fits))
                    && types.storage_class(self.of(0)) == types.storage_class(self.ty)
            }
            Op::BufferLength => matches!(module.word(operands[1]), Some(1 | 2 | 4)),
            Op::Load | Op::Store => self.are_memory_operands(rest),
            Op::CopyMemory => {
                self.are_memory_operands(rest)
                    && types.pointee(self.of(0)) == types.pointee(self.of(1))
            }
            Op::ArrayLength => {
                let member = types.pointee(self.of(0)).zip(module.word(operands[1]));
                let array = member.and_then(|(block, index)| types.member(block, index));
                array.is_some_and(|array| matches!(types[array], TypeKind::Array { len: None, .. }))
            }
            Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange => {
                types.pointee(self.of(0)).is_some_and(|ty| {
                    self.fits(Constraint::Ints, ty) || self.fits(Constraint::Floats, ty)
                })
            }
            Op::AtomicFAdd | Op::AtomicFMin | Op::AtomicFMax => {
                self.fits(Constraint::Floats, self.ty)
            }
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                self.fits(Constraint::Floats, self.ty)
            }
            _ if op.is_atomic() => self.fits(Constraint::Int, self.ty),
            Op::CopyLogical => logically_match(types, self.of(0), self.ty),
            Op::Construct | Op::Composite => self.is_made_of_operands(op),
            Op::Extract => self.is(inst, module.extracted_type(operands[0], &operands[1..])),
            Op::Insert => self.is(operands[0], module.extracted_type(operands[1], &operands[2..])),
            Op::Shuffle => {
                let available = u32::from(self.shape(self.of(0)).lanes)
                    + u32::from(self.shape(self.of(1)).lanes);
                (0..2).all(|source| types.lane(self.of(source)) == types.lane(self.ty))
                    && rest.len() == self.shape(self.ty).lanes.into()
                    && rest.iter().all(|&lane| {
                        module.word(lane).is_some_and(|at| at < available || at == u32::MAX)
                    })
            }
            Op::Select => [1, self.shape(self.ty).lanes].contains(&self.shape(self.of(0)).lanes),
            Op::Bitcast => {
                self.size(self.of(0)).is_some_and(|size| self.size(self.ty) == Some(size))
            }
            Op::UConvert | Op::SConvert | Op::FConvert => self.of(0) != self.ty,
            Op::AnyTrue | Op::AllTrue | Op::Dot | Op::VectorTimesScalar => {
                self.fits(Constraint::Vector, self.of(0))
            }
            Op::Cross => self.shape(self.ty).lanes == 3,
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended | Op::Modf => {
                self.pair().is_some_and(|(a, b)| a == b && types.signless(a) == self.of(0))
            }
            Op::Frexp => self.pair().is_some_and(|(a, b)| {
                a == self.of(0)
                    && self.fits(Constraint::Ints, b)
                    && self.shape(b).lanes == self.shape(a).lanes
            }),
            _ if op.is_matrix() => self.matrix(op),
            _ if op.family() == Family::IntDot => self.integer_dot(),
            _ if op.family() == Family::RayQuery => self.ray_query(op),
            Op::Combine => {
                types[self.of(1)] == TypeKind::Sampler
                    && matches!(types[self.ty], TypeKind::SampledImage(_))
            }
            Op::ImageOf => types[self.of(0)] == TypeKind::SampledImage(self.ty),
            Op::TexelPointer => {
                types.pointee(self.of(0)).is_some_and(|image| self.fits(Constraint::Image, image))
            }
            _ if op.family() == Family::Reduce => {
                rest.len() <= 1 && rest.iter().all(|&size| self.holds(Constraint::Ints, size))
            }
            _ => true,
        };
        require(fits, "its operands and result type do not fit together")
    }

    fn are_memory_operands(&self, rest: &[Value]) -> bool {
        rest.first().is_none_or(|&mask| self.holds(Constraint::Word, mask))
            && rest.iter().all(|&operand| {
                self.holds(Constraint::Word, operand) || self.holds(Constraint::Scope, operand)
            })
    }

    fn is_made_of_operands(&self, op: Op) -> bool {
        let (module, types) = (self.module, &self.module.types);
        if let (Op::Construct, TypeKind::Vector { lane, len }) = (op, types[self.ty]) {
            let lanes = |&part: &Value| {
                let ty = module[part].ty;
                (self.holds(Constraint::Any, part) && types.lane(ty) == lane)
                    .then(|| usize::from(self.shape(ty).lanes.max(1)))
            };
            return self.operands.len() > 1
                && self.operands.iter().map(lanes).sum::<Option<usize>>() == Some(len.into());
        }
        let counted = match types[self.ty] {
            // Specialisation gives the length.
            TypeKind::Array { len: Some(len), .. } if module[len].op != Op::Scalar => true,
            _ => module.member_count(self.ty) == Some(self.operands.len() as u32),
        };
        counted
            && (0..)
                .zip(self.operands)
                .all(|(index, &member)| self.is(member, types.member(self.ty, index)))
    }

    /// How many bits a type that can be cast has.
    fn size(&self, ty: Type) -> Option<u32> {
        let Shape { class, bits, lanes } = self.shape(ty);
        match class {
            Class::Int | Class::Float => Some(u32::from(bits) * u32::from(lanes)),
            _ => self.fits(Constraint::Pointer, ty).then_some(64),
        }
    }

    /// The members of a result that is a struct of two.
    fn pair(&self) -> Option<(Type, Type)> {
        match &self.module.types.struct_def(self.ty)?.members[..] {
            [a, b] => Some((a.ty, b.ty)),
            _ => None,
        }
    }

    fn matrix(&self, op: Op) -> bool {
        let types = &self.module.types;
        // A vector counts as one column.
        let grid = |ty| match types[ty] {
            TypeKind::Matrix { column, len } => (types.lane(column), self.shape(column).lanes, len),
            _ => (types.lane(ty), self.shape(ty).lanes, 1),
        };
        let (lane, rows, columns) = grid(self.ty);
        let (a_lane, a_rows, a_columns) = grid(self.of(0));
        let (b_lane, b_rows, b_columns) = grid(self.of(self.operands.len() - 1));
        lane == a_lane
            && lane == b_lane
            && match op {
                Op::VectorTimesMatrix => a_rows == b_rows && rows == b_columns,
                Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
                    (a_rows, a_columns, b_columns) == (rows, b_rows, columns)
                }
                Op::OuterProduct => (a_rows, b_rows) == (rows, columns),
                Op::Transpose => (a_rows, a_columns) == (columns, rows),
                Op::Determinant | Op::MatrixInverse => a_rows == a_columns,
                _ => true,
            }
    }

    fn integer_dot(&self) -> bool {
        let (factor, result) = (self.shape(self.of(0)), self.shape(self.ty));
        let (is_packed, accumulates) = (factor.lanes == 1, self.operands.len() > 2);
        factor == self.shape(self.of(1))
            && if is_packed { factor.bits == 32 } else { factor.bits <= result.bits }
            && (!accumulates || self.shape(self.of(2)) == result)
    }

    fn ray_query(&self, op: Op) -> bool {
        let types = &self.module.types;
        let is =
            |ty, wanted| matches!(types[ty], TypeKind::Opaque { opcode, .. } if opcode == wanted);
        let is_points = |count| {
            self.module.member_count(self.ty) == Some(count)
                && types.member(self.ty, 0).is_some_and(|it| self.fits(Constraint::F32(3), it))
        };
        types.pointee(self.of(0)).is_some_and(|query| is(query, Opcode::TypeRayQueryKHR))
            && match op {
                Op::RayQueryInitialize => is(self.of(1), Opcode::TypeAccelerationStructureKHR),
                Op::RayQueryObjectToWorld | Op::RayQueryWorldToObject => is_points(4),
                Op::RayQueryVertexPositions => {
                    matches!(types[self.ty], TypeKind::Array { .. }) && is_points(3)
                }
                _ => true,
            }
    }

    fn texture(&self, op: Op, inst: Value) -> Check {
        let types = &self.module.types;
        let tex = self.module.tex(inst).ok_or(COUNT)?;
        let image = types.image(self.of(1)).ok_or(OPERAND)?;
        let samples = op.samples();
        require(samples != self.fits(Constraint::Image, self.of(1)), OPERAND)?;
        let is_texel = |ty| {
            self.fits(Constraint::Lanes, ty)
                && types.signless(types.lane(ty)) == types.signless(image.texel)
        };
        for (operand, value) in tex.optional() {
            let constraint = match operand {
                TexOperand::Projector
                | TexOperand::Comparator
                | TexOperand::Bias
                | TexOperand::MinLod => Constraint::Float,
                TexOperand::Lod if samples => Constraint::Float,
                TexOperand::Lod | TexOperand::Component | TexOperand::Sample => Constraint::Int,
                TexOperand::GradX | TexOperand::GradY => Constraint::Floats,
                TexOperand::Offset => Constraint::Ints,
                TexOperand::Offsets | TexOperand::Texel => Constraint::Any,
                TexOperand::Available | TexOperand::Visible => Constraint::Scope,
            };
            require(self.holds(constraint, value), OPERAND)?;
        }
        let has = |operand| tex[operand].is_some();
        let explicit = has(TexOperand::Lod) || has(TexOperand::GradX);
        let complete = has(TexOperand::GradX) == has(TexOperand::GradY)
            && has(TexOperand::Texel) == (op == Op::ImageWrite)
            && (has(TexOperand::Component) == (op == Op::Gather && !has(TexOperand::Comparator)))
            && (!matches!(op, Op::Sample | Op::SampleLod) || explicit == (op == Op::SampleLod));
        require(complete, "its operands do not suit the operation")?;
        let texel = match op {
            Op::QueryLod => return Ok(()),
            Op::ImageWrite => tex[TexOperand::Texel].map(|texel| self.module[texel].ty),
            _ if tex.flags.contains(TexFlags::SPARSE) => self.pair().map(|(_, texel)| texel),
            _ => Some(self.ty),
        };
        require(texel.is_some_and(is_texel), "the texel is not of the image's type")
    }

    fn call(&self) -> Check {
        let module = self.module;
        let (&callee, args) = self.operands.split_first().ok_or(COUNT)?;
        let callee = &module.functions
            [module.func(callee).ok_or("it calls something that is no function")?];
        require(module.types.signless(callee.result) == self.ty, RESULT)?;
        self.arguments(callee.entry, args)
    }

    fn arguments(&self, label: Value, args: &[Value]) -> Check {
        let params = self.module.params(label);
        require(params.len() == args.len(), "it has the wrong number of arguments")?;
        let fit =
            params.iter().zip(args).all(|(&param, &arg)| self.is(arg, Some(self.module[param].ty)));
        require(fit, "an argument has the wrong type")
    }

    fn control(&self, inst: Value) -> Check {
        let module = self.module;
        let is = |value: Value, op| module[value].op == op;
        let hint = || self.operands[HINT_POSITION];
        let fits = match module.control(inst).ok_or(COUNT)? {
            Control::If { end, condition } => {
                is(end, Op::Label)
                    && self.holds(Constraint::Bool, condition)
                    && is(hint(), Op::Literal)
            }
            Control::Switch { end, selector } => {
                is(end, Op::Label)
                    && self.holds(Constraint::Int, selector)
                    && is(hint(), Op::Literal)
            }
            Control::Loop { end, continuing, .. } => {
                is(end, Op::Label) && is(continuing, Op::Label) && is(hint(), Op::List)
            }
            Control::Case { selectors, .. } => selectors.is_none_or(|list| is(list, Op::List)),
            Control::Block { end: label }
            | Control::Continuing { label }
            | Control::End { label } => is(label, Op::Label),
            Control::ExitIf { condition, .. } => self.holds(Constraint::Bool, condition),
            Control::Exit { .. } | Control::Else => true,
            Control::Leave => {
                self.operands.iter().all(|&operand| self.holds(Constraint::Any, operand))
            }
        };
        require(fits, OPERAND)?;
        match module.edge(inst) {
            Some((label, args)) => {
                require(is(label, Op::Label), OPERAND).and_then(|()| self.arguments(label, args))
            }
            None => Ok(()),
        }
    }
}

/// Whether [`Op::CopyLogical`] can turn one type into the other.
pub(crate) fn logically_match(types: &Types, a: Type, b: Type) -> bool {
    // Members share types, so a walk that forgot what it had seen could take exponential time.
    let (mut pending, mut seen) = (vec![(a, b)], FxHashSet::default());
    while let Some((a, b)) = pending.pop() {
        match (types[a], types[b]) {
            _ if a == b || !seen.insert((a, b)) => {}
            (
                TypeKind::Array { element: a, len: m, .. },
                TypeKind::Array { element: b, len: n, .. },
            ) if m == n => pending.push((a, b)),
            (TypeKind::Struct(a), TypeKind::Struct(b)) => {
                let (a, b) = (&types[a].members, &types[b].members);
                if a.len() != b.len() {
                    return false;
                }
                pending.extend(a.iter().zip(b).map(|(a, b)| (a.ty, b.ty)));
            }
            _ => return false,
        }
    }
    true
}
