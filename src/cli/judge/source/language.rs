//! The languages of source files, and the programs that compile or run them.

use std::env;
use std::path::{Path, PathBuf};

use crate::cli::output::refusal;
use crate::text::quoted;
use onehp::Error;
use onehp::catalogue::{Argument, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    C,
    Cpp,
    Java,
    JavaScript,
    Rust,
}

impl Language {
    /// The language that the end of a file's name stands for.
    pub fn of(file: &Path) -> Result<Self, Error> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "py" => Ok(Self::Python),
            "c" => Ok(Self::C),
            "cpp" | "cc" | "cxx" | "c++" => Ok(Self::Cpp),
            "java" => Ok(Self::Java),
            "js" | "cjs" | "mjs" => Ok(Self::JavaScript),
            "rs" => Ok(Self::Rust),
            _ => {
                let message = phrase!("unknown-extension", file = quoted(&file.to_string_lossy()));
                Err(refusal(message).with_help_phrase(phrase!("unknown-extension-help")))
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Java => "Java",
            Self::JavaScript => "JavaScript",
            Self::Rust => "Rust",
        }
    }

    /// The installed compiler or interpreter.
    pub fn compiler(self) -> Result<PathBuf, Error> {
        self.find_tool(match self {
            // On Windows, `python3` is usually a link to the app store.
            Self::Python if cfg!(windows) => &["py", "python", "python3"],
            Self::Python => &["python3", "python", "pypy3"],
            Self::C => &["gcc", "cc", "clang"],
            Self::Cpp => &["g++", "c++", "clang++"],
            Self::Java => &["javac"],
            Self::JavaScript => &["node", "nodejs"],
            Self::Rust => &["rustc"],
        })
    }

    /// The first of `names` that is on the search path.
    fn find_tool(self, names: &[&str]) -> Result<PathBuf, Error> {
        let search_path = env::var_os("PATH").unwrap_or_default();
        for name in names {
            for folder in env::split_paths(&search_path) {
                let tool = folder.join(format!("{name}{}", env::consts::EXE_SUFFIX));
                // Tools are started in another folder, where a relative path would lead nowhere.
                if tool.is_file()
                    && let Ok(tool) = std::path::absolute(tool)
                {
                    return Ok(tool);
                }
            }
        }
        let either = |first: Argument, &second: &&str| phrase!("either", first, second).into();
        let tools = names[1..].iter().fold(names[0].into(), either);
        let message = phrase!("no-compiler", language = self.name(), tools);
        Err(refusal(message).with_help_phrase(phrase!("no-compiler-help")))
    }
}

/// The `java` beside `javac`. The first on the search path may be too old for what `javac` writes.
pub fn java_launcher() -> Result<PathBuf, Error> {
    let beside = Language::Java.compiler()?.with_file_name(format!("java{}", env::consts::EXE_SUFFIX));
    if beside.is_file() { Ok(beside) } else { Language::Java.find_tool(&["java"]) }
}
