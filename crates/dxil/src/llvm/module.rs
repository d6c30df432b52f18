//! A module, and the arena that holds its values.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::function::Function;
use super::inst::Kind;
use super::metadata::{Attachment, Metadata};
use super::types::{Space, Ty, TypeKind, Types};

/// A constant, a global or an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Val(u32);

impl Val {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Def {
    pub kind: Kind,
    /// Whether float arithmetic has every permission.
    pub is_fast: bool,
    pub attachment: Option<Attachment>,
    pub ty: Ty,
    /// Where its operands start in the pool, and how many there are. A scalar has its bits here.
    data: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub types: Types,
    /// Those that have a body.
    pub functions: Vec<Function>,
    pub metadata: Metadata,
    /// Whether 16-bit types take two bytes, and not four.
    pub has_narrow_layout: bool,
    pub(super) names: FxHashMap<Val, String>,
    /// How many names start with each of these.
    stems: FxHashMap<&'static str, u32>,
    defs: Vec<Def>,
    pool: Vec<Val>,
    /// Scalars by their bits, and undefined values by `None`.
    scalars: FxHashMap<(Ty, Option<u64>), Val>,
}

impl Module {
    pub const TRIPLE: &str = "dxil-ms-dx";

    /// With room for so many instructions.
    pub fn with_capacity(insts: usize) -> Self {
        Self {
            defs: Vec::with_capacity(insts + 64),
            pool: Vec::with_capacity(3 * insts),
            scalars: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            ..Self::default()
        }
    }

    pub(super) fn layout(&self) -> &'static str {
        match self.has_narrow_layout {
            true => {
                "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
            }
            false => {
                "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
            }
        }
    }

    /// How many values the arena holds, those that nothing uses included.
    pub fn value_count(&self) -> usize {
        self.defs.len()
    }

    /// Makes a value, which is in no block yet.
    pub fn add(&mut self, kind: Kind, ty: Ty, operands: &[Val]) -> Val {
        let data = self.pooled(operands);
        self.defs.push(Def { kind, is_fast: false, attachment: None, ty, data });
        Val(self.defs.len() as u32 - 1)
    }

    fn pooled(&mut self, operands: &[Val]) -> [u32; 2] {
        let start = self.pool.len() as u32;
        self.pool.extend_from_slice(operands);
        [start, operands.len() as u32]
    }

    pub fn operands(&self, value: Val) -> &[Val] {
        match self[value] {
            Def { kind: Kind::Scalar, .. } => &[],
            Def { data: [start, len], .. } => &self.pool[start as usize..][..len as usize],
        }
    }

    pub fn operands_mut(&mut self, inst: Val) -> &mut [Val] {
        let [start, len] = self[inst].data;
        &mut self.pool[start as usize..][..len as usize]
    }

    pub fn set_operands(&mut self, inst: Val, operands: &[Val]) {
        self[inst].data = self.pooled(operands);
    }

    /// A scalar constant. Bits beyond the type's width are ignored.
    pub fn scalar(&mut self, ty: Ty, bits: u64) -> Val {
        self.interned(ty, Some(bits & ty.mask()))
    }

    pub fn int(&mut self, value: u32) -> Val {
        self.interned(Ty::I32, Some(value.into()))
    }

    pub fn byte(&mut self, value: u8) -> Val {
        self.interned(Ty::I8, Some(value.into()))
    }

    pub fn boolean(&mut self, value: bool) -> Val {
        self.interned(Ty::I1, Some(value.into()))
    }

    pub fn float(&mut self, value: f32) -> Val {
        self.interned(Ty::F32, Some(value.to_bits().into()))
    }

    pub fn undef(&mut self, ty: Ty) -> Val {
        self.interned(ty, None)
    }

    fn interned(&mut self, ty: Ty, bits: Option<u64>) -> Val {
        *self.scalars.entry((ty, bits)).or_insert_with(|| {
            let (kind, data) = match bits {
                Some(bits) => (Kind::Scalar, [bits as u32, (bits >> 32) as u32]),
                None => (Kind::Undef, [0; 2]),
            };
            self.defs.push(Def { kind, is_fast: false, attachment: None, ty, data });
            Val(self.defs.len() as u32 - 1)
        })
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, value: Val) -> Option<u64> {
        let Def { kind, data: [low, high], .. } = self[value];
        (kind == Kind::Scalar).then(|| u64::from(high) << 32 | u64::from(low))
    }

    /// A constant array or struct.
    pub fn aggregate(&mut self, ty: Ty, members: &[Val]) -> Val {
        match members.iter().all(|&it| self.bits(it) == Some(0)) {
            true => self.add(Kind::Zero, ty, &[]),
            false => self.add(Kind::Aggregate, ty, members),
        }
    }

    /// A constant array of scalars, of which there must be one at least.
    pub fn array(&mut self, elements: &[Val]) -> Val {
        let ty = self.types.intern(TypeKind::Array(self[elements[0]].ty, elements.len() as u32));
        self.aggregate(ty, elements)
    }

    /// Declares a variable or a function, whose value is a pointer to `ty`.
    pub fn global(&mut self, kind: Kind, name: String, ty: Ty, space: Space) -> Val {
        let pointer = self.types.intern(TypeKind::Pointer(ty, space));
        let global = self.add(kind, pointer, &[]);
        self.names.insert(global, name);
        global
    }

    /// Declares a variable of each thread that starts as a constant.
    pub fn variable(&mut self, stem: &'static str, initial: Val, is_constant: bool) -> Val {
        let (name, ty) = (self.fresh_name(stem), self[initial].ty);
        let variable = self.global(Kind::Variable { is_constant }, name, ty, Space::Private);
        self.set_operands(variable, &[initial]);
        variable
    }

    /// Declares an array that a thread group shares.
    pub fn shared_array(&mut self, element: Ty, len: u32) -> Val {
        let (name, ty) =
            (self.fresh_name("shared"), self.types.intern(TypeKind::Array(element, len)));
        self.global(Kind::Variable { is_constant: false }, name, ty, Space::Shared)
    }

    fn fresh_name(&mut self, stem: &'static str) -> String {
        let count = self.stems.entry(stem).or_default();
        match std::mem::replace(count, *count + 1) {
            0 => stem.into(),
            number => format!("{stem}.{number}"),
        }
    }

    /// What a pointer points to.
    pub fn pointee(&self, pointer: Val) -> Ty {
        self.types.part(self[pointer].ty, 0)
    }

    /// That of the scalar, or the array of scalars, that a pointer points to.
    pub(super) fn alignment(&self, pointer: Val) -> u32 {
        match self.types[self.pointee(pointer)] {
            TypeKind::Array(element, _) => element.bytes(),
            _ => self.pointee(pointer).bytes(),
        }
    }

    /// The array whose element a load, a store or an atomic works on.
    pub fn array_of(&self, access: Val) -> Val {
        self.operands(self.operands(access)[0])[0]
    }

    pub fn space(&self, pointer: Val) -> Space {
        match self.types[self[pointer].ty] {
            TypeKind::Pointer(_, space) => space,
            _ => panic!("it is no pointer"),
        }
    }

    /// Every instruction, in the order in which it is written.
    pub fn instructions(&self) -> impl Iterator<Item = Val> {
        self.functions.iter().flat_map(Function::instructions)
    }
}

impl Index<Val> for Module {
    type Output = Def;

    fn index(&self, value: Val) -> &Def {
        &self.defs[value.index()]
    }
}

impl IndexMut<Val> for Module {
    fn index_mut(&mut self, value: Val) -> &mut Def {
        &mut self.defs[value.index()]
    }
}
