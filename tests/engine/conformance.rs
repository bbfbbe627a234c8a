//! Compares the engine with what a real Cassandra answered to the scripts in `tests/conformance/`.
//!
//! `SCRIPTS=select,types cargo test conformance` plays only those whose paths contain either word.

use referee::script::Audience;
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

#[test]
fn the_documented_figures_are_those_of_the_recordings() {
    let scripts = Script::find(&[]).unwrap();
    let (mut statements, mut refusals) = (0, 0);
    for script in &scripts {
        let answers = script.commands.iter().zip(recording::load(script).unwrap());
        for (_, answer) in answers.filter(|(command, _)| command.audience() == Audience::Server) {
            statements += 1;
            refusals += usize::from(answer.is_refusal());
        }
    }
    let under = |folder: &'static str| scripts.iter().filter(move |script| script.name.starts_with(folder));
    let text = |script: &Script| std::fs::read_to_string(script::path(&script.name, "cql")).unwrap();
    let storage = under("storage/").count();
    let failures: usize = under("cluster/").map(|script| text(script).matches("-- Scenario: ").count()).sum();
    assert!(statements >= 3_000 && refusals * 4 >= statements && storage >= 60 && failures >= 25);

    let docs = include_str!("../../docs/fidelity.md").replace(',', "");
    let figures = [
        format!(
            "| {statements} in {} scripts; {refusals} ({}%) are refusals |",
            scripts.len(),
            refusals * 100 / statements
        ),
        format!("| Storage scenarios | {storage} |"),
        format!("| Failure scenarios on three nodes | {failures} |"),
    ];
    assert!(figures.iter().all(|figure| docs.contains(figure)), "docs/fidelity.md should say {figures:#?}");
}
