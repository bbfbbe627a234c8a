//! `sim`: what only a simulator can do.

mod cluster;
mod faults;
mod load;
mod measure;
mod modeling;
mod prepared;

pub use faults::is_fault;
pub(super) use load::Load;
pub use load::table_named;
pub(super) use measure::Notebook;
pub use modeling::lab_report;
pub(super) use prepared::execute;

use super::arguments::{Arguments, choice, node_named};
use super::help::{self, Entry};
use super::session::Work;
use super::{CommandResult, Session, columns, export, nodetool, storage};
use crate::client::{RetryPolicy, Routing};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{Timestamp, duration_words};
use crate::settings::{self, Micros, Settings};

/// The start of the year 3000.
const END_OF_TIME: Timestamp = Timestamp(32_503_680_000_000_000);

pub const COMMANDS: &[Entry] = &[
    (
        "cluster [OPTIONS]",
        "A new, empty cluster: --nodes, --tokens, --racks, --dc NAME:NODES, --partitioner, --allocation, --initial-tokens, --seed",
    ),
    ("stop NODE…", "Shut down cleanly; the others know at once. Also --rack NAME and --dc NAME"),
    ("crash NODE…", "Cut the power; the others must detect it"),
    ("start NODE…", "Start, and wait until the others see it up"),
    ("wipe NODE…", "Erase a stopped node's data files"),
    ("add [OPTIONS]", "Bootstrap a new node: --dc, --rack, --token, --replace NODE, --no-wait"),
    ("split NODES NODES…", "Cut the network between lists such as node1,node2 node3"),
    ("slow NODE TIME", "Delay every call to a node"),
    ("drop ID", "Lose a message in flight; `drop writes NODE` and `drop reads NODE` lose all such"),
    ("heal", "End splits, delays and losses"),
    ("skew NODE TIME", "Set a node's clock ahead, or with a minus sign behind"),
    ("wait TIME", "Move the clock: ms, s, m, h or d"),
    ("coordinator NODE", "Send every request to one node; auto lets the driver choose"),
    ("routing POLICY", "How the driver chooses: round-robin or token-aware"),
    ("retry POLICY", "What the driver does after a failure: default, downgrading or never"),
    ("prepare NAME STATEMENT", "Keep a statement that has ? for some values"),
    ("execute NAME VALUES", "Run it with a list of values, each a CQL literal, null or unset"),
    ("parallel N", "Send the next N statements at the same moment"),
    (
        "load TABLE --rows N",
        "Write generated rows: --partitions, --skew, --workload, --ttl, --every, --concurrency, --value-size, --set COLUMN=VALUES, --nulls, --from",
    ),
    (
        "read TABLE --rows N",
        "Read the rows that `sim load` makes, one query each; --whole reads their partitions",
    ),
    (
        "measure WHAT [TABLE…]",
        "Count rows, bytes, messages and more: --by-node, --node, --key, --percent, --as NAME",
    ),
    ("lap NAME", "Name the next request, so that `sim measure messages NAME` can tell its cost later"),
    ("recall NAME…", "Set the figures of `sim measure --as NAME` side by side"),
    ("again", "Run the last SELECT again"),
    ("layout TABLE", "Show how a table lies in partitions and rows"),
    ("explain STATEMENT", "Say how many partitions it would touch, and why; ? stands for any value"),
    ("propose SELECT, …", "Design a table for each wanted query; --create first also makes them"),
    ("advise TABLE", "Look for known modeling mistakes, and show the evidence"),
    ("size TABLE", "Estimate a partition's size: --rows N, COLUMN=BYTES, --growth 500/day, --measure"),
    ("set [NAME [VALUE]]", "List, print or change settings"),
    ("cancel", "Give up on the running command and those that wait"),
    ("export cql|compose", "Save the schema and data as a script, or the topology as a Compose file"),
    ("hash", "Print a fingerprint of the cluster's state"),
    ("help", "List these commands"),
];

pub(super) fn run(session: &mut Session, text: &str, result: &mut CommandResult) -> Result<Work> {
    // These are followed by CQL, which does not split into words as options do.
    let with_cql = match result.command.label().as_str() {
        "prepare" => Some(prepared::prepare(session, text).map(|()| String::new())),
        "explain" => Some(modeling::explain(session, text)),
        "propose" => Some(modeling::propose(session, text)),
        _ => None,
    };
    if let Some(output) = with_cql {
        result.output = output?;
        return Ok(Work::Done);
    }
    let mut arguments = Arguments::new(text)?;
    arguments.next();
    let name = arguments.next().unwrap_or_else(|| "help".to_owned()).to_lowercase();
    if let Some(output) = faults::run(&mut session.world, &name, &mut arguments) {
        result.output = output?;
        return Ok(Work::Settling);
    }
    result.output = match name.as_str() {
        "cluster" => cluster::create(session, &mut arguments)?,
        "load" | "read" => {
            return Load::new(session, &mut arguments, name == "read").map(|load| Work::Load(Box::new(load)));
        }
        "measure" | "lap" | "recall" => measure::run(session, &name, &mut arguments, result)?,
        "again" => return arguments.finish().and_then(|()| again(session, result)),
        "add" => return cluster::add(&mut session.world, &mut arguments, result),
        "wait" => return wait(session, &mut arguments, result),
        "layout" => modeling::layout(session, &mut arguments)?,
        "advise" => modeling::advise(session, &mut arguments)?,
        "size" => modeling::size(session, &mut arguments, result)?,
        "set" => set(&mut session.world.settings, &mut arguments)?,
        "coordinator" | "routing" | "retry" | "parallel" => {
            let value = arguments.required("a value; see `sim help`")?;
            arguments.finish()?;
            client_option(session, &name, &value)?
        }
        "cancel" => {
            arguments.finish()?;
            session.cancel();
            String::new()
        }
        "export" => export::run(session, &mut arguments)?,
        "hash" => arguments.finish().map(|()| format!("{:016x}", session.world.state_hash()))?,
        "help" => help::sim(),
        _ => {
            let (nodes, words) = (nodetool::hosts(session, &mut arguments)?, arguments.rest());
            return nodetool::on_each(&nodes, result, |node| {
                nodetool::with_tool(session, node, |tool| storage::sim(&name, &words, tool)).unwrap_or_else(
                    || {
                        Err(Error::shell(format!("There is no command `sim {name}`"))
                            .hint(help::suggestion("sim", &name)))
                    },
                )
            });
        }
    };
    Ok(Work::Done)
}

fn again(session: &mut Session, result: &mut CommandResult) -> Result<Work> {
    let select = session.last_select.clone().ok_or_else(|| Error::shell("No SELECT has run yet"))?;
    super::statement::start(session, &crate::cql::parse(select.text())?, result).map_err(Error::unplaced)
}

fn wait(session: &Session, arguments: &mut Arguments, result: &mut CommandResult) -> Result<Work> {
    let Micros(micros) = settings::read("The time to wait", &arguments.rest().concat())?;
    let from = session.world.now();
    let until = within_time(from.plus_micros(micros))?;
    result.output = format!("{} later", duration_words(micros));
    Ok(Work::Waiting { from, until })
}

fn within_time(time: Timestamp) -> Result<Timestamp> {
    if time < END_OF_TIME {
        Ok(time)
    } else {
        Err(Error::limit("The simulated clock cannot pass the year 3000"))
    }
}

fn set(settings: &mut Settings, arguments: &mut Arguments) -> Result<String> {
    let Some(name) = arguments.next() else {
        let rows = Settings::NAMES.iter().map(|name| Ok(vec![(*name).to_owned(), settings.get(name)?]));
        return Ok(columns(&rows.collect::<Result<Vec<_>>>()?, "  ")
            .iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect());
    };
    if let Some(value) = arguments.next() {
        arguments.finish()?;
        settings.set(&name, &value)?;
    }
    Ok(format!("{name} is {}", settings.get(&name)?))
}

fn client_option(session: &mut Session, name: &str, value: &str) -> Result<String> {
    let driver = &mut session.driver;
    match name {
        "coordinator" if value.eq_ignore_ascii_case("auto") => {
            driver.pinned = None;
            Ok("The driver chooses each request's coordinator".to_owned())
        }
        "coordinator" => {
            let node = node_named(value, &session.world)?;
            driver.pinned = Some(node);
            Ok(format!("{node} coordinates every request"))
        }
        "routing" => {
            let policies = [("round-robin", Routing::RoundRobin), ("token-aware", Routing::TokenAware)];
            driver.routing = choice("The routing policy", value, &policies)?;
            Ok(format!("Routing is {value}"))
        }
        "retry" => {
            let policies = [
                ("default", RetryPolicy::Default),
                ("downgrading", RetryPolicy::Downgrading),
                ("never", RetryPolicy::Never),
            ];
            driver.retry = choice("The retry policy", value, &policies)?;
            Ok(format!("The retry policy is {value}"))
        }
        _ => {
            let count: u32 = settings::read("The number of statements", value)?;
            limits::PARALLEL.check(count)?;
            session.together = count;
            Ok(format!("The next {count} statements are sent together"))
        }
    }
}
