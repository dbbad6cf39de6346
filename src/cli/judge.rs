//! `onehp judge`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Ending, Output, Status, files, notices};
use crate::error::{Error, Result};
use crate::judge::{Input, Problem, Solution};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print exactly what the judge expects
    Solve {
        problem: Problem,
        /// The judge's input; - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Accept any right answer, or say where a wrong one goes wrong
    Verify {
        problem: Problem,
        /// The file with the judge's input
        input: PathBuf,
        /// The file with the answer; - for standard input
        answer: PathBuf,
    },
    /// Print the judge's input as a TOML scenario
    Convert {
        problem: Problem,
        /// The judge's input; - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
}

pub fn main(command: &Command, output: &mut Output) -> Ending {
    match command {
        Command::Solve { problem, file } => {
            let (solution, notice) = problem.solve(&files::name(file), &files::read(file)?)?;
            notices(notice);
            if output.json {
                return output.answer(|| solution_json(*problem, &solution), String::new);
            }
            solution.write(&mut output.out)?;
            Ok(Status::Answered)
        }
        Command::Verify { problem, input, answer } => {
            if files::is_stdin(input) && files::is_stdin(answer) {
                return Err(Error::invalid("the input and the answer cannot both be standard input").into());
            }
            let mistake = read(*problem, input)?.verify(&files::read(answer)?)?;
            let json = || json!({ "passed": mistake.is_none(), "reason": mistake.as_ref().map(ToString::to_string) });
            output.answer(json, || {
                mistake.as_ref().map_or("Right.\n".to_owned(), |mistake| format!("Wrong: {mistake}.\n"))
            })?;
            Ok(if mistake.is_none() { Status::Answered } else { Status::CheckFailed })
        }
        Command::Convert { problem, file } => {
            let scenario = read(*problem, file)?.scenario()?;
            output.answer(|| crate::render::json::scenario(&scenario), || scenario.to_toml())
        }
    }
}

fn read(problem: Problem, path: &Path) -> Result<Input> {
    let (input, notice) = problem.read(&files::name(path), &files::read(path)?)?;
    notices(notice);
    Ok(input)
}

fn solution_json(problem: Problem, solution: &Solution) -> serde_json::Value {
    let answer = match solution {
        Solution::Number(number) => json!(number),
        Solution::Order(moves) => json!(moves),
    };
    json!({ "problem": problem.name(), "answer": answer })
}
