//! Text layouts that the tools share.

/// Rows as lines, each cell padded to the width of its column.
pub fn columns(rows: &[Vec<String>], gap: &str) -> Vec<String> {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect::<Vec<_>>().join(gap)
    };
    rows.iter().map(line).collect()
}
