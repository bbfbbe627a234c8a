//! Moving from step to step, and looking at the cluster whenever it comes to rest.

use ringlab_protocol::lesson::{Fault, LessonAnswer, LessonRequest, Part, Reading};
use ringlab_protocol::{Answer, ConsoleEvent, Picture, Reply, Request, Status, Watch};

use super::{Chore, Phase, Standing, Study};
use crate::state::{Effect, State, Wish};

const CRASHED: &str = "The engine crashed on it, which is a bug in Ringlab.";

impl State {
    pub(super) fn act_in_step(&mut self, action: Study) {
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
                    let request = Request::Submit(block.text.clone());
                    self.play(request);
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

    /// Sees each reply before the rest of the page does.
    pub(in crate::state) fn course_hears(&mut self, asked: &Request, reply: &mut Reply) {
        match reply.answer.take_if(|answer| matches!(answer, Answer::Lesson(_))) {
            Some(Answer::Lesson(LessonAnswer::Read(read))) => {
                // The learner may have asked for another since.
                let is_read = |request: &Request| matches!(request, Request::Lesson(LessonRequest::Read(_)));
                if self.course.is_being_read && !self.queue.iter().any(is_read) {
                    self.take_lesson(read);
                }
                return;
            }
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
    pub(in crate::state) fn study_on(&mut self) {
        if self.asked.is_some() || !self.queue.is_empty() {
            return;
        }
        // The engine is free, so a question that is still open has crashed it.
        if self.course.is_being_read {
            return self.take_lesson(Err(vec![Fault { line: 0, message: CRASHED.to_owned() }]));
        }
        let Some(sitting) = &mut self.course.sitting else { return };
        for probe in std::mem::take(&mut sitting.asked) {
            sitting.readings[probe as usize] = Some((Reading::Impossible(CRASHED.to_owned()), 0));
            sitting.fatal.push(probe);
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
        (sitting.phase, sitting.has_begun) = (Phase::Reading, true);

        let done = sitting.is_last_step() && sitting.is_step_done();
        let standing = Standing { lesson: sitting.key.clone(), step: sitting.step, done };
        let picture = sitting.picture_at(commands);
        let probe = picture.map(|(.., probe)| probe);
        if sitting.shown != probe && probe.is_none_or(|probe| asked.contains(&probe)) {
            sitting.shown = probe;
            let (table, node, key) = match probe.and_then(|probe| sitting.reading(probe)) {
                Some(Reading::Focus { table, node, key }) => (table.clone(), *node, key.clone()),
                _ => (None, None, None),
            };
            self.set_watch(Watch { table, node, key, ..Watch::clone(&self.watch) });
            self.show(Picture::Ring);
            self.show(picture.map_or(Picture::Ring, |(picture, ..)| picture));
            self.wide_console = picture.is_some_and(|(_, wide, _)| wide);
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
