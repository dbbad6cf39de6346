//! `onehp completions` and `onehp man`, both made from the definitions of the arguments.

use std::io;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use serde_json::json;

use super::{Cli, Ending, Output};

pub fn completions(shell: Shell, output: &mut Output) -> Ending {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "onehp", &mut script);
    let script = String::from_utf8_lossy(&script);
    output.answer(|| json!({ "shell": shell.to_string(), "script": script }), || script.to_string())
}

/// One page, with a section for each command.
pub fn man(output: &mut Output) -> Ending {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned();
    sections(&command, &mut page)?;
    if let Some(status) = command.get_after_help() {
        page += &format!(".SH NOTES\n{status}\n");
    }
    output.answer(|| json!({ "page": page }), || page.clone())
}

fn sections(parent: &Command, page: &mut String) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        if command.has_subcommands() {
            sections(command, page)?;
            continue;
        }
        let (man, mut section) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut section)?;
        man.render_synopsis_section(&mut section)?;
        man.render_options_section(&mut section)?;
        let title = command.get_bin_name().unwrap_or(command.get_name()).to_uppercase();
        let section = String::from_utf8_lossy(&section).replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ");
        *page += &format!(".SH \"{title}\"\n{section}");
    }
    Ok(())
}
