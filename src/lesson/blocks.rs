//! The fenced blocks that make Markdown a lesson.

use super::expectation::Expectation;
use super::read::Reader;
use crate::error::closest;
use crate::protocol::Picture;
use crate::protocol::lesson::{Block, Check, Line, Part, Question};
use crate::shell::script::Script;

pub const KINDS: [&str; 9] =
    ["cql", "setup", "predict", "goal", "hint", "solution", "chart", "expect", "show"];

pub struct Fence<'a> {
    /// What follows the opening backticks.
    pub info: &'a str,
    pub body: &'a str,
    /// That of the opening backticks.
    pub line: u32,
}

impl<'a> Fence<'a> {
    /// The lines of the body that are not blank, with their numbers.
    fn lines(&self) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
        (self.line + 1..).zip(self.body.lines()).filter(|(_, text)| !text.trim().is_empty())
    }
}

impl Reader {
    /// Returns false for a block that is only there to be read.
    pub(super) fn fence(&mut self, fence: &Fence) -> bool {
        let info = fence.info.to_ascii_lowercase();
        let (kind, option) = info.split_once(' ').map_or((&*info, ""), |(kind, rest)| (kind, rest.trim()));
        if !KINDS.contains(&kind) {
            let meant = closest(kind, KINDS).filter(|_| !["sql", "sh", "go"].contains(&kind));
            meant.iter().for_each(|meant| {
                self.fault(fence.line, format!("There is no {kind} block. Did you mean {meant}?"))
            });
            return false;
        }
        if !matches!((kind, option), (_, "") | ("cql" | "solution", "fails") | ("chart", "one-scale")) {
            self.fault(fence.line, format!("A {kind} block has no option '{option}'"));
        }
        if fence.lines().next().is_none() {
            self.fault(fence.line, format!("This {kind} block is empty"));
            return true;
        }
        let part = match kind {
            "setup" => {
                let block = self.commands(fence, false);
                self.step.setup.extend(block.lines);
                return true;
            }
            "cql" => {
                self.open_prediction = None;
                Part::Run(self.commands(fence, option == "fails"))
            }
            "solution" => {
                if self.solution_line.replace(fence.line).is_some() {
                    self.fault(fence.line, "A step has one solution");
                }
                Part::Solution(self.commands(fence, option == "fails"))
            }
            "predict" => self.prediction(fence),
            "hint" => Part::Hint(self.markdown(fence.body, fence.line + 1)),
            "goal" => self.goal(fence),
            "expect" => Part::Expect { probe: self.checks(fence.line, fence.lines()) },
            "chart" => self.chart(fence, option == "one-scale"),
            _ => self.show(fence),
        };
        self.step.parts.push(part);
        true
    }

    fn commands(&mut self, fence: &Fence, fails: bool) -> Block {
        let (mut rest, mut number, mut lines) = (fence.body, fence.line + 1, Vec::new());
        for command in Script::new(fence.body) {
            let (before, from) = rest.split_at(rest.find(command.text()).unwrap_or(0));
            number += before.matches('\n').count() as u32;
            if !command.terminated {
                self.fault(
                    number,
                    "This statement does not end: it lacks a semicolon, or a closing quotation mark",
                );
            }
            lines.push(Line { number, command: command.text().to_owned() });
            number += command.text().matches('\n').count() as u32;
            rest = from.get(command.text().len()..).unwrap_or_default();
        }
        if lines.is_empty() {
            self.fault(fence.line, "This block has only comments");
        }
        Block { text: fence.body.trim_end().to_owned(), lines, fails }
    }

    fn prediction(&mut self, fence: &Fence) -> Part {
        let (mut question, mut choices, mut answers) = (Vec::new(), Vec::new(), Vec::new());
        for (line, text) in fence.lines() {
            let item = text.trim().strip_prefix(['-', '*']).map(str::trim_start);
            match item.and_then(|item| item.strip_prefix('[')?.split_once(']')) {
                Some((mark, choice)) => {
                    answers.extend(mark.trim().eq_ignore_ascii_case("x").then_some(choices.len() as u32));
                    choices.push(self.inline(choice.trim(), line));
                }
                None if choices.is_empty() => question.push(text.trim()),
                None => self.fault(line, "A choice is one line that starts with - [ ] or - [x]"),
            }
        }
        if question.is_empty() || choices.len() < 2 || answers.len() != 1 {
            self.fault(fence.line, "A prediction is a question and two or more choices: - [x] for the right one, - [ ] for the others");
        }
        self.open_prediction = Some(fence.line);
        let question = self.inline(&question.join(" "), fence.line + 1);
        Part::Predict { question, choices, answer: answers.first().copied().unwrap_or(0) }
    }

    fn goal(&mut self, fence: &Fence) -> Part {
        self.goal_line.get_or_insert(fence.line);
        let mut lines = fence.lines();
        let (line, title) = lines.next().unwrap_or_default();
        Part::Goal { title: self.inline(title, line), probe: self.checks(fence.line, lines) }
    }

    /// Commands, then `=>` and what they must give, as often as need be.
    fn checks<'a>(&mut self, fence_line: u32, lines: impl Iterator<Item = (u32, &'a str)>) -> u32 {
        let (mut checks, mut commands) = (Vec::new(), Vec::new());
        for (line, text) in lines {
            let Some(expected) = text.trim().strip_prefix("=>").map(str::trim) else {
                commands.push(text);
                continue;
            };
            if commands.is_empty() {
                self.fault(line, "=> needs a command above it. The first line of a goal is its title");
            }
            if let Err(message) = Expectation::read(expected) {
                self.fault(line, message);
            }
            let commands = std::mem::take(&mut commands).join("\n");
            checks.push(Check { line, commands, expected: expected.to_owned() });
        }
        if checks.is_empty() || !commands.is_empty() {
            self.fault(
                fence_line,
                "This block must end in a line that says what to expect, such as: => 3 rows",
            );
        }
        self.probe(fence_line, Question::Checks(checks))
    }

    fn chart(&mut self, fence: &Fence, one_scale: bool) -> Part {
        let (title, commands) = fence.body.trim().split_once('\n').unwrap_or_default();
        if commands.is_empty() {
            self.fault(
                fence.line,
                "A chart is a title, and under it a command that gives a table of numbers",
            );
        }
        let probe = self.probe(fence.line, Question::Chart { commands: commands.to_owned(), one_scale });
        Part::Chart { title: title.to_owned(), probe }
    }

    fn show(&mut self, fence: &Fence) -> Part {
        let mut lines = fence.lines();
        let (line, name) = lines.next().unwrap_or_default();
        let picture = Picture::named(name.trim()).unwrap_or_else(|| {
            let names = Picture::NAMES.map(|(name, _)| name).join(", ");
            self.fault(line, format!("There is no picture '{name}'. There are: {names}"));
            Picture::Ring
        });
        let (mut table, mut node, mut key, mut wide_console) = (None, None, None, false);
        for (line, text) in lines {
            match text.trim().split_once(' ').map(|(what, value)| (what, Some(value.trim().to_owned()))) {
                Some(("table", value)) => table = value,
                Some(("node", value)) => node = value,
                Some(("key", value)) => key = value,
                Some(("wide", value)) if value.as_deref() == Some("console") => wide_console = true,
                _ => self.fault(
                    line,
                    "Under the picture can come: table NAME, node NAME, key VALUE, wide console",
                ),
            }
        }
        Part::Show {
            picture,
            wide_console,
            probe: self.probe(fence.line, Question::Focus { table, node, key }),
        }
    }
}
