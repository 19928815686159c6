//! The results file: one record a line, in JSON.

use std::path::Path;

use serde::Deserialize;

use super::{Record, Version};
use crate::error::{Error, Result};

/// One line of a results file, with its newline.
pub(crate) fn to_line(record: &Record) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(record).expect("a record's keys are strings");
    bytes.push(b'\n');
    bytes
}

/// The records in the text of the results file at `path`, with their line numbers.
pub(crate) fn parse<'a>(
    path: &'a Path,
    text: &'a str,
) -> impl Iterator<Item = Result<(usize, Record)>> + 'a {
    let lines = (1..).zip(text.lines());
    lines
        .filter(|(_, line)| !line.trim().is_empty())
        .map(move |(number, line)| {
            let record =
                parse_line(line).map_err(|error| Error::at(path, number, describe(&error)))?;
            Ok((number, record))
        })
}

fn parse_line(line: &str) -> serde_json::Result<Record> {
    // The version is checked first, since a newer format may have changed any other field.
    #[derive(Deserialize)]
    struct Header {
        #[serde(rename = "version")]
        _version: Version,
    }
    serde_json::from_str::<Header>(line)?;
    serde_json::from_str(line)
}

fn describe(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "the results file is truncated: this record ends early".to_owned();
    }
    let column = error.column();
    let message = error
        .to_string()
        .replace(&format!(" at line 1 column {column}"), "");
    format!("cannot read this record (column {column}): {message}")
}

/// Why a record cannot follow a different one of the same test and profile.
pub(crate) fn conflict(record: &Record) -> String {
    format!(
        "`{}` has another result in an earlier record",
        record.label()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Image, Output};

    fn read(text: &str) -> Result<Vec<Record>, String> {
        let records = parse(Path::new("r.jsonl"), text);
        records
            .map(|r| r.map(|(_, record)| record).map_err(|e| e.to_string()))
            .collect()
    }

    #[test]
    fn a_record_round_trips_with_its_pictures() {
        let gradient: Vec<[u8; 4]> = (0..6).map(|i| [i, 0, 0, 255]).collect();
        let outputs = [
            ("color0@1", Output::Image(Image::new(3, 2, &gradient))),
            ("ssbo0@1", Output::Buffer((0..20).collect())),
        ];
        let record = Record {
            outputs: Some(outputs.into_iter().collect()),
            ..Record::default()
        };
        let line = String::from_utf8(to_line(&record)).unwrap();
        assert!(line.starts_with(r#"{"version":2,"name":"#));
        assert_eq!(read(&line), Ok(vec![record]));
    }

    #[test]
    fn fields_of_a_later_snout_are_passed_over() {
        let line = r#"{"version":1,"name":"a","profile":"default","status":"pass","new":[1]}"#;
        assert_eq!(read(line).unwrap()[0].name, "a");
    }

    #[test]
    fn bad_lines_name_their_cause() {
        assert!(
            read("\n{\"version\":1,\"na")
                .unwrap_err()
                .starts_with("r.jsonl:2: the results file is truncated")
        );
        assert!(
            read(r#"{"status":[],"version":3}"#)
                .unwrap_err()
                .contains("format version 3 is newer")
        );
    }
}
