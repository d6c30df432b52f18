//! Writes types, constants and globals, each after what it is made of.

use lapidary_grammar::{Opcode, StorageClass};
use lapidary_ir::{Annotation, Flags, Module, Op, Table, Type, TypeKind, Value};
use smallvec::smallvec;

use super::section::push_number;
use super::{Id, Words, Writer};
use crate::mapping;
use lapidary_analysis::signs::rules::is_int;

pub struct Types {
    /// By signless type: its id, and that of its signed twin.
    ids: Table<[Id; 2], Type>,
    /// Those that were written, in order.
    pub written: Vec<(Type, Id)>,
    /// Pointers that so far have only a forward declaration.
    forward: Vec<Type>,
    /// How many types are waiting for their parts.
    depth: u32,
    /// By their lanes and sign, the vectors of words that were written although the module lacks them.
    spare_vectors: [[Id; 2]; 5],
}

impl Types {
    pub fn new(module: &Module) -> Self {
        let (count, mut ids) = (module.types.count(), Table::new());
        ids.resize(count);
        let written = Vec::with_capacity(count);
        Self { ids, written, forward: Vec::new(), depth: 0, spare_vectors: [[0; 2]; 5] }
    }

    /// The ids of the unsigned and the signed integer of 32 bits, or 0.
    pub fn word_ids(&self) -> [Id; 2] {
        self.ids[Type::I32]
    }

    /// The id of a declared type, or 0 if it was not written.
    pub fn id(&self, module: &Module, ty: Type) -> Id {
        self.ids[module.types.signless(ty)][usize::from(module.types.is_signed(ty))]
    }
}

impl<'a> Writer<'a> {
    /// The id of a signless type, or of its signed twin.
    #[inline]
    pub(super) fn type_with_sign(&mut self, ty: Type, signed: bool) -> Id {
        match self.types.ids[ty][usize::from(signed)] {
            0 => self.new_type(ty, signed),
            id => id,
        }
    }

    /// The id of the type of so many integers of 32 bits.
    pub(super) fn type_of_words(&mut self, len: u8, signed: bool) -> Id {
        let lane = self.type_with_sign(Type::I32, signed);
        if len == 1 {
            return lane;
        } else if let Some(ty) = self.module.types.find(TypeKind::Vector { lane: Type::I32, len }) {
            return self.type_with_sign(ty, signed);
        }
        let (row, column) = (usize::from(len), usize::from(signed));
        if self.types.spare_vectors[row][column] == 0 {
            let id = self.fresh();
            self.declarations.put(Opcode::TypeVector, &[id, lane, len.into()]);
            self.types.spare_vectors[row][column] = id;
        }
        self.types.spare_vectors[row][column]
    }

    #[inline(never)]
    fn new_type(&mut self, ty: Type, signed: bool) -> Id {
        let (id, types) = (self.fresh(), &self.module.types);
        // A physical pointer is the one way in which a struct can lead back to itself.
        if let TypeKind::Pointer {
            class: class @ StorageClass::PhysicalStorageBuffer, pointee, ..
        } = types[ty]
            && types.struct_def(pointee).is_some()
            && self.types.ids[pointee][0] == 0
        {
            self.declarations.put(Opcode::TypeForwardPointer, &[id, class.0]);
            self.types.ids[ty][0] = id;
            self.types.forward.push(ty);
        } else {
            self.define_type(ty, signed, id);
        }
        while self.types.depth == 0
            && let Some(pointer) = self.types.forward.pop()
        {
            self.define_type(pointer, false, self.types.ids[pointer][0]);
        }
        id
    }

    fn define_type(&mut self, ty: Type, signed: bool, id: Id) {
        self.types.depth += 1;
        self.put_type(ty, signed, id);
        self.types.depth -= 1;
        self.types.ids[ty][usize::from(signed)] = id;
    }

    fn put_type(&mut self, ty: Type, signed: bool, id: Id) {
        use Opcode as O;
        let module = self.module;
        let (opcode, operands): (_, &[u32]) = match module.types[ty] {
            TypeKind::Void => (O::TypeVoid, &[]),
            TypeKind::Bool => (O::TypeBool, &[]),
            TypeKind::Sampler => (O::TypeSampler, &[]),
            TypeKind::Int { bits, .. } => (O::TypeInt, &[bits.into(), signed.into()]),
            TypeKind::Float { bits } => (O::TypeFloat, &[bits.into()]),
            TypeKind::Vector { lane, len } => {
                (O::TypeVector, &[self.type_with_sign(lane, signed), len.into()])
            }
            TypeKind::Matrix { column, len } => (O::TypeMatrix, &[self.ty(column), len.into()]),
            TypeKind::Array { element, len: Some(len), .. } => {
                (O::TypeArray, &[self.ty(element), self.either_sign(len, false)])
            }
            TypeKind::Array { element, .. } => (O::TypeRuntimeArray, &[self.ty(element)]),
            TypeKind::Struct(def) => {
                let members = &module.types[def].members;
                members.iter().for_each(|member| self.constants_of(&member.decorations));
                (O::TypeStruct, &members.iter().map(|member| self.ty(member.ty)).collect::<Words>())
            }
            TypeKind::Pointer { class, pointee, .. } => {
                (O::TypePointer, &[class.0, self.ty(pointee)])
            }
            TypeKind::Image(it) => {
                let depth = mapping::word_of(mapping::IMAGE_DEPTHS, it.depth);
                let sampled = mapping::word_of(mapping::IMAGE_USAGES, it.usage);
                let (arrayed, samples) = (it.arrayed.into(), it.multisampled.into());
                let texel = self.ty(it.texel);
                (O::TypeImage, &[texel, it.dim.0, depth, arrayed, samples, sampled, it.format.0])
            }
            TypeKind::SampledImage(image) => (O::TypeSampledImage, &[self.ty(image)]),
            TypeKind::Opaque { opcode, operands } => match (opcode, module.operands(operands)) {
                (O::Decorate | O::DecorateId, [plain, decoration @ ..]) => {
                    let decoration = self.plain_operands(decoration);
                    self.decorations.put_parts(opcode, &[id], &decoration);
                    return self.put_type(module[*plain].ty, false, id);
                }
                (_, operands) => (opcode, &self.plain_operands(operands)),
            },
            kind => unreachable!("the writer lacks {kind:?}"),
        };
        self.declarations.put_parts(opcode, &[id], operands);
        self.types.written.push((ty, id));
    }

    /// Writes the constants that annotations name, since those must come before what they affect.
    /// A global that one names is in its place already.
    pub(super) fn constants_of<K>(&mut self, annotations: &[Annotation<K>]) {
        for &operand in annotations.iter().flat_map(|annotation| &annotation.operands) {
            if self.module[operand].op.is_constant() {
                // The annotation will name the unsigned one if by then there is any.
                self.with_sign(operand, false);
            }
        }
    }

    /// The id of the type of a function with this result and these parameters.
    pub(super) fn signature(&mut self, types: Words) -> Id {
        if let Some(&id) = self.signatures.get(&types) {
            return id;
        }
        let id = self.fresh();
        self.declarations.put_parts(Opcode::TypeFunction, &[id], &types);
        self.signatures.insert(types, id);
        id
    }

    /// Writes a constant with this sign. A parameter that no edge reaches counts as undefined.
    pub(super) fn constant(&mut self, value: Value, signed: bool) -> Id {
        let (module, ty) = (self.module, self.module[value].ty);
        let (type_id, mut operands) = (self.type_with_sign(ty, signed), Words::new());
        let opcode = match (module[value].op, module.bits(value)) {
            (_, Some(0)) if ty == Type::BOOL => Opcode::ConstantFalse,
            (_, Some(_)) if ty == Type::BOOL => Opcode::ConstantTrue,
            (_, Some(bits)) => {
                push_number(&mut operands, bits, module.types.shape(ty).bits, signed);
                Opcode::Constant
            }
            (Op::Composite, _) => {
                for (index, &member) in (0..).zip(module.operands(value)) {
                    let declared = module.types.member(ty, index);
                    let signed = signed || declared.is_some_and(|ty| module.types.is_signed(ty));
                    operands.push(self.with_sign(member, signed));
                }
                Opcode::ConstantComposite
            }
            (Op::Zero, _) => Opcode::ConstantNull,
            _ => Opcode::Undef,
        };
        let id = self.open_indices.take(module, value).unwrap_or_else(|| self.fresh());
        self.declarations.put_parts(opcode, &[type_id, id], &operands);
        let written = &mut self.values[value];
        (written.ids[usize::from(signed)], written.is_settled) = (id, !is_int(module, value));
        self.name(value, id);
        id
    }

    /// The id of an integer 0, which the module itself may lack.
    pub(super) fn zero(&mut self) -> Id {
        if let Some(zero) = self.module.find_scalar(Type::I32, 0) {
            return self.either_sign(zero, self.signs.usual());
        } else if self.spare_zero == 0 {
            let ty = self.type_with_sign(Type::I32, self.signs.usual());
            self.spare_zero = self.fresh();
            self.declarations.put(Opcode::Constant, &[ty, self.spare_zero, 0]);
        }
        self.spare_zero
    }

    /// Writes a global, unless a type has already asked for it.
    pub(super) fn global(&mut self, value: Value) {
        let (module, op, ty) = (self.module, self.module[value].op, self.module[value].ty);
        if self.values[value].ids != [0; 2] || matches!(op, Op::Declare | Op::Signed) {
            return;
        }
        let signed = module[value].flags.contains(Flags::SIGNED);
        self.constants_of(module.decorations(value));
        let (opcode, operands) = match op {
            Op::Global if let Some(null) = self.null_initialiser(value) => {
                (Opcode::Variable, smallvec![StorageClass::Workgroup.0, null])
            }
            Op::Spec => {
                let default = module.bits(module.operands(value)[0]).expect("the global verifies");
                let mut words = Words::new();
                let opcode = match (ty, default) {
                    (Type::BOOL, 0) => Opcode::SpecConstantFalse,
                    (Type::BOOL, _) => Opcode::SpecConstantTrue,
                    _ => {
                        push_number(&mut words, default, module.types.shape(ty).bits, signed);
                        Opcode::SpecConstant
                    }
                };
                (opcode, words)
            }
            _ => {
                let start = self.operands.len();
                let is_signed = |&it: &Value| module[it].flags.contains(Flags::SIGNED);
                let compares_signed =
                    matches!(op, Op::IEq | Op::INe) && module.operands(value).iter().any(is_signed);
                let opcode = self.encode(value, signed || compares_signed);
                let mut words: Words = self.operands.drain(start..).collect();
                match opcode {
                    _ if op == Op::Global || op.is_opaque() => (opcode, words),
                    Opcode::CompositeConstruct => (Opcode::SpecConstantComposite, words),
                    _ => {
                        words.insert(0, opcode.0);
                        (Opcode::SpecConstantOp, words)
                    }
                }
            }
        };
        let head = [self.type_with_sign(ty, signed), self.fresh()];
        self.declarations.put_parts(opcode, &head, &operands);
        let written = &mut self.values[value];
        (written.ids[usize::from(signed)], written.signed) = (head[1], signed);
        written.is_settled = !is_int(module, value);
    }

    /// Vulkan lets a `Workgroup` variable start as `OpConstantNull`, but as no other zero.
    fn null_initialiser(&mut self, variable: Value) -> Option<Id> {
        let module = self.module;
        let TypeKind::Pointer { class: StorageClass::Workgroup, pointee, .. } =
            module.types[module[variable].ty]
        else {
            return None;
        };
        let &initial = module.operands(variable).first()?;
        let is_zero = |&scalar: &Value| module.bits(scalar) == Some(0);
        let spelt_out = is_zero(&initial)
            || (module[initial].op == Op::Composite
                && module.operands(initial).iter().all(is_zero));
        spelt_out.then(|| self.null(pointee))
    }

    /// A new `OpConstantNull` of a declared type.
    fn null(&mut self, ty: Type) -> Id {
        let head = [self.ty(ty), self.fresh()];
        self.declarations.put(Opcode::ConstantNull, &head);
        head[1]
    }

    pub(super) fn import(&mut self, name: &'a [u8]) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|known| known.0 == name) {
            return id;
        }
        let id = self.fresh();
        self.import_section.put_string(Opcode::ExtInstImport, &[id], name);
        self.imports.push((name, id));
        id
    }

    pub(super) fn string(&mut self, value: Value) -> Id {
        if self.values[value].ids[0] == 0 {
            let (id, bytes) = (self.promise(value), self.module.bytes(value));
            self.strings.put_string(Opcode::String, &[id], bytes.unwrap_or_default());
        }
        self.values[value].ids[0]
    }
}
