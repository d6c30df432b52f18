//! The benchmark's tables, as Markdown.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::size::Size;
use super::{Measure, Row, peak_memory};

/// A heading, and how to work out its cell from a family's rows.
type Column<'a> = (&'a str, &'a dyn Fn(&[&Row]) -> Result<String>);

/// Prints our figures, then those against spirv-opt if it ran.
pub fn print(rows: &[Row]) -> Result<()> {
    ensure!(!rows.is_empty(), "no module could be measured");
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        let family = row.input.name.split_once('/').map_or(".", |(family, _)| family);
        families.entry(family).or_default().push(row);
    }
    let mut families: Vec<_> = families.into_iter().collect();
    families.push(("all", rows.iter().collect()));

    println!("lapidary. Times are processor time; sizes are geometric means of output / input.\n");
    table(
        &families,
        &[
            ("modules", &|rows| Ok(rows.len().to_string())),
            ("-O0 ns/inst", &|rows| Ok(per_instruction(rows, |row| row.round_trip))),
            ("-O ns/inst", &|rows| Ok(per_instruction(rows, |row| row.speed))),
            ("-O total", &|rows| Ok(format!("{:.1?}", total(rows, |row| row.speed)))),
            ("peak MB", &|rows| Ok(format!("{:.0}", peak_memory(rows)? as f64 / 1e6))),
            ("-O0 insts", &|rows| Ok(instructions(rows, |row| [row.round_trip.size, row.size]))),
            ("-O insts", &|rows| Ok(instructions(rows, |row| [row.speed.size, row.size]))),
            ("-Os insts", &|rows| Ok(instructions(rows, |row| [row.small, row.size]))),
            ("slowest", &|rows| Ok(slowest(rows, |row| row.speed))),
        ],
    )?;
    if rows[0].theirs.is_none() {
        return Ok(());
    }

    println!("\nAgainst spirv-opt -O. Sizes are geometric means of ours / theirs.\n");
    let speed_up =
        |rows: &[&Row]| total(rows, theirs).div_duration_f64(total(rows, |row| row.speed));
    table(
        &families,
        &[
            ("median speed-up", &|rows| {
                Ok(format!("{:.1}", median(rows.chunks(1).map(speed_up).collect())))
            }),
            ("total speed-up", &|rows| Ok(format!("{:.1}", speed_up(rows)))),
            ("-O insts", &|rows| Ok(instructions(rows, |row| [row.speed.size, theirs(row).size]))),
            ("-O bytes", &|rows| Ok(bytes(rows, |row| [row.speed.size, theirs(row).size]))),
            ("-Os insts", &|rows| Ok(instructions(rows, |row| [row.small, theirs(row).size]))),
            ("-Os bytes", &|rows| Ok(bytes(rows, |row| [row.small, theirs(row).size]))),
            ("--inline=all insts", &|rows| {
                Ok(instructions(rows, |row| [row.inlined, theirs(row).size]))
            }),
            ("their total", &|rows| Ok(format!("{:.1?}", total(rows, theirs)))),
            ("their slowest", &|rows| Ok(slowest(rows, theirs))),
        ],
    )
}

/// A line for each module.
pub fn tsv(rows: &[Row]) -> String {
    let mut text =
        "name\tinput\tO0\tO\tOs\tinline-all\tO0 ns\tO ns\tspirv-opt\tspirv-opt ns\n".to_owned();
    for Row { input, size, round_trip, speed, small, inlined, theirs, .. } in rows {
        let sizes = [size, &round_trip.size, &speed.size, small, inlined];
        let mut cells = sizes.map(|size| size.instructions as u128).to_vec();
        cells.extend([round_trip.time.as_nanos(), speed.time.as_nanos()]);
        cells.extend(
            theirs.iter().flat_map(|it| [it.size.instructions as u128, it.time.as_nanos()]),
        );
        let cells: String = cells.iter().map(|cell| format!("\t{cell}")).collect();
        text += &format!("{}{cells}\n", input.name);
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
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<_> = (0..=columns.len()).filter_map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    for line in lines {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        println!("{}|", cells.collect::<String>());
    }
    Ok(())
}

fn theirs(row: &Row) -> Measure {
    row.theirs.expect("spirv-opt ran on every module or on none")
}

fn total(rows: &[&Row], of: fn(&Row) -> Measure) -> Duration {
    rows.iter().map(|row| of(row).time).sum()
}

fn per_instruction(rows: &[&Row], of: fn(&Row) -> Measure) -> String {
    let instructions: usize = rows.iter().map(|row| row.instructions).sum();
    format!("{:.0}", total(rows, of).as_nanos() as f64 / instructions as f64)
}

fn slowest(rows: &[&Row], of: fn(&Row) -> Measure) -> String {
    let row = rows.iter().max_by_key(|row| of(row).time).expect("a family has modules");
    format!("{} {:.1?}", row.input.name, of(row).time)
}

fn instructions(rows: &[&Row], pair: fn(&Row) -> [Size; 2]) -> String {
    mean_ratio(rows.iter().map(|row| pair(row).map(|size| size.instructions)))
}

fn bytes(rows: &[&Row], pair: fn(&Row) -> [Size; 2]) -> String {
    mean_ratio(rows.iter().map(|row| pair(row).map(|size| size.bytes)))
}

fn mean_ratio(pairs: impl ExactSizeIterator<Item = [usize; 2]>) -> String {
    let count = pairs.len() as f64;
    let logarithms = pairs.map(|[above, below]| (above as f64 / below as f64).ln());
    format!("{:.3}", (logarithms.sum::<f64>() / count).exp())
}

fn median(mut values: Vec<f64>) -> f64 {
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
