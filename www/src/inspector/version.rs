//! One version of one cell, drawn the same way in every picture.

use ringlab_protocol::storage::{Content, Fate, PartitionView, Scope, TombstoneKind, Version};
use yew::prelude::*;

use super::chip::Journey;
use super::parts::span;
use crate::icon::{self, icon};

/// A row of a partition with its versions. `label` is empty for what concerns the whole partition.
pub struct Line<'a> {
    pub label: String,
    pub versions: Vec<&'a Version>,
    pub omitted: u32,
}

/// In a table without clustering columns, the one row shares a line with the partition tombstone.
pub fn lines(partition: &PartitionView) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    for row in &partition.rows {
        let label = row_label(&row.scope);
        match lines.last_mut() {
            Some(line) if label.is_empty() && line.label.is_empty() => {
                line.versions.extend(&row.versions);
                line.omitted += row.omitted;
            }
            _ => lines.push(Line { label, versions: row.versions.iter().collect(), omitted: row.omitted }),
        }
    }
    lines
}

/// Such as "row 3", where the clustering values alone would not say what they are.
pub fn row_label(scope: &Scope) -> String {
    match scope {
        Scope::Row(values) if !values.is_empty() => format!("row {values}"),
        Scope::Range(label) | Scope::Row(label) => label.clone(),
        Scope::Static => "static".to_owned(),
        Scope::Partition => String::new(),
    }
}

/// Leaves out a row marker that says no more than the cells beside it.
pub fn without_plain_markers<'a>(versions: &[&'a Version]) -> Vec<&'a Version> {
    let shares_fate = |marker: &Version| {
        versions.iter().any(|cell| {
            let together = cell.place == marker.place || marker.fate == Fate::Live;
            matches!(cell.content, Content::Value(_)) && together && cell.fate == marker.fate
        })
    };
    versions
        .iter()
        .copied()
        .filter(|version| version.content != Content::Marker || !shares_fate(version))
        .collect()
}

pub fn kind_name(kind: TombstoneKind) -> &'static str {
    match kind {
        TombstoneKind::Cell => "cell",
        TombstoneKind::Collection => "collection",
        TombstoneKind::Row => "row",
        TombstoneKind::Range => "range",
        TombstoneKind::Partition => "partition",
    }
}

/// A word for what merging does to a version.
pub fn fate_name(fate: Fate) -> &'static str {
    match fate {
        Fate::Live => "live",
        Fate::Dead(_) => "dead",
        Fate::Duplicate { .. } => "duplicate",
        Fate::Overwritten { .. } => "overwritten",
        Fate::Hidden { .. } => "hidden",
        Fate::ColumnDropped => "dropped",
    }
}

pub fn pill(version: &Version, journey: Journey) -> Html {
    let expired = matches!(version.fate, Fate::Dead(_));
    let (dead, text) = match &version.content {
        Content::Marker => (expired, "row marker"),
        Content::Value(value) => (expired, value.as_str()),
        Content::Tombstone(kind) if version.column.is_empty() => (true, kind_name(*kind)),
        Content::Tombstone(_) => (true, ""),
    };
    let sign = if dead { Some(icon::TOMBSTONE) } else { version.ttl.map(|_| icon::CLOCK) };
    html! {
        <span class={classes!("version", dead.then_some("dead"))} data-fate={fate_name(version.fate)}
            title={format!("{} {text}: {}", version.column, version.fate)}
            data-motion={journey.id} data-from={journey.from} data-turn={journey.turn.to_string()}>
            { sign.map(icon) }
            if !version.column.is_empty() { { span("version-column", &version.column) } }
            if !text.is_empty() { { span("version-value", text) } }
        </span>
    }
}
