//! Keeps users' text from becoming a formula when a saved file is opened in a spreadsheet.
//!
//! An apostrophe goes before a sign that could start one: at the start of a field, and after a
//! semicolon or tab, where a spreadsheet in another locale would start a cell. Apostrophes that are
//! already there gain one more, so that taking one away always gives the text back.

use std::borrow::Cow;

/// Whether a cell that starts so is a formula, or would be without its apostrophes.
pub fn is_risky(text: &str) -> bool {
    let sign = text.trim_start_matches('\'').trim_start_matches([' ', '"', '\r', '\n']);
    sign.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

fn each_cell<'a>(text: &'a str, change: impl Fn(&'a str) -> Option<[&'a str; 2]>) -> Cow<'a, str> {
    let cells = || text.split_inclusive([';', '\t']);
    if cells().all(|cell| change(cell).is_none()) {
        return text.into();
    }
    cells().flat_map(|cell| change(cell).unwrap_or([cell, ""])).collect::<String>().into()
}

/// Some spreadsheets drop a leading tab or carriage return, and then look again.
fn needs_guard(cell: &str) -> bool {
    is_risky(cell) || cell.trim_start_matches('\'').starts_with(['\t', '\r'])
}

pub fn guard(text: &str) -> Cow<'_, str> {
    each_cell(text, |cell| needs_guard(cell).then_some(["'", cell]))
}

pub fn unguard(text: &str) -> Cow<'_, str> {
    if !text.contains('\'') {
        return text.into();
    }
    each_cell(text, |cell| cell.strip_prefix('\'').filter(|bare| needs_guard(bare)).map(|bare| [bare, ""]))
}
