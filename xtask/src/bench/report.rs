//! The tables of our sizes and our speed at `-O`.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use lapidary_conformance::size::Size;

use super::optimise::Row;
use super::tables::{Page, mean_ratio, speeds, table};
use super::{SMALL, family};

/// A heading, and how to work out its cell from some rows.
type Column<'a> = (&'a str, &'a dyn Fn(&[&Row]) -> String);

/// Rows that share a line of a table, and its name.
type Set<'a> = (&'a str, Vec<&'a Row<'a>>);

/// Ours to spirv-opt's at the same level.
const SIZES: [Column; 5] = [
    ("`-O`: instructions", &|rows| instructions(rows, |row| [row.speed, row.their_speed])),
    ("Bytes", &|rows| bytes(rows, |row| [row.speed, row.their_speed])),
    ("`-O --inline=all`: instructions", &|rows| {
        instructions(rows, |row| [row.inlined, row.their_speed])
    }),
    ("`-Os`: instructions", &|rows| instructions(rows, |row| [row.small, row.their_small])),
    ("Bytes", &|rows| bytes(rows, |row| [row.small, row.their_small])),
];

/// Prints our figures, then those against spirv-opt: first by family, and then as the page has them.
pub fn print(rows: &[Row], page: Page) -> Result<()> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    rows.iter().for_each(|row| families.entry(family(&row.input.name)).or_default().push(row));
    let families = Vec::from_iter(families);
    let mut wholes = vec![("All modules", rows.iter().collect())];
    wholes.push(("Under 10 KB", Vec::from_iter(rows.iter().filter(|row| row.bytes < SMALL))));
    wholes.retain(|(_, rows)| !rows.is_empty());

    println!("lapidary. Times are processor time; sizes are output / input.\n");
    let own: [Column; _] = [
        ("modules", &|rows| rows.len().to_string()),
        ("-O ns/inst", &|rows| per_instruction(rows)),
        ("-O insts", &|rows| instructions(rows, |row| [row.speed, row.size])),
        ("-O most bytes", &|rows| most_growth(rows, |row| row.speed)),
        ("-Os most bytes", &|rows| most_growth(rows, |row| row.small)),
        ("slowest", &|rows| slowest(rows)),
    ];
    println!("{}", by_set(&[&families[..], &wholes].concat(), &own));
    println!("Sizes, as geometric means of ours / spirv-opt's at the same level.\n");
    print!("{}", by_set(&families, &SIZES));
    page.show("size", &by_set(&wholes, &SIZES))?;
    if rows[0].their_time.is_none() {
        return Ok(());
    }
    let times = |sets: &[Set]| {
        let pairs = |rows: &[&Row]| rows.iter().map(|row| [ours(row), theirs(row)]).collect();
        speeds(sets.iter().map(|(name, rows)| (*name, pairs(rows))))
    };
    print!("Speed at -O, as spirv-opt's time / ours.\n\n{}", times(&families));
    page.show("speed", &times(&wholes))
}

/// A line for each module: instructions and bytes of each form, then times.
pub fn tsv(rows: &[Row]) -> String {
    let forms = ["input", "O0", "O", "Os", "inline-all", "spirv-opt O", "spirv-opt Os"];
    let headings = forms.map(|form| format!("\t{form}\t{form} bytes")).concat();
    let mut text = format!("name{headings}\tO ns\tspirv-opt ns\n");
    for row in rows {
        let Row { size, round_trip, speed, small, inlined, their_speed, their_small, .. } = *row;
        text += &row.input.name;
        for size in [size, round_trip, speed, small, inlined, their_speed, their_small] {
            text += &format!("\t{}\t{}", size.instructions, size.bytes);
        }
        for time in [row.time].into_iter().chain(row.their_time) {
            text += &format!("\t{}", time.as_nanos());
        }
        text += "\n";
    }
    text
}

fn by_set(sets: &[Set], columns: &[Column]) -> String {
    let headings = [""].into_iter().chain(columns.iter().map(|it| it.0)).map(String::from);
    let line = |(name, rows): &Set| {
        [name.to_string()].into_iter().chain(columns.iter().map(|(_, cell)| cell(rows))).collect()
    };
    table([headings.collect()].into_iter().chain(sets.iter().map(line)).collect())
}

pub fn ours(row: &Row) -> Duration {
    row.time
}

pub fn theirs(row: &Row) -> Duration {
    row.their_time.expect("spirv-opt was timed on every module or on none")
}

fn per_instruction(rows: &[&Row]) -> String {
    let instructions: usize = rows.iter().map(|row| row.instructions).sum();
    let time: Duration = rows.iter().map(|row| row.time).sum();
    format!("{:.0}", time.as_nanos() as f64 / instructions as f64)
}

fn slowest(rows: &[&Row]) -> String {
    let row = rows.iter().max_by_key(|row| row.time).expect("a set has modules");
    format!("{} {:.1?}", row.input.name, row.time)
}

fn most_growth(rows: &[&Row], of: fn(&Row) -> Size) -> String {
    let ratios = rows.iter().map(|row| of(row).bytes as f64 / row.size.bytes as f64);
    format!("{:.3}", ratios.fold(0.0, f64::max))
}

fn instructions(rows: &[&Row], pair: fn(&Row) -> [Size; 2]) -> String {
    mean_ratio(rows.iter().map(|row| pair(row).map(|size| size.instructions)))
}

fn bytes(rows: &[&Row], pair: fn(&Row) -> [Size; 2]) -> String {
    mean_ratio(rows.iter().map(|row| pair(row).map(|size| size.bytes)))
}
