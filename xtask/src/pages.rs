//! `cargo xtask pages`: drives the pages of `explain` and `report` in headless Chromium.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use lapidary_judges::{self as judges, files};

const NAME: &str = "</script><img src=x>";
/// What a user would do, as a script that ends by setting the page's title.
const VISITS: &str = include_str!("pages.js");

#[derive(clap::Args)]
pub struct Args {
    /// The `lapidary` program to test.
    program: PathBuf,
    /// Also open the page of this module, and say how long that took.
    #[arg(long, value_name = "FILE")]
    large: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = files::scratch("pages");
    let lapidary = |flags: &[&str]| {
        judges::output(Command::new(args.program.canonicalize()?).args(flags).current_dir(&folder))
    };
    let shader = include_str!("pages.lir").replace("NAME", NAME);
    files::write(&folder.join("a.lir"), shader.as_bytes())?;
    lapidary(&["explain", "a.lir", "--html", "explain.html"])?;
    visit(&folder.join("explain.html"), "explain")?;

    let stats = |size| serde_json::json!({"version": 1, "shaders": [{"name": NAME, "instructions": size}, {"name": "b", "instructions": 9}]});
    files::write(&folder.join("a.json"), stats(40).to_string().as_bytes())?;
    files::write(&folder.join("b.json"), stats(30).to_string().as_bytes())?;
    lapidary(&["report", "a.json", "b.json", "--html", "report.html"])?;
    visit(&folder.join("report.html"), "report")?;

    if let Some(large) = &args.large {
        lapidary(&["explain", &large.canonicalize()?.to_string_lossy(), "--html", "large.html"])?;
        visit(&folder.join("large.html"), "timed")?;
    }
    Ok(())
}

fn visit(page: &Path, how: &str) -> Result<()> {
    let script = format!("<script>\n{VISITS}\nvisit({how});</script>\n");
    files::write(page, &[files::read(page)?, script.into_bytes()].concat())?;
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--window-size=1400,860",
        "--dump-dom",
    ]);
    let dom = String::from_utf8(judges::output(chromium.arg(page))?)?;
    let title =
        dom.split_once("<title>").and_then(|it| it.1.split_once("</title>")).context("no title")?.0;
    println!("{}: {title}", page.display());
    ensure!(title.starts_with("passed"), "the page is wrong");
    Ok(())
}
