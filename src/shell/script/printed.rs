//! What a terminal shows besides the commands: prompts, and what the commands printed.

use super::ends::{is_odd_space, line_length};
use super::{Dialect, dialect_of, first_word};
use crate::cql;

const LONGEST_PROMPT: usize = 160;

/// How lines of output start. Some also start as a command does.
const MESSAGES: &str = "```|~~~|<stdin>:|[cqlsh |AlreadyExists: |ConfigurationException: |Connected to |\
    Consistency level set to |Current consistency level |Current serial consistency |Disabled Expanded|\
    Disabled Query paging|Disabled Tracing|EXPAND is |EXPAND set to |Hint: |InvalidRequest: |NoHostAvailable:|Note: |\
    Now Expanded |Now Query paging |Now Tracing |OperationTimedOut: |PAGING is |PAGING set to |Page size: |Processed: |\
    ReadFailure: |ReadTimeout: |ReleaseVersion: |Serial consistency level set |Starting copy of |SyntaxException: |\
    TRACING is |TRACING set to |Tracing session: |Unauthorized: |Unavailable: |Use HELP for help|WriteTimeout: ";
/// How blocks of output start. They go on to an empty line.
const BLOCKS: [&str; 3] = ["Warnings :", "@ Row ", "Datacenter: "];

/// What the lines after a command may be, besides output of a known form.
#[derive(Clone, Copy, PartialEq)]
pub enum Expect {
    Commands,
    /// After a prompt: whatever does not look like a command is output.
    Output,
    /// After a prompt and `DESCRIBE`: so is `CREATE`.
    Schema,
}

impl Expect {
    pub fn after(command: &str, dialect: Dialect, prompted: bool) -> Self {
        let lists = |word: cql::Token| {
            ["keyspaces", "tables", "types"].iter().any(|what| word.is_word(command, what))
        };
        match dialect {
            _ if !prompted => Self::Commands,
            Dialect::Describe if !cql::tokens(command).any(lists) => Self::Schema,
            _ => Self::Output,
        }
    }
}

/// The trimmed lines of a text, whatever ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim)
}

/// A line without its end, and the text after that.
fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(line_length(text));
    (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default())
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || is_odd_space(c)
}

/// The length of the prompt that a line starts with, and of one space after it.
pub fn prompt(text: &str) -> Option<usize> {
    let start = &text[..text.floor_char_boundary(LONGEST_PROMPT)];
    let line = &start[..line_length(start)];
    let (end, sign) = match line.strip_prefix("...").or(line.strip_prefix('…')) {
        Some(_) => (3, "..."),
        None => line.match_indices(['>', '$', '#', '%', '❯']).find_map(|(at, sign)| {
            let after = &line[at + sign.len()..];
            (after.is_empty() || after.starts_with(is_space) || sign == ">")
                .then_some((at + sign.len(), sign))
        })?,
    };
    let (name, after) = (line[..end - sign.len()].trim_end_matches(is_space), &line[end..]);
    // Such as `(venv) ann@host ~/lab`, or `PS C:\lab`.
    let bare = name.strip_prefix('(').and_then(|name| name.split_once(") ")).map_or(name, |(_, rest)| rest);
    let first = bare.split(is_space).next().unwrap_or_default();
    let is_cqlsh = first == bare && (first.starts_with("cqlsh") || first.contains("@cqlsh"));
    let is_prompt = match sign {
        _ if is_cqlsh => sign == ">",
        _ if !(after.is_empty() || after.starts_with(is_space)) => first.contains(":\\"),
        "..." => !after.trim().is_empty(),
        _ if name.is_empty() => true,
        _ if first.contains('@') || first == "PS" => {
            bare.split(is_space).count() <= 3 && !bare.contains(['\'', '"'])
        }
        ">" => first == bare && end == name.len() + 1 && !first.starts_with('<'),
        "%" => false,
        _ => {
            first == bare
                && (first.starts_with(['~', '/']) || first.starts_with("bash") || first.starts_with("sh-"))
        }
    };
    is_prompt.then(|| end + after.chars().next().filter(|c| is_space(*c)).map_or(0, char::len_utf8))
}

/// Whether a line starts with a prompt that could not be CQL, as `a > 1` could.
pub fn is_sure_prompt(text: &str) -> bool {
    prompt(text)
        .map(|length| &text[..length])
        .is_some_and(|prompt| prompt.starts_with("cqlsh") || prompt.starts_with('$') || prompt.contains('@'))
}

/// The machine in `ann@node2:~$`.
pub fn host(prompt: &str) -> Option<String> {
    let name = prompt.split_once('@')?.1.split([':', ' ', ']', '$', '#', '>']).next()?;
    (name != "cqlsh").then(|| name.to_owned())
}

/// The length of the output that starts here, at the start of a line.
pub fn output(text: &str, expect: Expect) -> Option<usize> {
    let (line, rest) = split_line(text);
    let is_command = dialect_of(line).is_some();
    let rule = split_line(rest).0.trim();
    let is_rule = rule.len() >= 3 && rule.bytes().all(|byte| matches!(byte, b'-' | b'+' | b'='));
    let is_heading = is_rule
        && !line.trim_end().ends_with(';')
        && (!is_command
            || line.contains(" | ") && rule.contains('+')
            || rule.len() == line.trim_end().len() + 2 && !line.trim_end().contains(' '));
    if is_heading || BLOCKS.iter().any(|start| line.starts_with(start)) {
        return Some(block_length(text));
    }
    if expect == Expect::Schema && first_word(line) == "CREATE" {
        return Some(definition_length(text));
    }
    let is_other = expect != Expect::Commands && !is_command && !line.trim_end().ends_with(';');
    (is_other || is_message(line)).then_some(line.len())
}

fn is_message(line: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let counted = |before: &str, after: &str| {
        let rest = line.strip_prefix(before).filter(|rest| rest.starts_with(is_digit));
        rest.is_some_and(|rest| rest.trim_start_matches(is_digit).starts_with(after))
    };
    MESSAGES.split('|').any(|start| line.starts_with(start))
        || counted("(", " row")
        || counted("", " rows imported")
        || counted("", " rows exported")
        || counted("Using ", " child")
}

/// Up to an empty line, a prompt or a command.
fn block_length(text: &str) -> usize {
    let (first, mut rest) = split_line(text);
    let mut length = first.len();
    loop {
        let (line, after) = split_line(rest);
        let words = line.trim_matches(is_space);
        let is_command = !words.contains(" | ")
            && (words.contains(' ') && dialect_of(words).is_some() || is_sure_prompt(words));
        if words.is_empty() || is_command || words.starts_with("cqlsh") && is_sure_prompt(words) {
            return length;
        }
        (length, rest) = (text.len() - rest.len() + line.len(), after);
    }
}

/// Up to a line that ends in a semicolon, or a prompt.
fn definition_length(text: &str) -> usize {
    let (mut length, mut rest) = (0, text);
    while !rest.is_empty() && !is_sure_prompt(rest.trim_start_matches([' ', '\t'])) {
        let (line, after) = split_line(rest);
        (length, rest) = (text.len() - rest.len() + line.len(), after);
        if line.trim_end().ends_with(';') {
            break;
        }
    }
    length.max(line_length(text))
}
