//! Lists of names, as cqlsh lays them out.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use crate::cql::quote_name;

const SCREEN_WIDTH: usize = 80;
const GAP: &str = "  ";

/// `DESCRIBE` sorts by name, whatever the case.
pub fn by_name<T>(items: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> impl Iterator<Item = T> {
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    let mut order = BTreeMap::new();
    for (place, item) in items.iter().flatten().enumerate() {
        order.insert((name(item).to_lowercase(), place), place);
    }
    order.into_values().filter_map(move |place| items[place].take())
}

/// Names in columns that read downwards, in as few lines as fit the screen.
pub fn columns(names: Vec<&str>) -> String {
    let names: Vec<_> = by_name(names, |name| name).map(quote_name).collect();
    let widths = |lines: usize| -> Vec<usize> {
        names.chunks(lines).map(|column| column.iter().map(|name| name.width()).max().unwrap_or(0)).collect()
    };
    let fits = |lines: &usize| {
        widths(*lines).iter().map(|width| width + GAP.len()).sum::<usize>() <= SCREEN_WIDTH + GAP.len()
    };
    let (lines, widths) =
        (1..names.len()).find(fits).map_or((names.len(), vec![0]), |lines| (lines, widths(lines)));
    let mut text = String::new();
    for line in 0..lines {
        let cells = names.iter().skip(line).step_by(lines).zip(&widths);
        text += &cells.map(|(name, width)| format!("{name:width$}")).collect::<Vec<_>>().join(GAP);
        text.push('\n');
    }
    text
}
