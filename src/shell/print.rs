//! A command's result as cqlsh prints it, and as JSON.

use std::fmt::Write as _;

use unicode_width::UnicodeWidthStr;

use super::CommandResult;
use crate::error::Error;
use crate::protocol::ErrorKind;
use crate::query::ResultSet;
use crate::types::CqlType;

/// A table's cells, each printed once into one buffer. The first row is the header.
#[derive(Default)]
struct Grid {
    text: String,
    cells: Vec<Cell>,
    columns: usize,
}

struct Cell {
    range: std::ops::Range<usize>,
    width: usize,
    is_null: bool,
}

impl Grid {
    fn fill(&mut self, set: &ResultSet) {
        self.text.clear();
        self.cells.clear();
        self.columns = set.columns.len().max(1);
        for column in &set.columns {
            self.push(false, |out| CqlType::Text.print(column.name.as_bytes(), out));
        }
        for (value, column) in set.cells.iter().zip(set.columns.iter().cycle()) {
            match value {
                Some(value) => {
                    self.push(false, |out| column.ty.print(value, out)).width -=
                        column.ty.uncounted_width(value)
                }
                None => _ = self.push(true, |out| out.push_str("null")),
            }
        }
    }

    fn push(&mut self, is_null: bool, print: impl FnOnce(&mut String)) -> &mut Cell {
        let start = self.text.len();
        print(&mut self.text);
        let printed = &self.text[start..];
        let width = if printed.is_ascii() { printed.len() } else { printed.width() };
        self.cells.push_mut(Cell { range: start..self.text.len(), width, is_null })
    }

    fn text_of(&self, cell: &Cell) -> &str {
        &self.text[cell.range.clone()]
    }

    fn header(&self) -> &[Cell] {
        &self.cells[..self.columns.min(self.cells.len())]
    }

    fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.columns).skip(1)
    }

    /// One huge value among many rows sticks out of its column, or the padding would fill the memory.
    fn widest(&self) -> usize {
        const MOST_PADDING: usize = 64 << 20;
        (MOST_PADDING / self.cells.len().max(1)).max(64)
    }

    /// Names to the left and values to the right, as cqlsh sets them.
    fn write_table(&self, out: &mut String) {
        let mut widths = smallvec::SmallVec::<[usize; 16]>::from_elem(0, self.columns);
        let widest = self.widest();
        for row in self.cells.chunks(self.columns) {
            widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width.max(*width).min(widest));
        }
        for (place, (cell, width)) in self.header().iter().zip(&widths).enumerate() {
            out.push_str(if place == 0 { "\n " } else { " | " });
            out.push_str(self.text_of(cell));
            repeat(out, SPACES, width.saturating_sub(cell.width));
        }
        out.truncate(out.trim_end_matches(' ').len());
        for (place, width) in widths.iter().enumerate() {
            out.push(if place == 0 { '\n' } else { '+' });
            repeat(out, DASHES, width + 2);
        }
        for row in self.rows() {
            out.push('\n');
            for (place, (cell, width)) in row.iter().zip(&widths).enumerate() {
                if place > 0 {
                    out.push_str(" |");
                }
                repeat(out, SPACES, 1 + width.saturating_sub(cell.width));
                out.push_str(self.text_of(cell));
            }
        }
        out.push_str(if self.cells.len() == self.columns { "\n\n\n" } else { "\n\n" });
    }

    fn write_expanded(&self, out: &mut String) {
        let names = self.header().iter().map(|cell| cell.width).max().unwrap_or(0);
        let values = self.rows().flatten().map(|cell| cell.width).max().unwrap_or(0).min(self.widest());
        for (number, row) in self.rows().enumerate() {
            let _ =
                write!(out, "\n@ Row {}\n{}+{}\n", number + 1, "-".repeat(names + 2), "-".repeat(values + 2));
            for (name, value) in self.header().iter().zip(row) {
                let _ = writeln!(
                    out,
                    " {}{} | {}",
                    self.text_of(name),
                    " ".repeat(names - name.width),
                    self.text_of(value)
                );
            }
        }
        out.push_str("\n\n");
    }
}

const SPACES: &str = "                ";
const DASHES: &str = "----------------";

/// Copies whole fillers and cuts the excess, because a copy of fixed size is the quick one.
#[inline(always)]
fn repeat(out: &mut String, filler: &str, count: usize) {
    let end = out.len() + count;
    while out.len() < end {
        out.push_str(filler);
    }
    out.truncate(end);
}

pub fn print_rows(set: &ResultSet) -> String {
    let (mut grid, mut out) = (Grid::default(), String::new());
    grid.fill(set);
    grid.write_table(&mut out);
    out
}

/// The start of a long text, with a line saying how much is left out.
pub fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let end = text.floor_char_boundary(most);
    format!("{}\n… {} more bytes", &text[..end], text.len() - end)
}

impl CommandResult {
    /// Everything that cqlsh would print, then Ringlab's notes and hint.
    pub fn text(&self) -> String {
        let mut out = String::new();
        self.write_text(&mut Grid::default(), &mut out);
        out
    }

    pub fn json(&self) -> String {
        let mut out = Vec::new();
        let (mut grid, mut text) = (Grid::default(), String::new());
        self.write_text(&mut grid, &mut text);
        self.write_json(&grid, &text, &mut out);
        String::from_utf8(out).expect("serde_json writes UTF-8")
    }

    /// The rows, warnings and output alone.
    pub fn cqlsh_text(&self) -> String {
        let mut out = String::new();
        self.write_cqlsh_text(&mut Grid::default(), &mut out);
        out
    }

    fn write_text(&self, grid: &mut Grid, out: &mut String) {
        self.write_cqlsh_text(grid, out);
        self.remarks.notes.iter().for_each(|note| out.extend(["Note: ", note, "\n"]));
        if let Some(error) = &self.error {
            write_error(error, out);
        }
    }

    fn write_cqlsh_text(&self, grid: &mut Grid, out: &mut String) {
        if let Some(set) = &self.rows {
            grid.fill(set);
            if self.expanded && self.row_count() > 0 {
                grid.write_expanded(out)
            } else {
                grid.write_table(out)
            }
            if set.columns.first().is_none_or(|first| first.name != "[applied]") {
                out.extend(["(", itoa::Buffer::new().format(self.row_count()), " rows)\n"]);
            }
        }
        if !self.remarks.warnings.is_empty() {
            out.push_str("\nWarnings :\n");
            self.remarks.warnings.iter().for_each(|warning| out.extend([warning.as_str(), "\n\n"]));
        }
        if !self.output.is_empty() {
            out.extend([self.output.as_str(), if self.output.ends_with('\n') { "" } else { "\n" }]);
        }
    }

    /// Takes what `write_text` made.
    fn write_json(&self, grid: &Grid, text: &str, out: &mut Vec<u8>) {
        field(out, "{\"input\":", self.input());
        if self.rows.is_some() {
            let mut cells = |out: &mut Vec<u8>, row: &[Cell]| {
                list(out, row, |out, cell| field(out, "", &(!cell.is_null).then(|| grid.text_of(cell))));
            };
            out.extend_from_slice(b",\"columns\":");
            cells(out, grid.header());
            out.extend_from_slice(b",\"rows\":");
            list(out, grid.rows(), &mut cells);
        }
        field(out, ",\"text\":", text);
        field(out, ",\"warnings\":", &self.remarks.warnings);
        let Some(error) = &self.error else { return out.extend_from_slice(b",\"error\":null}") };
        field(out, ",\"error\":{\"kind\":", &error.kind);
        field(out, ",\"message\":", &error.message);
        field(out, ",\"hint\":", &error.hint);
        out.extend_from_slice(b"}}");
    }
}

/// The results as one JSON array. Each is written as it comes, and then let go. One that prints nothing
/// is only its input, as a string.
pub fn json_array(results: impl Iterator<Item = CommandResult>) -> String {
    let (mut grid, mut text, mut out) = (Grid::default(), String::new(), Vec::new());
    list(&mut out, results, |out, result| {
        text.clear();
        result.write_text(&mut grid, &mut text);
        if text.is_empty() { field(out, "", result.input()) } else { result.write_json(&grid, &text, out) }
    });
    String::from_utf8(out).expect("serde_json writes UTF-8")
}

#[inline]
fn field<T: serde::Serialize + ?Sized>(out: &mut Vec<u8>, opening: &str, value: &T) {
    out.extend_from_slice(opening.as_bytes());
    serde_json::to_writer(out, value).expect("strings always serialize into memory");
}

fn list<T>(out: &mut Vec<u8>, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Vec<u8>, T)) {
    out.push(b'[');
    for (place, item) in items.into_iter().enumerate() {
        if place > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(b']');
}

fn write_error(error: &Error, out: &mut String) {
    let from_server = |name: &str, code: u16, summary: &str| {
        format!("{name}: Error from server: code={code} [{summary}] message=\"{}\"", error.message)
    };
    let line = match error.kind {
        ErrorKind::Invalid => from_server("InvalidRequest", 2200, "Invalid query"),
        ErrorKind::Unauthorized => from_server("Unauthorized", 2100, "Unauthorized"),
        ErrorKind::Unavailable => from_server("Unavailable", 1000, "Unavailable exception"),
        ErrorKind::WriteTimeout => from_server(
            "WriteTimeout",
            1100,
            "Coordinator node timed out waiting for replica nodes' responses",
        ),
        ErrorKind::ReadTimeout => from_server(
            "ReadTimeout",
            1200,
            "Coordinator node timed out waiting for replica nodes' responses",
        ),
        ErrorKind::ReadFailure => from_server("ReadFailure", 1300, "Replica(s) failed to execute read"),
        ErrorKind::FunctionFailure => from_server("FunctionFailure", 1400, "User Defined Function failure"),
        ErrorKind::WriteFailure => from_server("WriteFailure", 1500, "Replica(s) failed to execute write"),
        ErrorKind::SyntaxError => format!("SyntaxException: {}", error.message),
        ErrorKind::ConfigError => format!("ConfigurationException: {}", error.message),
        ErrorKind::Shell => error.message.clone(),
        kind => format!("{kind:?}: {}", error.message),
    };
    out.extend([line.as_str(), "\n"]);
    if let Some(hint) = &error.hint {
        out.extend(["Hint: ", hint, "\n"]);
    }
}
