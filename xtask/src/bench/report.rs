//! The benchmark's tables, as Markdown.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use lapidary_conformance::size::Size;

use super::{Row, peak_memory};

/// A heading, and how to work out its cell from a family's rows.
type Column<'a> = (&'a str, &'a dyn Fn(&[&Row]) -> Result<String>);

/// Prints our figures, then those against spirv-opt if it ran.
pub fn print(rows: &[Row], library: &Path) -> Result<()> {
    ensure!(!rows.is_empty(), "no module could be measured");
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        let family = row.input.name.split_once('/').map_or(".", |(family, _)| family);
        families.entry(family).or_default().push(row);
    }
    let mut families: Vec<_> = families.into_iter().collect();
    families.push(("under 10 KB", rows.iter().filter(|row| row.bytes < 10_000).collect()));
    families.retain(|(_, rows)| !rows.is_empty());
    families.push(("all", rows.iter().collect()));

    println!("lapidary. Times are processor time; sizes are output / input.\n");
    table(
        &families,
        &[
            ("modules", &|rows| Ok(rows.len().to_string())),
            ("-O0 ns/inst", &|rows| Ok(per_instruction(rows, |row| row.round_trip.time))),
            ("-O ns/inst", &|rows| Ok(per_instruction(rows, ours))),
            ("-O total", &|rows| Ok(format!("{:.1?}", total(rows, ours)))),
            ("peak MB", &|rows| Ok(format!("{:.0}", peak_memory(rows, library)? as f64 / 1e6))),
            ("-O insts", &|rows| Ok(instructions(rows, |row| [row.speed.size, row.size]))),
            ("-O most bytes", &|rows| Ok(most_growth(rows, |row| row.speed.size))),
            ("-Os most bytes", &|rows| Ok(most_growth(rows, |row| row.small))),
            ("slowest", &|rows| Ok(slowest(rows, ours))),
        ],
    )?;

    println!("\nSizes, as geometric means of ours / spirv-opt's at the same level.\n");
    table(
        &families,
        &[
            ("-O insts", &|rows| Ok(instructions(rows, |row| [row.speed.size, row.their_speed]))),
            ("-O bytes", &|rows| Ok(bytes(rows, |row| [row.speed.size, row.their_speed]))),
            ("--inline=all insts", &|rows| {
                Ok(instructions(rows, |row| [row.inlined, row.their_speed]))
            }),
            ("-Os insts", &|rows| Ok(instructions(rows, |row| [row.small, row.their_small]))),
            ("-Os bytes", &|rows| Ok(bytes(rows, |row| [row.small, row.their_small]))),
        ],
    )?;
    if rows[0].their_time.is_none() {
        return Ok(());
    }

    println!("\nSpeed at -O, as spirv-opt's time / ours.\n");
    let speed_up = |rows: &[&Row]| total(rows, theirs).div_duration_f64(total(rows, ours));
    table(
        &families,
        &[
            ("median", &|rows| {
                Ok(format!("{:.1}", median(rows.chunks(1).map(speed_up).collect())))
            }),
            ("total", &|rows| Ok(format!("{:.1}", speed_up(rows)))),
            ("their total", &|rows| Ok(format!("{:.1?}", total(rows, theirs)))),
            ("their slowest", &|rows| Ok(slowest(rows, theirs))),
        ],
    )
}

/// A line for each module: instructions and bytes of each form, then times.
pub fn tsv(rows: &[Row]) -> String {
    let forms = ["input", "O0", "O", "Os", "inline-all", "spirv-opt O", "spirv-opt Os"];
    let headings = forms.map(|form| format!("\t{form}\t{form} bytes")).concat();
    let mut text = format!("name{headings}\tO0 ns\tO ns\tspirv-opt ns\n");
    for row in rows {
        let Row { size, round_trip, speed, small, inlined, their_speed, their_small, .. } = *row;
        text += &row.input.name;
        for size in [size, round_trip.size, speed.size, small, inlined, their_speed, their_small] {
            text += &format!("\t{}\t{}", size.instructions, size.bytes);
        }
        for time in [round_trip.time, speed.time].into_iter().chain(row.their_time) {
            text += &format!("\t{}", time.as_nanos());
        }
        text += "\n";
    }
    text
}

fn table(families: &[(&str, Vec<&Row>)], columns: &[Column]) -> Result<()> {
    let mut lines = vec![vec!["family".to_owned()]];
    lines[0].extend(columns.iter().map(|&(heading, _)| heading.to_owned()));
    for (family, rows) in families {
        let cells = columns.iter().map(|(_, cell)| cell(rows));
        lines.push([Ok(family.to_string())].into_iter().chain(cells).collect::<Result<_>>()?);
    }
    print_table(lines);
    Ok(())
}

/// Prints lines of equally many cells. The first holds the headings.
pub fn print_table(mut lines: Vec<Vec<String>>) {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<_> = (0..lines[0].len()).filter_map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    for line in lines {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        println!("{}|", cells.collect::<String>());
    }
}

pub fn ours(row: &Row) -> Duration {
    row.speed.time
}

pub fn theirs(row: &Row) -> Duration {
    row.their_time.expect("spirv-opt was timed on every module or on none")
}

fn total(rows: &[&Row], of: fn(&Row) -> Duration) -> Duration {
    rows.iter().map(|row| of(row)).sum()
}

fn per_instruction(rows: &[&Row], of: fn(&Row) -> Duration) -> String {
    let instructions: usize = rows.iter().map(|row| row.instructions).sum();
    format!("{:.0}", total(rows, of).as_nanos() as f64 / instructions as f64)
}

fn slowest(rows: &[&Row], of: fn(&Row) -> Duration) -> String {
    let row = rows.iter().max_by_key(|row| of(row)).expect("a family has modules");
    format!("{} {:.1?}", row.input.name, of(row))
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

pub fn mean_ratio(pairs: impl ExactSizeIterator<Item = [usize; 2]>) -> String {
    let count = pairs.len() as f64;
    let logarithms = pairs.map(|[above, below]| (above as f64 / below as f64).ln());
    format!("{:.3}", (logarithms.sum::<f64>() / count).exp())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn averages() {
        assert_eq!(mean_ratio([[1, 2], [8, 1]].into_iter()), "2.000");
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
    }
}
