//! The course: opening a lesson, moving through it, and leaving it.
//!
//! A lesson plays in a playground of its own that is never saved, so the user's is safe. There the
//! clock moves only with commands, and so the page plays a lesson exactly as `ringlab check` does.

mod progress;
mod sitting;
mod steps;

use ringlab_protocol::lesson::{Fault, Lesson, LessonRequest, is_lesson_name};
use ringlab_protocol::{Picture, Request};

use super::{Effect, Keep, State};
use crate::shared::Shared;
pub use progress::{Progress, Standing};
pub use sitting::{Phase, Sitting};

#[derive(Clone)]
pub enum Study {
    /// A lesson of the course by its name, or any by its address.
    Open(String),
    /// A name, an address or `file:` and a file's name; and its bytes, or why there are none.
    Fetched(String, Result<Vec<u8>, String>),
    /// Opens the list of lessons, or closes it.
    Index(bool),
    /// The text of `lessons/index.txt`, or why there is none.
    Listed(Result<String, String>),
    /// What the browser has kept of the learner's progress.
    Recalled(String),
    /// A prediction's part, and the choice.
    Choose(usize, u32),
    Run(usize),
    /// This part has been put in the editor.
    Edit(usize),
    Hint,
    Solution,
    Back,
    Next,
    /// Builds the cluster anew for this step.
    Restart(usize),
    ToggleMenu,
    /// For the sandbox, with the lesson's cluster or with the user's own.
    Leave {
        keep_cluster: bool,
    },
    Draft,
}

/// An effect that needs the network or the browser's storage.
pub enum Chore {
    /// Answer with [`Study::Fetched`].
    Fetch(String),
    /// Answer with [`Study::Listed`].
    List,
    /// Answer with [`Study::Recalled`].
    Recall,
    Remember(Standing),
    /// The lesson that a reload should open.
    Bookmark(Option<String>),
}

#[derive(Default)]
pub struct Course {
    pub index_open: bool,
    pub index: Option<Result<String, String>>,
    pub progress: Progress,
    /// The lesson that is being fetched and read.
    pub opening: Option<String>,
    /// Its text is with the engine.
    is_being_read: bool,
    /// It was chosen from the list that is open, which then closes.
    closes_index: bool,
    /// The lesson that did not open, and why. A fault of no line has line 0.
    pub trouble: Option<(String, Vec<Fault>)>,
    pub sitting: Option<Sitting>,
}

/// A line of `lessons/index.txt`.
pub enum Listing<'a> {
    Heading(&'a str),
    Lesson { name: &'a str, title: &'a str, summary: &'a str },
}

impl Course {
    pub fn listings(&self) -> impl Iterator<Item = Listing<'_>> {
        self.index.iter().flatten().flat_map(|text| text.lines()).filter_map(|line| {
            let Some((name, rest)) = line.split_once(" | ") else {
                return line.strip_prefix("# ").map(Listing::Heading);
            };
            rest.split_once(" | ").map(|(title, summary)| Listing::Lesson { name, title, summary })
        })
    }

    /// Names and titles, in order.
    pub fn lessons(&self) -> impl Iterator<Item = (&str, &str)> {
        self.listings().filter_map(|listing| match listing {
            Listing::Lesson { name, title, .. } => Some((name, title)),
            Listing::Heading(_) => None,
        })
    }

    pub(super) fn is_beginning(&self) -> bool {
        self.sitting.as_ref().is_some_and(|sitting| !sitting.has_begun)
    }

    pub(super) fn is_working(&self) -> bool {
        self.opening.is_some() || self.sitting.as_ref().is_some_and(|sitting| sitting.phase != Phase::Reading)
    }
}

impl State {
    pub(super) fn study(&mut self, action: Study) {
        match action {
            Study::Open(source) => {
                self.look_up_course(is_lesson_name(&source));
                (self.course.opening, self.course.is_being_read) = (Some(source.clone()), false);
                self.course.closes_index = self.course.index_open;
                self.chore(Chore::Fetch(source));
            }
            // The learner has since asked for another.
            Study::Fetched(source, _)
                if !is_file(&source) && self.course.opening.as_ref() != Some(&source) => {}
            Study::Fetched(source, fetched) => {
                self.course.closes_index |= is_file(&source);
                (self.course.opening, self.course.is_being_read) = (Some(source), fetched.is_ok());
                match fetched {
                    Ok(bytes) => self.queue.push_back(Request::Lesson(LessonRequest::Read(bytes))),
                    Err(message) => self.take_lesson(Err(vec![Fault { line: 0, message }])),
                }
            }
            Study::Index(open) => {
                (self.course.index_open, self.course.closes_index, self.course.trouble) = (open, false, None);
                self.look_up_course(open);
            }
            Study::Listed(index) => self.course.index = Some(index),
            Study::Recalled(text) => self.course.progress = Progress::read(&text).unwrap_or_default(),
            Study::Draft => {
                let entries =
                    (0..self.playhead.commands).filter_map(|command| self.transcript.entry(command));
                let history = entries.map(|entry| {
                    (
                        entry.text.clone(),
                        entry.outcome.as_ref().is_some_and(|outcome| outcome.error.is_some()),
                    )
                });
                self.queue.push_back(Request::Lesson(LessonRequest::Draft(history.collect())));
            }
            Study::Leave { keep_cluster } => match self.close_lesson() {
                Some(sitting) if keep_cluster => self.keep_scratch(sitting.lesson.title.clone()),
                _ => self.end_scratch(),
            },
            Study::Restart(step) => {
                if let Some(sitting) = self.course.sitting.take() {
                    self.sit(sitting.key, sitting.lesson, step);
                }
            }
            within_a_step => self.act_in_step(within_a_step),
        }
    }

    fn chore(&mut self, chore: Chore) {
        self.effects.push(Effect::Chore(chore));
    }

    fn look_up_course(&mut self, needs_index: bool) {
        self.chore(Chore::Recall);
        if needs_index && !matches!(self.course.index, Some(Ok(_))) {
            self.chore(Chore::List);
        }
    }

    fn take_lesson(&mut self, read: Result<Lesson, Vec<Fault>>) {
        self.course.is_being_read = false;
        let Some(source) = self.course.opening.take() else { return };
        match read {
            Ok(lesson) => {
                let key = if is_file(&source) { format!("file:{}", lesson.title) } else { source };
                let begun =
                    self.course.progress.of(&key).filter(|standing| standing.step < lesson.steps.len());
                let step = begun
                    .filter(|own| !own.done || own.step + 1 < lesson.steps.len())
                    .map_or(0, |own| own.step);
                self.course.index_open &= !self.course.closes_index;
                self.course.trouble = None;
                self.sit(key, Shared::new(lesson), step);
            }
            Err(faults) => {
                (self.course.index_open, self.course.trouble) = (true, Some((source, faults)));
                self.look_up_course(true);
                if self.frame.is_none() {
                    self.keep(Keep::Resume);
                }
            }
        }
    }

    fn sit(&mut self, key: String, lesson: Shared<Lesson>, step: usize) {
        self.chore(Chore::Bookmark(Some(key.clone()).filter(|key| !is_file(key))));
        self.begin_scratch(Request::OpenEmpty);
        let (sitting, script) = Sitting::new(key, lesson, step);
        self.queue.push_back(Request::Submit(script.join("\n")));
        self.course.sitting = Some(sitting);
        (self.player.clock_stopped, self.wide_console) = (true, false);
        self.show(Picture::Ring);
    }

    fn close_lesson(&mut self) -> Option<Sitting> {
        (self.player.clock_stopped, self.wide_console) = (false, false);
        self.chore(Chore::Bookmark(None));
        self.show(Picture::Ring);
        self.course.sitting.take()
    }
}

fn is_file(source: &str) -> bool {
    source.starts_with("file:")
}
