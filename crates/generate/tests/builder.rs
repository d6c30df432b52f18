//! Random programs in a small language like C, built once with SSA variables and once with locals.
//! The interpreter must get from both what running the syntax tree gives.

use fastrand::Rng;
use lapidary_interp::{Binding, Inputs, Kind, Place, Scalar, Shader};
use lapidary_ir::{Builder, Lvalue, Module, Op, Type, Value, text, verify};

const VARIABLES: usize = 4;
const LANES: u32 = 4;
/// How many iterations all the loops of a run have between them.
const FUEL: u32 = 12;

enum Expression {
    Constant(u32),
    Read(Target),
    Arithmetic(Op, Box<[Self; 2]>),
    /// Gives the value that it assigns.
    Assign(Target, Box<Self>),
    Choose(Box<(Condition, Self, Self)>),
}

#[derive(Clone, Copy)]
enum Target {
    Variable(usize),
    /// The lane of the vector that a variable picks.
    Lane(usize),
}

enum Condition {
    Odd(Expression),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
}

enum Statement {
    Evaluate(Expression),
    If(Condition, Vec<Self>, Option<Vec<Self>>),
    For(Condition, Vec<Self>, Expression),
    Do(Vec<Self>, Condition),
    /// A case with no number is the default.
    Switch(Expression, Vec<(Option<u32>, Vec<Self>)>),
    Break,
    Continue,
    Return,
}

struct Generator(Rng);

impl Generator {
    fn target(&mut self) -> Target {
        let variable = self.0.usize(..VARIABLES);
        if self.0.u8(..5) == 0 { Target::Lane(variable) } else { Target::Variable(variable) }
    }

    fn assignment(&mut self, depth: u8) -> Expression {
        Expression::Assign(self.target(), self.expression(depth).into())
    }

    fn expression(&mut self, depth: u8) -> Expression {
        match self.0.u8(..if depth == 0 { 4 } else { 9 }) {
            0 => Expression::Constant(self.0.u32(..9)),
            1..4 => Expression::Read(self.target()),
            4..7 => {
                let op = [Op::IAdd, Op::IMul, Op::IXor][self.0.usize(..3)];
                Expression::Arithmetic(op, [(); 2].map(|()| self.expression(depth - 1)).into())
            }
            7 => self.assignment(depth - 1),
            _ => {
                let [yes, no] = [(); 2].map(|()| self.expression(depth - 1));
                Expression::Choose((self.condition(depth - 1), yes, no).into())
            }
        }
    }

    fn condition(&mut self, depth: u8) -> Condition {
        match self.0.u8(..if depth == 0 { 1 } else { 5 }) {
            0..3 => Condition::Odd(self.expression(depth)),
            3 => Condition::And([(); 2].map(|()| self.condition(depth - 1)).into()),
            _ => Condition::Or([(); 2].map(|()| self.condition(depth - 1)).into()),
        }
    }

    fn block(&mut self, depth: u8, may_break: bool, may_continue: bool) -> Vec<Statement> {
        (0..self.0.u8(..4)).map(|_| self.statement(depth, may_break, may_continue)).collect()
    }

    fn statement(&mut self, depth: u8, may_break: bool, may_continue: bool) -> Statement {
        let inner = depth.saturating_sub(1);
        match self.0.u8(..if depth == 0 { 14 } else { 26 }) {
            0..2 if may_break => Statement::Break,
            2..4 if may_continue => Statement::Continue,
            4 if depth < 3 => Statement::Return,
            0..14 => Statement::Evaluate(self.assignment(1)),
            14..19 => {
                let [yes, no] = [(); 2].map(|()| self.block(inner, may_break, may_continue));
                Statement::If(self.condition(1), yes, self.0.bool().then_some(no))
            }
            19..21 => {
                Statement::For(self.condition(1), self.block(inner, true, true), self.assignment(1))
            }
            21..23 => Statement::Do(self.block(inner, true, true), self.condition(1)),
            _ => {
                let mut labels = [Some(0), Some(1), Some(2), None];
                self.0.shuffle(&mut labels);
                let labels = &labels[..self.0.usize(..=labels.len())];
                let cases =
                    labels.iter().map(|&it| (it, self.block(inner, true, may_continue))).collect();
                Statement::Switch(self.expression(1), cases)
            }
        }
    }
}

/// Runs the syntax tree.
struct Machine {
    /// The variables, and then the lanes of the vector.
    words: [u32; VARIABLES + LANES as usize],
    fuel: u32,
}

enum Jump {
    Break,
    Continue,
    Return,
}

impl Machine {
    fn position(&self, target: Target) -> usize {
        match target {
            Target::Variable(variable) => variable,
            Target::Lane(variable) => VARIABLES + (self.words[variable] % LANES) as usize,
        }
    }

    fn expression(&mut self, expression: &Expression) -> u32 {
        match expression {
            Expression::Constant(word) => *word,
            Expression::Read(target) => self.words[self.position(*target)],
            Expression::Arithmetic(op, sides) => {
                match (op, sides.each_ref().map(|it| self.expression(it))) {
                    (Op::IAdd, [a, b]) => a.wrapping_add(b),
                    (Op::IMul, [a, b]) => a.wrapping_mul(b),
                    (_, [a, b]) => a ^ b,
                }
            }
            Expression::Assign(target, value) => {
                let position = self.position(*target);
                self.words[position] = self.expression(value);
                self.words[position]
            }
            Expression::Choose(parts) => {
                let arm = if self.condition(&parts.0) { &parts.1 } else { &parts.2 };
                self.expression(arm)
            }
        }
    }

    fn condition(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::Odd(value) => self.expression(value) & 1 == 1,
            Condition::And(sides) => self.condition(&sides[0]) && self.condition(&sides[1]),
            Condition::Or(sides) => self.condition(&sides[0]) || self.condition(&sides[1]),
        }
    }

    fn goes_on(&mut self, condition: &Condition) -> bool {
        self.fuel += 1;
        self.fuel <= FUEL && self.condition(condition)
    }

    /// Runs the body of a loop, and gives whether the loop goes on.
    fn iteration(&mut self, body: &[Statement]) -> Result<bool, Jump> {
        match self.block(body) {
            Ok(()) | Err(Jump::Continue) => Ok(true),
            Err(Jump::Break) => Ok(false),
            Err(Jump::Return) => Err(Jump::Return),
        }
    }

    fn block(&mut self, block: &[Statement]) -> Result<(), Jump> {
        for statement in block {
            match statement {
                Statement::Evaluate(expression) => _ = self.expression(expression),
                Statement::If(condition, yes, _) if self.condition(condition) => self.block(yes)?,
                Statement::If(_, _, no) => self.block(no.as_deref().unwrap_or_default())?,
                Statement::For(condition, body, step) => {
                    while self.goes_on(condition) && self.iteration(body)? {
                        self.expression(step);
                    }
                }
                Statement::Do(body, condition) => {
                    while self.iteration(body)? && self.goes_on(condition) {}
                }
                Statement::Switch(selector, cases) => {
                    let find = |label| cases.iter().position(|case| case.0 == label);
                    let first = find(Some(self.expression(selector) & 3)).or(find(None));
                    match cases[first.unwrap_or(cases.len())..]
                        .iter()
                        .try_for_each(|it| self.block(&it.1))
                    {
                        Err(Jump::Break) => {}
                        other => other?,
                    }
                }
                Statement::Break => return Err(Jump::Break),
                Statement::Continue => return Err(Jump::Continue),
                Statement::Return => return Err(Jump::Return),
            }
        }
        Ok(())
    }
}

/// Builds the syntax tree, as a front end would.
struct FrontEnd<'a> {
    b: Builder<'a>,
    /// The variables, the vector and the fuel.
    lvalues: Vec<Lvalue>,
    /// The words of the buffer.
    buffer: Lvalue,
}

impl FrontEnd<'_> {
    fn lvalue(&mut self, target: Target) -> Lvalue {
        match target {
            Target::Variable(variable) => self.lvalues[variable].clone(),
            Target::Lane(variable) => {
                let index = self.b.read(&self.lvalues[variable]);
                let index = self.b.op_number(Op::UMod, index, LANES.into());
                self.b.subscript(self.lvalues[VARIABLES].clone(), index)
            }
        }
    }

    /// Copies all of the state from the buffer or to it.
    fn transfer(&mut self, stores: bool) {
        for position in 0..VARIABLES + LANES as usize {
            let own = self.lvalues[position.min(VARIABLES)].clone();
            let own = self.b.pick_lanes(own, &[position.saturating_sub(VARIABLES) as u8]);
            let index = self.b.module.int(position as u32);
            let word = self.b.subscript(self.buffer.clone(), index);
            let (to, from) = if stores { (word, own) } else { (own, word) };
            let value = self.b.read(&from);
            self.b.write(&to, value);
        }
    }

    fn expression(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Constant(word) => self.b.module.int(*word),
            Expression::Read(target) => {
                let lvalue = self.lvalue(*target);
                self.b.read(&lvalue)
            }
            Expression::Arithmetic(op, sides) => {
                let sides = sides.each_ref().map(|side| self.expression(side));
                self.b.op(*op, &sides)
            }
            Expression::Assign(target, value) => {
                let (lvalue, value) = (self.lvalue(*target), self.expression(value));
                self.b.write(&lvalue, value);
                value
            }
            Expression::Choose(parts) => {
                let condition = self.condition(&parts.0);
                self.b.begin_if(condition);
                let yes = self.expression(&parts.1);
                self.b.yield_values(&[yes]);
                self.b.begin_else();
                let no = self.expression(&parts.2);
                self.b.yield_values(&[no]);
                self.b.end()[0]
            }
        }
    }

    fn condition(&mut self, condition: &Condition) -> Value {
        match condition {
            Condition::Odd(value) => {
                let value = self.expression(value);
                let bit = self.b.op_number(Op::IAnd, value, 1.0);
                self.b.convert_number(bit, Type::I32, Type::BOOL)
            }
            Condition::And(sides) => {
                let left = self.condition(&sides[0]);
                self.b.begin_and(left);
                let right = self.condition(&sides[1]);
                self.b.end_and(right)
            }
            Condition::Or(sides) => {
                let left = self.condition(&sides[0]);
                self.b.begin_or(left);
                let right = self.condition(&sides[1]);
                self.b.end_or(right)
            }
        }
    }

    fn break_unless(&mut self, condition: &Condition) {
        let fuel = self.b.read(&self.lvalues[VARIABLES + 1]);
        let (fuel, most) = (self.b.op_number(Op::IAdd, fuel, 1.0), self.b.module.int(FUEL));
        self.b.write(&self.lvalues[VARIABLES + 1], fuel);
        let has_fuel = self.b.compare(Op::ULe, fuel, most);
        self.b.begin_and(has_fuel);
        let holds = self.condition(condition);
        let both = self.b.end_and(holds);
        self.b.break_unless(both);
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            match statement {
                Statement::Evaluate(expression) => _ = self.expression(expression),
                Statement::If(condition, yes, no) => {
                    let condition = self.condition(condition);
                    self.b.begin_if(condition);
                    self.block(yes);
                    if let Some(no) = no {
                        self.b.begin_else();
                        self.block(no);
                    }
                    self.b.end();
                }
                Statement::For(condition, body, step) => {
                    self.b.begin_loop();
                    self.break_unless(condition);
                    self.block(body);
                    self.b.begin_continuing();
                    self.expression(step);
                    self.b.end();
                }
                Statement::Do(body, condition) => {
                    self.b.begin_loop();
                    self.block(body);
                    self.b.begin_continuing();
                    self.break_unless(condition);
                    self.b.end();
                }
                Statement::Switch(selector, cases) => {
                    let selector = self.expression(selector);
                    let selector = self.b.op_number(Op::IAnd, selector, 3.0);
                    self.b.begin_switch(selector);
                    for (label, body) in cases {
                        match *label {
                            Some(number) => self.b.case(number.into()),
                            None => self.b.default_case(),
                        }
                        self.block(body);
                    }
                    self.b.end();
                }
                Statement::Break => self.b.break_(),
                Statement::Continue => self.b.continue_(),
                Statement::Return => {
                    self.transfer(true);
                    self.b.return_(None);
                }
            }
        }
    }
}

fn build(program: &[Statement], is_ssa: bool) -> Module {
    let empty = "struct $Data [BufferBlock] { array<u32, stride 4> [Offset(0)] }
        var @data: Uniform $Data [DescriptorSet(0), Binding(0)]
        entry GLCompute @main [LocalSize(1, 1, 1)]
        fn @main() {}";
    let (mut module, mut body) = (text::parse(empty).unwrap(), Vec::new());
    let (data, func) = (module.globals[0], module.functions.keys().next().unwrap());
    let (zero, vector) = (module.int(0), module.types.vector(Type::I32, LANES as u8));

    let mut b = Builder::new(&mut module, &mut body);
    let declare = |ty| {
        let lvalue = if is_ssa {
            let variable = b.declare_var(ty);
            b.lvalue(variable)
        } else {
            let local = b.declare_local(ty);
            b.lvalue_at(local)
        };
        let zero = b.module.zero(ty);
        b.write(&lvalue, zero);
        lvalue
    };
    let lvalues =
        [Type::I32; VARIABLES].into_iter().chain([vector, Type::I32]).map(declare).collect();
    let buffer = b.subscript(b.lvalue_at(data), zero);
    let mut front_end = FrontEnd { b, lvalues, buffer };
    front_end.transfer(false);
    front_end.block(program);
    front_end.transfer(true);
    front_end.b.finish_function(func);

    verify::module(&module).unwrap();
    lapidary_spirv::declare_needs(&mut module).unwrap();
    module
}

fn interpret(module: &Module, words: &[u32]) -> Vec<u32> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut inputs = Inputs { size: [1; 3], ..Inputs::default() };
    inputs.buffers.insert(Binding::default(), bytes.into());
    let outputs = Shader::new(module, &module.entry_points[0]).run(&inputs, 100_000).unwrap();
    assert_eq!(outputs.faults, []);
    let (place, word) =
        (Place::Buffer(Binding::default()), Scalar { kind: Kind::Unsigned, bits: 32 });
    let read = |index| outputs.read(&inputs, place, 4 * index, word).expect("it is defined") as u32;
    (0..words.len() as u64).map(read).collect()
}

/// A parameter that only ever gets one other value, and that the module verifies without.
fn trivial_parameter(module: &Module) -> Option<Value> {
    let body = &module.functions.values().next()?.body;
    let mut labels = body.iter().filter_map(|&inst| module.placed_label(inst));
    labels.find_map(|label| {
        let edges = || body.iter().filter_map(|&inst| module.edge(inst)).filter(|it| it.0 == label);
        // The first parameter of an `if` may be what a choice yields, which is no variable's.
        let results =
            body.iter().any(|&it| module[it].op == Op::If && module.operands(it)[0] == label);
        let mut params = module.params(label).iter().enumerate().skip(results.into());
        params.find_map(|(position, &param)| {
            let mut args = edges().map(|edge| edge.1[position]).filter(|&arg| arg != param);
            let only = args.next().filter(|&first| args.all(|arg| arg == first))?;
            let mut without = module.clone();
            for &inst in body {
                without
                    .operands_mut(inst)
                    .iter_mut()
                    .filter(|it| **it == param)
                    .for_each(|it| *it = only);
            }
            verify::module(&without).is_ok().then_some(param)
        })
    })
}

#[test]
fn a_trivial_parameter_would_be_found() {
    let with = |next| {
        let source =
            format!("fn @f(%x: u32) {{ loop (%i = %x) {{}} continuing {{ repeat {next} }} }}");
        trivial_parameter(&text::parse(&source).unwrap()).is_some()
    };
    assert_eq!(["%i", "%x", "1"].map(with), [true, true, false]);
}

#[test]
fn variables_and_locals_compute_what_the_source_does() {
    let mut parameters = 0;
    for seed in 0..400 {
        let mut generator = Generator(Rng::with_seed(seed));
        let program: Vec<_> = (0..5).map(|_| generator.statement(3, false, false)).collect();
        let (ssa, locals) = (build(&program, true), build(&program, false));
        let context = || format!("seed {seed}:\n{}", text::print(&ssa));
        assert_eq!(trivial_parameter(&ssa), None, "{}", context());
        let body = &ssa.functions.values().next().unwrap().body;
        assert!(body.iter().all(|&inst| ssa[inst].op != Op::Local), "{}", context());
        parameters += body.iter().map(|&inst| ssa.args(inst).len()).sum::<usize>();

        let words = lapidary_spirv::write(&ssa).unwrap();
        lapidary_spirv::check_declared(&words, true).unwrap();
        let reread = lapidary_spirv::read(&words).unwrap().module;
        for _ in 0..4 {
            let start = std::array::from_fn(|_| generator.0.u32(..16));
            let mut machine = Machine { words: start, fuel: 0 };
            _ = machine.block(&program);
            for module in [&ssa, &locals, &reread] {
                assert_eq!(interpret(module, &start), machine.words, "{}", context());
            }
        }
    }
    assert!(parameters > 10_000, "the programs pass only {parameters} arguments");
}
