//! Console text, from the splitter to execution and printing, and the same text in the modeling lab.

use ringlab::Rng;
use ringlab::protocol::modeling::Question;
use ringlab::protocol::{Answer, Pace, Request};
use ringlab::shell::script::Script;
use ringlab::shell::{Options, Session, lab_report};
use ringlab::timeline::Playground;

use super::mutate::{self, below, pick};
use super::{Maker, Reader, fuzz, play, samples};

/// A case is the start of a script, which sets it up, and a later stretch of it.
const OPENING: usize = 6;
const STRETCH: usize = 24;

/// The commands of each recorded script and each transcript.
pub fn scripts() -> Vec<Vec<String>> {
    let typed = |transcript: Vec<u8>| {
        let text = String::from_utf8(transcript).unwrap();
        let commands = text.lines().filter_map(|line| line.strip_prefix("> ").or(line.strip_prefix(">> ")));
        commands.collect::<Vec<_>>().join("\n")
    };
    let recorded =
        samples("tests/conformance", "cql").into_iter().map(|text| String::from_utf8(text).unwrap());
    let texts = recorded.chain(samples("tests/transcripts", "txt").into_iter().map(typed));
    texts.map(|text| Script::new(&text).map(|command| command.text().to_owned()).collect()).collect()
}

fn script(scripts: &[Vec<String>], rng: &mut Rng) -> Vec<u8> {
    let own = pick(scripts, rng);
    let start = OPENING + below(own.len().saturating_sub(OPENING + STRETCH / 2), rng);
    let is_played = |(place, command): &(usize, &String)| {
        *place < OPENING
            || (start..start + STRETCH).contains(place)
            || (*place < start && command.starts_with("CREATE"))
    };
    let mut commands: Vec<Vec<u8>> =
        own.iter().enumerate().filter(is_played).map(|(_, command)| command.clone().into()).collect();
    for _ in 0..rng.u32(1..12) {
        let (place, other) = (
            below(commands.len(), rng).max(below(commands.len(), rng)),
            pick(pick(scripts, rng).as_slice(), rng),
        );
        match rng.u32(..10) {
            0 => commands.insert(place, other.clone().into()),
            1 => commands.insert(place, pick(own, rng).clone().into()),
            _ => mutate::text(&mut commands[place], other.as_bytes(), rng),
        }
    }
    commands.join(&0x1e)
}

/// With steps, pictures and rewinding.
fn on_the_page(commands: &[&str], rng: &mut Rng) {
    let mut playground = Playground::default();
    for command in commands {
        let cursor = below(command.len() + 1, rng) as u32;
        playground.handle(Request::Complete { text: (*command).to_owned(), cursor });
        playground.handle(Request::Submit((*command).to_owned()));
        for _ in 0..rng.u32(..8) {
            playground.handle(Request::Advance(Pace::Step));
        }
        playground.handle(Request::Advance(Pace::Skip));
        playground.handle(if rng.u32(..12) == 0 { Request::Back } else { Request::Cancel });
    }
}

#[test]
fn completion_copes_with_a_cursor_that_cuts_one_token_into_several() {
    let mut playground = Playground::default();
    for text in [
        "SELECT 550e8400-e29b-41d4-a716-446655440000",
        "SELECT 1e-5, -1.5e+3, P0001-02-03T04:05:06",
        "SELECT k // t",
    ] {
        for cursor in 0..=text.len() as u32 {
            let answer = playground.handle(Request::Complete { text: text.to_owned(), cursor }).answer;
            assert!(matches!(answer, Some(Answer::Completions(_))), "{text} at {cursor}");
        }
    }
}

#[test]
fn thousands_of_truncations_end_and_each_gets_a_snapshot_of_its_own() {
    let mut session = Session::new(Options::with_nodes(1)).unwrap();
    let table = "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
        CREATE TABLE k.t (k int PRIMARY KEY);";
    assert!(play(&mut session, &(table.to_owned() + &"TRUNCATE k.t;".repeat(3_000))));
    let tags: Vec<_> = session.world.nodes()[0].store.folders.iter().map(|folder| folder.name()).collect();
    assert!(tags.len() == 3_000 && tags.is_sorted_by(|a, b| a < b));
}

#[test]
fn console() {
    fuzz("console", 25, || {
        let scripts = scripts();
        let make: Maker = Box::new(move |rng| script(&scripts, rng));
        let read: Reader = Box::new(|input, rng| {
            let text = String::from_utf8_lossy(input);
            let commands: Vec<&str> = text.split('\u{1e}').collect();
            let mut session = Session::new(Options::default()).unwrap();
            match rng.u32(..8) {
                0 => return on_the_page(&commands, rng),
                1 => drop(play(&mut session, &commands.join("\n"))),
                _ => commands.iter().for_each(|command| _ = play(&mut session, command)),
            }
            let queries = Some(commands[commands.len().saturating_sub(8)..].join("\n"));
            let typed = rng.bool().then(|| commands.join("\n"));
            let mut question =
                Question { typed, queries: queries.filter(|_| rng.u32(..4) > 0), ..Question::default() };
            (question.figures.measure, question.figures.rows) = (true, pick(&["1", "3"], rng).to_string());
            question.figures.growth = pick(&["", "7/s"], rng).to_string();
            let table = session
                .table
                .as_ref()
                .and_then(|name| session.world.schema().table(&name.keyspace, &name.table));
            lab_report(&session, &question, table).ok();
        });
        (make, read)
    });
}
