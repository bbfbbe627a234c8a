//! Saving, against a scripted shelf.

use super::*;

/// Reduces the action, and returns the write that it leads to.
fn writes(state: &mut State, action: Action) -> Option<Write> {
    state.reduce(action).into_iter().find_map(|effect| match effect {
        Effect::Errand(Errand::Write(write)) => Some(write),
        _ => None,
    })
}

fn with_shelf() -> State {
    let mut state = opened();
    state.reduce(Action::Keep(Keep::Connected(true, String::new())));
    state
}

fn runs(state: &mut State, line: &str) -> Option<Write> {
    state.reduce(Action::Run(line.into()));
    let saved = Saved { lines: line.into(), edited: true, ..Saved::default() };
    writes(state, reply(Status::Idle, |reply| reply.saved = Some(saved)))
}

fn written(state: &mut State, outcome: Result<Option<u32>, Trouble>) -> Option<Write> {
    writes(state, Action::Keep(Keep::Written(outcome)))
}

fn summary(write: Option<Write>) -> Option<(Option<u32>, usize, String)> {
    write.map(|write| (write.id, write.offset, write.lines))
}

#[test]
fn lines_that_come_during_a_write_or_after_a_failure_go_with_the_next() {
    let mut state = with_shelf();
    assert_eq!(summary(runs(&mut state, "a")), Some((None, 0, "demo\na".into())));
    assert!(runs(&mut state, "b").is_none() && runs(&mut state, "c").is_none());
    assert_eq!(summary(written(&mut state, Ok(Some(4)))), Some((Some(4), 6, "bc".into())));
    assert!(written(&mut state, Err(Trouble::Full)).is_none() && state.library.is_at_risk());
    assert_eq!(summary(runs(&mut state, "d")), Some((Some(4), 6, "bcd".into())));
    assert!(written(&mut state, Ok(Some(4))).is_none() && !state.library.is_at_risk());
}

#[test]
fn a_tab_that_only_looks_makes_no_copy_until_it_acts() {
    let mut state = with_shelf();
    runs(&mut state, "a");
    written(&mut state, Ok(Some(4)));
    state.reduce(Action::Back);
    let moved = Saved { playhead: "elsewhere".into(), ..Saved::default() };
    assert!(!writes(&mut state, reply(Status::Idle, |reply| reply.saved = Some(moved))).unwrap().edited);
    assert!(written(&mut state, Ok(None)).is_none());
    let copy = runs(&mut state, "b").unwrap();
    assert_eq!((copy.id, &*copy.name, &*copy.lines), (None, "Playground (copy)", "demo\nab"));
}

#[test]
fn a_lesson_is_not_saved_and_gives_back_a_playground_that_never_was() {
    let mut state = with_shelf();
    runs(&mut state, "mine");
    written(&mut state, Err(Trouble::Denied));
    for _ in 0..2 {
        state.begin_scratch(Request::Open(Default::default()));
        state.reduce(Action::Dismiss);
        state.reduce(fresh("lesson\n"));
        written(&mut state, Err(Trouble::Denied));
        assert!(runs(&mut state, "theirs").is_none_or(|write| write.lines == "demo\nmine"));
    }
    state.end_scratch();
    assert_eq!(asks(&mut state, Action::Dismiss), Some(Request::OpenSaved(b"demo\nmine".into())));
}

#[test]
fn a_crash_in_a_long_script_costs_only_the_fatal_command() {
    let at = |commands, status| reply(status, move |reply| reply.playhead.commands = commands);
    let crash = || Action::Crashed("boom".into());
    let seek = |command| Some(Request::Seek { command });
    let mut state = opened();
    state.reduce(Action::Run("GOOD; GOOD; FATAL".into()));
    state.reduce(reply(Status::Busy, |reply| reply.playhead.backlog = true));
    state.reduce(crash());
    assert_eq!(asks(&mut state, at(0, Status::Seeking)), seek(0));
    for command in 0..3 {
        assert_eq!(asks(&mut state, at(command, Status::Busy)), seek(command + 1));
    }
    state.reduce(crash());
    assert_eq!(asks(&mut state, at(0, Status::Seeking)), seek(2));
    assert_eq!(asks(&mut state, at(2, Status::Busy)), Some(Request::Cancel));
}

#[test]
fn nothing_is_asked_of_the_engine_while_a_slow_shelf_is_read() {
    let mut state = State::default();
    let (shelf, resume) = (Action::Keep(Keep::Connected(true, String::new())), Action::Keep(Keep::Resume));
    for action in [shelf, resume, Action::Woke(500_000), Action::Run("early".into())] {
        assert_eq!(asks(&mut state, action), None);
    }
    state.reduce(Action::Keep(Keep::Read(Ok(None))));
    assert!(matches!(asks(&mut state, Action::Open(Timestamp(0))), Some(Request::OpenDemo { .. })));
    assert_eq!(asks(&mut state, fresh("demo\n")), Some(Request::Submit("early".into())));
}
