//! The journal and the playhead, driven as the page drives them.

mod futures;
mod page;
mod saving;

use page::Page;
use ringlab::protocol::{Answer, ConsoleEvent, ErrorKind, Pace, Request, Status};

const SCRIPT: &str = "
    INSERT INTO users (name, city) VALUES ('Ada', 'Bern') USING TTL 60;
    sim stop node5
    DELETE FROM users WHERE name = 'Leon';
    sim load users --rows 40
    sim start node5
    sim wait 11d
    nodetool -h node6 snapshot -t kept
    nodetool -h all compact
    SELECT * FROM users;
    INSERT INTO users (name) VALUES ('Ada') IF NOT EXISTS;";

#[test]
fn every_pace_gives_the_same_state_and_outcomes() {
    let [mut stepped, mut skipped, mut hurried] = [Page::demo(), Page::demo(), Page::demo()];
    [&mut stepped, &mut skipped, &mut hurried].into_iter().for_each(|page| page.submit(SCRIPT));
    assert!(stepped.play(Pace::Step).len() > 40);
    skipped.play(Pace::Skip);
    while hurried.last.playhead.backlog {
        hurried.send(Request::Advance(Pace::Hurry));
    }
    assert!(hurried.play(Pace::Step).iter().any(|headline| headline.contains("Paxos")));
    assert!(stepped.outcomes.iter().all(|outcome| outcome.error.is_none()));
    for other in [&skipped, &hurried, &stepped.reopened()] {
        assert_eq!(other.hash(), stepped.hash());
        assert_eq!(other.outcomes, stepped.outcomes);
    }
}

#[test]
fn back_shows_the_same_steps_in_reverse_and_replay_returns() {
    let mut page = Page::demo();
    page.submit(SCRIPT);
    let mut seen = Vec::new();
    while page.last.playhead.status != Status::Idle {
        let step = page.send(Request::Advance(Pace::Step)).step.clone();
        seen.extend(step.map(|step| (step, page.hash())));
    }
    let end = page.hash();
    for (step, hash) in seen.iter().rev().skip(1).take(60) {
        assert_eq!(page.send(Request::Back).step.as_ref(), Some(step));
        assert_eq!(page.hash(), *hash);
    }
    assert!(page.last.playhead.in_past);
    page.play(Pace::Skip);
    assert_eq!(page.hash(), end);
    assert!(!page.last.playhead.in_past);
}

#[test]
fn back_finds_the_steps_of_a_skipped_command() {
    let (mut stepped, mut skipped) = (Page::demo(), Page::demo());
    for (page, pace) in [(&mut stepped, Pace::Step), (&mut skipped, Pace::Skip)] {
        page.submit("CONSISTENCY ALL; SELECT * FROM users WHERE name = 'Leon';");
        page.play(pace);
    }
    for _ in 0..5 {
        assert_eq!(skipped.send(Request::Back).step, stepped.send(Request::Back).step);
    }
}

#[test]
fn a_node_stopped_in_flight_changes_the_outcome_and_replays() {
    let mut page = Page::demo();
    page.submit("CONSISTENCY ALL; UPDATE users SET city = 'Bern' WHERE name = 'Leon';");
    page.step_until("sends the write");
    page.submit("sim stop node5");
    page.play(Pace::Step);
    assert_eq!(page.outcomes.last().unwrap().error.as_ref().unwrap().kind, ErrorKind::WriteTimeout);
    assert_eq!(page.reopened().outcomes, page.outcomes);
    assert_eq!(page.reopened().hash(), page.hash());
}

#[test]
fn acting_in_the_past_forks() {
    let mut page = Page::demo();
    let before = page.last.playhead.commands;
    page.submit("DELETE FROM users WHERE name = 'Leon'; TRUNCATE users;");
    page.play(Pace::Skip);
    assert_eq!(page.send(Request::Seek { command: before }).playhead.commands, before);
    page.submit("SELECT city FROM users WHERE name = 'Leon';");
    assert!(page.last.console.contains(&ConsoleEvent::Forked { command: before }));
    page.play(Pace::Step);
    assert_eq!(
        page.outcomes.last().unwrap().table.as_ref().unwrap().rows[0].cells,
        [Some("Linz".to_owned())]
    );
    assert_eq!(page.reopened().playground.journal(), page.playground.journal());
    assert_eq!(page.reopened().hash(), page.hash());
}

#[test]
fn idle_time_is_journalled_however_it_is_sliced() {
    let pages = [1, 30].map(|slices| {
        let mut page = Page::demo();
        page.submit("sim stop node5; INSERT INTO users (name) VALUES ('Leon') USING TTL 10; sim start node5");
        page.play(Pace::Skip);
        let until = page.last.playhead.now.0 + 30_000_000;
        while page.last.playhead.now.0 < until {
            let micros = (30_000_000 / slices).min(until - page.last.playhead.now.0);
            page.send(Request::Advance(Pace::Idle { micros }));
            page.play(Pace::Step);
        }
        page.submit("SELECT * FROM users WHERE name = 'Leon';");
        page.play(Pace::Step);
        page
    });
    assert_eq!(pages[0].hash(), pages[1].hash());
    assert_eq!(pages[0].reopened().hash(), pages[0].hash());
}

#[test]
fn cancel_stops_a_load_and_replays_to_the_same_row() {
    let mut page = Page::demo();
    page.submit("sim set size_scale 1; sim load users --rows 1000000; TRUNCATE users;");
    let (done, total) = page.send(Request::Advance(Pace::Skip)).playhead.progress.unwrap();
    assert!(0 < done && done < total);
    page.send(Request::Cancel);
    page.play(Pace::Skip);
    assert!(
        page.outcomes
            .iter()
            .any(|outcome| outcome.error.as_ref().is_some_and(|error| error.message == "Cancelled"))
    );
    assert_eq!(page.reopened().hash(), page.hash());
}

#[test]
fn suggested_rows_lead_to_flushes_and_then_a_compaction() {
    let mut page = Page::demo();
    let mut firsts = [None, None];
    for press in 1..=12 {
        let Some(Answer::Command(insert)) = page.send(Request::SuggestInsert).answer.clone() else {
            panic!()
        };
        page.submit(&insert);
        let headlines = page.play(Pace::Step).concat();
        for (first, word) in firsts.iter_mut().zip(["wrote SSTable", "compact"]) {
            *first = first.or(headlines.contains(word).then_some(press));
        }
    }
    assert!(matches!(firsts, [Some(flush @ 1..=4), Some(compaction)] if flush < compaction), "{firsts:?}");
}

#[test]
fn each_step_has_its_sentence() {
    let mut page = Page::demo();
    let mut told = String::new();
    for command in [
        "INSERT INTO users (name, city) VALUES ('Ada', 'Bern');",
        "sim stop node6",
        "DELETE FROM users WHERE name = 'Leon';",
        "sim start node6",
        "SELECT * FROM users WHERE name = 'Leon';",
        "sim wait 1m",
        "SELECT nothing FROM users;",
    ] {
        told += &format!("> {command}\n");
        page.submit(command);
        while page.last.playhead.status != Status::Idle {
            if let Some(step) = &page.send(Request::Advance(Pace::Step)).step {
                told += &format!("{} {}\n", step.caption.headline, step.caption.detail).replace(" \n", "\n");
            }
        }
    }
    expect_test::expect_file!["captions.txt"].assert_eq(&told);
}

#[test]
fn names_crowd_onto_one_node_only_when_tokens_keep_their_order() {
    let mut page = Page::demo();
    page.submit("sim set size_scale 1; TRUNCATE users; sim load users --rows 600");
    page.play(Pace::Skip);
    let watch = ringlab::protocol::Watch { spreads: true, ..Default::default() };
    let spreads = &page.send(Request::Watch(watch)).frame.as_ref().unwrap().cluster.spreads;
    assert_eq!(spreads.len(), 3);
    for spread in spreads {
        assert_eq!(spread.partitions.iter().sum::<u32>(), 600);
        assert_eq!(spread.partitions.iter().any(|count| *count > 300), spread.partitioner == "byteordered");
    }
}
