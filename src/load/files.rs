//! Where a loader gets its bytes from.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Error, Result};
use crate::limits;

/// The files that a [`Loader`](crate::Loader) may read: a disk, a set of uploads, or anything else.
///
/// A `HashMap` from names to bytes is one. This is another, which reads the disk:
///
/// ```
/// use std::path::Path;
/// use onehp::{Error, ErrorKind, Files, Loader};
///
/// struct Disk;
///
/// impl Files for Disk {
///     fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
///         std::fs::read(path)
///             .map_err(|cause| Error::new(ErrorKind::Invalid, format!("cannot read {}: {cause}", path.display())))
///     }
/// }
///
/// let crypt = Loader::new().load("examples/crypt.toml", &mut Disk)?.build()?;
/// assert!(crypt.run()?.survival() > 0.0);
/// # Ok::<(), Error>(())
/// ```
///
/// A scenario may name any path as its table, so whoever loads scenarios from strangers should read only
/// the files that those strangers may see.
pub trait Files {
    /// The whole content of the file at `path`.
    ///
    /// # Errors
    ///
    /// If there is no such file or it cannot be read. The message should name the file.
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error>;

    /// What messages call the file at `path`. By default, the path itself.
    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }

    /// The path of the table that the scenario at `scenario` calls `table`, in `steps_file` or `monsters_file`.
    ///
    /// By default it is relative to the scenario's folder, and `\` counts as `/`, so that a scenario
    /// that was written on Windows works everywhere.
    fn table_path(&self, scenario: &Path, table: &str) -> PathBuf {
        let folder = scenario.parent().unwrap_or(Path::new(""));
        folder.join(table.replace('\\', "/"))
    }
}

/// Files in memory, by name. A name may have folders, and `a/../b.csv` and `./b.csv` both find `b.csv`.
impl<Name: AsRef<Path>, Bytes: AsRef<[u8]>, Hasher> Files for HashMap<Name, Bytes, Hasher> {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let wanted = without_dots(path);
        match self.iter().find(|(name, _)| without_dots(name.as_ref()) == wanted) {
            Some((_, bytes)) => Ok(bytes.as_ref().to_vec()),
            None => Err(Error::invalid(format!("cannot read {}: there is no such file", path.display()))),
        }
    }
}

/// The parts of `path`, with each `.` left out and each `..` cancelled against the folder before it.
fn without_dots(path: &Path) -> Vec<Component<'_>> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if matches!(parts.last(), Some(Component::Normal(_))) => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts
}

/// A file that has been read.
#[derive(Clone)]
pub(super) struct InputFile {
    /// What messages call it.
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
}

impl InputFile {
    pub fn read(path: &Path, files: &mut impl Files) -> Result<Self> {
        let name = files.name(path);
        let bytes = files.read(path)?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(Error::limit(format!("{name} is past the limit of 256 MB for a file")));
        }
        Ok(Self { name, bytes: Arc::new(bytes) })
    }
}
