//! Reading inputs and writing outputs.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use onehp::catalogue::{Argument, phrase};
use onehp::{Error, ErrorKind, Loader};
use same_file::Handle;

use super::output::{invalid, refusal};

/// Room for a full-size contest input, so that reading one copies nothing. Untouched capacity costs nothing.
const STDIN_CAPACITY: u64 = 4 << 20;
/// A file that ends in one of these is someone's table, and no output of another kind is written over it.
const TEXT_TABLE_EXTENSIONS: [&str; 3] = ["csv", "tsv", "tab"];
const WORKBOOK_EXTENSIONS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];
/// Linux follows no more links in a row. A longer chain is all but surely a loop.
const MAX_LINKS: usize = 40;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// In any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Those of workbooks and scenarios.
pub fn extensions_of_no_text_table() -> Vec<&'static str> {
    [&WORKBOOK_EXTENSIONS[..], &["toml", "json"]].concat()
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let file = || if is_stdin(path) { phrase!("standard-input").into() } else { Argument::from(name(path)) };
    match read_within_limit(path) {
        Ok(Some(bytes)) => Ok(bytes),
        Ok(None) => Err(Error::of_phrase(ErrorKind::Limit, phrase!("file-too-large", file = file()))),
        Err(error) => Err(refusal(phrase!("cannot-read", file = file(), reason = error.to_string()))),
    }
}

/// `None` if there is more than the library would take.
fn read_within_limit(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let read_all = |source: &mut dyn Read, expected_len: u64| {
        if expected_len > Loader::MAX_FILE_BYTES {
            return Ok(None);
        }
        // The byte to spare finds the end without growing the buffer, and tells a file that is too long.
        let mut bytes = Vec::with_capacity(expected_len as usize + 1);
        source.take(Loader::MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok((bytes.len() as u64 <= Loader::MAX_FILE_BYTES).then_some(bytes))
    };
    if is_stdin(path) {
        return read_all(&mut io::stdin().lock(), STDIN_CAPACITY);
    }
    let mut file = File::open(path)?;
    let len = file.metadata()?.len();
    read_all(&mut file, len)
}

/// A place for an output file that is none of the inputs.
pub struct Destination {
    /// As the user gave it.
    path: PathBuf,
    /// Where its symbolic links lead. That file is written, and the links stay.
    target: PathBuf,
}

impl Destination {
    /// Checks `path` before any work is done for it.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let target = end_of_links(path).map_err(|error| cannot_write(path, error))?;
        let destination = Self { path: path.to_owned(), target };
        if is_stdin(path) || (path.exists() && !path.is_file()) {
            return Err(cannot_write(path, "it is not a plain file"));
        }
        if path.exists() && inputs.iter().any(|input| is_same_file(input, path)) {
            return Err(cannot_write(path, "it is an input; choose another name"));
        }
        if !destination.folder().is_dir() {
            return Err(destination.refusal("its folder does not exist"));
        }
        destination.permissions_to_keep().map_err(|error| destination.refusal(error))?;
        Ok(destination)
    }

    /// Refuses a name that ends like a table, or in one of `other_extensions`: such a file is someone's input.
    pub fn unlike_data(self, other_extensions: &[&str]) -> Result<Self, Error> {
        self.unlike(&[&TEXT_TABLE_EXTENSIONS, &WORKBOOK_EXTENSIONS[..], other_extensions].concat())
    }

    /// Refuses a name that ends like a workbook or a scenario.
    pub fn for_a_text_table(self) -> Result<Self, Error> {
        self.unlike(&extensions_of_no_text_table())
    }

    fn unlike(self, extensions: &[&str]) -> Result<Self, Error> {
        match extensions.iter().find(|extension| has_extension(&self.target, extension)) {
            Some(extension) => Err(self.refusal(format!("this output is not a .{extension} file"))),
            None => Ok(self),
        }
    }

    fn folder(&self) -> &Path {
        self.target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn refusal(&self, why: impl std::fmt::Display) -> Error {
        if self.target == self.path {
            return cannot_write(&self.path, why);
        }
        invalid(format!("cannot write {}, which links to {}: {why}", self.path.display(), self.target.display()))
    }

    /// Those of the file that is replaced, if there is one. A rename would replace any file in a folder that can be
    /// written, so one that is read-only is refused here.
    fn permissions_to_keep(&self) -> io::Result<Option<Permissions>> {
        let Ok(replaced) = fs::metadata(&self.target) else { return Ok(None) };
        // The superuser can open any file, so the bits are looked at too. Opening changes nothing in the file.
        let opened = File::options().write(true).open(&self.target);
        let is_denied = opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
        if is_denied || replaced.permissions().readonly() {
            return Err(io::Error::other("it is read-only; make it writable, or choose another name"));
        }
        Ok(Some(replaced.permissions()))
    }

    /// Writes the file whole or not at all.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        self.write_and_rename(bytes).map_err(|error| self.refusal(error))
    }

    fn write_and_rename(&self, bytes: &[u8]) -> io::Result<()> {
        // Created this way it gets the usual permissions, not the private ones of a temporary file.
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let mut temporary = tempfile::Builder::new().prefix(".onehp").make_in(self.folder(), create)?;
        if let Some(permissions) = self.permissions_to_keep()? {
            temporary.as_file().set_permissions(permissions)?;
        }
        temporary.write_all(bytes)?;
        temporary.as_file().sync_all()?;
        temporary.persist(&self.target).map_err(|failure| failure.error)?;
        Ok(())
    }
}

/// The file to which `path` leads, whether or not it exists.
fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    let mut end = path.to_owned();
    for _ in 0..=MAX_LINKS {
        if !end.is_symlink() {
            return Ok(end);
        }
        // A relative link starts from the folder that holds it.
        let link = fs::read_link(&end)?;
        end.pop();
        end.push(link);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    let input = if is_stdin(input) { Handle::stdin() } else { Handle::from_path(input) };
    matches!((input, Handle::from_path(output)), (Ok(input), Ok(output)) if input == output)
}

fn cannot_write(path: &Path, why: impl std::fmt::Display) -> Error {
    invalid(format!("cannot write {}: {why}", path.display()))
}
