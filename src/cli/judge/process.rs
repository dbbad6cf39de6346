//! Runs a program or a compiler once, within limits of time and output, and leaves nothing running.
//!
//! Its standard streams are files, as on a judge. A file never waits for its other end, and has the
//! size that fast readers ask for. With a pipe, Node.js would lose all but the start of a long
//! answer that is followed by `process.exit()`.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use crate::cli::output::refusal;
use crate::text::quoted;
use onehp::Error;
use onehp::catalogue::phrase;

/// Ten times the longest right answer.
pub const MAX_OUTPUT: u64 = 16 << 20;
/// How much of the end of standard error is kept.
const KEPT_STDERR: u64 = 64 << 10;
/// The stack that programs get. Judges limit a stack only by the memory, so a right program may
/// recurse once for each of 200,000 moves, or keep its arrays in `main`.
pub const STACK_BYTES: u64 = 512 << 20;

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success,
    Crash(ExitStatus),
    TimeOut,
    /// It printed more than [`MAX_OUTPUT`].
    TooMuchOutput,
}

/// What a process did.
#[derive(Clone, Debug)]
pub struct Execution {
    pub exit: Exit,
    pub stdout: Vec<u8>,
    /// Only the end, if there was much.
    pub stderr: Vec<u8>,
    pub time: Duration,
}

/// Why work with processes ended without a result.
#[derive(Debug)]
pub enum Stop {
    /// The user pressed Ctrl-C, or a time for optional work ran out.
    Interrupted,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        let folder = std::env::temp_dir().display().to_string();
        Self::Failed(refusal(phrase!("cannot-use-folder", folder, reason = error.to_string())))
    }
}

/// Runs `command` on `input` for at most `limit`. `interrupted` is asked many times a second.
pub fn run(
    mut command: Command,
    input: &str,
    limit: Duration,
    interrupted: impl Fn() -> bool,
) -> Result<Execution, Stop> {
    let stdout = output_file()?;
    let stderr = output_file()?;
    command.stdin(input_file(input)?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    // With this set, Node.js puts colour codes around the numbers that it prints.
    command.env_remove("FORCE_COLOR");
    let mut group = ProcessGroup::start(&mut command).map_err(|error| cannot_start(&command, &error))?;
    let start = Instant::now();
    let exit = loop {
        if interrupted() {
            return Err(Stop::Interrupted);
        }
        match group.leader.try_wait()? {
            Some(status) if status.success() => break Exit::Success,
            Some(status) => break Exit::Crash(status),
            None if length(&stdout)? > MAX_OUTPUT => break Exit::TooMuchOutput,
            None if start.elapsed() >= limit => break Exit::TimeOut,
            None => {}
        }
        // Any amount of debugging is allowed, but it must not fill the disk.
        if length(&stderr)? > MAX_OUTPUT {
            stderr.set_len(0)?;
        }
        thread::sleep(pause_after(start.elapsed()));
    };
    let time = start.elapsed();
    drop(group);
    Ok(Execution {
        exit: if length(&stdout)? > MAX_OUTPUT { Exit::TooMuchOutput } else { exit },
        stdout: read_part(&stdout, 0, MAX_OUTPUT)?,
        stderr: read_part(&stderr, length(&stderr)?.saturating_sub(KEPT_STDERR), KEPT_STDERR)?,
        time,
    })
}

/// The wait before the next look at a process: a small share of its time so far, so that a quick
/// one is not held up and a slow one costs few looks.
fn pause_after(elapsed: Duration) -> Duration {
    (elapsed / 16).clamp(Duration::from_micros(200), Duration::from_millis(10))
}

fn input_file(input: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// A file without a name. Writes go to its end, even after it has been emptied.
fn output_file() -> io::Result<File> {
    let file = tempfile::tempfile()?;
    #[cfg(unix)]
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
    Ok(file)
}

fn length(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len())
}

fn read_part(mut file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cannot_start(command: &Command, error: &io::Error) -> Error {
    let program = std::path::Path::new(command.get_program());
    let name = program.to_string_lossy();
    let error = refusal(phrase!("cannot-start", command = quoted(&name), reason = error.to_string()));
    if program.is_file() {
        error.with_help_phrase(phrase!("cannot-start-file-help"))
    } else if name.contains(' ') {
        error.with_help_phrase(phrase!("cannot-start-words-help"))
    } else {
        error
    }
}

/// Raises the stack limit that processes inherit from this one to [`STACK_BYTES`], or as far as the
/// system allows. Gives the limit, where it is known.
pub fn raise_stack_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Stack).maximum;
        let bytes = maximum.unwrap_or(u64::MAX).min(STACK_BYTES);
        if setrlimit(Resource::Stack, Rlimit { current: Some(bytes), maximum }).is_ok() {
            return Some(bytes);
        }
    }
    None
}

/// A process and all that it starts. They end when this is dropped.
struct ProcessGroup {
    leader: Child,
}

impl ProcessGroup {
    fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let leader = command.spawn()?;
        #[cfg(target_os = "linux")]
        limit_file_size(&leader);
        Ok(Self { leader })
    }
}

/// Keeps endless output from filling the disk while onehp is suspended and cannot watch it.
#[cfg(target_os = "linux")]
fn limit_file_size(process: &Child) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    /// Far more than a compiler writes to one file.
    const LARGEST_FILE: Option<u64> = Some(1 << 30);
    let limit = Rlimit { current: LARGEST_FILE, maximum: LARGEST_FILE };
    // It fails if the process has already ended, or has a lower limit.
    let _ = prlimit(Some(Pid::from_child(process)), Resource::Fsize, limit);
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Each of these fails if nothing is left to end.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        }
        #[cfg(windows)]
        if matches!(self.leader.try_wait(), Ok(None)) {
            let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &self.leader.id().to_string()]).output();
        }
        if self.leader.kill().is_ok() {
            let _ = self.leader.wait();
        }
    }
}
