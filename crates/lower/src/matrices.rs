//! `matrices`: arithmetic on matrices becomes arithmetic on their columns.
//!
//! ```text
//! %r = matrix_times_vector %m, %v    =>    %a = vector_times_scalar %m0, %v0
//!                                          %b = vector_times_scalar %m1, %v1
//!                                          %r = fadd %a, %b
//! ```
//!
//! Terms are added in the order of their columns. A product with a transpose, such as a row-major
//! matrix from `explicit-offsets`, uses the rows as they are and moves no lane.

use lapidary_ir::{Flags, Module, Op, Value, Values};
use lapidary_options::lower::Matrices;
use rustc_hash::FxHashMap;

use super::emit::{Emitter, Job, rewrite_where};
use lapidary_pass::{Body, Form, Pass};

pub static PASS: Pass = Pass {
    name: "matrices",
    summary: "Write arithmetic on matrices as arithmetic on their columns",
    establishes: Form::NO_MATRICES,
    is_wanted: |options| options.lower.matrices.is_some(),
    body: Body::Function(|module, cx| {
        Job::run(module, cx, &PASS, &cx.options().lower.matrices, run)
    }),
    ..Pass::LOWERING
};

fn run(module: &mut Module, options: &Matrices, job: &mut Job) {
    // A transpose is gone by the time that its users are met.
    let mut transposes = FxHashMap::default();
    rewrite_where(
        module,
        job,
        |module, inst| module[inst].op.is_matrix(),
        |e, inst| {
            let op = e.module[inst].op;
            (op.is_matrix() && (options.filter)(op)).then_some(())?;
            let operands = e.module.operands(inst);
            let (a, b) = (operands[0], operands[operands.len() - 1]);
            let of = |matrix| match transposes.get(&matrix) {
                Some(&rows) => Matrix::ByRows(rows),
                None => Matrix::ByColumns(matrix),
            };
            let columns: Values = match op {
                Op::MatrixTimesVector => return Some(of(a).times(e, b)),
                Op::VectorTimesMatrix => return Some(of(b).transposed().times(e, a)),
                Op::Determinant => return Some(Minors::new(e, a).determinant(e)),
                Op::MatrixTimesScalar => e.members(a).iter().map(|&it| e.scale(it, b)).collect(),
                Op::MatrixTimesMatrix => {
                    e.members(b).iter().map(|&it| of(a).times(e, it)).collect()
                }
                Op::OuterProduct => e.members(b).iter().map(|&it| e.scale(a, it)).collect(),
                Op::Transpose => {
                    let columns = e.members(a);
                    let rows = 0..e.lane_count(columns[0]);
                    let row = |row: u8| {
                        let lanes: Values =
                            columns.iter().map(|&it| e.member(it, row.into())).collect();
                        e.vector(&lanes)
                    };
                    rows.map(row).collect()
                }
                _ => Minors::new(e, a).inverse(e, inst),
            };
            let ty = e.ty(inst);
            let matrix = e.construct(ty, &columns);
            if op == Op::Transpose {
                transposes.insert(matrix, a);
            }
            Some(matrix)
        },
    );
}

/// A value whose members are the columns of a matrix, or its rows.
#[derive(Clone, Copy)]
enum Matrix {
    ByColumns(Value),
    ByRows(Value),
}

impl Matrix {
    fn transposed(self) -> Self {
        match self {
            Self::ByColumns(value) => Self::ByRows(value),
            Self::ByRows(value) => Self::ByColumns(value),
        }
    }

    fn times(self, e: &mut Emitter, vector: Value) -> Value {
        match self {
            Self::ByRows(rows) => {
                let lanes: Values = e.members(rows).iter().map(|&row| e.dot(row, vector)).collect();
                e.vector(&lanes)
            }
            Self::ByColumns(columns) => {
                let pairs = e.members(columns).into_iter().zip(e.members(vector));
                let terms: Values = pairs.map(|(column, factor)| e.scale(column, factor)).collect();
                e.reduce(Op::FAdd, &terms)
            }
        }
    }
}

/// The determinants of parts of a square matrix, each computed once.
struct Minors {
    columns: Vec<Values>,
    known: FxHashMap<(u8, u8), Value>,
}

impl Minors {
    fn new(e: &mut Emitter, matrix: Value) -> Self {
        let columns = e.members(matrix).iter().map(|&column| e.members(column)).collect();
        Self { columns, known: FxHashMap::default() }
    }

    fn all(&self) -> u8 {
        (1 << self.columns.len()) - 1
    }

    fn determinant(&mut self, e: &mut Emitter) -> Value {
        self.minor(e, self.all(), self.all())
    }

    /// That of the rows and columns in two bit sets, by expansion along the first column.
    fn minor(&mut self, e: &mut Emitter, rows: u8, columns: u8) -> Value {
        if let Some(&known) = self.known.get(&(rows, columns)) {
            return known;
        }
        let (column, mut sum) = (columns.trailing_zeros() as usize, None);
        for (place, row) in (0..4).filter(|row| rows >> row & 1 == 1).enumerate() {
            let mut term = self.columns[column][row];
            if rows.count_ones() > 1 {
                let rest = self.minor(e, rows ^ 1 << row, columns ^ 1 << column);
                term = e.op(Op::FMul, &[term, rest]);
            }
            let op = if place % 2 == 0 { Op::FAdd } else { Op::FSub };
            sum = Some(sum.map_or(term, |sum| e.op(op, &[sum, term])));
        }
        *self.known.entry((rows, columns)).or_insert(sum.expect("it has a row"))
    }

    fn inverse(&mut self, e: &mut Emitter, inst: Value) -> Values {
        let (size, all, determinant) = (self.columns.len(), self.all(), self.determinant(e));
        let one = e.number(determinant, 1.0);
        let (op, factor) =
            match e.job.floats.permissions(e.module, inst).contains(Flags::RECIPROCAL) {
                true => (Op::VectorTimesScalar, e.op(Op::FDiv, &[one, determinant])),
                false => (Op::FDiv, e.splat(determinant, size as u8)),
            };
        let column = |column: usize| {
            let cofactors = (0..size).map(|row| {
                let minor = self.minor(e, all ^ 1 << column, all ^ 1 << row);
                if (row + column).is_multiple_of(2) { minor } else { e.op(Op::FNeg, &[minor]) }
            });
            let cofactors: Values = cofactors.collect();
            let cofactors = e.vector(&cofactors);
            e.op(op, &[cofactors, factor])
        };
        (0..size).map(column).collect()
    }
}
