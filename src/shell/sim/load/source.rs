//! `--set COLUMN=…`: where a load gets one column's values.

use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::schema::{Column, Table};
use crate::settings::{Setting, Size};
use crate::types::{CqlType, number};
use crate::{Bytes, Rng};

/// How many of 10,000 children born in Austria in 2020 got a first name with each initial, A to Z.
/// Computed from the first-name tables of Statistik Austria (CC BY 4.0). Rounding makes it 10,001.
const INITIALS: [u64; 26] = [
    1121, 186, 218, 328, 837, 461, 94, 302, 180, 691, 258, 1463, 1351, 406, 122, 266, 3, 269, 596, 357, 18,
    284, 18, 16, 83, 73,
];
const AFTER_A_CONSONANT: [&str; 7] = ["ara", "avi", "ena", "eva", "ilo", "ona", "uca"];
const AFTER_A_VOWEL: [&str; 7] = ["da", "lia", "mil", "nna", "ris", "sta", "van"];

#[derive(Clone)]
pub enum Source {
    Null,
    Usernames,
    /// The time of the write.
    Now,
    /// This many random letters.
    Letters(u64),
    /// The whole numbers from one on, this many of them, in turn.
    Range(i64, u64),
    /// In turn.
    List(Vec<Bytes>),
}

impl Source {
    pub fn read<'t>(option: &str, table: &'t Table) -> Result<(&'t Column, Self)> {
        let (name, text) = option.split_once('=').ok_or_else(|| {
            Error::shell(format!("--set takes COLUMN=VALUES, not '{option}'"))
                .hint("The values can be a list such as a,b,c, a range such as 1..100, a size such as 55B, usernames, now or null.")
        })?;
        let column = table.column(name).or_else(|| table.column(&name.to_lowercase()));
        let column = column.ok_or_else(|| Error::shell(format!("{table} has no column '{name}'")))?;
        let refuse = |why: &str| Err(Error::shell(format!("--set {option}: {why}")));
        let is_string = matches!(column.ty, CqlType::Text | CqlType::Ascii | CqlType::Blob);
        let range =
            text.split_once("..").and_then(|(low, high)| low.parse::<i64>().ok().zip(high.parse().ok()));
        let source = match (text, range, Size::read(text).filter(|_| is_string && text != "0")) {
            _ if !column.is_primary_key() && !table.regulars().iter().any(|own| own.id == column.id) => {
                return refuse("a load leaves static columns unset");
            }
            _ if column.ty.is_multi_cell() => return refuse("a load leaves collections unset"),
            _ if column.ty == CqlType::Counter => return refuse("a load adds 1 to each counter"),
            ("null", ..) if column.is_primary_key() => return refuse("a key cannot be null"),
            ("null", ..) => Self::Null,
            ("usernames", ..) if !is_string => return refuse("usernames need a text column"),
            ("usernames", ..) => Self::Usernames,
            ("now", ..) if column.ty != CqlType::Timestamp => return refuse("now needs a timestamp column"),
            ("now", ..) => Self::Now,
            (_, Some((low, high)), _) if low > high => return refuse("the range is empty"),
            (_, Some((low, high)), _) => {
                // If both ends fit the type, so does all between them.
                [low, high].iter().try_for_each(|end| column.ty.from_text(&end.to_string()).map(drop))?;
                Self::Range(low, high.abs_diff(low).saturating_add(1))
            }
            (_, _, Some(Size(bytes))) => Self::Letters(bytes),
            _ => Self::List(text.split(',').map(|each| column.ty.from_text(each)).collect::<Result<_>>()?),
        };
        if column.is_primary_key()
            && !(1..=u64::from(u16::MAX) / 2).contains(&source.shortest_and_longest().0)
        {
            return refuse("a generated key must have 1 byte to 32 KiB");
        }
        Ok((column, source))
    }

    /// Bounds on the size of a value in bytes, where the user chose it.
    pub fn shortest_and_longest(&self) -> (u64, u64) {
        match self {
            Self::Letters(bytes) => (*bytes, *bytes),
            Self::List(values) => {
                let lengths = || values.iter().map(|value| value.len() as u64);
                (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0))
            }
            _ => (1, 1),
        }
    }

    /// The `n`th value, or `None` for null.
    pub fn value(&self, column: &Column, n: u64, now: Timestamp) -> Option<Bytes> {
        match self {
            Self::Null => None,
            Self::Usernames => Some(Bytes::new(username(n).as_bytes())),
            Self::Now => Some(number::integer_bytes(now.millis(), 8)),
            Self::Letters(bytes) => Some(letters(*bytes, &mut Rng::with_seed(n))),
            Self::Range(low, count) => {
                column.ty.from_text(&low.wrapping_add_unsigned(n % count).to_string()).ok()
            }
            Self::List(values) => Some(values[(n % values.len() as u64) as usize].clone()),
        }
    }
}

pub fn letters(count: u64, rng: &mut Rng) -> Bytes {
    let mut letters = vec![0; count as usize];
    rng.fill(&mut letters);
    letters.iter_mut().for_each(|letter| *letter = b'a' + *letter % 26);
    letters.into()
}

/// A made-up name, different for each `n`. Steps of the golden ratio give every stretch of names
/// its fair share of each initial.
fn username(n: u64) -> String {
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    let mut ticket = ((n.wrapping_mul(GOLDEN) >> 32) * INITIALS.iter().sum::<u64>()) >> 32;
    let passed =
        INITIALS.iter().take_while(|share| ticket.checked_sub(**share).map(|rest| ticket = rest).is_some());
    let initial = char::from(b'A' + passed.count() as u8);
    let endings = if "AEIOU".contains(initial) { AFTER_A_VOWEL } else { AFTER_A_CONSONANT };
    format!("{initial}{}{}", endings[(n % endings.len() as u64) as usize], n + 1)
}
