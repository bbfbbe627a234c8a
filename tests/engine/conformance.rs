//! Compares the engine with what a real Cassandra answered to the scripts in `tests/conformance/`.
//!
//! `SCRIPTS=select,types cargo test conformance` plays only those whose paths contain either word.

use referee::{Player, Script, Simulation, recording, script};

#[test]
fn the_engine_answers_as_cassandra_did() {
    let filters = std::env::var("SCRIPTS").unwrap_or_default();
    let filters: Vec<_> = filters.split(',').map(str::to_owned).collect();
    let mut report = Vec::new();
    for script in Script::find(&filters).unwrap() {
        match Simulation::default().play(&script).and_then(|answers| recording::compare(&script, &answers)) {
            Ok(differences) => report.extend(differences),
            Err(error) => report.push(format!("{error:#}\n")),
        }
    }
    print!("{}", report.concat());
    assert!(report.is_empty(), "{} differences between Cassandra (-) and Ringlab (+)", report.len());
}

#[test]
fn every_recording_has_its_script() {
    assert_eq!(script::names(recording::EXTENSION).unwrap(), script::names("cql").unwrap());
}
