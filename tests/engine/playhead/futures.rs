//! Scrubbing, and the way back from a fork or a Reset.

use ringlab::protocol::{Pace, Request, Status};

use super::{Page, SCRIPT};

#[test]
fn scrubbing_reaches_every_step() {
    let mut page = Page::demo();
    page.submit("INSERT INTO users (name) VALUES ('Ada'); sim stop node5");
    let (from, mut seen) = (page.last.playhead.last_place, Vec::new());
    while page.last.playhead.status != Status::Idle {
        let step = page.send(Request::Advance(Pace::Step)).step.clone();
        seen.extend(step.map(|step| (step, page.hash())));
    }
    let (end, mut scrubbed) = (page.last.playhead.clone(), Vec::new());
    for place in (from + 1..=end.last_place).rev().step_by(3) {
        let step = page.seek(Request::Scrub(place)).step.clone();
        scrubbed.extend(step.map(|step| (step, page.hash())));
        assert!(page.last.playhead.place >= place);
    }
    scrubbed.dedup();
    scrubbed.reverse();
    assert_eq!(scrubbed, seen);
    assert_eq!(page.seek(Request::Scrub(0)).playhead.commands, 0);
    assert_eq!(page.seek(Request::Scrub(u32::MAX)).playhead, end);
}

#[test]
fn the_present_is_reached_again_after_idle_timers() {
    let mut page = Page::demo();
    page.run("sim stop node5; INSERT INTO users (name) VALUES ('Leon'); sim start node5");
    for _ in 0..10 {
        page.send(Request::Advance(Pace::Idle { micros: 5_000_000 }));
        page.play(Pace::Step);
    }
    let present = (page.hash(), page.last.playhead.clone());
    page.seek(Request::Seek { command: 3 });
    page.seek(Request::Seek { command: u32::MAX });
    assert_eq!((page.hash(), page.last.playhead.clone()), present);
}

#[test]
fn futures_of_futures_are_all_recovered() {
    let mut page = Page::demo();
    let (demo, mut ends) = (page.last.playhead.commands, Vec::new());
    page.run(SCRIPT);
    for (back_to, name) in [(6, "Bo"), (2, "Cy"), (3, "Di"), (0, "Ed")] {
        ends.push(page.hash());
        page.seek(Request::Seek { command: demo + back_to });
        page.run(&format!("INSERT INTO users (name) VALUES ('{name}'); nodetool -h all flush"));
    }
    ends.push(page.hash());
    let mut page = page.reopened();
    let mut recovered = vec![page.hash()];
    for future in page.futures.clone() {
        page.seek(Request::Recover(future.tip));
        recovered.push(page.hash());
        assert_eq!((page.futures.len(), page.last.playhead.in_past), (4, false));
    }
    recovered.reverse();
    assert_eq!((recovered, page.diverged), (ends, None));
}

#[test]
fn a_fork_in_mid_request_is_no_divergence() {
    let mut page = Page::demo();
    page.run("CONSISTENCY ALL; UPDATE users SET city = 'Bern' WHERE name = 'Leon'; HELP");
    let first = page.hash();
    page.seek(Request::Seek { command: page.last.playhead.commands - 2 });
    page.step_until("sends the write");
    page.run("sim stop node5");
    assert!(page.outcomes.last().unwrap().error.is_some());
    page.seek(Request::Recover(page.futures[0].tip));
    assert_eq!((page.hash(), page.diverged), (first, None));
}

#[test]
fn reset_is_undone() {
    let mut page = Page::demo();
    let opening = page.hash();
    page.run(SCRIPT);
    let worked = page.hash();
    page.seek(Request::Reset);
    assert_eq!(page.hash(), opening);
    let mut page = page.reopened();
    page.seek(Request::Recover(page.futures[0].tip));
    assert_eq!((page.hash(), page.futures.len()), (worked, 0));
}
