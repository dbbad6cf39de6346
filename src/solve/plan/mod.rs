//! In which order?

pub(crate) mod plain;
