//! Plays each file of `tests/transcripts`: its `> ` lines are commands, and the rest is what they
//! print. `UPDATE_EXPECT=1 cargo test transcripts` rewrites the files, to be read and committed.

use std::fs;
use std::path::Path;

use ringlab::shell::{Options, Session};

fn play(transcript: &str) -> String {
    let mut session = Session::new(Options::default()).unwrap();
    let mut played = String::new();
    // Lines that start `>> ` go on from the command before them.
    for line in transcript.replace("\n>> ", "\0").lines() {
        if line.starts_with("# ") {
            played +=
                if played.is_empty() || played.lines().last().unwrap().starts_with("# ") { "" } else { "\n" };
            played += &format!("{line}\n");
        } else if let Some(command) = line.strip_prefix("> ") {
            played += &format!("> {}\n", command.replace('\0', "\n>> "));
            let text: String =
                session.results(&command.replace('\0', "\n")).map(|result| result.text()).collect();
            played.extend(
                text.lines()
                    .filter(|line| !line.trim().is_empty())
                    .map(|line| format!("{}\n", line.trim_end())),
            );
        }
    }
    played
}

#[test]
fn transcripts_play_as_written() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    for path in paths {
        expect_test::expect_file![&path].assert_eq(&play(&fs::read_to_string(&path).unwrap()));
    }
}
