//! Names the memory that an access touches by value, and says how two such places overlap.
//!
//! A place is a base and a path. A texel's path is that of its image's descriptor, then its
//! coordinate, sample and level, so one comparison serves buffers, shared memory and images. A byte
//! address's path is that of its buffer, then its dynamic part, and last its `Bytes`.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use lapidary_ir::grammar::{Decoration, Dim, StorageClass};
use lapidary_ir::{Class, Holds, Module, Op, TexFlags, TexOperand, TypeKind, Value};
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::lanes::Lane;
use crate::memory::{Identity, Object};

/// One index: a lane of a value, if it is not constant, plus a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct PathIndex {
    variable: Option<Value>,
    lane: u32,
    offset: u32,
}

/// The lane of a step that is undefined. It equals only another such step.
const UNDEFINED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub object: Object,
    base: Value,
    start: u32,
    len: u16,
    /// How many of the first steps choose among descriptors, which may name the same memory.
    descriptors: u8,
    pub is_texel: bool,
    is_bytes: bool,
}

/// What a byte address covers, counted from its dynamic part. It is stored as a [`PathIndex`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Bytes {
    start: u32,
    lane_size: u8,
    lanes: u8,
    is_float: bool,
    is_masked: bool,
}

impl Bytes {
    fn step(self) -> PathIndex {
        let lane = [self.lane_size, self.lanes, self.is_float.into(), self.is_masked.into()];
        PathIndex { variable: None, lane: u32::from_le_bytes(lane), offset: self.start }
    }

    #[inline]
    fn of(step: PathIndex) -> Self {
        let [lane_size, lanes, float, masked] = step.lane.to_le_bytes();
        Self { start: step.offset, lane_size, lanes, is_float: float != 0, is_masked: masked != 0 }
    }

    fn lane(self, index: u32) -> Self {
        Self { start: self.start.wrapping_add(index * u32::from(self.lane_size)), lanes: 1, ..self }
    }

    fn lane_index(self, part: Self) -> Option<u32> {
        (0..self.lanes.into()).find(|&index| self.lane(index) == part)
    }

    /// Whether they have no byte in common, modulo a power of two that is `wrap + 1`.
    #[inline]
    fn misses(self, other: Self, wrap: u32) -> bool {
        let ends_before = |a: Self, b: Self| {
            b.start.wrapping_sub(a.start) & wrap >= u32::from(a.lane_size * a.lanes)
        };
        ends_before(self, other) && ends_before(other, self)
    }

    #[inline]
    fn overlap(self, other: Self) -> Overlap {
        match () {
            _ if self.misses(other, u32::MAX) => Overlap::Apart,
            _ if self.is_masked || other.is_masked => Overlap::Unknown,
            _ if self == other => Overlap::Same,
            _ if other.lane_index(self).is_some() => Overlap::Within,
            _ if self.lane_index(other).is_some() => Overlap::Around,
            _ => Overlap::Unknown,
        }
    }
}

/// How a place lies to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Apart,
    Same,
    /// It is a part of the other.
    Within,
    /// The other is a part of it.
    Around,
    Unknown,
}

/// Holds the paths of one function's places.
#[derive(Default)]
pub struct Places {
    steps: Vec<PathIndex>,
}

impl PathIndex {
    fn constant(offset: u32) -> Self {
        Self { offset, ..Self::default() }
    }

    fn of(module: &Module, value: Value, lane: u32) -> Self {
        let step = Self::traced(module, value, lane);
        let Some(sum) = step.variable.filter(|&it| module[it].op == Op::IAdd) else { return step };
        let [a, b] = [0, 1].map(|at| Self::traced(module, module.operands(sum)[at], step.lane));
        match (a.as_constant(), b.as_constant()) {
            (None, Some(offset)) => Self { offset, ..a },
            (Some(offset), None) => Self { offset, ..b },
            _ => step,
        }
    }

    fn traced(module: &Module, value: Value, lane: u32) -> Self {
        let (variable, lane) = match Lane::trace(module, value, lane) {
            Lane { of: Some(of), .. } => of,
            Lane { scalar: Some(scalar), .. } => (scalar, 0),
            _ => return Self { lane: UNDEFINED, ..Self::default() },
        };
        match module.bits(variable).map(u32::try_from) {
            Some(Ok(offset)) => Self::constant(offset),
            _ => Self { variable: Some(variable), lane, offset: 0 },
        }
    }

    fn as_constant(self) -> Option<u32> {
        (self == Self::constant(self.offset)).then_some(self.offset)
    }

    fn surely_differs(self, other: Self) -> bool {
        (self.variable, self.lane) == (other.variable, other.lane)
            && self.offset != other.offset
            && self.lane != UNDEFINED
    }
}

impl Place {
    fn span(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

impl Places {
    pub fn clear(&mut self) {
        self.steps.clear();
    }

    /// The place that a load, a store, an atomic or an image access touches within `object`.
    pub fn of(&mut self, module: &Module, inst: Value, object: Object) -> Place {
        let start = self.steps.len();
        let tex = module.tex(inst);
        let pointer = module.resolved(module.operands(inst)[0]);
        let is_bytes = module[pointer].op == Op::Offset;
        let base = match &tex {
            None if is_bytes => self.follow_offset(module, pointer),
            None => self.follow(module, pointer),
            Some(tex) => self.follow_image(module, module.resolved(tex.image)),
        };
        let mut place = Place {
            object,
            base,
            start: start as u32,
            len: 0,
            descriptors: descriptor_levels(module, base),
            is_texel: tex.is_some(),
            is_bytes,
        };
        if let Some(tex) = tex {
            let is_offset = tex[TexOperand::Offset].is_some();
            if is_offset || tex.flags.contains(TexFlags::SPARSE) {
                // No other access has this base, so the place is like none and may overlap any.
                place.base = inst;
            }
            let image = module.types.image(module[tex.image].ty).expect("the body verifies");
            let lanes = match image.dim {
                Dim::Dim1D | Dim::Buffer => 1 + u8::from(image.arrayed),
                Dim::Dim3D | Dim::Cube => 3,
                _ => 2 + u8::from(image.arrayed),
            };
            let lanes = lanes.min(module.types.shape(module[tex.coordinate].ty).lanes);
            self.steps
                .extend((0..lanes).map(|it| PathIndex::of(module, tex.coordinate, it.into())));
            for operand in [tex[TexOperand::Sample], tex[TexOperand::Lod]] {
                self.steps.push(
                    operand.map_or(PathIndex::constant(0), |it| PathIndex::of(module, it, 0)),
                );
            }
        }
        Place { len: (self.steps.len() - start) as u16, ..place }
    }

    /// Adds the steps that lead to a pointer, and gives where they start.
    fn follow(&mut self, module: &Module, pointer: Value) -> Value {
        let (mut base, mut chain) = (module.resolved(pointer), SmallVec::<[Value; 4]>::new());
        while matches!(module[base].op, Op::Access | Op::Copy) {
            chain.push(base);
            base = module.resolved(module.operands(base)[0]);
        }
        let indices = chain.iter().rev().flat_map(|&access| &module.operands(access)[1..]);
        self.steps.extend(indices.map(|&index| PathIndex::of(module, index, 0)));
        base
    }

    /// The step of the dynamic part has the scale where others have a constant.
    fn follow_offset(&mut self, module: &Module, pointer: Value) -> Value {
        let address = module.byte_address(pointer).expect("the body verifies");
        let base = self.follow(module, address.buffer);
        let index =
            address.index.map_or(PathIndex::constant(0), |index| PathIndex::of(module, index, 0));
        let pointee = module.pointee(pointer).expect("the body verifies");
        let shape = module.types.shape(pointee);
        let bytes = Bytes {
            start: address.constant.wrapping_add(index.offset.wrapping_mul(address.scale)),
            lane_size: shape.bits / 8,
            lanes: shape.lanes,
            is_float: shape.class == Class::Float,
            is_masked: address.mask.is_some(),
        };
        self.steps.extend([PathIndex { offset: address.scale, ..index }, bytes.step()]);
        base
    }

    fn bytes(&self, place: &Place) -> Bytes {
        Bytes::of(self.steps[place.span().end - 1])
    }

    /// Two loads of one descriptor give the same image.
    fn follow_image(&mut self, module: &Module, image: Value) -> Value {
        match (module[image].op, module.operands(image)) {
            (Op::Load, &[pointer, ..])
                if module.types.storage_class(module[module.resolved(pointer)].ty)
                    == Some(StorageClass::UniformConstant) =>
            {
                self.follow(module, pointer)
            }
            _ => image,
        }
    }

    /// A member of a place.
    pub fn member(&mut self, place: &Place, index: u32) -> Place {
        let start = self.steps.len() as u32;
        self.steps.extend_from_within(place.span());
        if place.is_bytes {
            let member = Place { start, ..*place };
            self.steps[member.span().end - 1] = self.bytes(place).lane(index).step();
            return member;
        }
        self.steps.push(PathIndex::constant(index));
        Place { start, len: place.len + 1, ..*place }
    }

    /// The place that this is a member of, and which member, if that is a constant.
    pub fn whole(&self, place: &Place) -> Option<(Place, u32)> {
        let index = self.steps[place.span()].last()?.as_constant()?;
        Some((Place { len: place.len - 1, ..*place }, index))
    }

    /// The constants that lead from `whole` to `part`, which is [within](Overlap::Within) it.
    pub fn path(&self, whole: &Place, part: &Place) -> Option<SmallVec<[u32; 4]>> {
        if whole.is_bytes {
            let (whole, part) = (self.bytes(whole), self.bytes(part));
            return Some(whole.lane_index(part).filter(|_| whole != part).into_iter().collect());
        }
        self.steps[part.span()][whole.len.into()..].iter().map(|it| it.as_constant()).collect()
    }

    /// A hash of each place that holds this one, outermost first, and then of itself.
    pub fn hashes(&self, place: &Place) -> impl Iterator<Item = u64> {
        let mut hasher = FxHasher::default();
        place.base.hash(&mut hasher);
        // A vector's lanes nearly always lie in its 16 bytes, which so stand for it.
        let bytes = place.is_bytes.then(|| self.bytes(place));
        let around = bytes.map(|bytes| PathIndex::constant(bytes.start / 16));
        let own = bytes.filter(|bytes| bytes.lanes == 1).map(Bytes::step);
        let steps = &self.steps[place.span()][..usize::from(place.len - u16::from(place.is_bytes))];
        let steps = steps.iter().copied().chain(around).chain(own);
        [hasher.finish()].into_iter().chain(steps.map(move |step| {
            step.hash(&mut hasher);
            hasher.finish()
        }))
    }

    #[inline]
    pub fn overlap(&self, a: &Place, b: &Place) -> Overlap {
        if !a.object.classes.intersects(b.object.classes) {
            return Overlap::Apart;
        } else if a.base != b.base || (a.is_texel, a.is_bytes) != (b.is_texel, b.is_bytes) {
            return if a.object.may_share(&b.object) { Overlap::Unknown } else { Overlap::Apart };
        }
        let is_exclusive =
            matches!(a.object.identity, Identity::Binding { is_exclusive: true, .. });
        if a.is_bytes {
            return self.overlap_of_bytes(a, b);
        }
        let mut is_certain = true;
        for (level, (x, y)) in self.steps[a.span()].iter().zip(&self.steps[b.span()]).enumerate() {
            if x == y {
                continue;
            } else if level < a.descriptors.into() && !is_exclusive {
                return Overlap::Unknown;
            } else if x.surely_differs(*y) {
                return Overlap::Apart;
            }
            is_certain = false;
        }
        match a.len.cmp(&b.len) {
            _ if !is_certain => Overlap::Unknown,
            std::cmp::Ordering::Equal => Overlap::Same,
            std::cmp::Ordering::Greater => Overlap::Within,
            std::cmp::Ordering::Less => Overlap::Around,
        }
    }

    #[inline]
    fn overlap_of_bytes(&self, a: &Place, b: &Place) -> Overlap {
        let ([a_buffer @ .., a_index, a], [b_buffer @ .., b_index, b]) =
            (&self.steps[a.span()], &self.steps[b.span()])
        else {
            unreachable!("a byte address has two steps")
        };
        let (a, b) = (Bytes::of(*a), Bytes::of(*b));
        match () {
            _ if a_buffer != b_buffer => Overlap::Unknown,
            _ if a_index == b_index => a.overlap(b),
            // Whatever the indices, they move both by whole multiples of the smaller scale.
            _ if a.misses(b, a_index.offset.min(b_index.offset) - 1) => Overlap::Apart,
            _ => Overlap::Unknown,
        }
    }
}

/// How many levels of arrays lie between a pointer and a block or an image.
pub fn descriptor_levels(module: &Module, pointer: Value) -> u8 {
    let (types, mut levels) = (&module.types, 0u8);
    let Some(mut ty) = types.pointee(module[pointer].ty) else { return 0 };
    while let TypeKind::Array { element, .. } = types[ty] {
        (ty, levels) = (element, levels.saturating_add(1));
    }
    let is_block = |it: &lapidary_ir::Annotation<Decoration>| {
        matches!(it.kind, Decoration::Block | Decoration::BufferBlock)
    };
    let is_descriptor = match types.storage_class(module[pointer].ty) {
        _ if levels == 0 => false,
        Some(StorageClass::UniformConstant) => types.holds(ty).contains(Holds::HANDLE),
        Some(StorageClass::Uniform | StorageClass::StorageBuffer) => {
            types.struct_def(ty).is_some_and(|def| def.decorations.iter().any(is_block))
        }
        _ => false,
    };
    if is_descriptor { levels } else { 0 }
}
