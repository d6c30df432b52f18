//! The checked-in lists of the tests that do not simply pass.
//!
//! Each check has a file of tab-separated lines: a test, its [`Status`], the message that the check
//! gave, and a reason that someone wrote. A check reports what became of every test that it runs.
//! The run fails if that is not what the list says, for better or for worse.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use lapidary_judges::files;

use crate::check::Check;

const HEADER: &str = "test\tstatus\tmessage\treason\n";

/// How many surprises of each check are printed.
const SHOWN: usize = 12;

/// The options that concern the lists.
#[derive(Default, clap::Args)]
#[group(id = "expectations")]
pub struct Args {
    /// Rewrite the expectations of the tests that run.
    #[arg(long)]
    pub bless: bool,
    /// The folder of expectations [default: crates/conformance/expected].
    #[arg(long, value_name = "DIR")]
    pub expected: Option<PathBuf>,
}

/// The ways in which a test falls short of a pass without being a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Status {
    /// lapidary refuses the module.
    Refused,
    /// lapidary hands the module back as it came.
    Unchanged,
    /// The judge can say nothing about it.
    Inconclusive,
    /// Another tool does not take our output.
    Rejected,
    /// We and the judge are at odds.
    Differs,
    /// A planted fault goes unnoticed.
    Missed,
    /// Its status varies from run to run, so any will do. No check reports this one.
    Flaky,
}

impl Status {
    /// The exception with the first line of `message`. Later lines hold particulars that may vary.
    pub fn because(self, message: impl Display) -> Exception {
        let text = message.to_string().replace('\t', " ");
        let (message, details) = text.split_once('\n').unwrap_or((&text, ""));
        Exception { status: self, message: message.trim().into(), details: details.into() }
    }

    /// Whether the message names only a symptom, which might be a fault of ours.
    fn needs_reason(self) -> bool {
        !matches!(self, Self::Refused | Self::Unchanged | Self::Inconclusive)
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("none is hidden").get_name())
    }
}

/// What became of a test that did not simply pass.
#[derive(Clone, Debug)]
pub struct Exception {
    pub status: Status,
    pub message: String,
    /// Printed with a surprise, and neither listed nor compared.
    details: String,
}

impl PartialEq for Exception {
    fn eq(&self, other: &Self) -> bool {
        (self.status, &self.message) == (other.status, &other.message)
    }
}

impl Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.status, self.message)?;
        self.details.lines().take(3).try_for_each(|line| write!(f, "\n        {line}"))
    }
}

/// One check's file, and what this run has found.
#[derive(Default)]
struct List {
    /// Each test's exception, and the reason for it.
    listed: BTreeMap<String, (Exception, String)>,
    found: BTreeMap<String, Option<Exception>>,
}

impl List {
    fn parse(text: &str) -> Result<Self> {
        let mut list = Self::default();
        let rows = text.strip_prefix(HEADER).context("the first line is not the header")?;
        for (number, line) in (2..).zip(rows.lines()) {
            let (test, status, message, reason) = match line.split('\t').collect::<Vec<_>>()[..] {
                [test, status, message] => (test, status, message, ""),
                [test, status, message, reason] => (test, status, message, reason),
                _ => bail!("line {number} does not have three or four columns"),
            };
            let Ok(status) = Status::from_str(status, false) else {
                bail!("line {number} has the unknown status `{status}`");
            };
            let entry = (status.because(message), reason.trim().into());
            let earlier = list.listed.insert(test.into(), entry);
            ensure!(earlier.is_none(), "line {number} lists {test} again");
        }
        Ok(list)
    }

    fn text(&self) -> String {
        let line = |(test, (Exception { status, message, .. }, reason)): (_, &(_, String))| {
            let separator = if reason.is_empty() { "" } else { "\t" };
            format!("{test}\t{status}\t{message}{separator}{reason}\n")
        };
        HEADER.to_owned() + &self.listed.iter().map(line).collect::<String>()
    }

    /// The tests that are not as listed. After a complete run, those include any that did not run.
    fn surprises(&self, is_complete: bool) -> Vec<String> {
        let is_surprise = |test: &&String| match (self.listed.get(*test), self.found.get(*test)) {
            (_, None) => is_complete,
            (Some((listed, _)), _) if listed.status == Status::Flaky => false,
            (listed, Some(found)) => listed.map(|it| &it.0) != found.as_ref(),
        };
        let tests: BTreeSet<_> = self.listed.keys().chain(self.found.keys()).collect();
        tests.into_iter().filter(is_surprise).cloned().collect()
    }

    fn describe(&self, test: &str) -> String {
        let show = |it: Option<&Exception>| it.map_or("a pass".into(), Exception::to_string);
        let found = self.found.get(test).map_or("no such test".into(), |it| show(it.as_ref()));
        let listed = show(self.listed.get(test).map(|it| &it.0));
        format!("{test}\n      expected {listed}\n      found    {found}")
    }

    /// Lists these tests as they were found. An old reason may not fit a new message, so it goes.
    fn bless(&mut self, tests: &[String]) {
        for test in tests {
            match self.found.get(test).cloned().flatten() {
                Some(found) => self.listed.insert(test.clone(), (found, String::new())),
                None => self.listed.remove(test),
            };
        }
    }

    fn unexplained(&self) -> impl Iterator<Item = &String> {
        let lacks =
            |(it, reason): &(Exception, String)| it.status.needs_reason() && reason.is_empty();
        self.listed.iter().filter(move |(_, entry)| lacks(entry)).map(|(test, _)| test)
    }
}

/// The lists of all checks.
pub struct Expectations {
    folder: PathBuf,
    blesses: bool,
    lists: Mutex<BTreeMap<Check, List>>,
}

impl Expectations {
    /// Reads the lists. A check that has no file expects every test to pass.
    pub fn load(args: &Args) -> Result<Self> {
        let own = || files::root().join("crates/conformance/expected");
        let (folder, mut lists) = (args.expected.clone().unwrap_or_else(own), BTreeMap::new());
        ensure!(args.bless || folder.is_dir(), "there is no folder {}", folder.display());
        for &check in Check::value_variants() {
            let path = folder.join(format!("{check}.tsv"));
            if path.exists() {
                let list = List::parse(&files::read_text(&path)?);
                lists.insert(check, list.with_context(|| path.display().to_string())?);
            }
        }
        Ok(Self { folder, blesses: args.bless, lists: Mutex::new(lists) })
    }

    /// Reports what became of a test: an exception, or else a pass.
    pub fn report(&self, check: Check, test: impl Into<String>, found: Option<Exception>) {
        let mut lists = self.lists.lock().expect("no holder panics");
        lists.entry(check).or_default().found.insert(test.into(), found);
    }

    /// Prints what is not as listed, or blesses it, and gives the number of faults that remain.
    ///
    /// `complete` holds the checks that ran every test that they have.
    pub fn finish(self, complete: &[Check]) -> Result<usize> {
        let (mut count, mut changed) = (0, false);
        for (check, mut list) in self.lists.into_inner().expect("no holder panics") {
            let path = self.folder.join(format!("{check}.tsv"));
            let (surprises, mut text) = (list.surprises(complete.contains(&check)), String::new());
            for test in surprises.iter().take(SHOWN) {
                writeln!(text, "    {}", list.describe(test))?;
            }
            if !surprises.is_empty() {
                let what = if self.blesses { "blessed in" } else { "not as listed in" };
                print!("\n{} tests are {what} {}\n{text}", surprises.len(), path.display());
                let all = surprises.iter().map(|test| list.describe(test) + "\n");
                let full = files::scratch(&format!("surprises/{check}.txt"));
                files::write(&full, all.collect::<String>().as_bytes())?;
                if surprises.len() > SHOWN {
                    println!("    and the rest of {}", full.display());
                }
                if self.blesses {
                    list.bless(&surprises);
                    files::write(&path, list.text().as_bytes())?;
                } else {
                    (count, changed) = (count + surprises.len(), true);
                }
            }
            for test in list.unexplained() {
                println!("{}: write the reason for {test}", path.display());
                count += 1;
            }
        }
        if changed {
            println!("\nIf these changes are intended, run the same command with --bless.");
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: &str = "a\trefused\tno doubles\n\
        b\tdiffers\tanother number\tthe driver is wrong\n\
        c\tflaky\tit may crash\tit reads through a wild pointer\n";

    /// Runs `found` against [`ROWS`]. Gives the number of faults, and the rows afterwards.
    fn run(bless: bool, is_complete: bool, found: &[(&str, Option<Exception>)]) -> (usize, String) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("dxbc.tsv");
        std::fs::write(&path, format!("{HEADER}{ROWS}")).unwrap();
        let lists = Expectations::load(&Args { bless, expected: Some(folder.path().into()) });
        let lists = lists.unwrap();
        found.iter().for_each(|(test, found)| lists.report(Check::Dxbc, *test, found.clone()));
        let count = lists.finish(if is_complete { &[Check::Dxbc] } else { &[] }).unwrap();
        (count, files::read_text(&path).unwrap().replace(HEADER, ""))
    }

    #[test]
    fn a_change_either_way_is_a_fault() {
        let refused = |message| Some(Status::Refused.because(message));
        for (test, found, faults) in [
            ("a", refused("no doubles\nat line 3"), 0),
            ("a", refused("no halves"), 1),
            ("a", Some(Status::Inconclusive.because("no doubles")), 1),
            ("a", None, 1),
            ("c", None, 0),
            ("c", refused("no doubles"), 0),
            ("d", None, 0),
            ("d", refused("no doubles"), 1),
        ] {
            let outcome = run(false, false, &[(test, found.clone())]);
            assert_eq!(outcome, (faults, ROWS.into()), "{test} {found:?}");
        }
    }

    #[test]
    fn only_a_complete_run_misses_a_listed_test() {
        assert_eq!(run(false, false, &[]).0, 0);
        assert_eq!(run(false, true, &[]).0, 3);
        assert_eq!(run(true, true, &[]), (0, String::new()));
    }

    #[test]
    fn blessing_changes_only_the_tests_that_ran() {
        let found = [("a", None), ("d", Some(Status::Unchanged.because("too new")))];
        let rows = ROWS.replace("a\trefused\tno doubles\n", "") + "d\tunchanged\ttoo new\n";
        assert_eq!(run(true, false, &found), (0, rows));
    }

    #[test]
    fn blessing_gives_no_reason() {
        let differs = |message| [("b", Some(Status::Differs.because(message)))];
        assert_eq!(run(true, false, &differs("another number")), (0, ROWS.into()));
        let rows = ROWS.replace("another number\tthe driver is wrong", "another type");
        assert_eq!(run(true, false, &differs("another type")), (1, rows));
    }

    #[test]
    fn a_malformed_list_is_an_error() {
        for (rows, complaint) in [
            ("a\trefused\n", "columns"),
            ("a\tfine\tyes\n", "unknown status"),
            ("a\trefused\tno\na\trefused\tno\n", "line 3 lists a again"),
        ] {
            let error = List::parse(&format!("{HEADER}{rows}")).err().unwrap();
            assert!(error.to_string().contains(complaint), "{error}");
        }
    }

    #[test]
    fn the_checked_in_lists_give_their_reasons() {
        assert_eq!(Expectations::load(&Args::default()).unwrap().finish(&[]).unwrap(), 0);
    }
}
