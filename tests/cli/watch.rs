//! `run --watch`.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::onehp;

/// Ends the command even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn answers_after_each_save_and_outlives_broken_files() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    save("s.toml", "steps_file = 't.csv'\nhero.max_hp = 100");

    let (reader, writer) = io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_onehp"));
    command.args(["run", "s.toml", "--watch", "--json"]).current_dir(folder.path());
    let _running = Running(command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap());
    drop(command);
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let sees = |part: &str| {
        for wanted in [part, "Watching"] {
            while !lines.recv_timeout(Duration::from_secs(60)).expect(wanted).contains(wanted) {}
        }
    };

    sees("cannot read t.csv");
    save("t.csv", "damage\n10\n");
    sees("\"hp\":90");
    save("t.csv", "damage\n\"2");
    sees("never closed");
    // As editors save: another file takes its name.
    save("new", "damage\n25\n");
    fs::rename(folder.path().join("new"), folder.path().join("t.csv")).unwrap();
    sees("\"hp\":75");
    save("s.toml", "steps_file = 't.csv'\n[hero");
    sees("not valid TOML");
    save("s.toml", "steps_file = 't.csv'\nhero.max_hp = 50");
    sees("\"hp\":25");
}

#[test]
fn standard_input_cannot_be_watched() {
    onehp("run - --watch", "").refuses(&["--watch needs a file"]);
    onehp("run examples/monsters.csv --hero - --watch", "").refuses(&["--watch needs a file"]);
}
