//! The reducer against a scripted engine: what it asks for, and when.

mod keeping;

use ringlab_protocol::{Future, Pace, Saved, Step};

use super::*;

/// Reduces the action, and returns the request that it leads to.
fn asks(state: &mut State, action: Action) -> Option<Request> {
    state.reduce(action).into_iter().find_map(|effect| match effect {
        Effect::Send(request) => Some(request),
        _ => None,
    })
}

fn reply(status: Status, change: impl FnOnce(&mut Reply)) -> Action {
    let mut reply = Reply { frame: Some(Frame::default()), ..Reply::default() };
    reply.playhead.status = status;
    change(&mut reply);
    Action::Replied(reply.into())
}

fn plain(status: Status) -> Action {
    reply(status, |_| {})
}

fn step() -> Action {
    reply(Status::Busy, |reply| reply.step = Some(Step::default()))
}

fn started(command: u32, label: &str) -> ConsoleEvent {
    ConsoleEvent::Started { command, keyspace: None, text: label.to_uppercase(), label: label.into() }
}

fn advance(pace: Pace) -> Option<Request> {
    Some(Request::Advance(pace))
}

fn fresh(lines: &str) -> Action {
    reply(Status::Idle, |reply| {
        reply.saved = Some(Saved { fresh: true, lines: lines.into(), ..Saved::default() })
    })
}

fn opened() -> State {
    let mut state = State::default();
    state.reduce(Action::Open(Timestamp(0)));
    state.reduce(fresh("demo\n"));
    state
}

/// A command is running, and its first step is on screen.
fn showing_a_step() -> State {
    let mut state = opened();
    state.reduce(Action::Run("first".into()));
    assert_eq!(asks(&mut state, plain(Status::Busy)), advance(Pace::Step));
    assert_eq!(asks(&mut state, step()), None);
    state
}

#[test]
fn the_next_step_waits_for_the_animation() {
    assert_eq!(asks(&mut showing_a_step(), Action::Woke(0)), advance(Pace::Step));
}

#[test]
fn a_paused_player_moves_one_step_at_a_time() {
    let mut state = showing_a_step();
    state.reduce(Action::TogglePause);
    assert_eq!(asks(&mut state, Action::Woke(0)), None);
    assert_eq!(asks(&mut state, Action::Step), advance(Pace::Step));
    assert_eq!(asks(&mut state, step()), None);
    assert_eq!(asks(&mut state, Action::Woke(0)), None);
}

#[test]
fn a_new_command_hurries_the_one_before() {
    let mut state = showing_a_step();
    state.reduce(Action::Run("second".into()));
    let backlog = || reply(Status::Busy, |reply| reply.playhead.backlog = true);
    assert_eq!(asks(&mut state, backlog()), advance(Pace::Hurry));
    assert_eq!(asks(&mut state, backlog()), advance(Pace::Hurry));
    assert_eq!(asks(&mut state, plain(Status::Busy)), advance(Pace::Step));
}

#[test]
fn skip_holds_for_a_command_that_the_engine_has_yet_to_take_but_not_for_the_next() {
    let mut state = opened();
    state.reduce(Action::Run("first".into()));
    state.reduce(Action::Skip);
    assert_eq!(asks(&mut state, plain(Status::Busy)), advance(Pace::Skip));
    state.reduce(Action::Run("second".into()));
    state.reduce(plain(Status::Idle));
    assert_eq!(asks(&mut state, plain(Status::Busy)), advance(Pace::Step));
}

#[test]
fn an_idle_clock_follows_real_time_unless_paused_or_hidden() {
    assert_eq!(asks(&mut opened(), Action::Woke(500_000)), advance(Pace::Idle { micros: 500_000 }));
    for interruption in [Action::TogglePause, Action::Hidden(true)] {
        let mut state = opened();
        state.reduce(interruption);
        assert!(state.reduce(Action::Woke(500_000)).is_empty());
    }
}

#[test]
fn a_crash_replays_the_journal_up_to_the_fatal_command() {
    let mut state = opened();
    state.reduce(Action::Run("GOOD; FATAL".into()));
    state.reduce(reply(Status::Busy, |reply| {
        reply.saved = Some(Saved { lines: "GOOD\nFATAL\n".into(), ..Saved::default() });
        reply.console = vec![started(0, "good"), started(1, "fatal")];
        (reply.playhead.commands, reply.playhead.running) = (2, Some(1));
    }));
    let text = b"demo\nGOOD\nFATAL\n".to_vec();
    assert_eq!(asks(&mut state, Action::Crashed("boom".into())), Some(Request::OpenSaved(text)));
    assert_eq!(asks(&mut state, plain(Status::Seeking)), Some(Request::Seek { command: 1 }));
    assert_eq!(asks(&mut state, plain(Status::Seeking)), advance(Pace::Hurry));
    assert_eq!(asks(&mut state, plain(Status::Busy)), Some(Request::Cancel));
    let futures = Some(vec![Future { tip: 2, inputs: 1, first: "FATAL".into(), last: "FATAL".into() }]);
    state.reduce(reply(Status::Idle, |reply| {
        reply.saved = Some(Saved { edited: true, futures, ..Saved::default() })
    }));
    assert!(
        matches!(state.notice.as_deref(), Some(Notice::Recovered { command: Some(text), .. }) if text == "FATAL")
    );
}

#[test]
fn an_engine_that_always_crashes_is_given_up() {
    let mut state = opened();
    let restarts = std::iter::from_fn(|| asks(&mut state, Action::Crashed("boom".into()))).take(10).count();
    assert_eq!(restarts, 3);
    assert!(matches!(state.notice.as_deref(), Some(Notice::Failed(_))));
}

#[test]
fn the_timeline_groups_like_commands_and_a_fork_trims_it() {
    let mut transcript = Transcript::default();
    let replayed = started(1, "insert");
    for event in [started(0, "insert"), started(1, "insert"), started(2, "flush"), replayed] {
        transcript.record(event);
    }
    let marks = |transcript: &Transcript| transcript.marks.iter().map(|mark| mark.count).collect::<Vec<_>>();
    assert_eq!(marks(&transcript), [2, 1]);
    transcript.record(ConsoleEvent::Forked { command: 1 });
    assert_eq!((marks(&transcript), transcript.end()), (vec![1], 1));
}
