//! A program's header, globals, functions and entry points, and the inputs that go with them.

use lapidary_interp::{Binding, Buffer, Inputs};
use lapidary_ir::grammar::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, StorageClass,
};
use lapidary_ir::{Annotation, Class, EntryPoint, Func, Op, Type, TypeKind, Value};

use super::memory::{Owner, Place};
use super::types::contains;
use super::{Callee, Function, Generator, Item};

/// How many integers, and how many floats, each invocation has for its results.
pub const RESULTS: u32 = 4;

/// The globals that every program has.
#[derive(Clone, Copy)]
pub struct Builtins {
    /// Holds the invocation's number.
    pub id: Value,
    /// For each invocation: integers, floats, and a count that all share in the first's.
    pub results: Value,
    /// Push constants: four integers and four floats.
    pub push: Value,
}

impl Generator<'_> {
    pub(super) fn builtins(&self) -> Builtins {
        self.builtins.expect("globals come before code")
    }

    pub(super) fn invocations(&self) -> u32 {
        if self.style.fragment { 4 } else { 2 }
    }

    pub(super) fn annotation<K>(&mut self, kind: K, words: &[u32]) -> Annotation<K> {
        Annotation { kind, operands: words.iter().map(|&word| self.module.literal(word)).collect() }
    }

    fn decorate(&mut self, value: Value, kind: Decoration, words: &[u32]) {
        let decoration = self.annotation(kind, words);
        self.module.decorate(value, decoration);
    }

    pub(super) fn require(&mut self, capability: Capability, extension: Option<&str>) {
        let header = &mut self.module.header;
        if !header.capabilities.contains(&capability) {
            header.capabilities.push(capability);
            header.extensions.extend(extension.map(String::from));
        }
    }

    fn global(&mut self, name: &str, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.module.add(op, ty, operands);
        self.module.names[value] = Some(self.module.text(name.as_bytes()));
        self.module.globals.push(value);
        value
    }

    pub(super) fn variable(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: Type,
        initial: &[Value],
    ) -> Value {
        let ty = self.module.types.pointer(class, ty);
        self.global(name, Op::Global, ty, initial)
    }

    pub(super) fn bind(&mut self, variable: Value, binding: u32) {
        self.decorate(variable, Decoration::DescriptorSet, &[0]);
        self.decorate(variable, Decoration::Binding, &[binding]);
    }

    /// Builds the whole module.
    pub(super) fn declare(&mut self) -> Inputs {
        let mut inputs = Inputs::default();
        self.module.header.version = (1, self.style.minor);
        self.require(Capability::Shader, None);
        self.fill_palette();

        let (id, coordinate) = self.declare_id();
        let results = self.declare_results(&mut inputs);
        let push = self.declare_constants(&mut inputs);
        self.builtins = Some(Builtins { id, results, push });
        self.perhaps(50, |this| this.declare_aliases(&mut inputs));
        self.perhaps(35, |this| this.declare_typed_buffer(&mut inputs));
        self.perhaps(15, |this| this.declare_narrow_buffer(&mut inputs));
        self.perhaps(30, |this| this.declare_image(&mut inputs));
        self.parts(2, |this| this.perhaps(40, |this| this.declare_spec(&mut inputs)));
        let mut unset: Vec<_> =
            self.parts(3, Self::declare_private).into_iter().flatten().collect();
        unset.extend(self.perhaps(60, Self::declare_output_or_shared));

        self.parts(4, |this| {
            let seed = this.dice.next();
            let first = this.with_dice(seed, Self::declare_function);
            let twin = this.perhaps(12, |this| this.nearly_again(seed, Self::declare_function));
            [first].into_iter().chain(twin).for_each(|callee| this.offer(Item::Function(callee)));
        });
        self.declare_entry("main", coordinate, &unset);
        self.perhaps(8, |this| this.declare_entry("other", coordinate, &unset));
        if self.style.fragment {
            inputs.size = [2, 2, 1];
        }
        inputs
    }

    /// A fragment works its number out from its coordinate.
    fn declare_id(&mut self) -> (Value, Option<Value>) {
        if !self.style.fragment {
            let id = self.variable("id", StorageClass::Input, Type::I32, &[]);
            self.decorate(id, Decoration::BuiltIn, &[BuiltIn::LocalInvocationIndex.0]);
            return (id, None);
        }
        let ty = self.floats(4);
        let coordinate = self.variable("coordinate", StorageClass::Input, ty, &[]);
        self.decorate(coordinate, Decoration::BuiltIn, &[BuiltIn::FragCoord.0]);
        (self.variable("id", StorageClass::Private, Type::I32, &[]), Some(coordinate))
    }

    /// A storage buffer of zeros, with one `element` for each invocation.
    fn buffer(&mut self, name: &str, binding: u32, element: Type, inputs: &mut Inputs) -> Value {
        let (class, block) = match self.style.minor {
            0 => (StorageClass::Uniform, Decoration::BufferBlock),
            _ => (StorageClass::StorageBuffer, Decoration::Block),
        };
        let elements = self.array(element, self.invocations());
        let (ty, size, _) = self.laid_out_struct(&[elements], Some(block));
        let variable = self.variable(name, class, ty, &[]);
        self.bind(variable, binding);
        inputs.buffers.insert(descriptor(binding), vec![0; size as usize].into());
        variable
    }

    fn declare_results(&mut self, inputs: &mut Inputs) -> Value {
        let float = self.floats(1);
        let members = [self.array(Type::I32, RESULTS), self.array(float, RESULTS), Type::I32];
        let ty = self.module.types.tuple(&members);
        self.buffer("results", 0, ty, inputs)
    }

    /// The push constants, and perhaps a uniform buffer of the same shape.
    fn declare_constants(&mut self, inputs: &mut Inputs) -> Value {
        let declare = |this: &mut Self, name, class, integers| {
            let members = [integers, this.floats(4)];
            let (ty, ..) = this.laid_out_struct(&members, Some(Decoration::Block));
            let base = this.variable(name, class, ty, &[]);
            let ty = this.module.types.tuple(&members);
            this.offer(Item::Place(Place { base, ty, owner: Owner::Nobody }));
            let word = |index| match index {
                0 | 1 => this.dice.below(5),
                2 | 3 => this.any_word(),
                _ => (this.dice.below(81) as f32 / 8.0 - 5.0).to_bits(),
            };
            (base, Buffer::from((0..8).map(word).flat_map(u32::to_le_bytes).collect::<Vec<_>>()))
        };
        self.perhaps(30, |this| {
            let integers = this.module.types.vector(Type::I32, 4);
            let (variable, bytes) = declare(this, "uniforms", StorageClass::Uniform, integers);
            this.bind(variable, 1);
            inputs.buffers.insert(descriptor(1), bytes);
        });
        let integers = self.array(Type::I32, 4);
        let (push, bytes) = declare(self, "push", StorageClass::PushConstant, integers);
        inputs.push_constants = bytes;
        push
    }

    /// A number of any size and either sign.
    fn any_word(&mut self) -> u32 {
        (self.dice.next() as i32 >> self.dice.below(32)) as u32
    }

    /// Two views of one buffer.
    fn declare_aliases(&mut self, inputs: &mut Inputs) {
        let signed = self.module.types.signed(Type::I32);
        let pair = self.module.types.vector(signed, 2);
        for (name, ty) in [("words", self.array(Type::I32, 4)), ("pairs", self.array(pair, 2))] {
            let base = self.buffer(name, 2, ty, inputs);
            self.offer(Item::Place(Place { base, ty, owner: Owner::EachInBlock }));
        }
        let words = (0..4 * self.invocations()).map(|_| self.any_word());
        inputs
            .buffers
            .insert(descriptor(2), words.flat_map(u32::to_le_bytes).collect::<Vec<_>>().into());
    }

    fn declare_typed_buffer(&mut self, inputs: &mut Inputs) {
        let ty = self.any_type();
        let has_booleans = contains(&self.module, ty, Type::BOOL);
        if !has_booleans {
            self.require_narrow_storage();
            let base = self.buffer("typed", 3, ty, inputs);
            self.offer(Item::Place(Place { base, ty, owner: Owner::EachInBlock }));
        }
    }

    /// A buffer of a type that the program may have no arithmetic for.
    fn declare_narrow_buffer(&mut self, inputs: &mut Inputs) {
        let (bits, signed) = (self.dice.pick(&[8, 16]), self.dice.percent(50));
        let kind = self.dice.pick(&[TypeKind::Int { bits, signed }, TypeKind::Float { bits: 16 }]);
        let ty = self.module.types.intern(kind);
        self.require_narrow_storage();
        let base = self.buffer("narrow", 4, ty, inputs);
        self.offer(Item::Narrow(base));
    }

    fn require_narrow_storage(&mut self) {
        self.require(Capability::StorageBuffer16BitAccess, Some("SPV_KHR_16bit_storage"));
        self.require(Capability::UniformAndStorageBuffer8BitAccess, Some("SPV_KHR_8bit_storage"));
    }

    /// A specialisation constant that the inputs change, and one computed from it.
    fn declare_spec(&mut self, inputs: &mut Inputs) {
        let (id, default) = (self.dice.next() as u16, self.constant(Type::I32));
        let spec = self.global("spec", Op::Spec, Type::I32, &[default]);
        self.decorate(spec, Decoration::SpecId, &[id.into()]);
        inputs.specialisation.insert(id.into(), self.dice.below(8).into());
        let (op, other) =
            (self.dice.pick(&[Op::IAdd, Op::IMul, Op::IXor]), self.constant(Type::I32));
        let derived = self.global("derived", op, Type::I32, &[spec, other]);
        self.offer(Item::Uniform(spec));
        self.offer(Item::Uniform(derived));
    }

    /// Gives it back if it has no initial value.
    fn declare_private(&mut self) -> Option<Place> {
        let ty = self.any_type();
        let initial = self.dice.percent(50).then(|| self.constant(ty));
        let base = self.variable("private", StorageClass::Private, ty, initial.as_slice());
        let place = Place { base, ty, owner: Owner::One };
        self.offer(Item::Place(place));
        initial.is_none().then_some(place)
    }

    fn declare_output_or_shared(&mut self) -> Place {
        let place = if self.style.fragment {
            let class = self.dice.pick(&[Class::Float, Class::Int]);
            let ty = if class == Class::Float {
                self.floats(4)
            } else {
                self.module.types.signed(Type::I32)
            };
            let base = self.variable("colour", StorageClass::Output, ty, &[]);
            self.decorate(base, Decoration::Location, &[0]);
            Place { base, ty, owner: Owner::One }
        } else {
            let ty = self.any_type();
            let elements = self.array(ty, self.invocations());
            let base = self.variable("shared", StorageClass::Workgroup, elements, &[]);
            Place { base, ty, owner: Owner::Each }
        };
        self.offer(Item::Place(place));
        place
    }

    /// Builds a function, and gives its cost.
    fn define(&mut self, func: Func, uniform: bool, start: impl FnOnce(&mut Self)) -> u32 {
        let result = Some(self.module.functions[func].result).filter(|&ty| ty != Type::VOID);
        self.function = Function { result, uniform, trips: 1, ..Function::default() };
        let outer = self.scope.len();
        start(self);
        self.statements(4);
        self.observe_something();
        self.leave_function();
        self.scope.truncate(outer);
        self.module.functions[func].body = std::mem::take(&mut self.function.body);
        self.function.cost
    }

    fn declare_function(&mut self) -> Callee {
        let params = self.parts(3, |this| {
            let ty = this.any_type();
            let private = this.choose(|module, item| match item {
                Item::Place(place) if place.is_argument(module) => Some(module[place.base].ty),
                _ => None,
            });
            let local = this.module.types.pointer(StorageClass::Function, ty);
            let image = this.image().map(|image| this.module[image].ty);
            let kinds = [(5, ty), (4, local), (1, private.unwrap_or(ty)), (1, image.unwrap_or(ty))];
            (this.dice.next(), this.dice.weighted(&kinds))
        });
        let result = self.perhaps(70, Self::any_type).unwrap_or(Type::VOID);
        let types: Vec<_> = params.iter().map(|param| param.1).collect();
        let func = self.module.add_function(&types, result);
        let hints = [
            (8, FunctionControl(0)),
            (2, FunctionControl::DontInline),
            (1, FunctionControl::Inline),
        ];
        self.module.functions[func].control = self.dice.weighted(&hints);
        let uniform = self.style.uniform && self.dice.percent(40);
        let is_formula = self.dice.percent(25)
            && types.iter().all(|&ty| self.module.types.pointee(ty).is_none());
        let outer = self.scope.clone();
        self.scope.retain(|it| !is_formula || matches!(it.1, Item::Function(it) if it.is_formula));
        let cost = self.define(func, uniform, |this| {
            this.function.is_formula = is_formula;
            let values = this.module.params(this.module.functions[func].entry);
            let items = params.iter().zip(values).map(|(&(key, ty), &base)| {
                let item = match this.module.types.pointee(ty) {
                    Some(ty) if this.module.types.image(ty).is_some() => Item::Image(base),
                    Some(ty) => Item::Place(Place { base, ty, owner: Owner::One }),
                    None => Item::Value(base),
                };
                (key, item)
            });
            this.scope.extend(items);
        });
        self.scope = outer;
        Callee { func, uniform, cost, is_formula }
    }

    fn declare_entry(&mut self, name: &str, coordinate: Option<Value>, unset: &[Place]) {
        let func = self.module.add_function(&[], Type::VOID);
        self.define(func, self.style.uniform, |this| {
            coordinate.into_iter().for_each(|coordinate| this.number_fragment(coordinate));
            let id = this.invocation();
            this.offer(Item::Value(id));
            this.apart(|this| unset.iter().for_each(|&place| this.initialise(place)));
            this.statements(4);
            this.parts(3, Self::call_something);
            this.observe_places(0, 50);
        });
        let (model, mode) = match self.style.fragment {
            true => {
                (ExecutionModel::Fragment, self.annotation(ExecutionMode::OriginUpperLeft, &[]))
            }
            false => {
                let size = [self.invocations(), 1, 1];
                (ExecutionModel::GLCompute, self.annotation(ExecutionMode::LocalSize, &size))
            }
        };
        let module = &mut self.module;
        let is_listed = |&global: &Value| match module.types.storage_class(module[global].ty) {
            Some(StorageClass::Input | StorageClass::Output) => true,
            class => class.is_some() && self.style.minor >= 4,
        };
        let interface = module.globals.iter().copied().filter(is_listed).collect();
        let (name, function) = (name.into(), module.functions[func].value);
        module.entry_points.push(EntryPoint {
            model,
            name,
            function,
            interface,
            modes: vec![mode],
        });
    }

    fn number_fragment(&mut self, coordinate: Value) {
        // Front ends read a lane in both of these ways.
        let (whole, one) = (self.builder().load(coordinate), self.module.int(1));
        let pointer = self.builder().access(coordinate, &[one]);
        let lanes = [self.builder().extract(whole, &[0]), self.builder().load(pointer)];
        let [x, y] = lanes.map(|lane| self.inst(Op::FToU, Type::I32, &[lane]));
        let row = self.with(Op::IMul, y, 2);
        let (id, number) = (self.builtins().id, self.same(Op::IAdd, &[row, x]));
        self.builder().store(id, number);
    }
}

/// Every resource is in set 0, and none is an array.
pub fn descriptor(binding: u32) -> Binding {
    Binding { set: 0, binding, element: 0 }
}
