//! The corpus format: one paper a line, as a JSON object.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::decode::DecodedStream;
use crate::{Error, Limits, Paper, Place, Result, Section};

pub(crate) fn write(out: &mut dyn Write, paper: &Paper) -> io::Result<()> {
    serde_json::to_writer(&mut *out, paper)?;
    out.write_all(b"\n")
}

pub(crate) fn papers(
    source: impl Read,
    path: &Path,
    limits: &Limits,
) -> impl Iterator<Item = Result<(Place, Paper)>> {
    DecodedStream::new(source).lines().zip(1..).filter_map(move |(line, number)| {
        let place = Place::line(path, number);
        Some(match line {
            Err(cause) => Err(Error::io(path, cause)),
            Ok(line) if line.trim().is_empty() => return None,
            Ok(line) if line.len() > limits.text_bytes => {
                Err(Error::Limit { place, name: "text_bytes", value: limits.text_bytes })
            }
            Ok(line) => match serde_json::from_str(&line) {
                Ok(paper) => Ok((place, paper)),
                Err(cause) => Err(Error::invalid(place, format!("malformed line: {cause}"))),
            },
        })
    })
}

impl<'de> Deserialize<'de> for Paper {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        paper(Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

fn paper(mut line: Value) -> std::result::Result<Paper, String> {
    fn field<T: serde::de::DeserializeOwned>(line: &mut Value, key: &str) -> std::result::Result<T, String> {
        let value = line.get_mut(key).map(Value::take).unwrap_or_default();
        serde_json::from_value(value).map_err(|cause| format!("`{key}`: {cause}"))
    }
    let mut paper = Paper::new(field::<String>(&mut line, "id")?);
    for section in Section::ALL {
        let items = match line[section.name()].as_str() {
            Some(text) => vec![text.to_owned()],
            None => field::<Option<_>>(&mut line, section.name())?.unwrap_or_default(),
        };
        paper.set_section(section, items);
    }
    paper.accepted = field(&mut line, "accepted")?;
    paper.year = field(&mut line, "year")?;
    paper.split = field(&mut line, "split")?;
    Ok(paper)
}
