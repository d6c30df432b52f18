//! The types of a program, their constants, and their twins with a layout.

use lapidary_ir::eval::Format;
use lapidary_ir::grammar::{Capability, Decoration};
use lapidary_ir::{Class, Member, Module, StructDef, Type, TypeKind, Value};

use super::Generator;

/// The most scalars that a type has.
const MOST_LEAVES: u32 = 24;

/// The declared types of a composite's members.
pub fn members(module: &Module, ty: Type) -> impl Iterator<Item = Type> {
    let count = module.member_count(ty).unwrap_or(0);
    (0..count).filter_map(move |index| module.types.member(ty, index))
}

/// Whether `ty` is, or has somewhere in it, storage for values of type `wanted`.
pub fn contains(module: &Module, ty: Type, wanted: Type) -> bool {
    let distinct = if module.types.struct_def(ty).is_some() { usize::MAX } else { 1 };
    module.types.signless(ty) == wanted
        || members(module, ty).take(distinct).any(|member| contains(module, member, wanted))
}

fn leaves(module: &Module, ty: Type) -> u32 {
    members(module, ty).map(|member| leaves(module, member)).sum::<u32>().max(1)
}

impl Generator<'_> {
    /// Chooses a few types, so that values of one type often meet.
    pub(super) fn fill_palette(&mut self) {
        self.palette = vec![Type::BOOL, Type::I32, self.module.types.signed(Type::I32)];
        for (chance, class, bits, capability) in [
            (70, Class::Float, 32, None),
            (12, Class::Float, 16, Some(Capability::Float16)),
            (12, Class::Float, 64, Some(Capability::Float64)),
            (12, Class::Int, 8, Some(Capability::Int8)),
            (12, Class::Int, 16, Some(Capability::Int16)),
            (12, Class::Int, 64, Some(Capability::Int64)),
        ] {
            if self.dice.percent(chance) {
                let kind = match class {
                    Class::Float => TypeKind::Float { bits },
                    _ => TypeKind::Int { bits, signed: self.dice.percent(50) },
                };
                self.palette.push(self.module.types.intern(kind));
                self.module.header.capabilities.extend(capability);
            }
        }
        let scalars = self.palette.len();
        for _ in 0..self.dice.below(4) {
            let (lane, len) = (self.dice.pick(&self.palette[..scalars]), self.width());
            let column = self.module.types.vector(lane, len);
            self.palette.push(column);
            if self.module.types.shape(lane).class == Class::Float && self.dice.percent(40) {
                let len = self.width();
                self.palette.push(self.module.types.intern(TypeKind::Matrix { column, len }));
            }
        }
        for _ in 0..self.dice.below(5) {
            let count = 1 + self.dice.below(4);
            let ty = if self.dice.percent(50) {
                let element = self.any_type();
                self.array(element, count)
            } else {
                let members: Vec<_> = (0..count).map(|_| self.any_type()).collect();
                self.module.types.tuple(&members)
            };
            self.palette.extend((leaves(&self.module, ty) <= MOST_LEAVES).then_some(ty));
        }
    }

    pub(super) fn width(&mut self) -> u8 {
        self.dice.pick(&[2, 3, 4])
    }

    /// A declared type. Later ones, which are larger, are likelier.
    pub(super) fn any_type(&mut self) -> Type {
        let count = self.palette.len() as u32;
        self.palette[self.dice.below(count).max(self.dice.below(count)) as usize]
    }

    /// A scalar or vector type of this class, in a width that the program has.
    pub(super) fn lanes_of(&mut self, class: Class, lanes: u8) -> Type {
        let types = &self.module.types;
        let of_class = self.palette.iter().filter(|&&ty| types.shape(ty).class == class);
        let lane = self.dice.choose((0..).zip(of_class.map(|&ty| types.signless(types.lane(ty)))));
        let lane = lane.unwrap_or_else(|| self.floats(1));
        self.module.types.vector(lane, lanes)
    }

    pub(super) fn floats(&mut self, lanes: u8) -> Type {
        let lane = self.module.types.intern(TypeKind::Float { bits: 32 });
        self.module.types.vector(lane, lanes)
    }

    pub(super) fn array(&mut self, element: Type, len: u32) -> Type {
        let len = Some(self.module.int(len));
        self.module.types.intern(TypeKind::Array { element, len, stride: None })
    }

    /// `number` in every lane of a float type.
    pub(super) fn real(&mut self, ty: Type, number: f64) -> Value {
        self.module.splat(ty, Format::ieee(self.module.types.shape(ty).bits).encode(number))
    }

    pub(super) fn constant(&mut self, ty: Type) -> Value {
        let shape = self.module.types.shape(ty);
        if shape.lanes != 1 {
            if self.dice.percent(15) {
                return self.module.zero(ty);
            }
            let members: Vec<_> = members(&self.module, ty).collect();
            let members: Vec<_> = members.into_iter().map(|ty| self.constant(ty)).collect();
            return self.module.composite(ty, &members);
        }
        let (any, sign) = (self.dice.next(), 1 << (shape.bits - 1));
        let twisted = self.twist == Some(0);
        self.twist = self.twist.and_then(|twist| twist.checked_sub(1));
        if shape.class == Class::Float {
            let odd = f64::from(any as i16) / 1000.0;
            let number = self.dice.pick(&[0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 0.1, -2.5, odd, odd]);
            return self.real(ty, if twisted { -number } else { number });
        }
        let edge = self.dice.pick(&[u64::MAX, sign, sign - 1, any]);
        let bits = self.dice.weighted(&[(5, any % 4), (2, any % 40), (2, edge)]);
        self.module.scalar(ty, bits ^ u64::from(twisted))
    }

    /// The twin of `ty` in the standard layout for storage buffers, with its size and alignment.
    /// `ty` holds no boolean.
    pub(super) fn laid_out(&mut self, ty: Type) -> (Type, u32, u32) {
        match self.module.types[ty] {
            TypeKind::Matrix { column, len } => {
                let (_, _, stride) = self.laid_out(column);
                (ty, stride * u32::from(len), stride)
            }
            TypeKind::Array { element, len, .. } => {
                let (element, size, align) = self.laid_out(element);
                let stride = size.next_multiple_of(align);
                let kind = TypeKind::Array { element, len, stride: Some(stride) };
                let size = stride * self.module.member_count(ty).unwrap_or(0);
                (self.module.types.intern(kind), size, align)
            }
            TypeKind::Struct(_) => {
                let members: Vec<_> = members(&self.module, ty).collect();
                self.laid_out_struct(&members, None)
            }
            _ => {
                let shape = self.module.types.shape(ty);
                let (bytes, lanes) = (u32::from(shape.bits / 8), u32::from(shape.lanes));
                (ty, bytes * lanes, bytes * lanes.next_power_of_two())
            }
        }
    }

    pub(super) fn laid_out_struct(
        &mut self,
        members: &[Type],
        block: Option<Decoration>,
    ) -> (Type, u32, u32) {
        let (mut def, mut end, mut most) = (StructDef::default(), 0_u32, 1);
        def.decorations.extend(block.map(|block| self.annotation(block, &[])));
        for &member in members {
            let (ty, size, align) = self.laid_out(member);
            let offset = end.next_multiple_of(align);
            let mut member = Member { offset: Some(offset), ..Member::new(ty) };
            let mut inner = ty;
            while let TypeKind::Array { element, .. } = self.module.types[inner] {
                inner = element;
            }
            if let TypeKind::Matrix { .. } = self.module.types[inner] {
                member.decorations.push(self.annotation(Decoration::ColMajor, &[]));
                member.decorations.push(self.annotation(Decoration::MatrixStride, &[align]));
            }
            def.members.push(member);
            (end, most) = (offset + size, most.max(align));
        }
        let ty = self.module.types.declare_struct();
        self.module.types.define_struct(ty, def);
        (ty, end.next_multiple_of(most), most)
    }
}
