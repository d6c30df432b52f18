//! Names the memory that an access touches by value, and says how two such places overlap.
//!
//! A place is a base and a path. A texel's path is that of its image's descriptor, then its
//! coordinate, sample and level, so one comparison serves buffers, shared memory and images.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use lapidary_ir::grammar::{Decoration, Dim, StorageClass};
use lapidary_ir::{Holds, Module, Op, TexFlags, TexOperand, TypeKind, Value};
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::lanes::Lane;
use super::memory::{Identity, Object};

/// One index: a lane of a value, if it is not constant, plus a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Step {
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
    steps: Vec<Step>,
}

impl Step {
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
        let base = match &tex {
            None => self.follow(module, module.operands(inst)[0]),
            Some(tex) => self.follow_image(module, module.resolved(tex.image)),
        };
        let mut place = Place {
            object,
            base,
            start: start as u32,
            len: 0,
            descriptors: descriptor_levels(module, base),
            is_texel: tex.is_some(),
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
            self.steps.extend((0..lanes).map(|it| Step::of(module, tex.coordinate, it.into())));
            for operand in [tex[TexOperand::Sample], tex[TexOperand::Lod]] {
                self.steps.push(operand.map_or(Step::constant(0), |it| Step::of(module, it, 0)));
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
        self.steps.extend(indices.map(|&index| Step::of(module, index, 0)));
        base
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
        self.steps.push(Step::constant(index));
        Place { start, len: place.len + 1, ..*place }
    }

    /// The place that this is a member of, and which member, if that is a constant.
    pub fn whole(&self, place: &Place) -> Option<(Place, u32)> {
        let index = self.steps[place.span()].last()?.as_constant()?;
        Some((Place { len: place.len - 1, ..*place }, index))
    }

    /// The constants that lead from `whole` to `part`, which is [within](Overlap::Within) it.
    pub fn path(&self, whole: &Place, part: &Place) -> Option<SmallVec<[u32; 4]>> {
        self.steps[part.span()][whole.len.into()..].iter().map(|it| it.as_constant()).collect()
    }

    /// A hash of each place that holds this one, outermost first, and then of itself.
    pub fn hashes(&self, place: &Place) -> impl Iterator<Item = u64> {
        let mut hasher = FxHasher::default();
        place.base.hash(&mut hasher);
        [hasher.finish()].into_iter().chain(self.steps[place.span()].iter().map(move |step| {
            step.hash(&mut hasher);
            hasher.finish()
        }))
    }

    #[inline]
    pub fn overlap(&self, a: &Place, b: &Place) -> Overlap {
        if !a.object.groups.intersects(b.object.groups) {
            return Overlap::Apart;
        } else if a.base != b.base || a.is_texel != b.is_texel {
            return if a.object.may_share(&b.object) { Overlap::Unknown } else { Overlap::Apart };
        }
        let is_exclusive =
            matches!(a.object.identity, Identity::Binding { is_exclusive: true, .. });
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
