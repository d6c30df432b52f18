//! The functions and types of `GL_EXT_spirv_intrinsics`, which spell SPIR-V out.

use lapidary_ir::grammar::{Count, GLSL_SET, Glsl, InstructionClass, Kind, Opcode, is_opaque_set};
use lapidary_ir::{Op, TypeKind, Value, Values};

use super::calls::Argument;
use super::constants::{Operand, Phase};
use super::expressions::Term;
use super::signatures::{Parameter, Passing};
use super::types::{Family, Parametric, Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{self, ExprKind, Qualifier};
use crate::literal::unescape;
use crate::source::Location;

/// What a `spirv_instruction` or a `spirv_type` says.
struct Spelling<'a> {
    id: u32,
    set: Option<Vec<u8>>,
    /// The arguments that have no key.
    operands: Vec<&'a ast::Argument>,
}

/// Fails unless a module with this extended instruction can be read back.
fn check_set(set: &[u8], id: u32, operands: usize, location: Location) -> Result {
    let cause = match (str::from_utf8(set), Glsl(id).info()) {
        (Ok(GLSL_SET), Some(it)) if it.parameters.len() == operands => return Ok(()),
        (Ok(GLSL_SET), Some(it)) => {
            format!("`{}` takes {} operands, and has {operands}", it.name, it.parameters.len())
        }
        (Ok(GLSL_SET), None) => format!("{GLSL_SET} has no instruction {id}"),
        (Ok(name), _) if is_opaque_set(name) && !name.contains('\0') => return Ok(()),
        _ => format!("lapidary knows no instruction set {:?}", String::from_utf8_lossy(set)),
    };
    fail(location, cause)
}

impl<'a> Compiler<'a, '_> {
    fn spelling(&mut self, qualifier: &'a Qualifier) -> Result<Spelling<'a>> {
        let location = qualifier.name.location;
        self.require("EXT_spirv_intrinsics", location, format!("`{}`", self.text(qualifier.name)))?;
        let (mut id, mut set, mut operands) = (None, None, Vec::new());
        for argument in &qualifier.arguments {
            match (
                argument.key.map(|it| self.text(it)),
                self.s.unit.expressions[argument.value].kind,
            ) {
                (None, _) => operands.push(argument),
                (Some("id"), _) => id = Some(self.natural(argument.value)?),
                (Some("set"), ExprKind::String(name)) => {
                    set = Some(unescape(&self.s.shader.symbols[name]))
                }
                (Some("extensions" | "capabilities"), _) => {}
                _ => {
                    return fail(
                        self.location(argument.value),
                        "expected `id`, `set`, `extensions` or `capabilities`",
                    );
                }
            }
        }
        id.map_or_else(
            || fail(location, "this needs an `id`"),
            |id| Ok(Spelling { id, set, operands }),
        )
    }

    /// Checks the `spirv_instruction` of a function that is being declared.
    pub fn check_intrinsic(
        &mut self,
        qualifier: &'a Qualifier,
        function: &ast::Function,
    ) -> Result {
        let Spelling { set, operands, .. } = self.spelling(qualifier)?;
        match operands.is_empty() && function.body.is_none() && set.is_none_or(|it| !it.is_empty())
        {
            true => Ok(()),
            false => fail(
                function.name.location,
                "an instruction has no body, and no operands but its parameters",
            ),
        }
    }

    pub fn call_intrinsic(
        &mut self,
        index: usize,
        qualifier: &'a Qualifier,
        arguments: &[Argument],
        location: Location,
    ) -> Result<Operand> {
        let (Spelling { id, set, .. }, result) =
            (self.spelling(qualifier)?, self.s.functions[index].result);
        // As for a built-in, a module asks for these only if it makes the call.
        self.spirv_requirements(&qualifier.arguments)?;
        let mut operands = Values::new();
        if let Some(set) = &set {
            check_set(set, id, arguments.len(), location)?;
            operands.extend_from_slice(&self.extended_instruction(set, id)[1..]);
        }
        let (opcode, mut copies) =
            (if set.is_some() { Opcode::ExtInst } else { Opcode(id) }, Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            let parameter = self.s.functions[index].parameters[position];
            operands.push(self.intrinsic_operand(parameter, argument, &mut copies)?);
        }
        let terminator = Op::from_opcode(opcode).filter(|it| it.is_terminator());
        if let Some(op) = terminator
            .filter(|it| it.typing().1.is_empty() && operands.is_empty() && !self.b.is_continuing())
        {
            self.b.terminate(op, &[]);
            return Ok(Operand::void(self.int(0).value));
        }
        self.check_operands(opcode, result, &operands, location)?;
        let result = self.opaque(opcode, result, &operands);
        for (copy, argument) in copies {
            let value = self.b.load(copy);
            let operand = Operand::runtime(value, argument.term.ty(), result.precision);
            // What is passed by reference need not be written.
            _ = self.write_argument(argument, operand);
        }
        Ok(result)
    }

    /// `copies` gets the variables that stand for arguments which have no address.
    fn intrinsic_operand<'t>(
        &mut self,
        Parameter { ty, passing }: Parameter,
        argument: &'t Argument,
        copies: &mut Vec<(Value, &'t Argument)>,
    ) -> Result<Value> {
        match (passing, &argument.term) {
            (Passing::Constant, _) => {
                let operand = self.read_as(argument, ty)?;
                self.fixed_word(operand, argument.location).map(|it| self.b.module.literal(it))
            }
            (Passing::Address, _) if ty.is_local_handle() => Ok(self.address_of(argument)?.0),
            (Passing::In | Passing::Address, _) => {
                let operand = if passing == Passing::In {
                    self.read_as(argument, ty)
                } else {
                    self.read_argument(argument)
                }?;
                Ok(self.with_sign(operand))
            }
            (_, Term::Place(place)) if let Some(pointer) = self.b.address(&place.lvalue) => {
                Ok(pointer)
            }
            _ => {
                let (value, ir) =
                    (self.read_argument(argument)?.value, self.ir_type(argument.term.ty()));
                let copy = self.b.declare_local(ir);
                self.b.store(copy, value);
                copies.push((copy, argument));
                Ok(copy)
            }
        }
    }

    /// Fails unless SPIR-V's grammar has this instruction, and it may stand among others in a block.
    fn check_operands(
        &self,
        opcode: Opcode,
        result: Ty,
        operands: &[Value],
        location: Location,
    ) -> Result {
        use InstructionClass as C;
        let Some(info) = opcode.info() else {
            return fail(
                location,
                format!("SPIR-V has no instruction {} that lapidary knows", opcode.0),
            );
        };
        let is_declaration = matches!(
            info.class,
            C::Annotation
                | C::ConstantCreation
                | C::Debug
                | C::Function
                | C::ModeSetting
                | C::TypeDeclaration
        ) || matches!(
            opcode,
            Opcode::Variable | Opcode::Undef | Opcode::Extension | Opcode::ExtInstImport
        );
        let is_flow = info.class == C::ControlFlow && opcode != Opcode::DemoteToHelperInvocation;
        let module = &*self.b.module;
        let words = Vec::from_iter(operands.iter().map(|&it| module.word(it).unwrap_or(0)));
        let (mut rest, mut fits) = (operands.iter(), true);
        let parsed = lapidary_ir::grammar::classify(info.operands, &words, |word| {
            let is_literal = rest.next().is_some_and(|&it| module.word(it).is_some());
            fits &= is_literal != matches!(word, lapidary_ir::grammar::Word::Id(_));
        });
        let cause = match parsed {
            _ if is_declaration
                || is_flow
                || Op::from_opcode(opcode).is_some_and(Op::is_terminator) =>
            {
                "cannot be a function".into()
            }
            Err(mismatch) => format!("has {mismatch}"),
            _ if !fits => "needs `spirv_literal` on other parameters".into(),
            _ if opcode != Opcode::ExtInst && info.has_type == (result == Ty::Void) => {
                "has another result".into()
            }
            _ => return Ok(()),
        };
        fail(location, format!("`Op{opcode}` {cause}"))
    }

    /// `spirv_type(...)`. One that GLSL has a name for is that type, since a module may declare it only once.
    pub fn spirv_type(&mut self, id: ast::SpirVType) -> Result<Ty> {
        let qualifier = &self.s.unit.spirv_types[id];
        let (Spelling { id, operands: given, .. }, location) =
            (self.spelling(qualifier)?, qualifier.name.location);
        self.spirv_requirements(&qualifier.arguments)?;
        let opcode = Opcode(id);
        let is_type =
            |it: &&lapidary_ir::grammar::Instruction| it.name.starts_with("Type") && it.has_result;
        let Some(grammar) = opcode.info().filter(is_type).map(|it| it.operands) else {
            return fail(location, format!("SPIR-V has no type {id} that lapidary knows"));
        };
        let (mut operands, mut first) = (Values::new(), None);
        for (position, argument) in given.iter().enumerate() {
            let slot = grammar.get(position).or(grammar.last().filter(|it| it.count == Count::Any));
            let ty = self.constructed_type(argument.value)?;
            first = first.or(ty);
            operands.push(match (slot.map(|it| it.kind), ty) {
                (None, _) => return fail(location, format!("`Op{opcode}` has too many operands")),
                (_, Some(ty)) => {
                    let ir = self.ir_type(ty);
                    self.b.module.type_name(ir)
                }
                (Some(Kind::Id | Kind::Scope), _) => match self.value(argument.value)? {
                    Operand { phase: Phase::Runtime, .. } => {
                        return fail(location, "the operands of a type must be constants");
                    }
                    operand => operand.value,
                },
                _ => self.natural(argument.value).map(|it| self.b.module.literal(it))?,
            });
        }
        let words = Vec::from_iter(operands.iter().map(|&it| self.b.module.word(it).unwrap_or(0)));
        if let Err(mismatch) = lapidary_ir::grammar::classify(grammar, &words, |_| {}) {
            return fail(location, format!("`Op{opcode}` has {mismatch}"));
        }
        Ok(match (opcode, &words[..], first.and_then(Ty::as_scalar)) {
            (Opcode::TypeBool, ..) => Ty::BOOL,
            (Opcode::TypeFloat, &[bits @ (16 | 32 | 64)], _) => {
                Ty::vector(Scalar::Float(bits as u8), 1)
            }
            (Opcode::TypeInt, &[bits @ (8 | 16 | 32 | 64), 0], _) => {
                Ty::vector(Scalar::Uint(bits as u8), 1)
            }
            (Opcode::TypeInt, &[bits @ (8 | 16 | 32 | 64), 1], _) => {
                Ty::vector(Scalar::Int(bits as u8), 1)
            }
            (Opcode::TypeVector, &[_, lanes @ 2..=4], Some(scalar)) => {
                Ty::vector(scalar, lanes as u8)
            }
            (Opcode::TypeSampler, ..) => Ty::Sampler { is_shadow: false },
            (Opcode::TypeAccelerationStructureKHR, ..) => Ty::AccelerationStructure,
            (Opcode::TypeRayQueryKHR, ..) => Ty::RayQuery,
            (Opcode::TypeHitObjectEXT, ..) => Ty::HitObject { is_nvidias: false },
            (Opcode::TypeHitObjectNV, ..) => Ty::HitObject { is_nvidias: true },
            _ if opcode.0 > Opcode::TypeForwardPointer.0
                || (opcode, words.len()) == (Opcode::TypeFloat, 2) =>
            {
                let operands = self.b.module.list(&operands);
                let family =
                    Family::SpirV(self.b.module.intern_type(TypeKind::Opaque { opcode, operands }));
                self.s.types.parametric(Parametric {
                    family,
                    component: None,
                    parameters: Default::default(),
                })
            }
            _ => return fail(location, format!("write this `Op{opcode}` as a type of GLSL")),
        })
    }
}
