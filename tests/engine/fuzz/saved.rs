//! Saved playgrounds and links. The checksum is mended after the change, and what opens is played.

use ringlab::Rng;
use ringlab::protocol::{Answer, Pace, Request, Status};
use ringlab::timeline::{Playground, format, link};

use super::mutate::{self, pick};
use super::{Maker, Reader, fuzz};

const SCRIPT: &str =
    "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
    CREATE TABLE k.t (k int PRIMARY KEY, v text); COPY k.t FROM 'a.csv'; sim wait 1h";

/// The saved text after each turn of a visit that has a file, a fault in mid-request and forks.
fn samples() -> Vec<String> {
    let submit = |text: &str| Request::Submit(text.to_owned());
    let (step, skip) = (Request::Advance(Pace::Step), Request::Advance(Pace::Skip));
    let turns = [
        vec![
            Request::AddFile { name: "a.csv".into(), bytes: b"1,a\n2,b".into() },
            submit(SCRIPT),
            skip.clone(),
        ],
        vec![
            submit("INSERT INTO k.t (k) VALUES (3);"),
            step.clone(),
            step.clone(),
            submit("sim crash node2"),
            step.clone(),
        ],
        vec![skip.clone(), Request::Advance(Pace::Idle { micros: 30_000_000 }), Request::Back, Request::Back],
        vec![
            Request::Seek { command: 3 },
            submit("nodetool flush\nSELECT * FROM k.t;"),
            step.clone(),
            Request::Cancel,
        ],
        vec![Request::Recover(6), skip.clone(), submit("sim start node2"), skip],
    ];
    let (mut playground, mut lines, mut texts) = (Playground::default(), String::new(), Vec::new());
    for turn in turns {
        let mut playhead = String::new();
        for saved in turn.into_iter().filter_map(|request| playground.handle(request).saved) {
            (lines, playhead) = (lines + &saved.lines, saved.playhead);
        }
        let text = format!("{lines}{playhead}");
        assert!(format::read(text.as_bytes()).is_ok(), "{text}");
        texts.push(text.trim_end().rsplit_once(' ').unwrap().0.to_owned());
    }
    texts
}

fn changed(samples: &[String], rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<Vec<u8>> = pick(samples, rng).lines().map(Into::into).collect();
    for _ in 0..rng.u32(1..4) {
        let (place, other) =
            (mutate::below(lines.len(), rng), pick(samples, rng).lines().collect::<Vec<_>>());
        let other = pick(&other, rng).as_bytes();
        match rng.u32(..10) {
            0 | 1 => lines.insert(place.max(1), other.into()),
            2 => drop(lines.remove(place)),
            3 => mutate::text(lines.last_mut().unwrap(), other, rng),
            _ => mutate::text(&mut lines[place], other, rng),
        }
    }
    format::sealed(&String::from_utf8_lossy(&lines.join(&b'\n'))).into()
}

/// What opens must reach its place, and must then take whatever a user does next.
fn open(request: Request, rng: &mut Rng) {
    let mut playground = Playground::default();
    if let Some(Answer::Refused(_)) = playground.handle(request).answer {
        return;
    }
    for _ in 0..4 {
        let has_arrived = (0..50).any(|_| {
            let playhead = playground.handle(Request::Advance(Pace::Hurry)).playhead;
            playhead.status != Status::Seeking || playground.session().progress().is_some()
        });
        assert!(has_arrived, "a seek does not end");
        playground.handle(match rng.u32(..10) {
            0 => Request::Back,
            1 => Request::Seek { command: rng.u32(..9) },
            2 => Request::Recover(rng.u32(..12)),
            3 => Request::Reset,
            4 => Request::Link { base: String::new() },
            5 => Request::Scrub(rng.u32(..10_000)),
            6 => Request::Submit("sim stop node1".into()),
            7 => Request::Advance(Pace::Idle { micros: 1_000_000 }),
            8 => Request::Advance(Pace::Step),
            _ => Request::Cancel,
        });
    }
}

#[test]
fn saved_file() {
    fuzz("saved_file", 150, || {
        let samples = samples();
        let make: Maker = Box::new(move |rng| {
            let mut file = changed(&samples, rng);
            (0..rng.u32(..10) / 9).for_each(|_| mutate::binary(&mut file, rng));
            file
        });
        let read: Reader = Box::new(|input, rng| open(Request::OpenSaved(input.to_vec()), rng));
        (make, read)
    });
}

#[test]
fn link() {
    fuzz("link", 60, || {
        let samples = samples();
        let make: Maker = Box::new(move |rng| {
            let mut address =
                format!("https://example.org/#{}", link::payload(&changed(&samples, rng))).into_bytes();
            // Another letter keeps the encoding sound, and so reaches the decompressor.
            let place = mutate::below(address.len(), rng);
            match rng.u32(..4) {
                0 => mutate::text(&mut address, b"v2-", rng),
                1 | 2 => address[place] = rng.alphanumeric() as u8,
                _ => {}
            }
            address
        });
        let read: Reader =
            Box::new(|input, rng| open(Request::OpenLink(String::from_utf8_lossy(input).into()), rng));
        (make, read)
    });
}
