//! `sim measure`: figures about the cluster, as a table that a lesson can check or chart.
//!
//! It looks at every node's storage directly, so it sends no message and disturbs no cache.

mod gauges;

use std::collections::BTreeMap;

use gauges::{BY_KEY, GAUGES, Gauge, Place, Total};

use super::load::table_named;
use crate::Bytes;
use crate::cluster::{Meter, World};
use crate::error::{Error, Result, closest};
use crate::protocol::NodeId;
use crate::query::{ResultColumn, ResultSet};
use crate::shell::arguments::{Arguments, node_named};
use crate::shell::{CommandResult, Session};
use crate::types::{CqlType, number};

/// Figures that outlast the command, and the cluster, that they were taken from.
#[derive(Clone, Default)]
pub struct Notebook {
    /// The cost of the last command that sent a request.
    last: Meter,
    /// What `sim lap` calls the next one.
    next_lap: Option<String>,
    laps: BTreeMap<String, Meter>,
    kept: BTreeMap<String, ResultSet>,
}

impl Notebook {
    /// Books what has been counted to the command that is now over.
    pub fn close_lap(&mut self, world: &mut World) {
        if world.meter.requests > 0 {
            std::mem::swap(&mut self.last, &mut world.meter);
            if let Some(name) = self.next_lap.take() {
                self.laps.insert(name, self.last.clone());
            }
        }
        world.meter.reset();
    }
}

#[inline(never)]
pub(super) fn run(
    session: &mut Session,
    name: &str,
    arguments: &mut Arguments,
    result: &mut CommandResult,
) -> Result<String> {
    match name {
        "lap" => lap(session, arguments)?,
        "recall" => result.rows = Some(recall(session, arguments)?),
        _ => result.rows = Some(measure(session, arguments)?),
    }
    Ok(String::new())
}

fn lap(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let name = arguments.required("a name for the next request")?;
    arguments.finish()?;
    session.notebook.next_lap = Some(name);
    Ok(())
}

/// One row of figures, and what they are of.
type Line = (String, Vec<f64>);

fn measure(session: &mut Session, arguments: &mut Arguments) -> Result<ResultSet> {
    let (by_node, percent) = (arguments.flag(&["--by-node"]), arguments.flag(&["--percent"]));
    let (node, key) = (arguments.option(&["--node"])?, arguments.option(&["--key"])?);
    let keep_as = arguments.option(&["--as"])?;
    let list = arguments.next().ok_or_else(|| Error::shell("Say what to measure").hint(all_gauges()))?;
    let gauges = list.split(',').map(gauge_named).collect::<Result<Vec<_>>>()?;
    let subjects = arguments.rest();
    if let Some(option) = subjects.iter().find(|word| word.starts_with("--")) {
        return Err(Error::shell(format!("Unknown or repeated option {option}")));
    }
    if let Some((name, _)) = gauges.iter().find(|(name, _)| key.is_some() && !BY_KEY.contains(name)) {
        return Err(Error::shell(format!("--key goes with {}, not with {name}", BY_KEY.join(", "))));
    }
    let nodes = match &node {
        Some(name) => vec![node_named(name, &session.world)?],
        None => session.world.ring().members().to_vec(),
    };
    let (heading, mut lines) = match gauges[0].1 {
        Gauge::Request(_) if by_node || node.is_some() => {
            return Err(Error::shell(format!("{} is counted for a request, not for a node", gauges[0].0)));
        }
        Gauge::Request(_) => ("lap", of_laps(&session.notebook, &gauges, &subjects)?),
        _ if by_node && subjects.len() > 1 => return Err(Error::shell("--by-node takes one table")),
        _ if by_node => {
            let line = |node: &NodeId| {
                let (_, figures) = of_nodes(session, &[*node], &gauges, subjects.first(), key.as_deref())?;
                Ok((node.to_string(), figures))
            };
            ("node", nodes.iter().map(line).collect::<Result<_>>()?)
        }
        _ => {
            let line = |place| of_nodes(session, &nodes, &gauges, subjects.get(place), key.as_deref());
            ("of", (0..subjects.len().max(1)).map(line).collect::<Result<_>>()?)
        }
    };
    if percent {
        to_percent(&mut lines);
    }
    let table = tabulate(heading, &gauges, &lines, percent);
    session.notebook.kept.extend(keep_as.map(|name| (name, table.clone())));
    Ok(table)
}

fn gauge_named(name: &str) -> Result<(&'static str, Gauge)> {
    GAUGES.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).copied().ok_or_else(|| {
        let nearest = closest(name, GAUGES.iter().map(|(own, _)| *own));
        Error::shell(format!("There is no measure '{name}'"))
            .hint(nearest.map_or_else(all_gauges, |known| format!("Did you mean {known}?")))
    })
}

fn all_gauges() -> String {
    format!("The measures are {}.", GAUGES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", "))
}

fn mixed() -> Error {
    Error::shell("Measures of requests and measures of nodes need a `sim measure` each")
}

fn of_laps(notebook: &Notebook, gauges: &[(&str, Gauge)], names: &[String]) -> Result<Vec<Line>> {
    let line = |name: &str, meter: &Meter| {
        let figures = gauges.iter().map(|(_, gauge)| match gauge {
            Gauge::Request(read) => Ok(read(meter) as f64),
            _ => Err(mixed()),
        });
        Ok((name.to_owned(), figures.collect::<Result<_>>()?))
    };
    if names.is_empty() {
        return Ok(vec![line("last", &notebook.last)?]);
    }
    let unknown = |name| {
        Error::shell(format!("There is no lap '{name}'"))
            .hint("`sim lap NAME` names the request that follows it.")
    };
    names.iter().map(|name| line(name, notebook.laps.get(name).ok_or_else(|| unknown(name))?)).collect()
}

/// Without a name, the table is the one last used.
fn of_nodes(
    session: &Session,
    nodes: &[NodeId],
    gauges: &[(&str, Gauge)],
    table: Option<&String>,
    key: Option<&str>,
) -> Result<Line> {
    let world = &session.world;
    let mut label = "cluster".to_owned();
    let mut figures = Vec::new();
    for (_, gauge) in gauges {
        let nodes = nodes.iter().map(|id| world.node(*id));
        figures.push(match *gauge {
            Gauge::Request(_) => return Err(mixed()),
            Gauge::Node(read) => nodes.map(read).sum::<u64>() as f64,
            Gauge::Stored(read, total) => {
                let name = table.cloned().or_else(|| Some(session.table.as_ref()?.to_string()));
                let table = &*table_named(&name.ok_or_else(|| Error::shell("Name a table"))?, session)?;
                let key = key.map(|text| table.key_from_text(text, world.ring().partitioner)).transpose()?;
                label.clone_from(&table.name);
                let count = nodes.len() as f64;
                let each = nodes.map(|node| read(&Place { world, node, table, key: key.as_ref() }));
                match total {
                    Total::Sum => each.sum(),
                    Total::Largest => each.fold(0.0, f64::max),
                    Total::Mean => each.sum::<f64>() / count,
                }
            }
        });
    }
    Ok((label, figures))
}

fn to_percent(lines: &mut [Line]) {
    for column in 0..lines.first().map_or(0, |(_, figures)| figures.len()) {
        let total: f64 = lines.iter().map(|(_, figures)| figures[column]).sum();
        lines.iter_mut().for_each(|(_, figures)| figures[column] *= 100.0 / total.max(1.0));
    }
}

fn tabulate(heading: &str, gauges: &[(&str, Gauge)], lines: &[Line], percent: bool) -> ResultSet {
    let is_fraction = |gauge: &Gauge| percent || matches!(gauge, Gauge::Stored(_, Total::Mean));
    let mut columns = vec![ResultColumn { name: heading.to_owned(), ty: CqlType::Text }];
    columns.extend(gauges.iter().map(|(name, gauge)| ResultColumn {
        name: name.replace('-', " ") + if percent || *name == "ownership" { " %" } else { "" },
        ty: if is_fraction(gauge) { CqlType::Double } else { CqlType::Bigint },
    }));
    let mut cells = Vec::new();
    for (label, figures) in lines {
        cells.push(Some(Bytes::new(label.as_bytes())));
        cells.extend(gauges.iter().zip(figures).map(|((_, gauge), figure)| match is_fraction(gauge) {
            true => Some(number::double_bytes((figure * 10.0).round() / 10.0)),
            false => Some(number::integer_bytes(*figure as i64, 8)),
        }));
    }
    ResultSet { columns, cells, ..ResultSet::default() }
}

/// Sets kept measurements side by side: the last column of each, under its name.
fn recall(session: &Session, arguments: &mut Arguments) -> Result<ResultSet> {
    let mut names = vec![arguments.required("the names that `sim measure --as` gave")?];
    names.extend(arguments.rest());
    let kept = names.iter().map(|name| {
        session.notebook.kept.get(name).ok_or_else(|| {
            Error::shell(format!("Nothing is kept as '{name}'"))
                .hint("`sim measure … --as NAME` keeps figures.")
        })
    });
    let kept = kept.collect::<Result<Vec<_>>>()?;
    let longest = kept.iter().max_by_key(|table| table.rows().len()).unwrap_or(&kept[0]);
    let mut columns = vec![longest.columns[0].clone()];
    for (name, table) in names.into_iter().zip(&kept) {
        columns.extend(table.columns.last().map(|last| ResultColumn { name, ty: last.ty.clone() }));
    }
    let mut cells = Vec::new();
    for label in longest.rows().map(|row| &row[0]) {
        cells.push(label.clone());
        cells.extend(kept.iter().map(|table| table.rows().find(|row| row[0] == *label)?.last()?.clone()));
    }
    Ok(ResultSet { columns, cells, ..ResultSet::default() })
}
