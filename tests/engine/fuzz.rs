//! Seeded mutation of the project's own samples, fed to every reader of outside input. A panic, an
//! `Internal` error or a case that does not end is a finding.
//!
//! Each test plays a few cases. `FUZZ_SECONDS=600` plays on for that long, `FUZZ_FROM=N` starts at
//! case N, and the input being played is kept in `target/tmp/fuzz-NAME.case`.

mod console;
mod files;
mod mutate;
mod saved;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use ringlab::Rng;
use ringlab::protocol::ErrorKind;
use ringlab::shell::{Notice, Session};

/// No case needs a hundredth of this.
const HANG: Duration = Duration::from_secs(60);
/// A bulk load may be long by right, so only its start is played.
const BULK_TICKS: u32 = 2_000;
const MOST_TICKS: u32 = 1_000_000;

/// Plays one input.
type Reader = Box<dyn Fn(&[u8], &mut Rng)>;
/// Makes one input.
type Maker = Box<dyn Fn(&mut Rng) -> Vec<u8>>;

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

fn fuzz(name: &'static str, quick_cases: u64, prepare: fn() -> (Maker, Reader)) {
    let (seconds, first) = (setting("FUZZ_SECONDS"), setting("FUZZ_FROM").unwrap_or(0));
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}.case"));
    let (is_over, (starting, started)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    if let Some(seconds) = seconds {
        let is_over = is_over.clone();
        thread::spawn(move || {
            thread::sleep(Duration::from_secs(seconds));
            is_over.store(true, Relaxed);
        });
    }
    let player = thread::spawn(move || {
        let (make, read) = prepare();
        let mut findings = BTreeMap::new();
        let last = if seconds.is_some() { u64::MAX } else { first + quick_cases };
        for case in (first..last).take_while(|_| !is_over.load(Relaxed)) {
            let rng = &mut Rng::with_seed(case);
            let input = make(rng);
            fs::write(&kept, &input).unwrap();
            starting.send(case).unwrap();
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| read(&input, rng))) {
                let words =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                let kind: String =
                    words.unwrap_or_default().chars().filter(|c| !c.is_numeric()).take(60).collect();
                findings.entry(kind).or_insert(case);
                fs::write(kept.with_extension(case.to_string()), &input).unwrap();
            }
        }
        findings
    });
    let mut latest = first;
    loop {
        match started.recv_timeout(HANG) {
            Ok(case) => latest = case,
            Err(RecvTimeoutError::Timeout) => panic!("case {latest} of {name} does not end"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let findings = player.join().unwrap();
    println!("{name}: played cases {first} to {latest}");
    assert!(findings.is_empty(), "the first case of each finding: {findings:#?}");
}

/// The files under a folder of the project that have this extension, in order.
fn samples(folder: &str, extension: &str) -> Vec<Vec<u8>> {
    fn walk(path: PathBuf) -> Vec<PathBuf> {
        match fs::read_dir(&path) {
            Ok(entries) => entries.flat_map(|entry| walk(entry.unwrap().path())).collect(),
            Err(_) => vec![path],
        }
    }
    let mut paths = walk(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    assert!(!paths.is_empty(), "no samples in {folder}");
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Runs console text and prints every result. Returns whether no command failed.
fn play(session: &mut Session, text: &str) -> bool {
    session.enqueue(text);
    let (mut ticks, mut all_ran) = (0, true);
    while session.tick() {
        ticks += 1;
        assert!(ticks < MOST_TICKS, "a command does not end");
        if ticks > BULK_TICKS && session.progress().is_some() {
            session.interrupt("sim cancel");
        }
        while let Some(notice) = session.notices.pop_front() {
            let Notice::Finished(result) = notice else { continue };
            let text = result.text();
            result.outcome(session.world.ring().partitioner);
            assert!(result.error.as_ref().is_none_or(|error| error.kind != ErrorKind::Internal), "{text}");
            (ticks, all_ran) = (0, all_ran && result.error.is_none());
        }
    }
    all_ran
}
