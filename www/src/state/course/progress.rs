//! How far the learner has got in each lesson, as the text that the browser keeps.
//!
//! After the heading, each line is `done` or `begun`, the step reached from 1, and the lesson's name
//! or address.

const HEADING: &str = "ringlab-progress 1";

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub lesson: String,
    /// From 0.
    pub step: usize,
    pub done: bool,
}

#[derive(Default)]
pub struct Progress(Vec<Standing>);

impl Progress {
    /// `None` for a later release's text, which must then be left as it is.
    pub fn read(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        if lines.next().is_some_and(|heading| heading != HEADING && heading.starts_with("ringlab-progress "))
        {
            return None;
        }
        let standings = lines.filter_map(|line| {
            let (state, rest) = line.split_once(' ')?;
            let (step, lesson) = rest.split_once(' ')?;
            let step = step.parse::<usize>().ok()?.checked_sub(1)?;
            Some(Standing { lesson: lesson.to_owned(), step, done: state == "done" })
        });
        Some(Self(standings.collect()))
    }

    pub fn text(&self) -> String {
        let lines = self.0.iter().map(|Standing { lesson, step, done }| {
            format!("{} {} {lesson}\n", if *done { "done" } else { "begun" }, step + 1)
        });
        format!("{HEADING}\n{}", lines.collect::<String>())
    }

    pub fn of(&self, lesson: &str) -> Option<&Standing> {
        self.0.iter().find(|standing| standing.lesson == lesson)
    }

    /// A lesson that was done stays done.
    pub fn record(&mut self, new: Standing) {
        match self.0.iter_mut().find(|old| old.lesson == new.lesson) {
            Some(old) => (old.step, old.done) = (new.step, old.done || new.done),
            None => self.0.push(new),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Progress, Standing};

    /// As the first release writes it. Every later one must read it whole.
    const FROZEN: &str = "ringlab-progress 1\ndone 5 first-row\nbegun 3 https://example.org/my lesson.md\n";

    #[test]
    fn the_first_format_still_opens() {
        let progress = Progress::read(FROZEN).unwrap();
        assert_eq!(
            progress.of("first-row"),
            Some(&Standing { lesson: "first-row".into(), step: 4, done: true })
        );
        assert!(
            progress.of("https://example.org/my lesson.md").is_some_and(|own| own.step == 2 && !own.done)
        );
        assert_eq!(progress.text(), FROZEN);
    }

    #[test]
    fn a_later_format_is_left_alone_and_a_damaged_line_is_passed_over() {
        assert!(Progress::read("ringlab-progress 2\n").is_none());
        let progress = Progress::read("ringlab-progress 1\nbegun 0 a\nnonsense\ndone 2 b").unwrap();
        assert_eq!(progress.text(), "ringlab-progress 1\ndone 2 b\n");
    }

    #[test]
    fn taking_a_lesson_again_keeps_it_done() {
        let mut progress = Progress::read(FROZEN).unwrap();
        progress.record(Standing { lesson: "first-row".into(), step: 0, done: false });
        assert!(progress.of("first-row").is_some_and(|own| own.done && own.step == 0));
    }
}
