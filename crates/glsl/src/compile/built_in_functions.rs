//! Carries out the actions of `tables/functions.txt`.

use lapidary_ir::grammar::{Decoration, Opcode, Scope, StorageClass};
use lapidary_ir::{Effect, Flags, Op, Type, Value, Values};
use smallvec::SmallVec;

use super::calls::Argument;
use super::constants::{Operand, Phase};
use super::qualifiers::Precision;
use super::signatures::{Parameter, Passing};
use super::types::{Numeric, Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{ExprId, ExprKind, Name};
use crate::literal::unescape;
use crate::source::Location;

/// The operation that the table names for a scalar: one, or one each for floats, signed integers,
/// unsigned ones and booleans.
pub fn operation(names: &str, scalar: Scalar) -> Option<Op> {
    let position = match scalar {
        _ if !names.contains('/') => 0,
        Scalar::Float(_) => 0,
        Scalar::Int(_) => 1,
        Scalar::Uint(_) => 2,
        Scalar::Bool => 3,
    };
    Op::from_name(names.split('/').nth(position)?)
}

impl Compiler<'_, '_> {
    /// An action that checks its own arguments.
    pub fn run_action(
        &mut self,
        action: &str,
        arguments: &[Argument],
        name: Name,
    ) -> Result<Operand> {
        let (code, rest) = action.split_once(' ').unwrap_or((action, ""));
        match (code, arguments) {
            ("@texture", [image, more @ ..]) => self.texture(rest, image, more, name),
            ("@query", [image, more @ ..]) => self.query(rest, image, more, name),
            ("@atomic", [memory, more @ ..]) => self.atomic(rest, memory, more, name),
            ("@image_atomic", [image, more @ ..]) => self.image_atomic(rest, image, more, name),
            ("@matrix", _) => self.matrix(rest, arguments, name),
            ("@non_uniform", [argument]) => {
                let operand = self.read_argument(argument)?;
                Ok(Operand::runtime(self.non_uniform(operand.value), operand.ty, operand.precision))
            }
            _ => self.wrong_arguments(name),
        }
    }

    pub fn wrong_arguments<T>(&self, name: Name) -> Result<T> {
        fail(name.location, format!("`{}` does not take these arguments", self.text(name)))
    }

    pub fn call_built_in(
        &mut self,
        action: &str,
        scalar: Scalar,
        result: Ty,
        parameters: &[Parameter],
        arguments: &[Argument],
    ) -> Result<Operand> {
        let mut operands = SmallVec::<[Operand; 4]>::new();
        for (&Parameter { ty, passing }, argument) in
            parameters.iter().zip(arguments).filter(|it| it.0.passing != Passing::Out)
        {
            operands.push(match passing {
                Passing::Address => match self.address_of(argument)? {
                    (pointer, place)
                        if ty.is_local_handle() || place.storage.class == StorageClass::Input =>
                    {
                        Operand::runtime(pointer, ty, place.storage.precision)
                    }
                    _ => return fail(argument.location, "only an input can be interpolated"),
                },
                _ => self.read_as(argument, ty)?,
            });
            if passing == Passing::Constant {
                self.constant_argument(operands[operands.len() - 1], argument.location)?;
            }
        }
        let (head, rest) = action.split_once(' ').unwrap_or((action, ""));
        if head.starts_with('@') {
            return self.special(head, rest, result, &operands, arguments);
        }
        let opcode = head
            .strip_prefix("Opaque.")
            .map(|name| Opcode::from_name(name).expect("a test checks the table"));
        let op = if opcode.is_some() {
            Op::Opaque
        } else {
            operation(head, scalar).expect("a test checks the table")
        };
        self.s.entry.interlocks |= opcode == Some(Opcode::BeginInvocationInterlockEXT);
        let ir = self.ir_type(result);
        let build = |this: &mut Self| {
            let mut values = Values::from_iter(opcode.map(|it| this.b.module.literal(it.0)));
            let argument = |this: &mut Self, at: usize| {
                if op.keeps_signs() { this.with_sign(operands[at]) } else { operands[at].value }
            };
            values.extend(
                (0..operands.len()).filter(|_| rest.is_empty()).map(|at| argument(this, at)),
            );
            for word in rest.split_terminator(' ') {
                let number =
                    word.trim_start_matches(['=', '#']).parse().expect("a test checks the table");
                values.push(match word.as_bytes()[0] {
                    b'=' => this.b.module.int(number),
                    b'#' => this.b.module.literal(number),
                    _ => argument(this, number as usize),
                });
            }
            this.operation(op, ir, &values)
        };
        if op.is_arithmetic() {
            // What is packed or reinterpreted needs all its bits, whatever its operand's precision.
            let has_own_precision = op == Op::Bitcast
                || matches!(op.family(), lapidary_ir::Family::Pack | lapidary_ir::Family::Unpack);
            let inputs = SmallVec::<[Operand; 4]>::from_iter(operands.iter().map(|&it| {
                if has_own_precision { Operand { precision: Precision::High, ..it } } else { it }
            }));
            return Ok(self.compute(result, &inputs, build));
        }
        Ok(Operand::runtime(build(self), result, Precision::High))
    }

    fn operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let is_broadcast = op.is_lanewise()
            && op != Op::Bitcast
            && operands.iter().any(|&it| self.b.lane_count(it) != self.b.lane_count(operands[0]));
        match op {
            Op::Bitcast => self.b.convert(op, self.b.module.types.signless(ty), operands[0]),
            _ if is_broadcast => self.b.lanewise(op, operands),
            _ if op.is_arithmetic() && op.effect() != Effect::Write && !op.keeps_signs() => {
                self.b.typed(op, ty, operands)
            }
            _ => {
                let inst = self.b.inst(op, ty, operands);
                let is_signed = op.keeps_signs() && self.b.module.types.is_signed(ty);
                self.b.module[inst].flags.set(Flags::SIGNED, is_signed);
                inst
            }
        }
    }

    /// An action that is code, with the arguments that are not `out` converted to their parameters' types.
    fn special(
        &mut self,
        code: &str,
        rest: &str,
        result: Ty,
        operands: &[Operand],
        arguments: &[Argument],
    ) -> Result<Operand> {
        let (mut values, ir) =
            (Values::from_iter(operands.iter().map(|it| it.value)), self.ir_type(result));
        let op = || Op::from_name(rest).expect("a test checks the table");
        let value = match code {
            "@dot" => {
                return Ok(self.compute(result, operands, |this| this.b.dot(values[0], values[1])));
            }
            "@pair" => return self.pair(op(), result, operands, arguments),
            "@intersection" => {
                values[1] = self.cast(operands[1], Scalar::UINT).value;
                self.operation(op(), ir, &values)
            }
            "@emit_mesh_tasks" => {
                values.extend(self.global_of_class(&[StorageClass::TaskPayloadWorkgroupEXT], None));
                self.b.terminate(Op::EmitMeshTasks, &values);
                values[0]
            }
            "@with_payload" => {
                use StorageClass as S;
                let classes = if rest == "TraceRayKHR" {
                    [S::RayPayloadKHR, S::IncomingRayPayloadKHR]
                } else {
                    [S::CallableDataKHR, S::IncomingCallableDataKHR]
                };
                let location = values
                    .pop()
                    .and_then(|it| self.b.module.bits(it))
                    .map_or(u32::MAX, |it| it as u32);
                let payload = self.global_of_class(&classes, Some(location));
                values.push(payload.map_or_else(
                    || fail(arguments[values.len()].location, "no payload has this location"),
                    Ok,
                )?);
                values.insert(
                    0,
                    self.b
                        .module
                        .literal(Opcode::from_name(rest).expect("a test checks the table").0),
                );
                self.b.inst(Op::Opaque, ir, &values)
            }
            _ => self.barrier(code, rest, operands),
        };
        Ok(Operand::runtime(value, result, Precision::High))
    }

    fn barrier(&mut self, code: &str, rest: &str, operands: &[Operand]) -> Value {
        let has_model = self.has_vulkan_memory_model();
        let mut numbers =
            Vec::from_iter(rest.split_terminator(' ').filter_map(|it| it.parse::<u32>().ok()));
        match code {
            // Only Vulkan's memory model says that outputs are ordered: it implies that otherwise.
            "@patch_barrier" => {
                numbers = if has_model { vec![2, 2, 8 | 4096] } else { vec![2, 4, 0] }
            }
            "@memory_barrier" if has_model && numbers[0] == Scope::Device.0 => {
                numbers[0] = Scope::QueueFamily.0
            }
            _ => {}
        }
        let mut values = Values::from_iter(numbers.into_iter().map(|it| self.b.module.int(it)));
        if let [scopes @ .., storage, order] = operands {
            values.extend(scopes.iter().map(|it| it.value));
            values.push(self.semantics(*storage, *order));
        }
        self.b.inst(
            if values.len() == 3 { Op::ControlBarrier } else { Op::MemoryBarrier },
            Type::VOID,
            &values,
        )
    }

    /// SPIR-V has one mask where GLSL has two.
    pub fn semantics(&mut self, storage: Operand, order: Operand) -> Value {
        self.compute(Ty::INT, &[storage, order], |this| {
            this.b.op(Op::IOr, &[storage.value, order.value])
        })
        .value
    }

    fn global_of_class(&self, classes: &[StorageClass], location: Option<u32>) -> Option<Value> {
        let module = &*self.b.module;
        module.globals.iter().copied().find(|&it| {
            module.types.storage_class(module[it].ty).is_some_and(|class| classes.contains(&class))
                && location.is_none_or(|location| {
                    module.annotation_word(module.decorations(it), Decoration::Location)
                        == Some(location)
                })
        })
    }

    /// An operation with two results, of which the last or both leave through `out` parameters.
    fn pair(
        &mut self,
        op: Op,
        result: Ty,
        operands: &[Operand],
        arguments: &[Argument],
    ) -> Result<Operand> {
        let first = operands[0].ty;
        let second = if op == Op::Frexp {
            first.numeric().map_or(first, |it| it.of(Scalar::INT))
        } else {
            first
        };
        let members = [first, second].map(|it| self.ir_type(it));
        let ty =
            *self.s.pairs.entry(members).or_insert_with(|| self.b.module.types.tuple(&members));
        let pair = self.b.inst(op, ty, &Values::from_iter(operands.iter().map(|it| it.value)));
        let [low, high] = [(0, first), (1, second)]
            .map(|(index, ty)| Operand::runtime(self.b.member(pair, index), ty, Precision::High));
        arguments[operands.len()..]
            .iter()
            .zip([high, low])
            .try_for_each(|(argument, part)| self.write_argument(argument, part))?;
        Ok(Operand { ty: result, ..low })
    }

    fn matrix(&mut self, op: &str, arguments: &[Argument], name: Name) -> Result<Operand> {
        let op = Op::from_name(op).expect("a test checks the table");
        let shapes = Vec::from_iter(arguments.iter().map_while(|it| it.term.ty().numeric()));
        let scalar = shapes.iter().try_fold(
            shapes.first().map(|it| it.scalar).filter(|it| it.is_float()).unwrap_or(Scalar::FLOAT),
            |a, b| self.common_scalar(a, b.scalar),
        );
        let (rows, columns) = match (op, &shapes[..]) {
            _ if shapes.len() != arguments.len() => return self.wrong_arguments(name),
            (Op::FMul, [a, b]) if a.is_matrix() && a.of(b.scalar) == Ty::Numeric(*b) => {
                (a.rows, a.columns)
            }
            (Op::OuterProduct, [a, b]) if a.columns * b.columns == 1 && a.rows.min(b.rows) > 1 => {
                (a.rows, b.rows)
            }
            (Op::Transpose, [a]) if a.is_matrix() => (a.columns, a.rows),
            (Op::Determinant, [a]) if a.is_matrix() && a.rows == a.columns => (1, 1),
            (Op::MatrixInverse, [a]) if a.is_matrix() && a.rows == a.columns => (a.rows, a.rows),
            _ => return self.wrong_arguments(name),
        };
        let Some(scalar) = scalar else { return self.wrong_arguments(name) };
        let operands = arguments
            .iter()
            .zip(shapes)
            .map(|(it, shape)| self.read_as(it, shape.of(scalar)))
            .collect::<Result<Vec<_>>>()?;
        let (ty, values) = (
            Ty::Numeric(Numeric { scalar, rows, columns }),
            Values::from_iter(operands.iter().map(|it| it.value)),
        );
        let ir = self.ir_type(ty);
        Ok(self.compute(ty, &operands, |this| {
            if op == Op::FMul {
                this.b.lanewise(op, &values)
            } else {
                this.b.typed(op, ir, &values)
            }
        }))
    }

    /// `debugPrintfEXT`, whose first argument is a string.
    pub fn printf(&mut self, list: &[ExprId], location: Location) -> Result<Operand> {
        let Some(ExprKind::String(format)) =
            list.first().map(|&it| self.s.unit.expressions[it].kind)
        else {
            return fail(location, "expected a string first");
        };
        let module = &mut *self.b.module;
        let set = *self.s.printf_set.get_or_insert_with(|| {
            let name = module.text(b"NonSemantic.DebugPrintf");
            module.add(Op::Import, Type::VOID, &[name])
        });
        let mut values = Values::from_slice(&[
            module.literal(Opcode::ExtInst.0),
            set,
            module.literal(1),
            module.string(&unescape(&self.s.shader.symbols[format])),
        ]);
        for &id in &list[1..] {
            match self.value(id)? {
                operand if operand.ty.numeric().is_some_and(|it| !it.is_matrix()) => {
                    values.push(self.with_sign(operand))
                }
                _ => return fail(self.location(id), "only a scalar or a vector can be printed"),
            }
        }
        let value = self.b.inst(Op::Opaque, Type::VOID, &values);
        Ok(Operand { phase: Phase::Runtime, ..Operand::constant(value, Ty::Void) })
    }
}
