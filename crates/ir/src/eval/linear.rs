//! Operations on whole vectors and matrices.

use super::{Controls, Format, Lanes, MAX_LANES, Operand, Refusal};
use crate::Op;

pub(super) fn evaluate(
    op: Op,
    operands: [&Operand; 3],
    controls: Controls,
    out: &mut Lanes,
) -> Result<(), Refusal> {
    let f = Format::new(operands[0].shape.bits, controls);
    let [a, b, c] = operands.map(|operand| {
        let format = Format::new(operand.shape.bits, controls);
        move |index: usize| format.decode(operand.lanes[index])
    });
    let [(rows, columns), (b_rows, b_columns), _] = operands.map(|operand| {
        let rows = usize::from(operand.shape.lanes);
        (rows, operand.lanes.len() / rows)
    });
    let count = match op {
        Op::Dot | Op::Length | Op::Distance | Op::Determinant => 1,
        Op::VectorTimesMatrix => b_columns,
        Op::MatrixTimesVector | Op::MatrixTimesMatrix => rows * b_columns,
        Op::OuterProduct => rows * b_rows,
        _ => rows * columns,
    };
    if count > MAX_LANES {
        return Err(Refusal::NotArithmetic);
    }
    if op == Op::Transpose {
        let source = |i| operands[0].lanes[i % columns * rows + i / columns];
        (0..count).for_each(|i| out.push((source(i), true)));
        return Ok(());
    }
    let mut give = |defined, lane: &dyn Fn(usize) -> f64| {
        (0..count).for_each(|i| out.push((f.encode(lane(i)), defined)));
    };
    match op {
        Op::VectorTimesScalar | Op::MatrixTimesScalar => give(true, &|i| f.mul(a(i), b(0))),
        Op::Dot | Op::VectorTimesMatrix => give(true, &|i| dot(f, rows, a, |k| b(i * rows + k))),
        Op::MatrixTimesVector | Op::MatrixTimesMatrix => give(true, &|i| {
            dot(f, columns, |k| a(k * rows + i % rows), |k| b(i / rows * b_rows + k))
        }),
        Op::OuterProduct => give(true, &|i| f.mul(a(i % rows), b(i / rows))),
        Op::Length => give(true, &|_| length(f, rows, a)),
        Op::Distance => give(true, &|_| length(f, rows, |k| f.sub(a(k), b(k)))),
        Op::Cross => give(true, &|i| {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            f.sub(f.mul(a(j), b(k)), f.mul(b(j), a(k)))
        }),
        Op::Normalize => {
            let length = length(f, rows, a);
            give(length != 0.0, &|i| a(i) / length);
        }
        Op::FaceForward => {
            let faces = dot(f, rows, c, b) < 0.0;
            give(true, &|i| if faces { a(i) } else { -a(i) });
        }
        Op::Reflect => {
            let twice = f.mul(2.0, dot(f, rows, b, a));
            give(true, &|i| f.sub(a(i), f.mul(twice, b(i))));
        }
        Op::Refract => {
            let (eta, cosine) = (f.round(c(0)), dot(f, rows, b, a));
            let k = f.sub(1.0, f.mul(f.mul(eta, eta), f.sub(1.0, f.mul(cosine, cosine))));
            let along = f.add(f.mul(eta, cosine), f.round(libm::sqrt(k)));
            give(true, &|i| {
                if k < 0.0 { 0.0 } else { f.sub(f.mul(eta, a(i)), f.mul(along, b(i))) }
            });
        }
        _ => {
            let (at, all) = (|row, column| a(column * rows + row), (1 << rows) - 1);
            let determinant = minor(f, &at, all, all);
            if op == Op::Determinant {
                give(true, &|_| determinant);
            } else {
                give(determinant != 0.0, &|i| {
                    let (row, column) = (i % rows, i / rows);
                    let minor = minor(f, &at, all ^ 1 << column, all ^ 1 << row);
                    (if (row + column) % 2 == 0 { minor } else { -minor }) / determinant
                });
            }
        }
    }
    Ok(())
}

fn dot(f: Format, count: usize, a: impl Fn(usize) -> f64, b: impl Fn(usize) -> f64) -> f64 {
    (1..count).fold(f.mul(a(0), b(0)), |sum, k| f.add(sum, f.mul(a(k), b(k))))
}

fn length(f: Format, count: usize, a: impl Fn(usize) -> f64) -> f64 {
    if count == 1 { a(0).abs() } else { f.round(libm::sqrt(dot(f, count, &a, &a))) }
}

/// The determinant of the rows and columns in two bit sets, by expansion along the first column.
fn minor(f: Format, at: &dyn Fn(usize, usize) -> f64, rows: u32, columns: u32) -> f64 {
    let column = columns.trailing_zeros() as usize;
    let terms = (0..4).filter(|row| rows >> row & 1 == 1).zip([1.0, -1.0, 1.0, -1.0]);
    terms
        .map(|(row, sign)| {
            f.mul(sign * at(row, column), minor(f, at, rows ^ 1 << row, columns & (columns - 1)))
        })
        .reduce(|sum, term| f.add(sum, term))
        .unwrap_or(1.0)
}
