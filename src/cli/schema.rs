//! `onehp schema`.

use super::{Ending, Output};
use crate::render::schema::schema;

pub fn main(output: &mut Output) -> Ending {
    output.answer(schema, || format!("{:#}\n", schema()))
}
