//! Runs the built command.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// Runs `onehp` in `folder` with the shell-like words of `args`, feeding it `input`.
pub fn onehp_in(folder: &Path, args: &str, input: impl AsRef<[u8]>) -> Ran {
    launch(Command::new(env!("CARGO_BIN_EXE_onehp")).current_dir(folder), args, input)
}

/// Runs `onehp` in the root of the project, on so many `threads`.
pub fn onehp_on(threads: usize, args: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_onehp"));
    launch(command.current_dir(env!("CARGO_MANIFEST_DIR")).env("RAYON_NUM_THREADS", threads.to_string()), args, "")
}

fn launch(command: &mut Command, args: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut words = shlex::split(args).expect("balanced quotes");
    // `judge` would follow the developer's locale, which on some systems no variable overrides.
    if args.starts_with("judge ") && !args.contains("--lang") {
        words.insert(1, "--lang=en".to_owned());
    }
    run(command.args(words), input)
}

/// Runs `command` as it is, feeding it `input`.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the command starts");
    let (mut stdin, input) = (child.stdin.take().expect("a pipe"), input.as_ref().to_owned());
    // The command may end without reading its input.
    let feeder = std::thread::spawn(move || drop(stdin.write_all(&input)));
    let output = child.wait_with_output().expect("the command ends");
    feeder.join().expect("the input is written");
    let text = |bytes| String::from_utf8(bytes).expect("UTF-8 output");
    Ran { status: output.status.code().expect("no signal"), out: text(output.stdout), err: text(output.stderr) }
}

/// Runs `onehp` in the root of the project.
pub fn onehp(args: &str, input: impl AsRef<[u8]>) -> Ran {
    onehp_in(Path::new(env!("CARGO_MANIFEST_DIR")), args, input)
}

impl Ran {
    /// Standard output of a command that must have answered.
    #[track_caller]
    pub fn answer(&self) -> &str {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        &self.out
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.answer()).expect("JSON output")
    }

    /// The JSON without its notices, which are about how the input was written.
    #[track_caller]
    pub fn figures(&self) -> serde_json::Value {
        let mut json = self.json();
        json["notices"].take();
        json
    }

    /// Asserts exit status 2, no answer, and a message with each of `parts`.
    #[track_caller]
    pub fn refuses(&self, parts: &[&str]) {
        assert_eq!((self.status, &*self.out), (2, ""), "{}", self.err);
        for part in parts {
            assert!(self.err.contains(part), "{part:?} is not in:\n{}", self.err);
        }
    }
}
