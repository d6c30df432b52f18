//! Markdown tables, the statistics in them, and their places in `docs/performance.md`.

use std::time::Duration;

use anyhow::{Context, Result};
use lapidary_judges::files;

/// Our time and another tool's.
pub type Pair = [Duration; 2];

/// So many modules are left out of the second total.
const SLOWEST: usize = 10;

/// Where the tables go that the documentation shows.
#[derive(Clone, Copy)]
pub struct Page {
    /// Whether they go into it, besides being printed.
    pub is_written: bool,
}

impl Page {
    /// The table's place lies between the lines `<!-- bench: NAME -->` and `<!-- end -->`.
    pub fn show(self, name: &str, table: &str) -> Result<()> {
        println!("\n{table}");
        if !self.is_written {
            return Ok(());
        }
        let path = files::root().join("docs/performance.md");
        let text = with_table(&files::read_text(&path)?, name, table);
        files::write(&path, text.with_context(|| format!("no place for {name}"))?.as_bytes())
    }
}

fn with_table(text: &str, name: &str, table: &str) -> Option<String> {
    let marker = format!("<!-- bench: {name} -->\n");
    let (before, rest) = text.split_once(&marker)?;
    Some([before, &marker, table, &rest[rest.find("<!-- end -->")?..]].concat())
}

/// Lines of equally many cells. The first holds the headings.
pub fn table(mut lines: Vec<Vec<String>>) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<_> = (0..lines[0].len()).filter_map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |line: &Vec<String>| {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("| {cell:width$} "));
        cells.collect::<String>() + "|\n"
    };
    lines.iter().map(line).collect()
}

/// A line for each named set of times, unless it is empty.
pub fn speeds<'a>(sets: impl IntoIterator<Item = (&'a str, Vec<Pair>)>) -> String {
    let headings = [
        "",
        "Shaders",
        "Our median",
        "Theirs",
        "Median ratio",
        "Its quartiles",
        "In total",
        "Without their slowest ten",
    ];
    let line = |(name, mut pairs): (&str, Vec<Pair>)| {
        pairs.sort_by_key(|&[_, theirs]| theirs);
        let middle = |tool: usize| median(pairs.iter().map(|it| it[tool].as_secs_f64()).collect());
        let ratios = Vec::from_iter(pairs.iter().map(|it| it[1].div_duration_f64(it[0])));
        let [low, half, high] = [0.25, 0.5, 0.75].map(|share| quantile(ratios.clone(), share));
        vec![
            name.into(),
            pairs.len().to_string(),
            format!("{:.2} ms", middle(0) * 1e3),
            format!("{:.2} ms", middle(1) * 1e3),
            format!("**{half:.1}**"),
            format!("{low:.1} to {high:.1}"),
            totals(&pairs),
            totals(&pairs[..pairs.len().saturating_sub(SLOWEST)]),
        ]
    };
    let lines = sets.into_iter().filter(|(_, pairs)| !pairs.is_empty()).map(line);
    table([headings.map(String::from).into()].into_iter().chain(lines).collect())
}

fn totals(pairs: &[Pair]) -> String {
    if pairs.is_empty() {
        return String::new();
    }
    let [ours, theirs] = [0, 1].map(|tool| pairs.iter().map(|it| it[tool]).sum::<Duration>());
    format!("{:.1} ({ours:.1?} and {theirs:.1?})", theirs.div_duration_f64(ours))
}

/// The geometric mean.
pub fn mean_ratio(pairs: impl ExactSizeIterator<Item = [usize; 2]>) -> String {
    let count = pairs.len() as f64;
    let logarithms = pairs.map(|[above, below]| (above as f64 / below as f64).ln());
    format!("{:.3}", (logarithms.sum::<f64>() / count).exp())
}

pub fn median(values: Vec<f64>) -> f64 {
    quantile(values, 0.5)
}

/// It interpolates between neighbours.
fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let at = share * (values.len() - 1) as f64;
    let [below, above] = [at.floor(), at.ceil()].map(|at| values[at as usize]);
    below + (above - below) * at.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn averages() {
        assert_eq!(mean_ratio([[1, 2], [8, 1]].into_iter()), "2.000");
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
        assert_eq!(quantile(vec![9.0, 1.0, 2.0, 4.0], 0.25), 1.75);
    }

    #[test]
    fn the_second_total_leaves_out_their_slowest() {
        let pairs = (1..=12).rev().map(|theirs| [1, theirs].map(Duration::from_secs));
        let table = speeds([("all", pairs.collect()), ("none", Vec::new())]);
        assert!(table.contains("6.5 (12.0s and 78.0s) | 1.5 (2.0s and 3.0s)"), "{table}");
        assert!(!table.contains("none"));
    }

    #[test]
    fn only_the_named_table_is_replaced() {
        let page = |b| {
            format!("<!-- bench: a -->\nA\n<!-- end -->\n<!-- bench: b -->\n{b}<!-- end -->\nText")
        };
        assert_eq!(with_table(&page("old\n"), "b", "new\n"), Some(page("new\n")));
        assert_eq!(with_table(&page(""), "c", "new\n"), None);
    }
}
