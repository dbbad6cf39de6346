//! The XML that xlsx and ods workbooks consist of. Names are taken in any namespace.

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::errors::damaged;
use crate::diagnostic::Result;

pub fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let mut attributes = tag.attributes();
    for attribute in attributes.with_checks(false) {
        let attribute = attribute.map_err(damaged)?;
        if attribute.key.local_name().as_ref() == name {
            return Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into_owned()));
        }
    }
    Ok(None)
}

/// An attribute of the type xsd:boolean, if it is there.
pub fn flag(tag: &BytesStart, name: &str) -> Result<Option<bool>> {
    Ok(attribute(tag, name)?.map(|value| matches!(value.trim(), "1" | "true")))
}

/// Shows `visit` each element of `xml` as it opens, with its name and the text that comes first in it.
pub fn visit_elements(xml: &str, mut visit: impl FnMut(&str, &BytesStart, &str) -> Result<()>) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(xml);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => {
                let rest = xml.get(reader.buffer_position() as usize..).unwrap_or_default();
                visit(tag.local_name().as_ref(), &tag, rest.split('<').next().unwrap_or_default())?;
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
