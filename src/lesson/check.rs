//! `ringlab check`: plays a lesson as a learner who runs every block would.

use std::fmt::Write;

use serde::Serialize;

use super::expectation::explain;
use super::{observe, read};
use crate::protocol::lesson::{Fault, Lesson, LessonStep, Line, Markup, Part, Question, Reading};
use crate::protocol::{ErrorKind, plural};
use crate::shell::{Options, Session};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub faults: Vec<Fault>,
    /// What was shown to hold, a line for each challenge.
    pub findings: Vec<Fault>,
    pub steps: u32,
    /// Every command with its answer, and every figure, chart and goal.
    pub transcript: String,
}

#[inline(never)]
pub fn check(bytes: &[u8]) -> Report {
    let lesson = match read(bytes) {
        Ok(lesson) => lesson,
        Err(faults) => return Report { faults, ..Report::default() },
    };
    let session = Session::new(Options::default()).expect("the default cluster is valid");
    let mut player = Player { lesson: &lesson, session, report: Report::default() };
    for step in &lesson.steps {
        player.report.steps += 1;
        // After a command has gone wrong, the later ones would only repeat the news.
        if player.step(step).is_none() {
            break;
        }
    }
    player.report
}

struct Player<'a> {
    lesson: &'a Lesson,
    session: Session,
    report: Report,
}

impl Player<'_> {
    fn fault(&mut self, line: u32, message: String) {
        self.report.faults.push(Fault { line, message });
    }

    fn step(&mut self, step: &LessonStep) -> Option<()> {
        writeln!(self.report.transcript, "\n## {}", step.title).ok();
        self.run(&step.setup, false)?;
        let (mut goals, mut solution) = (Vec::new(), None);
        for part in &step.parts {
            match part {
                Part::Prose(markup) | Part::Hint(markup) => self.figures(markup),
                Part::Run(block) => self.run(&block.lines, block.fails)?,
                Part::Predict { question, choices, .. } => {
                    choices.iter().chain([question]).for_each(|markup| self.figures(markup));
                }
                Part::Goal { title, probe } => {
                    self.figures(title);
                    goals.push(*probe);
                }
                Part::Chart { probe, .. } | Part::Show { probe, .. } => drop(self.observe(*probe)),
                Part::Expect { probe } => self.require(*probe, "Expected"),
                Part::Solution(block) => solution = Some(block),
            }
        }
        let Some((solution, first)) = solution.zip(goals.first()) else { return Some(()) };
        let (line, faults) = (self.lesson.probes[*first as usize].line, self.report.faults.len());
        let met = goals.iter().filter(|goal| self.observe(**goal).is_met()).count();
        if met == goals.len() {
            self.fault(line, "The goals of this step are met before its solution has run".to_owned());
        }
        self.run(&solution.lines, solution.fails)?;
        goals.iter().for_each(|goal| self.require(*goal, "After the solution, expected"));
        if self.report.faults.len() == faults {
            let goals = plural(goals.len() as u64, "goal");
            let message =
                format!("the challenge fails before its solution ({met} of {goals} met) and passes after");
            self.report.findings.push(Fault { line, message });
        }
        Some(())
    }

    fn run(&mut self, lines: &[Line], last_fails: bool) -> Option<()> {
        // As one text, because the statements of `sim parallel` must be sent together.
        let script: Vec<&str> = lines.iter().map(|line| line.command.as_str()).collect();
        let first = self.session.commands();
        for result in self.session.run(&script.join("\n")) {
            write!(self.report.transcript, "> {}\n{}", result.input(), result.text()).ok();
            let place = ((result.number - first) as usize).min(lines.len() - 1);
            let must_fail = last_fails && place == lines.len() - 1;
            let message = match &result.error {
                Some(error) if !must_fail || error.kind == ErrorKind::Internal => explain(error),
                None if must_fail => "This block is marked `fails`, but its last command succeeds".to_owned(),
                _ => continue,
            };
            self.fault(lines[place].number, message);
            return None;
        }
        Some(())
    }

    fn figures(&mut self, markup: &[Markup]) {
        for each in markup {
            if let Markup::Figure(probe) = each {
                self.observe(*probe);
            }
        }
    }

    fn observe(&mut self, probe: u32) -> Reading {
        let probe = &self.lesson.probes[probe as usize];
        let (reading, line, out) =
            (observe(&probe.question, &self.session), probe.line, &mut self.report.transcript);
        match &reading {
            Reading::Impossible(why) => self.fault(line, format!("This cannot be shown. {why}")),
            Reading::Figure(figure) => drop(writeln!(out, "[line {line}] figure: {figure}")),
            Reading::Chart(series) => series.iter().for_each(|series| {
                let bars: Vec<_> =
                    series.bars.iter().map(|bar| format!("{} {}", bar.label, bar.value)).collect();
                writeln!(out, "[line {line}] chart of {}: {}", series.name, bars.join("; ")).ok();
            }),
            Reading::Checks(checks) => checks.iter().for_each(|(holds, found)| {
                writeln!(out, "[line {line}] {}: {found}", if *holds { "met" } else { "not met" }).ok();
            }),
            Reading::Focus { .. } => {}
        }
        reading
    }

    fn require(&mut self, probe: u32, lead: &str) {
        let (reading, lesson) = (self.observe(probe), self.lesson);
        if let (Question::Checks(checks), Reading::Checks(found)) =
            (&lesson.probes[probe as usize].question, reading)
        {
            for (check, (_, found)) in checks.iter().zip(found).filter(|(_, (holds, _))| !holds) {
                self.fault(check.line, format!("{lead} {}, but found {found}", check.expected));
            }
        }
    }
}
