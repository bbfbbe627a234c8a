//! Runs a console script on the engine compiled natively: `cargo run --example run -- [--json] FILE`.

use std::error::Error;
use std::io::{Write, read_to_string, stdin, stdout};

use ringlab::shell::{Options, Session};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let script = match arguments.iter().find(|argument| *argument != "--json").map(String::as_str) {
        None | Some("-") => read_to_string(stdin())?,
        Some(path) => std::fs::read_to_string(path)?,
    };
    let mut session = Session::new(Options::default())?;
    let mut out = stdout().lock();
    if arguments.iter().any(|argument| argument == "--json") {
        let results: Vec<String> = session.results(&script).map(|result| result.json()).collect();
        return Ok(writeln!(out, "[{}]", results.join(","))?);
    }
    for result in session.results(&script) {
        write!(out, "> {}\n{}", result.input(), result.text())?;
    }
    Ok(())
}
