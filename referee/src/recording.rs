//! A script's `.recorded` file: each command, then what Cassandra answered.
//!
//! ```text
//! > SELECT v
//! | FROM t;
//! ! Invalid: Undefined column name v in table ks.t
//! ```
//!
//! A printed line that starts with one of these marks, or with a backslash, gets a backslash first.

use anyhow::{Context, Result, bail};

use crate::{Answer, Script, answer, script};

pub const EXTENSION: &str = "recorded";

const HEADER: &str =
    "Recorded from Apache Cassandra 5.0.9 by `cargo xtask conformance record`. Do not edit.\n";

pub fn save(script: &Script, answers: &[Answer]) -> Result<()> {
    Ok(std::fs::write(script::path(&script.name, EXTENSION), write(script, answers))?)
}

/// Fails if the script has changed since it was recorded.
pub fn load(script: &Script) -> Result<Vec<Answer>> {
    let text = std::fs::read_to_string(script::path(&script.name, EXTENSION));
    let answers = text.map_err(Into::into).and_then(|text| read(script, &text));
    answers.with_context(|| format!("run `cargo xtask conformance record {}`", script.name))
}

/// Describes each way in which `actual` departs from the script's recording.
pub fn compare(script: &Script, actual: &[Answer]) -> Result<Vec<String>> {
    let recorded = load(script)?;
    let differences = answer::differences(script, &recorded, actual);
    Ok(differences.iter().map(|found| format!("{}: {found}", script.place_of(found.command))).collect())
}

pub(crate) fn write(script: &Script, answers: &[Answer]) -> String {
    let mut text = HEADER.to_owned();
    for (command, answer) in script.commands.iter().zip(answers) {
        text += &format!("\n> {}\n", command.text.replace('\n', "\n| "));
        for (index, line) in answer.to_string().lines().enumerate() {
            if line.starts_with(['>', '|', '!', '\\']) && !(index == 0 && answer.is_refusal()) {
                text.push('\\');
            }
            text.extend([line, "\n"]);
        }
    }
    text
}

pub(crate) fn read(script: &Script, text: &str) -> Result<Vec<Answer>> {
    let entries: Vec<_> = text.split("\n> ").skip(1).map(read_entry).collect();
    let mut pairs = script.commands.iter().zip(&entries);
    if let Some((command, _)) = pairs.find(|(command, (recorded, _))| command.text != *recorded) {
        bail!("{} is not the command that was recorded", script.place_of(command));
    }
    if entries.len() != script.commands.len() {
        bail!(
            "{}.cql has {} commands, but {} were recorded",
            script.name,
            script.commands.len(),
            entries.len()
        );
    }
    Ok(entries.into_iter().map(|(_, answer)| answer).collect())
}

fn read_entry(entry: &str) -> (String, Answer) {
    let mut lines = entry.lines().peekable();
    let mut command = lines.next().unwrap_or_default().to_owned();
    while let Some(line) = lines.next_if(|line| line.starts_with("| ")) {
        command.extend(["\n", &line[2..]]);
    }
    let refused = lines.peek().is_some_and(|line| line.starts_with("! "));
    let text = lines.map(|line| line.strip_prefix('\\').unwrap_or(line)).collect::<Vec<_>>().join("\n");
    let answer = match text.split_once(':') {
        Some((kind, message)) if refused => {
            Answer::Refused { kind: kind[2..].to_owned(), message: message.trim().to_owned() }
        }
        _ => Answer::Printed(text),
    };
    (command, answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "USE ks;\nSELECT v\n\n  FROM t;\nnodetool flush";

    fn answers() -> Vec<Answer> {
        vec![
            Answer::Refused { kind: "Invalid".into(), message: "first: line\n> second".into() },
            Answer::Printed("! a\n\n| b\n\\ c".into()),
            Answer::Printed(String::new()),
        ]
    }

    #[test]
    fn answers_that_look_like_marks_survive() -> Result<()> {
        let script = Script::parse("test", SOURCE)?;
        assert_eq!(read(&script, &write(&script, &answers()))?, answers());
        Ok(())
    }

    #[test]
    fn a_changed_script_is_out_of_step() -> Result<()> {
        let recorded = write(&Script::parse("test", SOURCE)?, &answers());
        for changed in [SOURCE.replace(" t;", " u;"), format!("{SOURCE}\nUSE ks;"), "USE ks;".into()] {
            assert!(read(&Script::parse("test", &changed)?, &recorded).is_err(), "{changed}");
        }
        Ok(())
    }
}
