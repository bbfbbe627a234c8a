//! One workload under every strategy: four tables that differ in nothing else, made by console commands.

use std::fmt::Write;

use ringlab_protocol::storage::TableHistory;
use yew::prelude::*;

use super::charts::{self, MEASURES, Series, swatch, times};
use super::parts::{block, note, span};
use super::scene::{Action, Scene};
use super::strategy;
use crate::icon;
use crate::widgets::picker;

/// Each workload as `sim load` names it, and as the list does.
const WORKLOADS: [(&str, &str); 4] = [
    ("append", "Append new rows"),
    ("overwrite", "Overwrite the same rows"),
    ("delete-heavy", "Write and delete"),
    ("time-series", "Time series with a TTL"),
];

const STRATEGIES: [(&str, &str); 4] = [
    ("stcs", "'class': 'SizeTieredCompactionStrategy'"),
    ("lcs", "'class': 'LeveledCompactionStrategy'"),
    (
        "twcs",
        "'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS', \
     'compaction_window_size': 4",
    ),
    ("ucs", "'class': 'UnifiedCompactionStrategy'"),
];

const ROWS: u32 = 2_000;
const MOST_TABLES: usize = 6;

pub fn view(scene: &Scene) -> Html {
    let workload = WORKLOADS[scene.workload % WORKLOADS.len()].0;
    let prefix = format!("{}_", workload.replace('-', "_"));
    let all = &scene.storage.comparison;
    let ours = |suffix| all.iter().find(|it| it.table.table.strip_prefix(&prefix) == Some(suffix));
    let mut tables: Vec<&TableHistory> = STRATEGIES.iter().filter_map(|(suffix, _)| ours(*suffix)).collect();
    let label = if tables.is_empty() { "Run under all four" } else { "Load more" };
    if tables.is_empty() {
        tables = all.iter().filter(|table| !table.history.is_empty()).take(MOST_TABLES).collect();
    }
    let script = scene.frame.table.as_ref().map(|table| script(&table.keyspace, &prefix, workload));
    let rivals = tables.iter().enumerate().map(|(index, table)| rival(scene, index, table));
    let options = WORKLOADS.map(|(_, name)| name.to_owned());
    let series: Vec<Series> =
        tables.iter().map(|it| Series { name: &it.table.table, points: &it.history }).collect();
    html! {
        <>
            <div class="moves">
                { picker("Workload", &options, scene.workload, scene.send.reform(Action::Workload)) }
                { scene.command(icon::PLAY, label, script) }
            </div>
            if tables.len() < 2 {
                <p class="lead">
                    { "No strategy is best at everything. This makes four tables that differ only in their \
                       strategy, and gives each the same writes." }
                </p>
            } else {
                { charts::view(&series) }
                { block("rivals", rivals) }
                { note("Lower is better. The figures are means over the last quarter of the run.") }
            }
        </>
    }
}

fn script(keyspace: &str, prefix: &str, workload: &str) -> String {
    // A node's tables share its memtable space, so each load starts and ends with none in use.
    const FLUSH: &str = "nodetool -h all flush\n";
    let mut script = FLUSH.to_owned();
    for (suffix, options) in STRATEGIES {
        let table = format!("\"{keyspace}\".{prefix}{suffix}");
        let columns = "sensor int, at int, reading int, PRIMARY KEY (sensor, at)";
        writeln!(script, "CREATE TABLE IF NOT EXISTS {table} ({columns}) WITH compaction = {{{options}}};")
            .ok();
        writeln!(script, "sim load {table} --rows {ROWS} --workload {workload}").ok();
        script.push_str(FLUSH);
    }
    script
}

fn rival(scene: &Scene, index: usize, table: &TableHistory) -> Html {
    let flushed = table.history.last().map_or(0, |point| point.flushed);
    let lately = &table.history[table.history.partition_point(|point| point.flushed < flushed / 4 * 3)..];
    let scores = MEASURES.iter().map(|measure| {
        html! { <span>{ measure.name }{ " " }<b>{ times(measure.mean(lately)) }</b></span> }
    });
    html! {
        <section class="rival" data-table={table.table.table.clone()}>
            <header>
                { swatch(index) }<h3>{ table.strategy.kind.label() }</h3>{ span("minor", &table.table.table) }
            </header>
            { block("rival-scores", scores) }
            { strategy::groups(&table.strategy, &table.strategy.files, scene, false) }
        </section>
    }
}
