//! Writes a program whose every statement about floats stands once in each variant.
//!
//! In a statement, `#` stands for the variant's number, `?` for the marks of arithmetic, and `!` for
//! those of a variable or of what only moves data. The program is never run.

use std::fmt::Write;

use lapidary_ir::Flags;
use lapidary_ir::float::PERMISSIONS;

use crate::dice::Dice;

/// One set of marks. Its results go to the binding of its number.
pub struct Variant {
    pub is_relaxed: bool,
    pub permissions: Flags,
    on_arithmetic: &'static str,
}

pub const VARIANTS: [Variant; 4] = [
    Variant { is_relaxed: false, permissions: PERMISSIONS, on_arithmetic: "" },
    Variant { is_relaxed: true, permissions: PERMISSIONS, on_arithmetic: "[relaxed]" },
    Variant { is_relaxed: false, permissions: Flags::empty(), on_arithmetic: "[exact]" },
    Variant {
        is_relaxed: false,
        permissions: Flags::NO_SIGNED_ZERO,
        on_arithmetic: "[fast_math, no_signed_zero]",
    },
];

/// The binding of an array of buffers, every index of which is non-uniform.
pub const DESCRIPTORS: u32 = 5;

const DECLARATIONS: &str = "spirv 1.3
capability Shader, ShaderNonUniform
struct $In [Block] { v: f32x4 [Offset(0)], a: f32 [Offset(16)], n: u32 [Offset(20)] }
struct $Out [Block] { array<f32x4, stride 16> [Offset(0)] }
struct $Word [Block] { u32 [Offset(0)] }
var @in: StorageBuffer $In [DescriptorSet(0), Binding(4), Restrict]
var @words: StorageBuffer array<$Word, 4> [DescriptorSet(0), Binding(5)]
var @id: Input u32 [BuiltIn(LocalInvocationIndex)]
entry GLCompute @main uses @id [LocalSize(4, 1, 1)]
fn @count(%index: u32 [non_uniform]) {
%p = access @words, %index, 0
%r = atomic_increment %p, Device, None
}
fn @same(%x: u32) -> u32 {
return %x
}
";

const LOCALS: &str = "var %x_#: f32 = 0.5 !
var %y_#: f32 = 2.0 !
var %v_#: f32x4 = <1.0, 2.0, 3.0, 4.0> !
var %t_#: array<f32, 2> = array<f32, 2>{1.0, 3.0} !";

/// The ways in which `%i` becomes `%index`, which is marked, or the access that is.
const INDICES: &[&str] = &[
    "%index = copy %i [non_uniform]",
    "%index = iadd %i, 0 [non_uniform]",
    "%index = select true, %i, 0 [non_uniform]",
    "%index = call @same(%i) [non_uniform]",
    "var %held: u32 = 0\nstore %held, %i\n%index = load %held [non_uniform]",
    "%pair = construct %i, 1\n%index = extract %pair, 0 [non_uniform]",
    "%index: u32 [non_uniform] = if %c {\nyield %i\n} else {\nyield 1\n}",
    "%index: u32 [non_uniform] = if %c {\ncall @count(0)\nyield %i\n} else {\nyield %i\n}",
    "%left: u32 = loop (%at = %i) {\n%next = imul %at, 3\n%done = ult 9, %next\nbreak %next if %done
} continuing {\nrepeat %next\n}\n%index = copy %left [non_uniform]",
];

struct Writer {
    dice: Dice,
    text: String,
    /// The variants of the function at hand.
    variants: Vec<usize>,
    names: u32,
}

/// The program of this seed, as `.lir`.
pub fn text(seed: u64) -> String {
    let all = Vec::from_iter(0..VARIANTS.len());
    let mut writer = Writer {
        dice: Dice::new(seed),
        text: DECLARATIONS.into(),
        variants: all.clone(),
        names: 0,
    };
    writer.each("var @out_#: StorageBuffer $Out [DescriptorSet(0), Binding(#), Restrict]");
    for variant in 0..VARIANTS.len() {
        (writer.dice, writer.variants) = (Dice::new(!seed), vec![variant]);
        writer.each("fn @helper_#(%given: f32 !) -> f32 ! {");
        writer.each(LOCALS);
        writer.each("store %x_#, %given");
        writer.statements(1);
        let result = writer.scalar(2);
        writer.each(&format!("return {result}\n}}"));
    }
    (writer.dice, writer.variants) = (Dice::new(seed), all);
    writer.once("fn @main() {");
    writer.each(LOCALS);
    writer.statements(2);
    writer.output();
    writer.text + "}\n"
}

impl Writer {
    fn once(&mut self, lines: &str) {
        _ = writeln!(self.text, "{lines}");
    }

    /// Writes this in each variant. Any of them may come first.
    fn each(&mut self, lines: &str) {
        let first = self.dice.below(VARIANTS.len() as u32) as usize;
        for turn in 0..self.variants.len() {
            let number = self.variants[(first + turn) % self.variants.len()];
            let Variant { is_relaxed, on_arithmetic, .. } = VARIANTS[number];
            let lines = lines.replace('#', &number.to_string()).replace('?', on_arithmetic);
            self.once(&lines.replace('!', if is_relaxed { "[relaxed]" } else { "" }));
        }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%n{}", self.names)
    }

    fn define(&mut self, expression: &str) -> String {
        let name = self.name() + "_#";
        self.each(&format!("{name} = {expression}"));
        name
    }

    /// An integer or a pointer, which all variants share.
    fn shared(&mut self, expression: &str) -> String {
        let name = self.name();
        self.once(&format!("{name} = {expression}"));
        name
    }

    fn condition(&mut self) -> String {
        let pointer = self.shared("access @in, 2");
        let (number, bound) = (self.shared(&format!("load {pointer}")), self.dice.below(3) + 1);
        self.shared(&format!("ult {number}, {bound}"))
    }

    fn is_in_main(&self) -> bool {
        self.variants.len() > 1
    }

    fn scalar(&mut self, depth: u32) -> String {
        let lane = self.dice.below(4);
        let expression = match self.dice.below(if depth == 0 { 6 } else { 14 }) {
            0 => {
                return self
                    .dice
                    .pick(&["0.0", "1.0", "-1.0", "0.5", "3.0", "300.0", "1e6"])
                    .into();
            }
            1 => format!("load {} !", self.dice.pick(&["%x_#", "%y_#"])),
            2 => format!("load {} !", self.shared("access @in, 1")),
            3 => format!("load {} !", self.shared(&format!("access @in, 0, {lane}"))),
            4 => format!("load {} !", self.define(&format!("access %v_#, {lane}"))),
            5 => format!("load {} !", self.define(&format!("access %t_#, {}", lane % 2))),
            6 => format!("extract {}, {lane} !", self.vector(depth - 1)),
            7 => {
                let op = self.dice.pick(&["fneg", "fabs", "sqrt", "floor", "exp2"]);
                format!("{op} {} ?", self.scalar(depth - 1))
            }
            8 => {
                let (condition, shared) = (self.condition(), self.scalar(depth - 1));
                let op = self.dice.pick(&["fmul", "fadd"]);
                let [yes, no] = [(); 2].map(|()| {
                    let other = self.scalar(0);
                    self.define(&format!("{op} {shared}, {other} ?"))
                });
                format!("select {condition}, {yes}, {no} !")
            }
            9 => format!("dot {}, {} ?", self.vector(depth - 1), self.vector(0)),
            10 if self.is_in_main() => format!("call @helper_#({}) !", self.scalar(depth - 1)),
            _ => format!(
                "{} {}, {} ?",
                self.operator(),
                self.scalar(depth - 1),
                self.scalar(depth - 1)
            ),
        };
        self.define(&expression)
    }

    fn operator(&mut self) -> &'static str {
        self.dice.pick(&["fadd", "fadd", "fsub", "fmul", "fmul", "fdiv", "fmin", "fmax"])
    }

    fn vector(&mut self, depth: u32) -> String {
        let lane = self.dice.below(4);
        let expression = match self.dice.below(if depth == 0 { 2 } else { 8 }) {
            0 => "load %v_# !".into(),
            1 => format!("load {} !", self.shared("access @in, 0")),
            2 => format!("construct {} !", [(); 4].map(|()| self.scalar(depth - 1)).join(", ")),
            3 => {
                let (op, whole, other) = (self.operator(), self.vector(depth - 1), self.scalar(0));
                let lanes = [0, 1, 2, 3].map(|lane| {
                    let lane = self.define(&format!("extract {whole}, {lane} !"));
                    self.define(&format!("{op} {lane}, {other} ?"))
                });
                format!("construct {} !", lanes.join(", "))
            }
            4 => {
                format!("shuffle {}, {}, {lane}, 5, 2, 7 !", self.vector(depth - 1), self.vector(0))
            }
            5 => format!("insert {}, {}, {lane} !", self.scalar(depth - 1), self.vector(0)),
            6 => format!("vector_times_scalar {}, {} ?", self.vector(depth - 1), self.scalar(0)),
            _ => format!("{} {}, {} ?", self.operator(), self.vector(depth - 1), self.vector(0)),
        };
        self.define(&expression)
    }

    fn output(&mut self) {
        let (value, slot) = (self.vector(2), self.dice.below(8));
        let pointer = self.define(&format!("access @out_#, 0, {slot}"));
        self.each(&format!("store {pointer}, {value}"));
    }

    fn statements(&mut self, depth: u32) {
        (0..=self.dice.below(4)).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: u32) {
        match self.dice.below(if depth == 0 { 6 } else { 9 }) {
            0 => {
                let value = self.vector(2);
                self.each(&format!("store %v_#, {value}"));
            }
            1 => {
                let (value, path) =
                    (self.scalar(2), self.dice.pick(&["%v_#, 1", "%v_#, 3", "%t_#, 0"]));
                let pointer = self.define(&format!("access {path}"));
                self.each(&format!("store {pointer}, {value}"));
            }
            2 if self.is_in_main() => self.output(),
            2 => {
                let (condition, result) = (self.condition(), self.scalar(1));
                self.each(&format!("if {condition} {{\nreturn {result}\n}}"));
            }
            3 if self.is_in_main() => self.descriptor(),
            3..=5 => {
                let (value, variable) = (self.scalar(3), self.dice.pick(&["%x_#", "%y_#"]));
                self.each(&format!("store {variable}, {value}"));
            }
            6 | 7 => {
                let condition = self.condition();
                self.once(&format!("if {condition} {{"));
                self.statements(depth - 1);
                self.once("} else {");
                self.statements(depth - 1);
                self.once("}");
            }
            _ => {
                let (counter, hint) = (self.name(), self.dice.pick(&["", "[hint(Unroll)]"]));
                self.once(&format!("loop ({counter} = 0) {hint} {{"));
                let more = self.shared(&format!("ult {counter}, 2"));
                self.once(&format!("break unless {more}"));
                self.statements(depth - 1);
                self.once("} continuing {");
                let next = self.shared(&format!("iadd {counter}, 1"));
                self.once(&format!("repeat {next}\n}}"));
            }
        }
    }

    /// Indexes the array of buffers with a number that differs between invocations.
    fn descriptor(&mut self) {
        let (condition, id) = (self.condition(), self.shared("load @id"));
        // Another for each access, so that none lives on the mark of another.
        let start = self.shared(&format!("ixor {id}, {}", self.names));
        let count = "%r = atomic_increment %p, Device, None";
        let code = match self.dice.below(5) {
            0 => "call @count(%i)".into(),
            1 => format!("%b = access @words, %i [non_uniform]\n%p = access %b, 0\n{count}"),
            2 => format!(
                "loop (%k = 0, %index [non_uniform] = %i) [hint(Unroll)] {{\n%more = ult %k, 2\nbreak unless %more
%p = access @words, %index, 0\n{count}\n}} continuing {{\n%l = iadd %k, 1\n%j = imul %index, 3\nrepeat %l, %j\n}}"
            ),
            _ => format!("{}\n%p = access @words, %index, 0\n{count}", self.dice.pick(INDICES)),
        };
        let prefix = self.name();
        let code = format!("%i = copy @I\n%c = copy @C\n{code}").replace('%', &prefix);
        self.once(&code.replace("@I", &start).replace("@C", &condition));
    }
}
