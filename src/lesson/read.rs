//! From a Markdown file to a lesson: its title, its steps, and the parts of each.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

use super::blocks::Fence;
use crate::limits;
use crate::protocol::lesson::{Fault, Lesson, LessonStep, Markup, Part, Probe, Question};

const MAX_FAULTS: usize = 50;

/// An event, and the line where it starts.
pub(super) type Placed<'a> = (Event<'a>, u32);

#[derive(Default)]
pub(super) struct Reader {
    pub lesson: Lesson,
    /// The one being read.
    pub step: LessonStep,
    faults: Vec<Fault>,
    /// The lines of this step's first goal, its solution, and a prediction that no command has followed.
    pub goal_line: Option<u32>,
    pub solution_line: Option<u32>,
    pub open_prediction: Option<u32>,
}

#[inline(never)]
pub fn read(bytes: &[u8]) -> Result<Lesson, Vec<Fault>> {
    let refuse = |line, message: &str| vec![Fault { line, message: message.to_owned() }];
    limits::LESSON.check(bytes.len()).map_err(|error| refuse(1, &error.message))?;
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() as u32;
        refuse(line, "This line is not UTF-8. Save the lesson as UTF-8 text")
    })?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = Reader::default();
    reader.document(&text);
    reader.faults.sort_by_key(|fault| fault.line);
    if reader.faults.is_empty() { Ok(reader.lesson) } else { Err(reader.faults) }
}

/// The blocks at the top level of some Markdown, each with its source.
pub(super) fn top_blocks(text: &str, first_line: u32) -> Vec<(Vec<Placed<'_>>, Range<usize>)> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let (mut blocks, mut depth) = (Vec::<(Vec<Placed>, _)>::new(), 0);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let line = first_line + breaks.partition_point(|place| *place < range.start) as u32;
        if depth == 0 {
            blocks.push((Vec::new(), range));
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        blocks.last_mut().into_iter().for_each(|(events, _)| events.push((event.clone(), line)));
    }
    blocks
}

fn plain_text(events: &[Placed]) -> String {
    let texts = events.iter().map(|(event, _)| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => &**text,
        _ => "",
    });
    texts.collect()
}

impl Reader {
    pub fn fault(&mut self, line: u32, message: impl Into<String>) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(Fault { line, message: message.into() });
        }
    }

    pub fn probe(&mut self, line: u32, question: Question) -> u32 {
        self.lesson.probes.push(Probe { line, question });
        self.lesson.probes.len() as u32 - 1
    }

    fn document(&mut self, text: &str) {
        let mut has_heading = false;
        for (events, range) in top_blocks(text, 1) {
            let (first, line) = (&events[0].0, events[0].1);
            match first {
                Event::Start(Tag::MetadataBlock(_)) => {}
                Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })
                    if self.lesson.title.is_empty() =>
                {
                    self.lesson.title = plain_text(&events);
                    self.step.title.clone_from(&self.lesson.title);
                }
                Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) => {
                    self.fault(line, "A lesson has one title. Start a step with ##");
                }
                Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }) => {
                    // What stands above the first step opens it.
                    if std::mem::replace(&mut has_heading, true) {
                        self.end_step();
                    }
                    self.step.title = plain_text(&events);
                    if self.step.title.is_empty() {
                        self.fault(line, "This step needs a title after ##");
                    }
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let body = plain_text(&events);
                    // The source of a closed block is its two fences and its body.
                    if text[range].lines().count() < body.lines().count() + 2 {
                        self.fault(line, "This block is never closed");
                    } else if !self.fence(&Fence { info, body: &body, line }) {
                        self.prose(&events);
                    }
                }
                _ => self.prose(&events),
            }
        }
        self.end_step();
        if self.lesson.title.is_empty() {
            self.fault(1, "A lesson is Markdown that starts with its title, such as: # My lesson");
        } else if self.faults.is_empty() && self.lesson.steps.iter().all(|step| step.parts.is_empty()) {
            self.fault(1, "This lesson has nothing after its title");
        }
    }

    fn prose(&mut self, events: &[Placed]) {
        let markup: Vec<Markup> = self.markup(events);
        match self.step.parts.last_mut() {
            _ if markup.is_empty() => {}
            Some(Part::Prose(earlier)) => earlier.extend(markup),
            _ => self.step.parts.push(Part::Prose(markup)),
        }
    }

    fn end_step(&mut self) {
        match (self.goal_line.take(), self.solution_line.take()) {
            (Some(line), None) => self.fault(line, "A step with a goal needs a solution block"),
            (None, Some(line)) => self.fault(line, "A solution needs a goal block in the same step"),
            _ => {}
        }
        if let Some(line) = self.open_prediction.take() {
            self.fault(
                line,
                "A prediction needs a cql block after it in the same step, to show who was right",
            );
        }
        self.lesson.steps.push(std::mem::take(&mut self.step));
    }
}
