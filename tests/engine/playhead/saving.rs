//! Files and links: what they hold, and what is said of bad ones.

use ringlab::protocol::{Answer, ErrorKind, Pace, Request, Status};
use ringlab::timeline::{format, link};

use super::{Page, SCRIPT};

/// Paused in a write at ALL, which a stopped node will make time out, with a command waiting.
fn in_flight() -> Page {
    let mut page = Page::demo();
    page.send(Request::AddFile { name: "a \"b\".csv".into(), bytes: vec![0, 255, b'\n'] });
    page.run("INSERT INTO users (name) VALUES ('two\r\nlines \"é\" \\'); CONSISTENCY ALL");
    page.submit("UPDATE users SET city = 'Bern' WHERE name = 'Leon'; CONSISTENCY ONE");
    page.step_until("sends the write");
    page.submit("sim stop node5");
    page.send(Request::Advance(Pace::Step));
    page.send(Request::Advance(Pace::Step));
    page
}

fn refusal(request: Request) -> String {
    let mut page = Page::demo();
    let before = (page.file(), page.hash());
    let Some(Answer::Refused(problem)) = page.send(request).answer.clone() else { panic!("it opened") };
    page.send(Request::Advance(Pace::Skip));
    assert_eq!((page.file(), page.hash()), before);
    problem.message
}

#[test]
fn a_file_and_a_link_open_at_the_same_step_and_go_on_alike() {
    let mut page = in_flight();
    let link = Request::OpenLink(page.link().url.unwrap());
    let mut copies = [page.reopened(), Page::opening(link)];
    assert!(page.last.step.is_some());
    for copy in &copies {
        assert_eq!((&copy.last.step, &copy.last.playhead), (&page.last.step, &page.last.playhead));
        assert_eq!(copy.last.frame, page.last.frame);
        assert_eq!(copy.playground.journal(), page.playground.journal());
    }
    page.play(Pace::Skip);
    for copy in &mut copies {
        copy.play(Pace::Skip);
        assert_eq!((copy.hash(), &copy.outcomes, copy.diverged), (page.hash(), &page.outcomes, None));
        assert_eq!(copy.reopened().hash(), page.hash());
    }
}

#[test]
fn a_step_of_the_past_can_be_linked_to() {
    let mut page = Page::demo();
    page.run(SCRIPT);
    page.send(Request::Advance(Pace::Idle { micros: 3_000_000 }));
    assert_eq!(page.reopened().last.playhead, page.last.playhead);
    for back in [30, 150, 420, 650, 830, 970] {
        page.seek(Request::Scrub(page.last.playhead.last_place - back));
        let copy = Page::opening(Request::OpenLink(page.link().payload.unwrap()));
        assert_eq!((copy.hash(), &copy.last.playhead), (page.hash(), &page.last.playhead));
    }
}

#[test]
fn a_command_adds_only_its_own_lines() {
    let mut page = Page::demo();
    page.send(Request::AddFile { name: "large".into(), bytes: vec![7; 100_000] });
    page.submit(&"SELECT * FROM users WHERE name = 'Leon';".repeat(20));
    page.step_until("sends");
    page.submit("sim stop node1");
    let saved = page.last.saved.as_ref().unwrap();
    assert!(saved.edited && saved.lines.len() < 60, "{}", saved.lines);
    page.play(Pace::Skip);
    assert_eq!(page.reopened().outcomes, page.outcomes);
    assert_eq!(page.futures, []);
}

#[test]
fn what_was_abandoned_is_saved_but_not_shared() {
    let mut page = Page::demo();
    page.run("INSERT INTO users (name) VALUES ('Private');");
    page.seek(Request::Reset);
    page.run("INSERT INTO users (name) VALUES ('Public');");
    assert_eq!(page.reopened().futures, page.futures);
    assert!(page.futures[0].first.contains("Private"));
    assert_eq!(Page::opening(Request::OpenLink(page.link().url.unwrap())).futures, []);
    page.send(Request::SharedFile("shared".into()));
    assert!(!str::from_utf8(&page.downloads[0]).unwrap().contains("Private"));
    assert_eq!(Page::opening(Request::OpenSaved(page.downloads[0].clone())).hash(), page.hash());
}

#[test]
fn opening_downloads_nothing() {
    let mut page = Page::demo();
    page.run("nodetool -h node5 snapshot -t kept; sim download -h node5 demo.users kept");
    assert_eq!((page.downloads.len(), page.reopened().downloads.len()), (1, 0));
}

#[test]
fn an_engine_that_answers_differently_says_where() {
    let mut page = Page::demo();
    page.run("UPDATE users SET city = 'Bern' WHERE name = 'Ida'; SELECT * FROM users; HELP");
    let select = page.last.playhead.commands - 2;
    let file = page.file().replace("'Bern'", "'Riga'");
    let other = Page::opening(Request::OpenSaved(format::sealed(file.rsplit_once(' ').unwrap().0).into()));
    assert_eq!((other.diverged, other.last.playhead.status), (Some(select), Status::Idle));
    assert!(other.outcomes[select as usize].notes[0].contains("answered differently"));
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let page = in_flight();
    let file = format!("\u{feff}{}\r\n\r\n", page.file().replace('\n', "\r\n"));
    assert_eq!(Page::opening(Request::OpenSaved(file.into())).file(), page.file());
}

#[test]
fn a_bad_file_is_named_for_what_it_is() {
    let file = in_flight().file();
    let resealed =
        |from: &str, to: &str| format::sealed(file.replacen(from, to, 1).rsplit_once(' ').unwrap().0);
    for (bad, words) in [
        (String::new(), "not a Ringlab playground"),
        ("SELECT * FROM users;".to_owned(), "not a Ringlab playground"),
        (file[..file.len() / 2].to_owned(), "cut short"),
        (file[..file.len() - 3].to_owned(), "cut short"),
        (file.replace("Linz", "Lenz"), "altered"),
        (file.replacen("gave 0 1\n", "", 1), "altered"),
        (file.replacen("playground 1", "playground 2", 1), "newer Ringlab"),
        (resealed("seed 7", "tip 9"), "cannot be read"),
        (resealed("clock 0", "clock 9223372036854775807"), "cannot be read"),
        (resealed("setting size_scale", "setting unheard_of"), "a setting"),
    ] {
        let message = refusal(Request::OpenSaved(bad.into()));
        assert!(message.contains(words), "{message}: not {words}");
    }
    assert!(
        (0..file.len() - 1).rev().step_by(13).all(|length| format::read(&file.as_bytes()[..length]).is_err())
    );
}

#[test]
fn a_bad_link_is_named_for_what_it_is() {
    let payload = in_flight().link().payload.unwrap();
    for (bad, words) in [
        ("top".to_owned(), "holds no Ringlab playground"),
        (payload[..payload.len() - 20].to_owned(), "cut short or altered"),
        (payload.replacen("v1-", "v2-", 1), "newer Ringlab"),
        (format!("v1-{}", "A".repeat(40_000)), "32,000 characters in a link"),
        (link::payload(&vec![b' '; 5 << 20]), "4 MiB in a link"),
    ] {
        let message = refusal(Request::OpenLink(bad));
        assert!(message.contains(words), "{message}: not {words}");
    }
    // A deflate stream has bits that mean nothing, so a changed link may still hold the same text.
    let journal = link::read(&payload).unwrap().history.journal();
    for place in (0..payload.len()).rev().step_by(5) {
        let changed = format!("{}_{}", &payload[..place], &payload[place + 1..]);
        assert!(link::read(&changed).ok().is_none_or(|read| read.history.journal() == journal));
        assert!(link::read(&payload[..place]).is_err());
    }
    assert!(link::read(&format!("https://example.org/#{}\n  {}).", &payload[..50], &payload[50..])).is_ok());
}

#[test]
fn a_longer_playground_loses_its_qr_code_and_then_its_link() {
    let mut page = Page::demo();
    assert!(page.link().qr.unwrap().size <= 65, "too fine to scan from the back of a room");
    let mut random = ringlab::Rng::with_seed(1);
    let mut add = |page: &mut Page, length| {
        page.send(Request::AddFile {
            name: "noise".into(),
            bytes: (0..length).map(|_| random.u8(..)).collect(),
        });
        page.link()
    };
    let link = add(&mut page, 3_000);
    assert!(link.qr.is_none() && link.url.is_some());
    assert_eq!(add(&mut page, 30_000).url, None);
}

/// These two are never written again: every later release must open them.
#[test]
fn the_file_and_the_link_of_version_1_open_whole() {
    let file = Request::OpenSaved(include_bytes!("frozen/1.ringlab").into());
    for (request, futures) in [(file, 1), (Request::OpenLink(include_str!("frozen/1.link").into()), 0)] {
        let page = Page::opening(request);
        let (journal, playhead) = (page.playground.journal(), &page.last.playhead);
        assert_eq!((journal.seed, journal.inputs.len(), page.futures.len()), (7, 28, futures));
        assert_eq!((playhead.in_past, playhead.running, page.diverged), (true, Some(27), None));
        let errors: Vec<_> =
            page.outcomes.iter().filter_map(|outcome| Some(outcome.error.as_ref()?.kind)).collect();
        assert_eq!(errors, [ErrorKind::WriteTimeout]);
        let rows = &page.outcomes.last().unwrap().table.as_ref().unwrap().rows;
        let cells: Vec<&str> =
            rows.iter().flat_map(|row| row.cells.iter().flatten()).map(String::as_str).collect();
        assert!(rows.len() == 13 && cells.contains(&"Zoë") && cells.contains(&"\"Bern\""), "{cells:?}");
    }
}

#[test]
fn a_new_cluster_has_the_stock_settings_of_the_day_the_playground_began() {
    let file = Page::demo().file().replace("max_hint_window \"3h\"", "max_hint_window \"2h\"");
    let mut page = Page::opening(Request::OpenSaved(format::sealed(file.rsplit_once(' ').unwrap().0).into()));
    page.run("sim cluster; sim set max_hint_window");
    assert_eq!(page.outcomes.last().unwrap().text, "max_hint_window is 2h");
}
