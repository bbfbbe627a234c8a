//! Phrases that the parts of the lab share.

use crate::cql::{self, quote_name};
use crate::protocol::modeling::{ColumnView, Role};
use crate::protocol::{counted, duration_words};
use crate::schema::{Column, ColumnKind};

pub const DAY_SECONDS: u64 = 86_400;
pub const MONTH_SECONDS: u64 = 30 * DAY_SECONDS;
pub const YEAR_SECONDS: u64 = 365 * DAY_SECONDS;

pub fn column_view(column: &Column) -> ColumnView {
    let role = match column.kind {
        ColumnKind::PartitionKey => Role::PartitionKey,
        ColumnKind::Clustering if column.descending => Role::Descending,
        ColumnKind::Clustering => Role::Ascending,
        ColumnKind::Static => Role::Static,
        ColumnKind::Regular => Role::Regular,
    };
    ColumnView { name: column.name.clone(), ty: column.ty.to_string(), role }
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

pub fn names<'c>(columns: impl IntoIterator<Item = &'c Column>) -> String {
    listed(&columns.into_iter().map(|column| quote_name(&column.name).into_owned()).collect::<Vec<_>>())
}

/// "99.7 MB". The formulas and their marks count in powers of ten.
pub fn decimal_size(bytes: u64) -> String {
    let (mut tenths, mut unit) = (bytes.saturating_add(50) / 100, 0);
    while tenths >= 10_000 {
        (tenths, unit) = ((tenths + 500) / 1_000, unit + 1);
    }
    match bytes {
        ..1_000 => counted(bytes, "byte"),
        _ => format!("{}.{} {}B", tenths / 10, tenths % 10, ["k", "M", "G", "T", "P", "E"][unit]),
    }
}

/// "40 days", or past two years "11 years".
pub fn time_span(seconds: u64) -> String {
    match seconds {
        0 => "under a second".to_owned(),
        _ if seconds < 2 * YEAR_SECONDS => duration_words(seconds as i64 * 1_000_000),
        _ => counted(seconds.saturating_add(YEAR_SECONDS / 2) / YEAR_SECONDS, "year"),
    }
}

/// A statement with its semicolon, which a comment at its end would otherwise swallow.
pub fn terminated(text: &str) -> String {
    let last = cql::tokens(text).filter(|token| !matches!(token.text(text), "" | ";")).last();
    format!("{};", &text[..last.map_or(0, |token| token.end())])
}

/// At most `most` characters.
pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
