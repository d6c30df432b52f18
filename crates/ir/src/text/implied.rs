//! What the text need not say: the type of most results, and what a bare number or word means.
//!
//! Stored texts rely on these rules. They may come to cover more, but never answer differently.

use crate::grammar::{Count, EnumKind, Kind, Opcode, Operand};
use crate::{Class, Constraint, Module, Op, Shape, TexOperand, Type, TypeKind, Types, Value};

/// A type that the module may not hold yet.
#[derive(Clone, Copy, Debug)]
pub enum Implied {
    Kind(TypeKind),
    /// A scalar, and how many of it.
    Lanes(TypeKind, u8),
}

impl Implied {
    pub fn is(self, types: &Types, ty: Type) -> bool {
        match (self, types[ty]) {
            (Self::Kind(kind) | Self::Lanes(kind, 1), actual) => kind == actual,
            (Self::Lanes(kind, count), TypeKind::Vector { lane, len }) => {
                (types[lane], len) == (kind, count)
            }
            _ => false,
        }
    }

    pub fn intern(self, types: &mut Types) -> Type {
        match self {
            Self::Kind(kind) => types.intern(kind),
            Self::Lanes(lane, len) => {
                let lane = types.intern(lane);
                types.vector(lane, len)
            }
        }
    }
}

/// The type of an instruction that states none. The operands need not be well formed.
pub fn result_type(module: &Module, inst: Value) -> Option<Implied> {
    let (types, op, operands) = (&module.types, module[inst].op, module.operands(inst));
    let of = |position: usize| Some(module[*operands.get(position)?].ty);
    let value_of = |ty| Some(Implied::Kind(types[types.signless(ty)]));
    let vector_of = |ty: Type, len: usize| {
        let fits = types.shape(ty).class != Class::Other && (2..=4).contains(&len);
        fits.then(|| Implied::Lanes(types[types.signless(types.lane(ty))], len as u8))
    };
    let (result, constraints) = op.typing();
    match op {
        Op::Call => value_of(module.functions[module.callee(inst)?].result),
        Op::Opaque | Op::OpaqueRead | Op::OpaquePure => value_of(Type::VOID),
        Op::Signed => match types.shape(of(0)?) {
            Shape { class: Class::Int, bits, lanes } => {
                Some(Implied::Lanes(TypeKind::Int { bits, signed: true }, lanes))
            }
            _ => None,
        },
        Op::Access => Some(Implied::Kind(TypeKind::Pointer {
            class: types.storage_class(of(0)?)?,
            pointee: module.accessed_type(operands[0], &operands[1..])?,
            stride: None,
        })),
        Op::Extract => value_of(module.extracted_type(*operands.first()?, &operands[1..])?),
        Op::Shuffle => vector_of(of(0)?, operands.len().saturating_sub(2)),
        Op::Construct => {
            let lanes = |&part: &Value| usize::from(types.shape(module[part].ty).lanes);
            vector_of(of(0)?, operands.iter().map(lanes).sum())
        }
        Op::MatrixTimesVector => value_of(types.member(of(0)?, 0)?),
        Op::VectorTimesMatrix => vector_of(of(0)?, module.member_count(of(1)?)? as usize),
        Op::MatrixTimesMatrix => match (types[of(0)?], types[of(1)?]) {
            (TypeKind::Matrix { column, .. }, TypeKind::Matrix { len, .. }) => {
                Some(Implied::Kind(TypeKind::Matrix { column, len }))
            }
            _ => None,
        },
        Op::Combine => {
            let image = of(0).filter(|&ty| matches!(types[ty], TypeKind::Image(_)))?;
            Some(Implied::Kind(TypeKind::SampledImage(image)))
        }
        Op::ImageOf => match types[of(0)?] {
            TypeKind::SampledImage(image) => value_of(image),
            _ => None,
        },
        Op::Sample | Op::SampleLod | Op::Gather | Op::Fetch | Op::ImageRead => {
            let texel = types.image(of(1)?)?.texel;
            let compares = op != Op::Gather && module.tex(inst)?[TexOperand::Comparator].is_some();
            if compares { value_of(texel) } else { vector_of(texel, 4) }
        }
        _ if constraints.contains(&Constraint::Same) => value_of(of(constraints
            .iter()
            .position(|&constraint| constraint == Constraint::Same)?)?),
        _ => match result {
            Constraint::Void => value_of(Type::VOID),
            Constraint::Bool => value_of(Type::BOOL),
            Constraint::Bools => {
                Some(Implied::Lanes(TypeKind::Bool, types.shape(of(0)?).lanes.max(1)))
            }
            Constraint::Int if op != Op::PointerToInt => value_of(Type::I32),
            Constraint::I32(len) => Some(Implied::Lanes(types[Type::I32], len)),
            Constraint::F32(len) => Some(Implied::Lanes(TypeKind::Float { bits: 32 }, len)),
            Constraint::F64 => Some(Implied::Kind(TypeKind::Float { bits: 64 })),
            Constraint::Pointee => value_of(types.pointee(of(0)?)?),
            Constraint::FirstLane => value_of(types.lane(of(0)?)),
            _ => None,
        },
    }
}

/// The vector or matrix type of the constant `<members>`.
pub fn bracketed_type(module: &Module, members: &[Value]) -> Option<TypeKind> {
    let len = (2..=4).contains(&members.len()).then_some(members.len() as u8)?;
    let ty = module[members[0]].ty;
    match module.types.shape(ty) {
        Shape { class: Class::Other, .. } => None,
        Shape { lanes: 1, .. } => Some(TypeKind::Vector { lane: ty, len }),
        Shape { class: Class::Float, .. } => Some(TypeKind::Matrix { column: ty, len }),
        _ => None,
    }
}

/// What a bare number or word means as an operand. `#7` is always a literal and `7u32` a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A constant, which may be written as an enumerant of this kind.
    Constant(Option<EnumKind>),
    /// A literal word, likewise.
    Literal(Option<EnumKind>),
}

impl Role {
    pub const VALUE: Self = Self::Constant(None);
}

/// The roles of a run of operands, in which an enumerant may bring parameters.
#[derive(Debug, Default)]
pub struct Roles {
    /// Those to come, last first, each with whether it repeats.
    pending: Vec<(Role, bool)>,
}

impl Roles {
    /// Those of operands that the grammar describes.
    pub fn of(operands: &[Operand]) -> Self {
        let mut roles = Self::default();
        roles.prepend(operands);
        roles
    }

    /// Those of what follows the result of a SPIR-V instruction.
    pub fn of_opcode(opcode: Opcode) -> Self {
        Self::of(opcode.info().map_or(&[], |info| info.operands))
    }

    /// Those of an enumerant's parameters.
    pub fn of_parameters(kind: EnumKind, value: u32) -> Self {
        Self::of(kind.enumerant(value).map_or(&[], |enumerant| enumerant.parameters))
    }

    /// Those of a mask of hints and its parameters.
    pub fn of_hints(op: Op) -> Self {
        let kind = match op {
            Op::Loop => EnumKind::LoopControl,
            Op::Function => EnumKind::FunctionControl,
            _ => EnumKind::SelectionControl,
        };
        Self::of(&[Operand { kind: Kind::Enum(kind), count: Count::One }])
    }

    /// Those of an operation's operands.
    pub fn of_op(op: Op) -> Self {
        let constraints = op.typing().1;
        let scopes = if op == Op::ControlBarrier { 2 } else { 1 };
        let role = |(position, &constraint): (usize, &Constraint)| {
            let earlier =
                || constraints[..position].iter().filter(|&&other| other == constraint).count();
            let role = match (constraint, op) {
                (Constraint::Scope, _) if earlier() < scopes => {
                    Role::Constant(Some(EnumKind::Scope))
                }
                (Constraint::Scope, _) => Role::Constant(Some(EnumKind::MemorySemantics)),
                (Constraint::Word, _) if constraints[0] == Constraint::Scope => {
                    Role::Literal(Some(EnumKind::GroupOperation))
                }
                (Constraint::Word, _)
                | (Constraint::Rest, Op::Extract | Op::Insert | Op::Shuffle | Op::Offset) => {
                    Role::Literal(None)
                }
                (Constraint::Rest, Op::Load | Op::Store | Op::CopyMemory) => {
                    Role::Literal(Some(EnumKind::MemoryAccess))
                }
                _ => Role::VALUE,
            };
            (role, constraint == Constraint::Rest)
        };
        Self { pending: constraints.iter().enumerate().rev().map(role).collect() }
    }

    /// The role of the next operand.
    pub fn peek(&self) -> Role {
        self.pending.last().map_or(Role::VALUE, |&(role, _)| role)
    }

    /// Moves past an operand, which may be a literal `word`.
    pub fn advance(&mut self, word: Option<u32>) {
        let role = self.peek();
        self.pending.pop_if(|&mut (_, repeats)| !repeats);
        if let (Role::Literal(Some(kind)), Some(word)) = (role, word) {
            for value in parts(kind, word).into_iter().rev() {
                self.prepend(kind.enumerant(value).map_or(&[], |known| known.parameters));
            }
        }
    }

    fn prepend(&mut self, operands: &[Operand]) {
        self.pending.extend(operands.iter().rev().map(|&Operand { kind, count }| {
            let role = match kind {
                Kind::Literal | Kind::Number => Role::Literal(None),
                Kind::Enum(kind) => Role::Literal(Some(kind)),
                _ => Role::VALUE,
            };
            (role, count == Count::Any || kind == Kind::Number)
        }));
    }
}

/// The enumerants that make up `word`: itself, or each bit of a mask.
pub fn parts(kind: EnumKind, word: u32) -> Vec<u32> {
    if kind.is_mask() && word != 0 {
        (0..32).map(|bit| 1 << bit).filter(|bit| word & bit != 0).collect()
    } else {
        vec![word]
    }
}
