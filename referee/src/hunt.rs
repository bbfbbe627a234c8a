//! Plays generated scripts on both sides, groups the differences by cause, and shrinks one of each.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;

use crate::answer::{self, Difference};
use crate::generate::{COMPACT, FLUSH, SETUP_COMMANDS, is_type_name};
use crate::mask::pattern;
use crate::remembered::Remembered;
use crate::script::Audience;
use crate::{Answer, Cassandra, Command, Player, Script, Simulation};

/// Each attempt replays a script on the real server, so shrinking settles for a short one.
const MAX_SHRINK_ATTEMPTS: u32 = 100;
const REPEATS: usize = 24;

/// The first example of one cause.
pub struct Finding {
    /// It ends with the command whose answers differ.
    pub script: Script,
    pub diff: String,
    pub count: usize,
}

#[derive(Default)]
pub struct Tally {
    pub compared: usize,
    pub refused: usize,
    pub different: usize,
    /// Commands on which the real server or cqlsh hit a bug of its own that Ringlab does not copy.
    pub unjudged: usize,
    /// Commands that the real server answers in several ways, one of which is Ringlab's.
    pub varying: usize,
}

pub struct Hunt<Start> {
    real: Remembered<Start>,
    simulated: Simulation,
    pub tally: Tally,
    pub findings: BTreeMap<String, Finding>,
    /// The unjudged commands, by cause.
    pub set_aside: BTreeMap<String, Finding>,
}

impl<Start: Fn() -> Result<Cassandra>> Hunt<Start> {
    /// `start` is called when the real server is first needed.
    pub fn new(start: Start) -> Self {
        let (real, simulated) = (Remembered::new(start), Simulation::default());
        Self {
            real,
            simulated,
            tally: Tally::default(),
            findings: BTreeMap::new(),
            set_aside: BTreeMap::new(),
        }
    }

    /// Compares until the script ends, or until a difference leaves the two with different data.
    pub fn play(&mut self, script: &Script) -> Result<()> {
        let (expected, actual) = (self.real.play(script)?, self.simulated.play(script)?);
        let mut differences = answer::differences(script, &expected, &actual).into_iter().peekable();
        for (index, answer) in expected.iter().enumerate() {
            let difference = differences.next_if(|difference| difference.index == index);
            match (&difference, internal_error(&script.commands[index], answer)) {
                (Some(difference), Some(bug)) => {
                    self.tally.unjudged += 1;
                    note(&mut self.set_aside, bug, script, difference);
                }
                (Some(difference), None) if self.sometimes_agrees(script, difference) => {
                    self.tally.varying += 1
                }
                _ => {
                    self.tally.compared += 1;
                    self.tally.refused += usize::from(answer.is_refusal());
                    if let Some(difference) = &difference {
                        self.tally.different += 1;
                        eprint!("{}, command {}: {difference}", script.name, index + 1);
                        note(&mut self.findings, cause(difference), script, difference);
                    }
                }
            }
            if difference.is_some_and(|difference| diverges(&difference)) {
                break;
            }
        }
        Ok(())
    }

    /// Asks the real server again and again, if that changes nothing. It chooses by chance between two
    /// equally good indexes, and which of two conditions on one column to test first.
    fn sometimes_agrees(&mut self, script: &Script, difference: &Difference) -> bool {
        let before = &script.commands[..difference.index];
        let indexes = before.iter().filter(|command| command.starts_with("CREATE INDEX"));
        let has_choice_of_index = difference.command.starts_with("SELECT") && indexes.count() > 1;
        let has_choice_of_condition =
            pattern!(" IF .* AND ").is_match(&difference.command.text) && !diverges(difference);
        if !has_choice_of_index && !has_choice_of_condition {
            return false;
        }
        let repeats = std::iter::repeat_n(difference.command, REPEATS);
        let commands = before.iter().chain(repeats).cloned().collect();
        let answers = self.real.play(&Script { name: script.name.clone(), commands });
        answers.is_ok_and(|answers| {
            answers[before.len()..].iter().any(|answer| answer.agrees_with(difference.actual))
        })
    }

    /// Removes commands from the example of `cause` for as long as its last command still shows it.
    pub fn shrink(&mut self, cause: &str) -> Result<()> {
        // Most differences need only the schema, and no difference needs the earlier reads.
        let first_guesses: [&dyn Fn(&Command) -> bool; 3] = [
            &|command| {
                !starts_with_any(command, &["CREATE KEYSPACE", "USE", "CREATE TYPE", "CREATE TABLE t"])
            },
            &|command| !starts_with_any(command, &["CREATE", "USE", "ALTER", "DROP", "PAGING"]),
            &is_read,
        ];
        for is_needless in first_guesses {
            if self.try_without(cause, |_, command| is_needless(command))? {
                break;
            }
        }
        let length = |hunt: &Self| hunt.findings[cause].script.commands.len() - 1;
        let (mut size, mut start) = (length(self) / 2, SETUP_COMMANDS);
        for _ in 0..MAX_SHRINK_ATTEMPTS {
            if start >= length(self) {
                (size, start) = (size / 2, SETUP_COMMANDS);
            }
            if size == 0 || start >= length(self) {
                break;
            }
            if !self.try_without(cause, |index, _| (start..start + size).contains(&index))? {
                start += size;
            }
        }
        Ok(())
    }

    fn try_without(&mut self, wanted: &str, is_needless: impl Fn(usize, &Command) -> bool) -> Result<bool> {
        let Script { name, commands } = &self.findings[wanted].script;
        let kept =
            commands.iter().enumerate().filter(|&(at, c)| at + 1 == commands.len() || !is_needless(at, c));
        let script =
            Script { name: name.clone(), commands: kept.map(|(_, command)| command.clone()).collect() };
        let (expected, actual) = (self.real.play(&script)?, self.simulated.play(&script)?);
        let differences = answer::differences(&script, &expected, &actual);
        let still = differences.last().filter(|d| d.index + 1 == script.commands.len() && cause(d) == wanted);
        let Some((diff, finding)) = still.map(ToString::to_string).zip(self.findings.get_mut(wanted)) else {
            return Ok(false);
        };
        (finding.script, finding.diff) = (script, diff);
        Ok(true)
    }
}

fn note(findings: &mut BTreeMap<String, Finding>, cause: String, script: &Script, difference: &Difference) {
    let first = || Finding {
        script: Script { name: script.name.clone(), commands: script.commands[..=difference.index].to_vec() },
        diff: difference.to_string(),
        count: 0,
    };
    findings.entry(cause).or_insert_with(first).count += 1;
}

fn starts_with_any(command: &Command, starts: &[&str]) -> bool {
    starts.iter().any(|start| command.starts_with(start))
}

fn is_read(command: &Command) -> bool {
    starts_with_any(command, &["SELECT", "DESCRIBE"])
}

/// Names the bug, if the answer is that of a server or a cqlsh that has stumbled.
fn internal_error(command: &Command, answer: &Answer) -> Option<String> {
    let opening = |text: &str| text.split([' ', '\n']).take(3).collect::<Vec<_>>().join(" ");
    Some(match answer {
        Answer::Printed(text) if text.contains("\nFailed to format value ") => {
            "cqlsh cannot format a value".into()
        }
        Answer::Printed(text) if repeats_a_column_name(text) => "cqlsh mixes up columns of one name".into(),
        Answer::Refused { kind, message } if kind == "Shell" && command.audience() == Audience::Server => {
            format!("cqlsh fails: {}", opening(message))
        }
        // Neither has any way to fail but by an exception, which nodetool prints with its stack.
        Answer::Refused { message, .. } if [FLUSH, COMPACT].contains(&command.text.as_str()) => {
            format!("The server throws under nodetool: {}", opening(message))
        }
        Answer::Refused { kind, message } if kind == "ServerError" || kind == "ProtocolError" => {
            format!("{kind}: {}", opening(message))
        }
        Answer::Refused { kind, message } if message.contains("failures: UNKNOWN from") => {
            format!("{kind} with an unknown cause")
        }
        // One healthy node is silent only if the write threw.
        Answer::Refused { kind, .. } if kind == "WriteTimeout" => "The only replica never answered".into(),
        _ => return None,
    })
}

/// cqlsh keeps a row by name, and so prints the last such column's value in all of them.
fn repeats_a_column_name(table: &str) -> bool {
    let names: Vec<_> = table.lines().next().unwrap_or_default().split('|').map(str::trim).collect();
    (1..names.len()).any(|at| names[..at].contains(&names[at]))
}

fn diverges(difference: &Difference) -> bool {
    let wrote_nothing = |answer: &Answer| match answer {
        Answer::Printed(text) => pattern!(r"^ \[applied\].*\n.*\n +False").is_match(text),
        Answer::Refused { .. } => true,
    };
    !(is_read(difference.command) || wrote_nothing(difference.expected) && wrote_nothing(difference.actual))
}

/// Differences with equal causes are probably one bug.
fn cause(difference: &Difference) -> String {
    let [expected, actual] = [difference.expected, difference.actual].map(|answer| match answer {
        Answer::Refused { kind, message } => {
            let words = pattern!(r"^[A-Za-z]{2,}[:,.]?$");
            let plain = message.split(' ').filter(|word| words.is_match(word) && !is_type_name(word));
            format!("{kind} {}", plain.take(6).collect::<Vec<_>>().join(" "))
        }
        Answer::Printed(text) if text.contains("Warnings :") => "a warning".into(),
        Answer::Printed(_) => "success".into(),
    });
    let text = &difference.command.text;
    if difference.expected.is_refusal() || difference.actual.is_refusal() {
        return format!("{expected} / {actual}");
    }
    let features = pattern!(
        r"^\w+|JSON|DISTINCT|GROUP BY|ORDER BY|PARTITION LIMIT|FILTERING| IF |FROM mv|system_schema"
    );
    let features: Vec<_> = features.find_iter(text).map(|found| found.as_str().trim()).collect();
    let [ours, theirs] = [difference.actual, difference.expected].map(ToString::to_string);
    let heading = |text: &str| text.lines().next().unwrap_or_default().replace(' ', "");
    match () {
        () if expected != actual => format!("{expected} / {actual}"),
        () if heading(&ours) != heading(&theirs) => format!("column names of {}", features[0]),
        () if ours.lines().count() != theirs.lines().count() => {
            format!("row count of {}", features.join(" "))
        }
        () => format!("cells of {}", features.join(" ")),
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { compared, refused, different, unjudged, varying } = self;
        write!(f, "{compared} commands compared ({refused} refusals), {different} different; ")?;
        write!(f, "{unjudged} more met a bug in Cassandra or cqlsh, and {varying} vary between real runs")
    }
}
