//! `lapidary completions` and `lapidary manual`, which describe the program to a shell and to `man`.

use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::output;

pub fn completions(mut program: clap::Command, shell: Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "lapidary", &mut script);
    output::print(&String::from_utf8(script)?).map(|()| ExitCode::SUCCESS)
}

/// One page, with a section for each subcommand.
pub fn manual(program: clap::Command) -> Result<ExitCode> {
    let (mut program, mut page) = (program.disable_help_subcommand(true), Vec::new());
    program.build();
    let man = Man::new(program.clone());
    for section in [Man::render_title, Man::render_name_section, Man::render_synopsis_section] {
        section(&man, &mut page)?;
    }
    let mut page = String::from_utf8(page)?;
    for command in program.get_subcommands() {
        let (man, mut part) = (Man::new(command.clone()), Vec::new());
        for section in [
            Man::render_synopsis_section,
            Man::render_description_section,
            Man::render_options_section,
        ] {
            section(&man, &mut part)?;
        }
        page += &format!(".SH \"LAPIDARY {}\"\n", command.get_name().to_uppercase());
        page += &String::from_utf8(part)?.replace(".SH ", ".SS ");
    }
    output::print(&page).map(|()| ExitCode::SUCCESS)
}
