//! The limits that only the page can reach, met in a child process that has little memory and little
//! time. The others are met in `tests/package/limits.spec.ts`.

use std::process::Command;

use ringlab::limits::{self, Limit};
use ringlab::protocol::{Answer, ErrorKind, ImportRequest, Pace, Request};
use ringlab::timeline::{Playground, link};

#[test]
fn the_manual_states_each_limit_and_no_other() {
    let rows = include_str!("../../docs/limits.md")
        .lines()
        .filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |"));
    let stated = rows.filter(|row| row.starts_with(char::is_numeric)).map(|row| row.replace(" | ", " "));
    assert_eq!(stated.collect::<Vec<_>>(), limits::ALL.iter().map(|limit| limit.words()).collect::<Vec<_>>());
}

#[test]
#[cfg(target_os = "linux")]
fn past_each_limit_of_the_page_comes_a_refusal_and_the_playground_stays() {
    const CHILD: &str = "RINGLAB_CAPPED";
    if std::env::var_os(CHILD).is_none() {
        let child = Command::new("sh")
            .args(["-c", "ulimit -v 1500000 && ulimit -t 60 && exec \"$0\" --exact \"$1\""])
            .arg(std::env::current_exe().unwrap())
            .arg(std::thread::current().name().unwrap())
            .env(CHILD, "1")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&child.stdout);
        return assert!(
            child.status.success() && printed.contains("1 passed"),
            "{}\n{printed}",
            child.status
        );
    }
    let mut playground = Playground::default();
    playground.handle(Request::Submit("sim cluster --nodes 2".into()));
    playground.handle(Request::Advance(Pace::Skip));
    let before = (playground.journal(), playground.session().world.state_hash());
    let past = |limit: Limit| vec![0; limit.count() + 1];
    let cases: [(Limit, &dyn Fn() -> Request); 6] = [
        (limits::FILE, &|| Request::AddFile { name: "big.csv".into(), bytes: past(limits::FILE) }),
        (limits::FILE, &|| Request::Submit(String::from_utf8(past(limits::FILE)).unwrap())),
        (limits::HISTORY, &|| Request::Submit("USE a;".repeat(limits::HISTORY.count()))),
        (limits::SAVED, &|| Request::OpenSaved(past(limits::SAVED))),
        (limits::LINK, &|| Request::OpenLink(format!("v1-{}", "A".repeat(limits::LINK.count())))),
        (limits::LINK_TEXT, &|| Request::OpenLink(link::payload(&vec![0; limits::LINK_TEXT.count() + 2]))),
    ];
    for (limit, request) in cases {
        let Some(Answer::Refused(problem)) = playground.handle(request()).answer else {
            panic!("{}", limit.words())
        };
        assert_eq!((problem.kind, problem.message), (ErrorKind::Limit, limit.error().message.clone()));
        assert_eq!((playground.journal(), playground.session().world.state_hash()), before);
    }
    let start = "a,".repeat(limits::DRAFT_COLUMNS.count() + 1).into_bytes();
    let preview =
        playground.handle(Request::PreviewImport(ImportRequest { start, ..ImportRequest::default() }));
    let Some(Answer::ImportPreview(preview)) = preview.answer else { panic!("no preview") };
    assert!(preview.problem.unwrap().starts_with(&limits::DRAFT_COLUMNS.error().message));
}
