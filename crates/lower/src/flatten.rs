//! Redeclares a variable that has no layout of its own as a flat array of the size that it is given.

use lapidary_ir::grammar::Capability;
use lapidary_ir::{Class, Flags, Holds, Module, Op, Type, TypeKind, Value, Values};

use super::uses::{Usage, target};
use lapidary_analysis::layout::{Layout, Size, size_of};

/// The most bytes that an initial value is rebuilt for.
const MAX_INITIALISED: u32 = 1 << 16;

/// The new declaration of a variable.
pub struct Flat {
    element: Type,
    size: Size,
    /// The bytes of an initial value that is not all zeros.
    initial: Option<Vec<u8>>,
}

impl Flat {
    /// The elements are so many words each, or else the narrowest scalar that the variable holds,
    /// since such memory has no second view and a store must touch nothing but its own bytes.
    pub fn new(
        module: &mut Module,
        usage: &Usage,
        layout: &Layout,
        words: u8,
    ) -> Result<Self, &'static str> {
        let holds = module.types.holds(layout.ty);
        let has_int16 = module.header.capabilities.contains(&Capability::Int16);
        let mut element = match () {
            _ if holds.contains(Holds::INT8) => module.types.intern(unsigned(8)),
            _ if !holds.intersects(Holds::INT16 | Holds::FLOAT16) => {
                module.types.vector(Type::I32, words)
            }
            _ if has_int16 => module.types.intern(unsigned(16)),
            _ => module.types.intern(TypeKind::Float { bits: 16 }),
        };
        if let Some(&atomic) = usage.atomics.first() {
            let shape = module.types.shape(atomic);
            if usage.atomics.iter().any(|&other| other != atomic)
                || shape.lanes > 1
                || layout.narrowest < size_of(module, atomic)
            {
                return Err("its atomics and its other accesses need elements of different types");
            }
            element = atomic;
        }
        let initial = match (module.operands(usage.variable), layout.size) {
            (&[initial], Size::Fixed(size @ ..=MAX_INITIALISED))
                if module[initial].op != Op::Zero =>
            {
                let mut bytes = vec![0; size.next_multiple_of(size_of(module, element)) as usize];
                write(module, initial, layout, &mut bytes)
                    .ok_or("its initial value is not constant")?;
                Some(bytes).filter(|bytes| bytes.iter().any(|&byte| byte != 0))
            }
            (&[initial], _) if module[initial].op != Op::Zero => {
                return Err("its initial value is too large");
            }
            (_, Size::Open { len: None, .. }) => return Err("its length is open"),
            _ => None,
        };
        Ok(Self { element, size: layout.size, initial })
    }

    pub fn declare(&self, module: &mut Module, variable: Value) {
        let (class, element) = (target(module, variable).0, self.element);
        let unit = size_of(module, element);
        let len = length(module, variable, self.size, unit);
        let array = module.types.intern(TypeKind::Array { element, len, stride: None });
        module[variable].ty = module.types.pointer(class, array);
        // Its elements hold bits now, none of which may be lost.
        module[variable].flags -= Flags::RELAXED;
        let initial = match &self.initial {
            Some(bytes) => {
                let elements = bytes.chunks(unit as usize).map(|it| constant(module, element, it));
                let elements: Vec<_> = elements.collect();
                module.composite(array, &elements)
            }
            None if module.operands(variable).is_empty() => return,
            None => module.zero(array),
        };
        module.set_operands(variable, &[initial]);
    }
}

fn unsigned(bits: u8) -> TypeKind {
    TypeKind::Int { bits, signed: false }
}

/// How many units cover a size, unless the buffer decides that. If specialisation does, what
/// computes it is declared just before `variable`.
pub fn length(module: &mut Module, variable: Value, size: Size, unit: u32) -> Option<Value> {
    let (start, stride, len) = match size {
        Size::Fixed(size) => return Some(module.int(size.div_ceil(unit).max(1))),
        Size::Open { start, stride, len } => (start, stride, len?),
        _ => return None,
    };
    let mut value = len;
    let mut declare = |module: &mut Module, op, word: u32| {
        let word = module.scalar(module[len].ty, word.into());
        value = specialised(module, variable, op, [value, word]);
    };
    if start == 0 && stride.is_multiple_of(unit) {
        if stride != unit {
            declare(module, Op::IMul, stride / unit);
        }
    } else {
        declare(module, Op::IMul, stride);
        declare(module, Op::IAdd, start.saturating_add(unit - 1));
        declare(module, Op::UDiv, unit);
    }
    Some(value)
}

/// Declares arithmetic that specialisation does, just before `variable`.
fn specialised(module: &mut Module, variable: Value, op: Op, operands: [Value; 2]) -> Value {
    let position = module.globals.iter().position(|&global| global == variable);
    let value = module.add(op, module[operands[0]].ty, &operands);
    module.globals.insert(position.unwrap_or(module.globals.len()), value);
    value
}

/// An array of arrays has no stride until the inner lengths are known, so down to the last length
/// that is open, a variable's arrays are taken for one. Gives that type, and those inner lengths.
pub fn merge_open_arrays(module: &mut Module, variable: Value) -> (Type, Values) {
    let (whole, mut levels) = (target(module, variable).1, Vec::new());
    let mut ty = whole;
    while let TypeKind::Array { element, len: Some(len), stride: None } = module.types[ty]
        && module[len].ty == Type::I32
    {
        levels.push((element, len));
        ty = element;
    }
    let Some(last @ 1..) = levels.iter().rposition(|&(_, len)| module.bits(len).is_none()) else {
        return (whole, Values::new());
    };
    let inner: Values = levels[1..=last].iter().map(|level| level.1).collect();
    let product = |len, &more: &Value| specialised(module, variable, Op::IMul, [len, more]);
    let len = Some(inner.iter().fold(levels[0].1, product));
    (module.types.intern(TypeKind::Array { element: levels[last].0, len, stride: None }), inner)
}

/// Puts the bytes of a constant where a layout says.
fn write(module: &Module, constant: Value, layout: &Layout, bytes: &mut [u8]) -> Option<()> {
    match (module[constant].op, layout.size) {
        (Op::Zero | Op::Undef, _) | (_, Size::Fixed(0)) => Some(()),
        (Op::Scalar, Size::Fixed(size)) => {
            let bits = module.bits(constant)?.to_le_bytes();
            bytes
                .get_mut(..size as usize)
                .map(|bytes| bytes.copy_from_slice(&bits[..size as usize]))
        }
        (Op::Composite, _) => {
            (0..).zip(module.operands(constant)).try_for_each(|(index, &member)| {
                let (offset, part) = layout.part(index)?;
                write(module, member, part, bytes.get_mut(offset as usize..)?)
            })
        }
        _ => None,
    }
}

fn constant(module: &mut Module, ty: Type, bytes: &[u8]) -> Value {
    let (lane, shape) = (module.types.lane(ty), module.types.shape(ty));
    debug_assert_ne!(shape.class, Class::Other);
    let lanes = bytes.chunks(usize::from(shape.bits / 8)).map(|bytes| {
        module.scalar(lane, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    });
    let lanes: Vec<_> = lanes.collect();
    if let [only] = lanes[..] { only } else { module.composite(ty, &lanes) }
}
