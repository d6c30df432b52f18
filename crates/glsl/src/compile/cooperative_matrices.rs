//! The functions of cooperative matrices, and of the tensor layouts that address them.

use lapidary_ir::grammar::{
    Capability, CooperativeMatrixOperands as Operands, CooperativeMatrixUse as Use, Decoration,
    Opcode, StorageClass, TensorAddressingOperands as Addressing,
};
use lapidary_ir::{Value, Values};

use super::calls::Argument;
use super::constants::Operand;
use super::expressions::Term;
use super::parametric::{COLUMNS, ROWS, SCOPE, USE};
use super::places::Place;
use super::scopes::Meaning;
use super::signatures::Passing;
use super::types::{Family, Length, Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{ExprId, Name};

/// What the address of a cooperative load or store must be a multiple of.
const ALIGNMENT: u32 = 16;

const ACCUMULATOR: Length = Length::Fixed(Use::MatrixAccumulatorKHR.0);

impl Compiler<'_, '_> {
    /// Some of these take the names of functions, so they evaluate their own arguments.
    pub fn matrix_function(
        &mut self,
        action: &str,
        list: &[ExprId],
        name: Name,
    ) -> Result<Operand> {
        let is_function = |&id: &ExprId| {
            let meaning = self.as_name(id).and_then(|it| self.s.scopes.declared(it.symbol));
            matches!(meaning, Some(Meaning::Function))
        };
        let (functions, others): (Vec<_>, Vec<_>) = list.iter().copied().partition(is_function);
        let created = [
            ("layout", Family::TensorLayout, Opcode::CreateTensorLayoutNV),
            ("view", Family::TensorView, Opcode::CreateTensorViewNV),
        ];
        if let Some((_, family, opcode)) = created.into_iter().find(|it| it.0 == action) {
            let ty = self.tensor_type(family, list, name.location)?;
            return Ok(self.opaque(opcode, ty, &[]));
        }
        let arguments = self.arguments(&others)?;
        let first = arguments.first().map_or(Ty::Void, |it| it.term.ty());
        let result = match (action, &arguments[..], &functions[..]) {
            (_, [tensor, numbers @ ..], []) if let Some(opcode) = Opcode::from_name(action) => {
                self.set_tensor(opcode, tensor, numbers)?
            }
            _ if self.s.types.matrix(first).is_none() => None,
            ("load" | "store", [matrix, array, element, stride, layout], []) => Some(
                self.transfer_matrix(action == "load", matrix, [array, element, stride, layout])?,
            ),
            ("load_tensor", [matrix, array, element, tensors @ ..], [] | [_] | [_, _])
            | ("store_tensor", [matrix, array, element, tensors @ ..], []) => self
                .transfer_tensor(
                    action == "load_tensor",
                    [matrix, array, element],
                    tensors,
                    &functions,
                )?,
            ("multiply", [a, b, c, flags @ ..], []) if flags.len() < 2 => {
                self.multiply_matrices([a, b, c], flags.first())?
            }
            ("reduce", [result, matrix, mask], &[function]) => {
                self.reduce_matrix(result, matrix, mask, function)?
            }
            ("map", [result, matrix, more @ ..], &[function]) => {
                self.map_matrix(result, matrix, more, function)?
            }
            ("transpose", [result, matrix], []) => self.transpose_matrix(result, matrix, name)?,
            ("coordinate", [matrix, index], []) => {
                let operands =
                    [self.read_argument(matrix)?.value, self.read_as(index, Ty::UINT)?.value];
                Some(self.opaque(
                    Opcode::CooperativeMatrixGetCoordinateEXT,
                    Ty::vector(Scalar::UINT, 2),
                    &operands,
                ))
            }
            _ => None,
        };
        if matches!(action, "reduce" | "map") {
            let is_nvidias = self.text(name).ends_with("NV");
            self.prefer_extension(if is_nvidias {
                "SPV_NV_cooperative_matrix2"
            } else {
                "SPV_EXT_cooperative_matrix_maintenance1"
            });
        }
        result.map_or_else(|| self.wrong_arguments(name), Ok)
    }

    /// The array that a cooperative function reads or writes.
    pub fn shared_array(&mut self, array: &Argument, is_load: bool) -> Result<Place> {
        use StorageClass as S;
        match &array.term {
            Term::Place(place)
                if matches!(place.storage.ty, Ty::Array(_))
                    && matches!(
                        place.storage.class,
                        S::StorageBuffer | S::PhysicalStorageBuffer | S::Workgroup
                    )
                    && !self.is_descriptor(self.s.types.innermost(place.storage.ty)) =>
            {
                if !is_load {
                    self.check_is_not_read_only(place, array.location)?;
                }
                Ok(place.clone())
            }
            _ => fail(array.location, "expected an array in a buffer or in shared memory"),
        }
    }

    /// An offset into such an array.
    pub fn array_offset(&mut self, offset: &Argument) -> Result<Value> {
        let is_wide = offset.term.ty().as_scalar().is_some_and(|it| it.bytes() == 8)
            && self.s.features.has("EXT_shader_64bit_indexing");
        let scalar = if is_wide { Scalar::Uint(64) } else { Scalar::UINT };
        Ok(self.read_as(offset, Ty::vector(scalar, 1))?.value)
    }

    /// The memory operands of a cooperative load or store.
    pub fn cooperative_access(&mut self, place: &Place, is_load: bool) -> Values {
        let mut memory = self.memory_operands(place, is_load);
        memory.alignment = memory.alignment.and(Some(ALIGNMENT));
        Values::from_slice(&memory.encode(self.b.module))
    }

    /// The pointer to an element of such an array, and the array.
    fn element_pointer(
        &mut self,
        array: &Argument,
        element: &Argument,
        is_load: bool,
    ) -> Result<(Value, Place)> {
        let (place, index) = (self.shared_array(array, is_load)?, self.array_offset(element)?);
        let part = self.s.types.part(place.storage.ty, 0).expect("it is an array");
        let element = self.element_of(place.clone(), part, index);
        Ok((self.b.address(&element.lvalue).expect("it is in memory"), place))
    }

    fn transfer_matrix(
        &mut self,
        is_load: bool,
        matrix: &Argument,
        [array, element, stride, layout]: [&Argument; 4],
    ) -> Result<Operand> {
        let (pointer, place) = self.element_pointer(array, element, is_load)?;
        let part = self.s.types.part(place.storage.ty, 0).and_then(Ty::numeric);
        if part.is_none_or(|it| it.is_matrix() || it.scalar == Scalar::Bool) {
            return fail(array.location, "expected an array of numbers or of vectors");
        }
        let mut operands = Values::from_slice(&[pointer]);
        if !is_load {
            operands.push(self.read_argument(matrix)?.value);
        }
        let stride = self.read_as(stride, Ty::UINT)?.value;
        operands.extend([self.constant_as(layout, Ty::INT)?.value, stride]);
        operands.extend(self.cooperative_access(&place, is_load));
        match is_load {
            true => self.opaque_into(Opcode::CooperativeMatrixLoadKHR, matrix, &operands),
            false => Ok(self.opaque(Opcode::CooperativeMatrixStoreKHR, Ty::Void, &operands)),
        }
    }

    /// An instruction whose result leaves through an argument.
    pub fn opaque_into(
        &mut self,
        opcode: Opcode,
        out: &Argument,
        operands: &[Value],
    ) -> Result<Operand> {
        let result = self.opaque(opcode, out.term.ty(), operands);
        self.write_argument(out, result).map(|()| Operand::void(result.value))
    }

    fn transfer_tensor(
        &mut self,
        is_load: bool,
        [matrix, array, element]: [&Argument; 3],
        tensors: &[Argument],
        decoders: &[ExprId],
    ) -> Result<Option<Operand>> {
        let families = Vec::from_iter(tensors.iter().map(|it| self.s.types.family(it.term.ty())));
        if !matches!(
            families[..],
            [Some(Family::TensorLayout)] | [Some(Family::TensorLayout), Some(Family::TensorView)]
        ) {
            return Ok(None);
        }
        let (pointer, place) = self.element_pointer(array, element, is_load)?;
        let mut operands = Values::from_slice(&[
            pointer,
            self.read_argument(matrix)?.value,
            self.read_argument(&tensors[0])?.value,
        ]);
        operands.extend(self.cooperative_access(&place, is_load));
        let parts = [
            (tensors.len() > 1, Addressing::TensorView),
            (!decoders.is_empty(), Addressing::DecodeFunc),
            (decoders.len() > 1, Addressing::DecodeVectorFunc),
        ];
        operands.push(self.b.module.literal(parts.iter().filter(|it| it.0).map(|it| it.1.0).sum()));
        if let Some(view) = tensors.get(1) {
            operands.push(self.read_argument(view)?.value);
        }
        let component = self.s.types.component(matrix.term.ty());
        let rank = self.s.types.parameters(tensors[0].term.ty())[0];
        let coordinates = self.s.types.array(Ty::UINT, rank);
        for (position, &id) in decoders.iter().enumerate() {
            if position == 1 {
                self.require(
                    "NV_cooperative_matrix_decode_vector",
                    self.location(id),
                    "a second decoder",
                )?;
            }
            let expected = "takes a buffer reference and two arrays of coordinates, and gives the matrix's components";
            operands.push(self.callback(id, expected, |this, result, parameters| {
                matches!(*parameters, [Ty::Reference(_), a, b] if [a, b] == [coordinates; 2])
                    && this.s.types.component(result) == component
                    && result.as_scalar().is_some() == (position == 0)
            })?);
        }
        Ok(Some(match is_load {
            true => self.opaque_into(Opcode::CooperativeMatrixLoadTensorNV, matrix, &operands)?,
            false => self.opaque(Opcode::CooperativeMatrixStoreTensorNV, Ty::Void, &operands),
        }))
    }

    /// The overload of a named function whose result and parameters `fit`.
    fn callback(
        &mut self,
        id: ExprId,
        expected: &str,
        fits: impl Fn(&Self, Ty, &[Ty]) -> bool,
    ) -> Result<Value> {
        let name = self.as_name(id).expect("it names a function");
        let mut overloads =
            self.s.scopes.overloads[&name.symbol].iter().map(|&it| &self.s.functions[it]);
        let found = overloads.find(|it| {
            it.intrinsic.is_none()
                && it.parameters.iter().all(|it| it.passing == Passing::In)
                && fits(self, it.result, &Vec::from_iter(it.parameters.iter().map(|it| it.ty)))
        });
        match found {
            Some(function) => Ok(self.b.module.functions[function.func].value),
            None => fail(name.location, format!("expected a function that {expected}")),
        }
    }

    fn multiply_matrices(
        &mut self,
        matrices: [&Argument; 3],
        flags: Option<&Argument>,
    ) -> Result<Option<Operand>> {
        let types = matrices.map(|it| it.term.ty());
        let [Some(a), Some(b), Some(c)] = types.map(|it| self.s.types.matrix(it)) else {
            return Ok(None);
        };
        let uses = [Use::MatrixAKHR, Use::MatrixBKHR, Use::MatrixAccumulatorKHR]
            .map(|it| Length::Fixed(it.0));
        let pairs = [
            (a[ROWS], c[ROWS]),
            (a[COLUMNS], b[ROWS]),
            (b[COLUMNS], c[COLUMNS]),
            (a[SCOPE], c[SCOPE]),
            (b[SCOPE], c[SCOPE]),
        ];
        if !pairs
            .into_iter()
            .chain([a, b, c].map(|it| it[USE]).into_iter().zip(uses))
            .all(may_be_equal)
        {
            return Ok(None);
        }
        let mut mask = self.sign_mask([types[0], types[1], types[2], types[2]].map(Some));
        if let Some(flags) = flags {
            let operand = self.read_as(flags, Ty::INT)?;
            mask |=
                self.fixed_word(operand, flags.location)? & Operands::SaturatingAccumulationKHR.0;
        }
        let mut operands = matrices
            .iter()
            .map(|it| Ok(self.read_argument(it)?.value))
            .collect::<Result<Values>>()?;
        operands.extend((mask != 0).then(|| self.b.module.literal(mask)));
        Ok(Some(self.opaque(Opcode::CooperativeMatrixMulAddKHR, types[2], &operands)))
    }

    /// Says which of A, B, C and the result of a product are signed.
    pub fn sign_mask(&self, types: [Option<Ty>; 4]) -> u32 {
        let is_signed = |ty: Option<Ty>| {
            matches!(ty.and_then(|it| self.s.types.component(it)), Some(Scalar::Int(_)))
        };
        (0..).zip(types).map(|(bit, ty)| u32::from(is_signed(ty)) << bit).sum()
    }

    fn reduce_matrix(
        &mut self,
        result: &Argument,
        matrix: &Argument,
        mask: &Argument,
        function: ExprId,
    ) -> Result<Option<Operand>> {
        let types = [result, matrix].map(|it| it.term.ty());
        let [Some(to), Some(from)] = types.map(|it| self.s.types.matrix(it)) else {
            return Ok(None);
        };
        let operand = self.read_as(mask, Ty::INT)?;
        let mask = self.fixed_word(operand, mask.location)?;
        let halved = |at: usize| match from[at] {
            Length::Fixed(length) => may_be_equal((Length::Fixed(length / 2), to[at])),
            _ => true,
        };
        let fits = match mask {
            1 => may_be_equal((from[ROWS], to[ROWS])),
            2 => may_be_equal((from[COLUMNS], to[COLUMNS])),
            3 => true,
            4 => halved(ROWS) && halved(COLUMNS),
            _ => false,
        };
        let [part, source] = types.map(|it| self.s.types.part(it, 0).expect("it is a matrix"));
        let pairs = [(from[SCOPE], to[SCOPE]), (from[USE], ACCUMULATOR), (to[USE], ACCUMULATOR)];
        if !fits || part != source || !pairs.into_iter().all(may_be_equal) {
            return Ok(None);
        }
        let function = self.callback(
            function,
            "combines two components into one",
            |_, result, parameters| result == part && parameters == [part; 2],
        )?;
        let operands = [self.read_argument(matrix)?.value, self.b.module.literal(mask), function];
        self.opaque_into(Opcode::CooperativeMatrixReduceNV, result, &operands).map(Some)
    }

    fn map_matrix(
        &mut self,
        result: &Argument,
        matrix: &Argument,
        more: &[Argument],
        function: ExprId,
    ) -> Result<Option<Operand>> {
        let ty = result.term.ty();
        let part = self.s.types.part(ty, 0).expect("it is a matrix");
        let given = more.iter().map(|it| it.term.ty()).map(|it| if it == ty { part } else { it });
        let expected = Vec::from_iter([Ty::UINT, Ty::UINT, part].into_iter().chain(given));
        let described =
            "takes a row, a column, a component and the other arguments, and gives a component";
        let function = self.callback(function, described, |_, result, parameters| {
            result == part && parameters == expected
        })?;
        let mut operands = Values::from_slice(&[self.read_as(matrix, ty)?.value, function]);
        for argument in more {
            let operand = self.read_argument(argument)?;
            operands.push(self.with_sign(operand));
        }
        self.opaque_into(Opcode::CooperativeMatrixPerElementOpNV, result, &operands).map(Some)
    }

    fn transpose_matrix(
        &mut self,
        result: &Argument,
        matrix: &Argument,
        name: Name,
    ) -> Result<Option<Operand>> {
        let (ty, source) = (result.term.ty(), self.read_argument(matrix)?);
        let [Some(to), Some(from)] = [ty, source.ty].map(|it| self.s.types.matrix(it)) else {
            return Ok(None);
        };
        let pairs = [
            (from[SCOPE], to[SCOPE]),
            (from[ROWS], to[COLUMNS]),
            (from[COLUMNS], to[ROWS]),
            (from[USE], ACCUMULATOR),
        ];
        if !pairs.into_iter().all(may_be_equal) || to[USE] == ACCUMULATOR {
            return Ok(None);
        } else if self.text(name).ends_with("NV") {
            let is_for_b = may_be_equal((to[USE], Length::Fixed(Use::MatrixBKHR.0)));
            return is_for_b
                .then(|| {
                    self.opaque_into(Opcode::CooperativeMatrixTransposeNV, result, &[source.value])
                })
                .transpose();
        }
        self.check_cast(
            source,
            self.s.types.component(ty).expect("it is a matrix"),
            name.location,
        )?;
        self.add_capability_if_called(Capability::CooperativeMatrixConversionsEXT);
        let transposed = self.convert_components(source, ty);
        self.decorate(transposed.value, Decoration::CooperativeMatrixTransposeEXT, &[]);
        self.write_argument(result, transposed).map(|()| Some(Operand::void(transposed.value)))
    }

    /// A copy of a tensor layout or view, with some of its numbers set.
    fn set_tensor(
        &mut self,
        opcode: Opcode,
        tensor: &Argument,
        numbers: &[Argument],
    ) -> Result<Option<Operand>> {
        use Opcode as O;
        let ty = tensor.term.ty();
        let is_view = matches!(
            opcode,
            O::TensorViewSetDimensionNV | O::TensorViewSetStrideNV | O::TensorViewSetClipNV
        );
        let family = if is_view { Family::TensorView } else { Family::TensorLayout };
        let (true, &[Length::Fixed(rank), ..]) =
            (self.s.types.family(ty) == Some(family), self.s.types.parameters(ty))
        else {
            return Ok(None);
        };
        let count = match opcode {
            O::TensorLayoutSetClampValueNV => 1,
            O::TensorViewSetClipNV => 4,
            O::TensorLayoutSliceNV => 2 * rank,
            _ => rank,
        };
        if numbers.len() != count as usize {
            return Ok(None);
        }
        let mut operands = Values::from_slice(&[self.read_argument(tensor)?.value]);
        for number in numbers {
            operands.push(self.read_as(number, Ty::UINT)?.value);
        }
        Ok(Some(self.opaque(opcode, ty, &operands)))
    }
}

/// Whether two parameters of types are equal, or specialisation may make them so.
fn may_be_equal(pair: (Length, Length)) -> bool {
    !matches!(pair, (Length::Fixed(a), Length::Fixed(b)) if a != b)
}
