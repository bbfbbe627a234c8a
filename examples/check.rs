//! Checks lessons on the engine compiled natively: `cargo run --example check -- [--verbose] LESSON.md…`.

use std::error::Error;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (options, files): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word == "--verbose");
    let mut status = ExitCode::SUCCESS;
    for file in files {
        let report = ringlab::lesson::check(&std::fs::read(&file)?);
        if !options.is_empty() {
            println!("{}", report.transcript);
        }
        for fault in report.faults {
            println!("{file}:{}: {}", fault.line, fault.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
