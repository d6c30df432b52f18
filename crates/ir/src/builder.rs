//! Appends instructions to a body, working out their types where it can.

use lapidary_grammar::StorageClass;
use smallvec::{SmallVec, smallvec};

use crate::{ByteAddress, Control, Module, Op, Tex, Type, Value};

/// Appends instructions to a body. It panics on operands that give no result type, and leaves all
/// other checks to the [verifier](crate::verify).
///
/// ```
/// use lapidary_ir::{Builder, Control, Module, Op, Type, verify};
///
/// // fn(x) = if x < 10 { x + x } else { x }
/// let mut module = Module::default();
/// let func = module.add_function(&[Type::I32], Type::I32);
/// let x = module.params(module.functions[func].entry)[0];
/// let (ten, end) = (module.int(10), module.add_label(&[Type::I32]));
///
/// let mut body = Vec::new();
/// let mut b = Builder::new(&mut module, &mut body);
/// let condition = b.inst(Op::ULt, Type::BOOL, &[x, ten]);
/// b.control(Control::If { end, condition }, &[]);
/// let twice = b.same(Op::IAdd, &[x, x]);
/// b.exit(end, &[twice]);
/// b.control(Control::Else, &[]);
/// b.exit(end, &[x]);
/// b.control(Control::End { label: end }, &[]);
/// let result = b.module.params(end)[0];
/// b.inst(Op::Return, Type::VOID, &[result]);
///
/// module.functions[func].body = body;
/// verify::module(&module).unwrap();
/// ```
#[derive(Debug)]
pub struct Builder<'a> {
    /// The module that holds the instructions.
    pub module: &'a mut Module,
    /// The list that they go into.
    pub body: &'a mut Vec<Value>,
    /// The instruction whose source line new ones get.
    pub origin: Option<Value>,
}

impl<'a> Builder<'a> {
    /// A builder that appends to `body`.
    pub fn new(module: &'a mut Module, body: &'a mut Vec<Value>) -> Self {
        Self { module, body, origin: None }
    }

    fn append(&mut self, inst: Value) -> Value {
        if let Some(origin) = self.origin {
            self.module.copy_line(origin, inst);
        }
        self.body.push(inst);
        inst
    }

    /// Any instruction. `ty` may be a declared type: the value gets its signless twin.
    pub fn inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let inst = self.module.add(op, self.module.types.signless(ty), operands);
        self.append(inst)
    }

    /// An instruction of its first operand's type.
    pub fn same(&mut self, op: Op, operands: &[Value]) -> Value {
        self.inst(op, self.module[operands[0]].ty, operands)
    }

    /// A marker or an exit.
    pub fn control(&mut self, control: Control, args: &[Value]) -> Value {
        let inst = self.module.add_control(control, args);
        self.append(inst)
    }

    /// An unconditional exit.
    pub fn exit(&mut self, label: Value, args: &[Value]) -> Value {
        self.control(Control::Exit { label }, args)
    }

    /// A texture operation.
    pub fn texture(&mut self, op: Op, ty: Type, tex: &Tex) -> Value {
        let operands = tex.encode(self.module);
        self.inst(op, ty, &operands)
    }

    /// A local variable that holds a `pointee`.
    pub fn local(&mut self, pointee: Type, initial: Option<Value>) -> Value {
        let ty = self.module.types.pointer(StorageClass::Function, pointee);
        self.inst(Op::Local, ty, initial.as_slice())
    }

    /// A pointer to a part of what `base` points to.
    pub fn access(&mut self, base: Value, indices: &[Value]) -> Value {
        let module = &mut *self.module;
        let class = module.types.storage_class(module[base].ty).expect("the base is a pointer");
        let pointee = module.accessed_type(base, indices).expect("the indices fit the base");
        let ty = module.types.pointer(class, pointee);
        let mut operands: SmallVec<[Value; 8]> = smallvec![base];
        operands.extend_from_slice(indices);
        self.inst(Op::Access, ty, &operands)
    }

    /// A pointer to a scalar or vector at a byte address.
    pub fn offset(&mut self, address: &ByteAddress, pointee: Type) -> Value {
        let module = &mut *self.module;
        let class = module.types.storage_class(module[address.buffer].ty);
        let ty = module.types.pointer(class.expect("the buffer is a pointer"), pointee);
        let operands = address.encode(module);
        self.inst(Op::Offset, ty, &operands)
    }

    /// A plain load.
    pub fn load(&mut self, pointer: Value) -> Value {
        let ty = self.module.pointee(pointer).expect("a load takes a pointer");
        self.inst(Op::Load, ty, &[pointer])
    }

    /// A plain store.
    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        self.inst(Op::Store, Type::VOID, &[pointer, value])
    }

    /// The member of `composite` at `path`.
    pub fn extract(&mut self, composite: Value, path: &[u32]) -> Value {
        let operands = self.with_path(&[composite], path);
        let ty = self
            .module
            .extracted_type(composite, &operands[1..])
            .expect("the path fits the composite");
        self.inst(Op::Extract, ty, &operands)
    }

    /// `composite` with `member` at `path`.
    pub fn insert(&mut self, member: Value, composite: Value, path: &[u32]) -> Value {
        let operands = self.with_path(&[member, composite], path);
        self.inst(Op::Insert, self.module[composite].ty, &operands)
    }

    fn with_path(&mut self, values: &[Value], path: &[u32]) -> SmallVec<[Value; 8]> {
        values.iter().copied().chain(path.iter().map(|&index| self.module.literal(index))).collect()
    }
}
