//! A scenario as it was read, in which hero keys and vars can still be set.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use onehp::answer::Answer;
use onehp::{Error, ErrorKind, Files, Loader};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::diagnostics::{KEYWORDS, exception, notices};
use crate::scenario::Scenario;

#[pyclass(frozen, module = "onehp._native")]
pub struct Draft(pub onehp::Draft);

/// The fields of `onehp._source.TableOptions`.
#[derive(FromPyObject)]
pub struct TableOptions {
    heroes: Vec<PathBuf>,
    by: Option<String>,
    labels: Vec<(PathBuf, String)>,
    columns: Vec<(String, String)>,
    filters: Vec<(String, String)>,
    sheets: Vec<String>,
    encoding: Option<String>,
    hidden_rows: Option<String>,
}

impl TableOptions {
    fn loader(self) -> Result<Loader, Error> {
        let mut loader = Loader::new().heroes(self.heroes);
        loader = self.by.into_iter().fold(loader, Loader::by);
        loader = self.columns.into_iter().fold(loader, |loader, (key, header)| loader.column(key, header));
        loader = self.filters.into_iter().fold(loader, |loader, (header, value)| loader.rows_where(header, value));
        loader = self.sheets.into_iter().fold(loader, Loader::sheet);
        loader = self.encoding.into_iter().fold(loader, Loader::encoding);
        Ok(self.hidden_rows.map(|choice| choice.parse()).transpose()?.into_iter().fold(loader, Loader::hidden_rows))
    }
}

/// What `load` makes of a loader with these `options` and of the files that `read` gives, without the GIL.
pub fn loaded<T: Send>(
    py: Python<'_>,
    read: Py<PyAny>,
    options: TableOptions,
    load: impl FnOnce(Loader, &mut Reader) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let mut reader = Reader { read, labels: options.labels.iter().cloned().collect(), raised: None };
    let result = py.detach(|| load(options.loader()?, &mut reader));
    result.map_err(|error| reader.raised.unwrap_or_else(|| exception(py, error)))
}

/// Gets each file from a Python function of its path.
pub struct Reader {
    read: Py<PyAny>,
    /// What messages and answers call the files that were made of dicts.
    labels: HashMap<PathBuf, String>,
    /// Anything but a failure to read, such as `KeyboardInterrupt`.
    raised: Option<PyErr>,
}

impl Files for Reader {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        Python::attach(|py| {
            let content = self.read.bind(py).call1((path.as_os_str(),));
            let bytes = content.and_then(|content| Ok(content.extract::<PyBackedBytes>()?.to_vec()));
            bytes.map_err(|error| {
                let message = format!("cannot read {}: {}", path.display(), error.value(py));
                // A path with a zero byte is a `ValueError`.
                let is_unreadable = error.is_instance_of::<PyOSError>(py) || error.is_instance_of::<PyValueError>(py);
                self.raised = (!is_unreadable).then_some(error);
                Error::new(ErrorKind::Invalid, message)
            })
        })
    }

    fn name(&self, path: &Path) -> String {
        self.labels.get(path).cloned().unwrap_or_else(|| path.display().to_string())
    }
}

#[pymethods]
impl Draft {
    #[classattr]
    const MAX_FILE_BYTES: u64 = Loader::MAX_FILE_BYTES;

    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        read: Py<PyAny>,
        options: TableOptions,
        settings: Vec<(String, String)>,
    ) -> PyResult<Self> {
        let announce = |loader: Loader, (key, value)| loader.expect_var(key).expect_columns(value);
        loaded(py, read, options, |loader, files| settings.into_iter().fold(loader, announce).load(path, files))
            .map(Self)
    }

    fn set(&self, py: Python<'_>, values: Vec<(String, String)>) -> PyResult<Self> {
        let mut draft = self.0.clone();
        values.iter().try_for_each(|(key, value)| draft.set(key, value)).map_err(|error| exception(py, error))?;
        Ok(Self(draft))
    }

    fn build(&self, py: Python<'_>) -> PyResult<Scenario> {
        py.detach(|| self.0.clone().build()).map(Scenario).map_err(|error| exception(py, error))
    }

    /// Its TOML, its JSON and its notices. Unlike `build`, it takes a hero who lacks `max_hp` or `attack`.
    #[expect(clippy::type_complexity, reason = "it is a tuple in Python")]
    fn show(&self, py: Python<'_>) -> PyResult<(String, String, Vec<(String, String)>)> {
        let shown = py.detach(|| self.0.clone().show()).map_err(|error| exception(py, error))?;
        Ok((shown.to_text(KEYWORDS), serde_json::json!(shown).to_string(), notices(shown.diagnostics())))
    }

    fn build_for_min(&self, py: Python<'_>, key: &str) -> PyResult<Scenario> {
        let built = py.detach(|| self.0.clone().build_for_min(&key.parse()?));
        built.map(Scenario).map_err(|error| exception(py, error))
    }

    fn build_for_sweep(&self, py: Python<'_>, ranges: Vec<String>) -> PyResult<Scenario> {
        py.detach(|| self.0.clone().build_for_sweep(&ranges)).map(Scenario).map_err(|error| exception(py, error))
    }
}
