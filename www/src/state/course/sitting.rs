//! One learner's way through one lesson: what has been run, answered and revealed.
//!
//! The steps share one journal, and each knows which command numbers are its own. So going back a
//! step is a seek, and the timeline's own rewinding hides again what had not yet happened.

use ringlab_protocol::Picture;
use ringlab_protocol::lesson::{Block, Lesson, LessonStep, Line, Markup, Part, Reading};

use crate::shared::Shared;
use crate::state::Transcript;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Reading,
    /// Next was pressed, and what still runs is being skipped to its end.
    Leaving,
    /// Hidden commands are running.
    Preparing,
    /// On the way to where a step was left.
    Travelling,
}

#[derive(Default)]
pub struct Visit {
    /// The number of the first command after the step's setup.
    pub start: u32,
    /// How many commands had run when the learner left the step.
    pub left: u32,
    /// For each block that has run, in order: how many commands had run by then.
    pub ends: Vec<u32>,
    /// The part that Run or Edit was last pressed on, and how many commands had run by then.
    pub launched: Option<(usize, u32)>,
    /// Each prediction's part, and the choice made.
    pub choices: Vec<(usize, u32)>,
    pub hints: usize,
    pub solution_shown: bool,
}

pub struct Sitting {
    /// Its name or address; for a file, its title after `file:`.
    pub key: String,
    pub lesson: Shared<Lesson>,
    pub step: usize,
    /// For each step reached. Those past `step` lie in the journal's future.
    pub visits: Vec<Visit>,
    pub phase: Phase,
    /// Its first step has been shown.
    pub(super) has_begun: bool,
    /// The menu of ways out is open.
    pub menu: bool,
    /// By probe, with how many commands had run.
    pub(super) readings: Vec<Option<(Reading, u32)>>,
    /// How many commands had run at the last look at the cluster, or now if that is fewer.
    pub(super) seen: u32,
    /// The cluster, or what is revealed, has changed since.
    pub(super) stale: bool,
    /// The probes that the engine is taking.
    pub(super) asked: Vec<u32>,
    /// The probes that crashed it, and are not taken again.
    pub(super) fatal: Vec<u32>,
    /// The probe of the `show` block that is in force.
    pub(super) shown: Option<u32>,
    /// The library's key of its playground, once that has opened.
    pub(super) playground: Option<u32>,
}

impl Sitting {
    /// Begins at `step`, and gives the commands that lead there.
    pub(super) fn new(key: String, lesson: Shared<Lesson>, step: usize) -> (Self, Vec<String>) {
        let (mut visits, mut script) = (Vec::new(), Vec::new());
        for (place, each) in lesson.steps[..=step].iter().enumerate() {
            script.extend(setup(each));
            visits.push(Visit { start: script.len() as u32, left: script.len() as u32, ..Visit::default() });
            if place < step {
                script.extend(rest_of(each, 0, true));
            }
        }
        let sitting = Self {
            key,
            readings: vec![None; lesson.probes.len()],
            lesson,
            step,
            visits,
            phase: Phase::Preparing,
            has_begun: false,
            menu: false,
            seen: 0,
            stale: true,
            asked: Vec::new(),
            fatal: Vec::new(),
            shown: None,
            playground: None,
        };
        (sitting, script)
    }

    pub fn current(&self) -> &LessonStep {
        &self.lesson.steps[self.step]
    }

    pub fn visit(&self) -> &Visit {
        &self.visits[self.step]
    }

    pub(super) fn visit_mut(&mut self) -> &mut Visit {
        &mut self.visits[self.step]
    }

    pub fn reading(&self, probe: u32) -> Option<&Reading> {
        self.readings[probe as usize].as_ref().map(|(reading, _)| reading)
    }

    pub fn choice(&self, part: usize) -> Option<u32> {
        self.visit().choices.iter().find(|(own, _)| *own == part).map(|(_, choice)| *choice)
    }

    fn blocks_run(&self, commands: u32) -> usize {
        self.visit().ends.iter().take_while(|end| **end <= commands).count()
    }

    /// How many of the step's parts come no later than the last block that has run.
    pub fn parts_behind(&self) -> usize {
        self.parts_behind_at(self.seen)
    }

    fn parts_behind_at(&self, commands: u32) -> usize {
        blocks(self.current()).take(self.blocks_run(commands)).last().map_or(0, |(place, _)| place + 1)
    }

    /// The block or prediction that waits for the learner, and hides what follows it.
    pub fn gate(&self) -> Option<usize> {
        self.gate_at(self.seen)
    }

    fn gate_at(&self, commands: u32) -> Option<usize> {
        let waits = |(place, part): &(usize, &Part)| match part {
            Part::Predict { .. } => self.choice(*place).is_none(),
            part => matches!(part, Part::Run(_)),
        };
        let mut ahead = self.current().parts.iter().enumerate().skip(self.parts_behind_at(commands));
        ahead.find(waits).map(|(place, _)| place)
    }

    pub fn revealed(&self) -> &[Part] {
        self.revealed_at(self.seen)
    }

    fn revealed_at(&self, commands: u32) -> &[Part] {
        let parts = &self.current().parts;
        self.gate_at(commands).map_or(parts, |gate| &parts[..=gate])
    }

    fn goals_are_met(&self) -> bool {
        self.current().parts.iter().all(|part| match part {
            Part::Goal { probe, .. } => self.reading(*probe).is_some_and(Reading::is_met),
            _ => true,
        })
    }

    pub fn is_step_done(&self) -> bool {
        self.phase == Phase::Reading && self.gate().is_none() && self.goals_are_met()
    }

    pub fn is_last_step(&self) -> bool {
        self.step + 1 == self.lesson.steps.len()
    }

    /// Notes the blocks that have run by now, be it by their buttons or typed by hand.
    pub(super) fn catch_up(&mut self, transcript: &Transcript, commands: u32) {
        let lesson = self.lesson.clone();
        let step = &lesson.steps[self.step];
        let visit = self.visit_mut();
        for (place, block) in blocks(step).skip(visit.ends.len()) {
            let from = visit.ends.last().copied().unwrap_or(visit.start);
            let mut ran = (from..commands).filter_map(|number| transcript.entry(number));
            let typed = block.lines.iter().try_fold(None, |_, line| {
                ran.find(|entry| essence(&entry.text).eq(essence(&line.command))).map(Some)
            });
            let pressed = visit.launched.filter(|(part, at)| *part == place && *at < commands);
            let went_as_meant = |number: &u32| {
                let outcome = transcript.entry(*number).and_then(|entry| entry.outcome.as_deref());
                outcome.is_some_and(|outcome| outcome.error.is_some() == block.fails)
            };
            let last = typed.flatten().map(|entry| entry.command).filter(went_as_meant);
            let Some(last) = last.or(pressed.map(|_| commands - 1).filter(went_as_meant)) else { return };
            visit.ends.push(last + 1);
        }
    }

    /// Whether a block has been started, and the lesson has yet to see what came of it.
    pub fn is_awaiting_block(&self) -> bool {
        self.phase == Phase::Reading && self.visit().launched.is_some_and(|(_, at)| at >= self.seen)
    }

    /// Whether this block was run and did not go as the lesson means it to.
    pub fn went_wrong(&self, part: usize) -> bool {
        self.gate() == Some(part)
            && self.visit().launched.is_some_and(|(own, at)| own == part && at < self.seen)
    }

    /// Goals are always live, and a chart until the next block runs. A figure is read once, so that
    /// its sentence stays true.
    pub(super) fn probes_due(&self, commands: u32) -> Vec<u32> {
        let (mut due, behind) = (Vec::new(), self.parts_behind_at(commands));
        let is_unread = |probe: &u32| self.reading(*probe).is_none();
        let mut figures = Vec::new();
        for (place, part) in self.revealed_at(commands).iter().enumerate() {
            match part {
                Part::Prose(markup) | Part::Hint(markup) => figures.extend(markup),
                Part::Predict { question, choices, .. } => {
                    figures.extend(question.iter().chain(choices.iter().flatten()))
                }
                Part::Goal { title, probe } => {
                    figures.extend(title);
                    due.push(*probe);
                }
                Part::Chart { probe, .. } if place >= behind || is_unread(probe) => due.push(*probe),
                _ => {}
            }
        }
        let figures = figures
            .into_iter()
            .filter_map(|each| if let Markup::Figure(probe) = each { Some(*probe) } else { None });
        due.extend(figures.filter(is_unread));
        due.extend(
            self.picture_at(commands).map(|(.., probe)| probe).filter(|probe| self.shown != Some(*probe)),
        );
        due.retain(|probe| !self.fatal.contains(probe));
        due
    }

    /// The last `show` block so far, which may be an earlier step's: its picture, whether the console is
    /// wide, and its probe.
    pub(super) fn picture_at(&self, commands: u32) -> Option<(Picture, bool, u32)> {
        let earlier = self.lesson.steps[..self.step].iter().flat_map(|step| &step.parts);
        earlier.chain(self.revealed_at(commands)).rev().find_map(|part| match part {
            Part::Show { picture, wide_console, probe } => Some((*picture, *wide_console, *probe)),
            _ => None,
        })
    }

    /// Moves on to a step not yet reached, and gives the commands that must run first: what the
    /// learner left out, then the setup.
    pub(super) fn advance(&mut self, commands: u32) -> Vec<String> {
        let mut script = rest_of(self.current(), self.blocks_run(commands), !self.goals_are_met());
        self.visit_mut().left = commands;
        self.step += 1;
        script.extend(setup(self.current()));
        let start = commands + script.len() as u32;
        self.visits.push(Visit { start, left: start, ..Visit::default() });
        script
    }

    /// The commands from this number on are gone, or there are new ones in the place of later steps'.
    pub(super) fn forget_from(&mut self, command: u32) {
        while self.step > 0 && command < self.visit().start {
            self.step -= 1;
        }
        self.visits.truncate(self.step + 1);
        let visit = self.visit_mut();
        visit.start = visit.start.min(command);
        visit.ends.retain(|end| *end <= command);
        visit.launched.take_if(|(_, at)| *at > command);
        for reading in &mut self.readings {
            reading.take_if(|(_, at)| *at > command);
        }
    }
}

fn blocks(step: &LessonStep) -> impl Iterator<Item = (usize, &Block)> {
    step.parts.iter().enumerate().filter_map(|(place, part)| match part {
        Part::Run(block) => Some((place, block)),
        _ => None,
    })
}

fn commands_of(lines: &[Line]) -> impl Iterator<Item = String> {
    lines.iter().map(|line| line.command.clone())
}

/// CLEAR keeps it out of the console.
fn setup(step: &LessonStep) -> impl Iterator<Item = String> {
    commands_of(&step.setup).chain((!step.setup.is_empty()).then(|| "CLEAR".to_owned()))
}

fn rest_of(step: &LessonStep, blocks_run: usize, solved: bool) -> Vec<String> {
    let solution = step.parts.iter().filter_map(|part| match part {
        Part::Solution(block) if solved => Some(block),
        _ => None,
    });
    let blocks = blocks(step).skip(blocks_run).map(|(_, block)| block).chain(solution);
    blocks.flat_map(|block| commands_of(&block.lines)).collect()
}

/// A command without what differs from one typist to the next.
fn essence(command: &str) -> impl Iterator<Item = u8> {
    command
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace() && *byte != b';')
        .map(|byte| byte.to_ascii_lowercase())
}
