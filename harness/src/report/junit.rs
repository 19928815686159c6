//! JUnit XML, which GitLab, Jenkins and most other CI systems show.

use std::io;
use std::path::Path;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Printable, Reporter};
use crate::error::Result;
use crate::files::NewFile;
use crate::judge::verdict::{Grade, Verdict};

/// Writes a test case for each run.
pub(crate) struct Junit {
    file: NewFile,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    /// The test's folder, by which viewers group.
    class: String,
    path: String,
    /// `failure`, `error` or `skipped`; none for a pass.
    element: Option<&'static str>,
    message: String,
    lines: Vec<String>,
}

/// XML cannot hold control characters or these two, not even escaped.
fn xml_safe(text: &str) -> String {
    Printable(text)
        .to_string()
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl Case {
    fn write(&self, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = [
            ("name", &self.name),
            ("classname", &self.class),
            ("file", &self.path),
        ];
        let attributes = attributes.map(|(key, value)| (key, xml_safe(value)));
        let case = xml
            .create_element("testcase")
            .with_attributes(attributes.iter().map(|(k, v)| (*k, v.as_str())));
        let Some(element) = self.element else {
            return case.write_empty().map(drop);
        };
        let lines: Vec<String> = self.lines.iter().map(|line| xml_safe(line)).collect();
        let written = case.write_inner_content(|xml| {
            let element = xml
                .create_element(element)
                .with_attribute(("message", xml_safe(&self.message).as_str()));
            element
                .write_text_content(BytesText::new(&lines.join("\n")))
                .map(drop)
        });
        written.map(drop)
    }
}

impl Junit {
    pub(crate) fn create(path: &Path) -> Result<Junit> {
        Ok(Junit {
            file: NewFile::create(path)?,
            cases: Vec::new(),
        })
    }

    fn to_xml(&self) -> io::Result<Vec<u8>> {
        let count = |element| {
            self.cases
                .iter()
                .filter(|case| case.element == Some(element))
                .count()
        };
        let counts = [
            ("tests", self.cases.len()),
            ("failures", count("failure")),
            ("errors", count("error")),
            ("skipped", count("skipped")),
        ];
        let counts = counts.map(|(key, count)| (key, count.to_string()));
        let attributes = || {
            [("name", "snout")]
                .into_iter()
                .chain(counts.iter().map(|(k, v)| (*k, v.as_str())))
        };

        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.create_element("testsuites")
            .with_attributes(attributes())
            .write_inner_content(|xml| {
                let suite = xml
                    .create_element("testsuite")
                    .with_attributes(attributes());
                suite
                    .write_inner_content(|xml| {
                        self.cases.iter().try_for_each(|case| case.write(xml))
                    })
                    .map(drop)
            })?;
        xml.get_mut().push(b'\n');
        Ok(xml.into_inner())
    }
}

impl Reporter for Junit {
    fn verdict(&mut self, verdict: &Verdict) -> Result<()> {
        let class = verdict
            .name
            .rsplit_once('/')
            .map_or("snout", |(folder, _)| folder);
        for run in &verdict.runs {
            let element = match run.grade {
                Grade::Skip => Some("skipped"),
                Grade::Crash | Grade::Timeout => Some("error"),
                grade => grade.is_failure().then_some("failure"),
            };
            let lines = if run.grade.is_failure() {
                run.messages()
            } else {
                Vec::new()
            };
            self.cases.push(Case {
                name: run.record.label(),
                class: class.to_owned(),
                path: run.record.path.clone(),
                element,
                message: run.headline(),
                lines,
            });
        }
        self.cases.extend(verdict.orphans.iter().map(|orphan| Case {
            name: orphan.label.clone(),
            class: class.to_owned(),
            path: orphan.path.to_string_lossy().into_owned(),
            element: Some("failure"),
            message: orphan.message(),
            lines: Vec::new(),
        }));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let xml = self.to_xml().expect("memory takes any write");
        self.file.write(&xml)?;
        self.file.finish()
    }
}
