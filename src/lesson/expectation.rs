//! What may follow `=>`, and whether a result meets it.

use crate::error::Error;
use crate::protocol::{ErrorKind, plural};
use crate::shell::{CommandResult, shortened};

const MAX_FOUND_BYTES: usize = 240;

pub enum Expectation<'a> {
    Succeeds,
    /// With this kind of error, or any if it is empty.
    Fails(&'a str),
    Rows(usize),
    /// Every value lies in here.
    Within(f64, f64),
    /// Each value is greater than the one before.
    Rising,
    /// In all that the command prints.
    Contains(&'a str),
    /// The values, with a comma and a space between them.
    Exactly(&'a str),
}

/// The last column of each row, or else each line that was printed.
pub fn values(result: &CommandResult) -> Vec<String> {
    if result.rows.is_none() {
        return result
            .output
            .lines()
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect();
    }
    result.printed_rows().map(|mut row| row.pop().flatten().unwrap_or_else(|| "null".to_owned())).collect()
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn explain(error: &Error) -> String {
    let kind = if error.kind == ErrorKind::Shell { String::new() } else { format!("{:?}: ", error.kind) };
    shortened(&(kind + &error.message), MAX_FOUND_BYTES)
}

impl<'a> Expectation<'a> {
    pub fn read(text: &'a str) -> Result<Self, String> {
        let bound = |text: &str| number(text).ok_or_else(|| format!("'{}' is not a number", text.trim()));
        let (word, rest) = match text.find(|c: char| !"<=>".contains(c)) {
            Some(end @ 1..) => text.split_at(end),
            _ => text.split_once(' ').unwrap_or((text, "")),
        };
        Ok(match (word, rest.trim()) {
            ("", _) => return Err("Say after => what to expect".to_owned()),
            ("succeeds", "") => Self::Succeeds,
            ("fails", kind) => Self::Fails(kind),
            ("rising", "") => Self::Rising,
            ("contains", part) if !part.is_empty() => Self::Contains(part),
            ("no", "rows") => Self::Rows(0),
            (count, "row" | "rows") if let Ok(count) = count.parse() => Self::Rows(count),
            ("<", most) => Self::Within(f64::MIN, bound(most)?.next_down()),
            ("<=", most) => Self::Within(f64::MIN, bound(most)?),
            (">", least) => Self::Within(bound(least)?.next_up(), f64::MAX),
            (">=", least) => Self::Within(bound(least)?, f64::MAX),
            ("between", ends) => {
                let (least, most) = ends.split_once(" and ").ok_or("Write it as: between 24 and 26")?;
                Self::Within(bound(least)?, bound(most)?)
            }
            _ => Self::Exactly(
                text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(text),
            ),
        })
    }

    /// Whether it is met, and what was found instead or as well.
    pub fn judge(&self, result: &CommandResult) -> (bool, String) {
        if let Some(error) = &result.error {
            let is_wanted = |kind: &str| kind.is_empty() || kind == format!("{:?}", error.kind);
            return (matches!(self, Self::Fails(kind) if is_wanted(kind)), explain(error));
        }
        let values = values(result);
        let numbers: Option<Vec<f64>> = values.iter().map(|value| number(value)).collect();
        let numbers = numbers.filter(|numbers| !numbers.is_empty());
        let listed = values.join(", ");
        let is_met = match *self {
            Self::Succeeds => return (true, "it succeeds".to_owned()),
            Self::Fails(_) => return (false, "it succeeds".to_owned()),
            Self::Rows(count) => return (values.len() == count, plural(values.len() as u64, "row")),
            Self::Within(least, most) => {
                numbers.is_some_and(|all| all.iter().all(|each| (least..=most).contains(each)))
            }
            Self::Rising => numbers.is_some_and(|all| all.len() > 1 && all.is_sorted_by(|a, b| a < b)),
            Self::Contains(part) => result.text().contains(part),
            Self::Exactly(wanted) => listed == wanted,
        };
        (is_met, if values.is_empty() { "no rows".to_owned() } else { shortened(&listed, MAX_FOUND_BYTES) })
    }
}
