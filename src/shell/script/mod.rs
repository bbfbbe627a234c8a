//! Cutting console text into commands. CQL ends at a semicolon, the others at the line's end too.
//!
//! The text may be a transcript, as a terminal or a course shows it. `printed` knows the prompts and
//! the output between commands, and `ends` finds where a command stops and what to take out of it.
//! Neither looks inside a string. A clean command is a slice of the text, and costs no allocation.

mod ends;
mod printed;

use std::ops::Range;
use std::rc::Rc;

use printed::Expect;

use crate::cql;
use crate::protocol::plural;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cql,
    /// CQL to the server, but a one-line command to cqlsh.
    Describe,
    Cqlsh,
    Nodetool,
    /// `sstabledump` and `sstablemetadata`.
    SstableTool,
    Sim,
    /// A line for the operating system's shell, such as `docker exec …`.
    System,
    /// A text that holds printed output and no command.
    Printed,
}

#[derive(Clone, Debug)]
pub struct Command {
    source: Rc<str>,
    range: Range<usize>,
    pub dialect: Dialect,
    /// False if it ran into the end of the text with no semicolon, or inside quotes.
    pub terminated: bool,
    untidy: Option<Rc<Untidy>>,
}

#[derive(Debug)]
struct Untidy {
    written: String,
    notes: Vec<String>,
    host: Option<String>,
}

impl Command {
    pub fn text(&self) -> &str {
        &self.source[self.range.clone()]
    }

    /// With its prompt and its output. As a script, this gives the same command and the same notes.
    pub fn written(&self) -> &str {
        self.untidy.as_ref().map_or_else(|| self.text(), |untidy| &untidy.written)
    }

    /// What was skipped or changed.
    pub fn notes(&self) -> &[String] {
        self.untidy.as_ref().map_or(&[], |untidy| &untidy.notes)
    }

    /// The machine that its prompt names.
    pub fn host(&self) -> Option<&str> {
        self.untidy.as_ref()?.host.as_deref()
    }

    /// Whether its first word is this one, in any case.
    pub fn is(&self, word: &str) -> bool {
        first_word(self.text()).eq_ignore_ascii_case(word)
    }

    /// A word for the timeline: the verb, or the subcommand of a tool.
    pub fn label(&self) -> String {
        let mut words =
            self.text().split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        let word = match self.dialect {
            Dialect::Sim => words.next(),
            Dialect::Nodetool => match words.next() {
                Some(option) if option.starts_with('-') => words.nth(1),
                subcommand => subcommand,
            },
            Dialect::System => Some(program(first)),
            Dialect::Printed => Some("skipped"),
            _ if first.eq_ignore_ascii_case("begin") => Some("batch"),
            _ => None,
        };
        word.unwrap_or(first).chars().take(16).collect::<String>().to_lowercase()
    }
}

/// Lines of output that were passed over.
#[derive(Clone, Debug, Default)]
struct Skipped {
    lines: u64,
    range: Range<usize>,
}

/// The commands of a text, found one at a time.
#[derive(Clone, Debug)]
pub struct Script {
    source: Rc<str>,
    offset: usize,
    /// The prompt on the line of the next command.
    prompt: Option<Range<usize>>,
    /// What came before the first command.
    opening: Skipped,
}

impl Script {
    pub fn new(text: &str) -> Self {
        let mut script = Self { source: text.into(), offset: 0, prompt: None, opening: Skipped::default() };
        script.opening = script.skip_gap(Expect::Commands);
        script
    }

    pub fn is_finished(&self) -> bool {
        self.offset == self.source.len() && self.opening.lines == 0
    }

    /// Skips white space, comments, stray semicolons, prompts and output.
    fn skip_gap(&mut self, expect: Expect) -> Skipped {
        let (mut skipped, mut is_new_line) = (Skipped::default(), self.offset == 0);
        loop {
            let rest = &self.source[self.offset..];
            let blank = cql::skip_blank(rest);
            if rest.as_bytes()[..blank].iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
                (is_new_line, self.prompt) = (true, None);
            }
            self.offset += blank;
            let rest = &rest[blank..];
            self.offset += match rest.as_bytes() {
                // A comment that is never closed takes the rest of the text, and is refused.
                [] | [b'/', b'*', ..] => return skipped,
                _ if is_common_verb(first_word(rest)) => return skipped,
                [b';', ..] => 1,
                [b'&', b'&', ..] => 2,
                [b'#', ..] => ends::line_length(rest),
                _ if let Some(length) = ends::odd_space(rest) => length,
                _ if let Some(length) = printed::prompt(rest) => {
                    (is_new_line, self.prompt) = (false, Some(self.offset..self.offset + length));
                    length
                }
                _ if is_new_line && let Some(length) = printed::output(rest, expect) => {
                    let start = if skipped.lines == 0 { self.offset } else { skipped.range.start };
                    skipped.range = start..self.offset + length;
                    skipped.lines +=
                        printed::lines(&rest[..length]).filter(|line| !line.is_empty()).count() as u64;
                    length
                }
                _ => return skipped,
            };
        }
    }

    #[cold]
    fn untidy(
        &self,
        range: Range<usize>,
        cut: &ends::Cut,
        prompt: Option<Range<usize>>,
        skipped: [Skipped; 2],
    ) -> Untidy {
        let [before, after] = skipped;
        let prompt = prompt.map(|prompt| &self.source[prompt]);
        let end = after.range.end.max(range.end);
        let line_break = if cut.lacks_semicolon && end == range.end { "\n" } else { "" };
        let opening = &self.source[before.range.clone()];
        let written = [opening, if opening.is_empty() { "" } else { "\n\n" }, prompt.unwrap_or_default()]
            .concat()
            + &self.source[range.start..end]
            + line_break;

        let output = [&before, &after].into_iter().find(|skipped| skipped.lines > 0).map(|first| {
            let line = printed::lines(&self.source[first.range.clone()]).next().unwrap_or_default();
            let start = &line[..line.floor_char_boundary(40)];
            let more = if start.len() < line.len() { "…" } else { "" };
            format!("{} of output, from \"{start}{more}\"", plural(before.lines + after.lines, "line"))
        });
        let parts = [
            prompt.map(|_| "the prompt"),
            cut.had_dots.then_some("continuation dots"),
            cut.had_hash.then_some("a # comment, which real cqlsh would refuse"),
            output.as_deref(),
        ];
        let parts: Vec<&str> = parts.into_iter().flatten().collect();
        let notes = [
            (!parts.is_empty()).then(|| format!("Skipped {}.", parts.join(" and "))),
            cut.had_odd_spaces
                .then(|| "Read no-break or invisible spaces as plain ones; real cqlsh would not.".into()),
            cut.lacks_semicolon.then(|| "Real cqlsh would wait for a semicolon here.".into()),
        ];
        Untidy { written, notes: notes.into_iter().flatten().collect(), host: prompt.and_then(printed::host) }
    }
}

impl Iterator for Script {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        if self.is_finished() {
            return None;
        }
        let (start, prompt) = (self.offset, self.prompt.clone());
        let rest = &self.source[start..];
        let dialect =
            if rest.is_empty() { Dialect::Printed } else { dialect_of(rest).unwrap_or(Dialect::Cql) };
        let cut = ends::cut(rest, dialect, prompt.is_some());
        let range = start..start + rest[..cut.length].trim_end().len();
        let expect = Expect::after(&self.source[range.clone()], dialect, prompt.is_some());
        let mut command = Command {
            source: self.source.clone(),
            range: range.clone(),
            dialect,
            terminated: cut.terminated,
            untidy: None,
        };
        if !cut.edits.is_empty() {
            command.source = cut.apply(&rest[..cut.length]).trim_end().into();
            command.range = 0..command.source.len();
        }
        self.offset += cut.length;
        let skipped = [std::mem::take(&mut self.opening), self.skip_gap(expect)];
        if prompt.is_some()
            || !cut.edits.is_empty()
            || cut.lacks_semicolon
            || skipped[0].lines + skipped[1].lines > 0
        {
            let written = start..if cut.edits.is_empty() { range.end } else { start + cut.length };
            command.untidy = Some(Rc::new(self.untidy(written, &cut, prompt, skipped)));
        }
        Some(command)
    }
}

fn first_word(text: &str) -> &str {
    &text[..text
        .bytes()
        .position(|byte| !(byte.is_ascii_alphanumeric() || byte == b'_'))
        .unwrap_or(text.len())]
}

/// Reserved words, which no prompt and no table's heading starts with.
fn is_common_verb(word: &str) -> bool {
    word.len() == 6
        && ["insert", "select", "update", "delete"].iter().any(|verb| word.eq_ignore_ascii_case(verb))
}

/// `nodetool` for `./bin/nodetool.bat`.
pub(super) fn program(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    [".bat", ".exe", ".py", ".sh"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

/// `None` if the text starts as no command does.
fn dialect_of(text: &str) -> Option<Dialect> {
    const LONGEST_PATH: usize = 300;
    const WORDS: [(&str, Dialect); 6] = [
        ("alter begin create drop grant list revoke truncate use", Dialect::Cql),
        ("sim", Dialect::Sim),
        ("nodetool", Dialect::Nodetool),
        ("sstabledump sstablemetadata", Dialect::SstableTool),
        ("describe desc", Dialect::Describe),
        (
            "capture clear cls consistency copy exit expand help history login paging quit serial show source tracing",
            Dialect::Cqlsh,
        ),
    ];
    const PROGRAMS: &str = "bash cassandra cassandra-stress cat ccm cd chmod cp cqlsh curl docker docker-compose \
        dsbulk echo export git head kill kubectl ls mkdir mv nodetool pkill podman ps pwd rm service sh sleep ssh sudo \
        systemctl tail tar wget winpty";
    let word = first_word(text);
    if is_common_verb(word) {
        return Some(Dialect::Cql);
    }
    let known =
        WORDS.iter().find(|(words, _)| words.split(' ').any(|known| word.eq_ignore_ascii_case(known)));
    if let Some((_, dialect)) = known.filter(|_| !text[word.len()..].starts_with('.')) {
        return Some(*dialect);
    }
    let start = &text[..text.floor_char_boundary(LONGEST_PATH)];
    let path = start.split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or_default();
    let name = program(path);
    let is_program =
        PROGRAMS.split(' ').any(|known| known == name) || name.starts_with("sstable") && name != path;
    (is_program || path.starts_with("./"))
        .then_some(Dialect::System)
        .or(text.starts_with('?').then_some(Dialect::Cqlsh))
}
