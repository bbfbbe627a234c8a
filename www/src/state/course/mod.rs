//! The course: opening a lesson, moving through it, and leaving it.
//!
//! A lesson plays in a playground of its own that is never saved, so the user's is safe. There the
//! clock moves only with commands, and so the page plays a lesson exactly as `ringlab check` does.

mod progress;
mod sitting;

use ringlab_protocol::lesson::{Fault, Lesson, LessonAnswer, LessonRequest, Part, Reading, is_lesson_name};
use ringlab_protocol::{Answer, ConsoleEvent, Picture, Reply, Request, Status, Watch};

use super::{Effect, Keep, State, Wish};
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

    pub(super) fn is_working(&self) -> bool {
        self.opening.is_some() || self.sitting.as_ref().is_some_and(|sitting| sitting.phase != Phase::Reading)
    }
}

impl State {
    pub(super) fn study(&mut self, action: Study) {
        match action {
            Study::Open(source) => {
                self.look_up_course(is_lesson_name(&source));
                self.course.opening = Some(source.clone());
                self.chore(Chore::Fetch(source));
            }
            // The learner has since asked for another.
            Study::Fetched(source, _)
                if !is_file(&source) && self.course.opening.as_ref() != Some(&source) => {}
            Study::Fetched(source, fetched) => {
                self.course.opening = Some(source);
                match fetched {
                    Ok(bytes) => self.queue.push_back(Request::Lesson(LessonRequest::Read(bytes))),
                    Err(message) => self.take_lesson(Err(vec![Fault { line: 0, message }])),
                }
            }
            Study::Index(open) => {
                (self.course.index_open, self.course.trouble) = (open, None);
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

    fn act_in_step(&mut self, action: Study) {
        let commands = self.playhead.commands;
        let Some(sitting) = &mut self.course.sitting else { return };
        match action {
            Study::ToggleMenu => sitting.menu = !sitting.menu,
            _ if sitting.phase != Phase::Reading => {}
            Study::Choose(part, choice) => {
                sitting.visit_mut().choices.retain(|(own, _)| *own != part);
                sitting.visit_mut().choices.push((part, choice));
                sitting.stale = true;
            }
            Study::Edit(part) => sitting.visit_mut().launched = Some((part, commands)),
            Study::Run(part) => {
                sitting.visit_mut().launched = Some((part, commands));
                if let Some(Part::Run(block) | Part::Solution(block)) = sitting.current().parts.get(part) {
                    self.queue.push_back(Request::Submit(block.text.clone()));
                    self.player.paused = false;
                }
            }
            Study::Hint => sitting.visit_mut().hints += 1,
            Study::Solution => sitting.visit_mut().solution_shown = true,
            Study::Back if sitting.step > 0 => self.revisit(-1),
            Study::Next if sitting.step + 1 < sitting.visits.len() => self.revisit(1),
            Study::Next if !sitting.is_last_step() => sitting.phase = Phase::Leaving,
            _ => {}
        }
    }

    /// Goes to a step that has been reached before, and to its cluster as it was left.
    fn revisit(&mut self, by: isize) {
        let Some(sitting) = &mut self.course.sitting else { return };
        sitting.visit_mut().left = self.playhead.commands.max(sitting.visit().start);
        sitting.step = sitting.step.saturating_add_signed(by);
        sitting.phase = Phase::Travelling;
        let command = sitting.visit().left;
        self.travel(Request::Seek { command }, true);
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
        let Some(source) = self.course.opening.take() else { return };
        match read {
            Ok(lesson) => {
                let key = if is_file(&source) { format!("file:{}", lesson.title) } else { source };
                let begun =
                    self.course.progress.of(&key).filter(|standing| standing.step < lesson.steps.len());
                let step = begun
                    .filter(|own| !own.done || own.step + 1 < lesson.steps.len())
                    .map_or(0, |own| own.step);
                (self.course.index_open, self.course.trouble) = (false, None);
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
        self.player.clock_stopped = true;
        self.show(Picture::Ring);
    }

    fn close_lesson(&mut self) -> Option<Sitting> {
        self.player.clock_stopped = false;
        self.chore(Chore::Bookmark(None));
        self.show(Picture::Ring);
        self.course.sitting.take()
    }

    /// Sees each reply before the rest of the page does.
    pub(super) fn course_hears(&mut self, asked: &Request, reply: &mut Reply) {
        match reply.answer.take_if(|answer| matches!(answer, Answer::Lesson(_))) {
            Some(Answer::Lesson(LessonAnswer::Read(read))) => return self.take_lesson(read),
            Some(Answer::Lesson(LessonAnswer::Observed(readings))) => return self.take_readings(readings),
            Some(Answer::Lesson(LessonAnswer::Draft(text))) => {
                return self.effects.push(Effect::Download("my-lesson.md".to_owned(), text.into_bytes()));
            }
            _ => {}
        }
        let Some(sitting) = &mut self.course.sitting else { return };
        sitting.stale |= reply.frame.is_some() && !matches!(asked, Request::Watch(_));
        sitting.seen = sitting.seen.min(reply.playhead.commands);
        if sitting.phase != Phase::Reading {
            // What runs unseen must not put files on the learner's disk.
            return reply.console.retain(|event| !matches!(event, ConsoleEvent::Download { .. }));
        }
        let forked = reply.console.iter().any(|event| matches!(event, ConsoleEvent::Forked { .. }));
        if forked || matches!(asked, Request::Submit(_)) {
            sitting.forget_from(reply.playhead.commands);
            self.player.paused &= !forked;
        }
    }

    /// Runs after every action, and does what has been waiting for the engine to be free.
    pub(super) fn study_on(&mut self) {
        let Some(sitting) = &mut self.course.sitting else { return };
        if self.asked.is_some() || !self.queue.is_empty() {
            return;
        }
        let playground = self.library.current.key;
        if !self.library.is_scratch() || *sitting.playground.get_or_insert(playground) != playground {
            self.close_lesson();
            return;
        }
        let (commands, status) = (self.playhead.commands, self.playhead.status);
        let rewound = self.playhead.in_past && self.player.paused && self.playhead.running.is_none();
        match sitting.phase {
            _ if status == Status::Seeking => return,
            Phase::Leaving | Phase::Preparing if status == Status::Busy => {
                return self.player.wish(Wish::Skip);
            }
            Phase::Preparing => (self.player.paused, self.playing) = (false, None),
            Phase::Travelling => self.player.paused = self.playhead.in_past,
            Phase::Leaving if !sitting.stale => {
                let script = sitting.advance(commands);
                (sitting.phase, sitting.stale) = (Phase::Preparing, true);
                return self.queue.push_back(Request::Submit(script.join("\n")));
            }
            Phase::Leaving => {}
            Phase::Reading if sitting.stale && (status == Status::Idle || rewound) => {}
            Phase::Reading => return,
        }
        sitting.catch_up(&self.transcript, commands);
        sitting.asked = sitting.probes_due(commands);
        let probes = sitting.asked.iter().map(|probe| sitting.lesson.probes[*probe as usize].clone());
        self.queue.push_back(Request::Lesson(LessonRequest::Observe(probes.collect())));
        sitting.stale = false;
    }

    fn take_readings(&mut self, readings: Vec<Reading>) {
        let commands = self.playhead.commands;
        let Some(sitting) = self.course.sitting.as_mut().filter(|sitting| sitting.playground.is_some())
        else {
            return;
        };
        let asked = std::mem::take(&mut sitting.asked);
        for (probe, reading) in asked.iter().zip(readings) {
            sitting.readings[*probe as usize] = Some((reading, commands));
        }
        sitting.seen = commands;
        // Next or Back may have been pressed while the engine was looking.
        if sitting.phase == Phase::Leaving || !self.queue.is_empty() && sitting.phase == Phase::Travelling {
            return;
        }
        sitting.phase = Phase::Reading;

        let done = sitting.is_last_step() && sitting.is_step_done();
        let standing = Standing { lesson: sitting.key.clone(), step: sitting.step, done };
        let picture = sitting.picture_at(commands);
        let probe = picture.map(|(_, probe)| probe);
        if sitting.shown != probe && probe.is_none_or(|probe| asked.contains(&probe)) {
            sitting.shown = probe;
            let (table, node, key) = match probe.and_then(|probe| sitting.reading(probe)) {
                Some(Reading::Focus { table, node, key }) => (table.clone(), *node, key.clone()),
                _ => (None, None, None),
            };
            self.set_watch(Watch { table, node, key, ..Watch::clone(&self.watch) });
            self.show(Picture::Ring);
            self.show(picture.map_or(Picture::Ring, |(picture, _)| picture));
        }
        if self
            .course
            .progress
            .of(&standing.lesson)
            .is_none_or(|old| old.step != standing.step || done && !old.done)
        {
            self.course.progress.record(standing.clone());
            self.chore(Chore::Remember(standing));
        }
    }
}

fn is_file(source: &str) -> bool {
    source.starts_with("file:")
}
