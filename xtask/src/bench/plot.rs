//! Plots each module's time against its size, for both tools, on logarithmic axes.

use std::time::Duration;

use super::optimise::Row;
use super::report::{ours, theirs};

/// The powers of ten along each axis: of bytes, and of seconds.
const SIZES: [(i32, &str); 5] =
    [(2, "100 B"), (3, "1 KB"), (4, "10 KB"), (5, "100 KB"), (6, "1 MB")];
const TIMES: [(i32, &str); 8] = [
    (-5, "10 µs"),
    (-4, "100 µs"),
    (-3, "1 ms"),
    (-2, "10 ms"),
    (-1, "100 ms"),
    (0, "1 s"),
    (1, "10 s"),
    (2, "100 s"),
];

fn x(power: f64) -> f64 {
    70.0 + (power - f64::from(SIZES[0].0)) * 145.0
}

fn y(power: f64) -> f64 {
    370.0 - (power - f64::from(TIMES[0].0)) * 48.0
}

pub fn svg(rows: &[Row]) -> String {
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 420' font-family='sans-serif' \
         font-size='13' fill='#444'>\n<rect width='720' height='420' fill='#fff'/>\n\
         <text x='360' y='412' text-anchor='middle'>Size of the module</text>\n",
    );
    for (power, label) in SIZES {
        let x = x(power.into());
        svg += &format!("<path d='M{x} 20V370' stroke='#e4e4e4'/>");
        svg += &format!("<text x='{x}' y='390' text-anchor='middle'>{label}</text>\n");
    }
    for (power, label) in TIMES {
        let y = y(power.into());
        svg += &format!("<path d='M70 {y}H705' stroke='#e4e4e4'/>");
        svg += &format!("<text x='62' y='{}' text-anchor='end'>{label}</text>\n", y + 4.0);
    }
    let series = [
        ("spirv-opt -O", "#c8622b", theirs as fn(&Row) -> Duration),
        ("lapidary -O", "#1f6fb2", ours),
    ];
    for ((name, colour, time), top) in series.into_iter().zip([55, 75]) {
        let dot = |row: &Row| {
            let [size, time] = [row.bytes as f64, time(row).as_secs_f64()].map(f64::log10);
            format!("M{:.0} {:.0}h0", x(size), y(time))
        };
        let dots: String = rows.iter().map(dot).collect();
        svg += &format!(
            "<path d='M90 {}h0{dots}' stroke='{colour}' stroke-width='4' stroke-linecap='round'/>\
             <text x='100' y='{top}'>{name}</text>\n",
            top - 4
        );
    }
    svg + "</svg>\n"
}
