//! Keyspaces and their replication.

use std::collections::BTreeMap;

use super::properties::{Properties, SubOptions, find_class, offer, refuse};
use super::{
    Edit, FILE_NAME_HINT, IF_NOT_EXISTS_HINT, Outcome, check_modifiable, check_not_local, is_file_name,
    java_exception,
};
use crate::cql::ast::{Name, Property, Text};
use crate::cql::quote_string;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{ErrorKind, Fix, Span, shell_word};
use crate::ring::Replication;
use crate::schema::Keyspace;
use crate::schema::system;

pub const KEYSPACE_OPTIONS: [&str; 2] = ["replication", "durable_writes"];
pub const REPLICATION_CLASSES: [&str; 2] = ["SimpleStrategy", "NetworkTopologyStrategy"];
const FACTOR: &str = "replication_factor";
const EXAMPLE: &str = "For example: WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}";

impl Edit<'_, '_> {
    pub(super) fn create_keyspace(&mut self, name: &Name, properties: &[Property]) -> Result<Outcome> {
        check_name(name)?;
        check_not_local(name).map_err(|error| error.at(name.span))?;
        let properties = Properties(properties);
        let Some(options) = replication_options(properties)? else {
            return Err(Error::invalid("Missing mandatory option 'replication'").at(name.span).hint(EXAMPLE));
        };
        if self.schema.keyspace(name).is_some() {
            let error =
                Error::new(ErrorKind::AlreadyExists, format!("Cannot add existing keyspace \"{name}\""));
            return self.unless_lenient(error.at(name.span).hint(IF_NOT_EXISTS_HINT));
        }
        limits::KEYSPACES.check(self.schema.keyspaces().count() + 1)?;
        let durable_writes = properties.boolean("durable_writes")?.unwrap_or(true);
        let keyspace =
            Keyspace { durable_writes, ..Keyspace::new(name, self.replication(name, options, None)?) };
        self.warn_of_few_nodes(&keyspace);
        self.commit(keyspace)
    }

    pub(super) fn alter_keyspace(&mut self, name: &Name, properties: &[Property]) -> Result<Outcome> {
        check_modifiable(name, None).map_err(|error| error.at(name.span))?;
        check_name(name)?;
        let properties = Properties(properties);
        let options = replication_options(properties)?.filter(|options| !options.entries.is_empty());
        let Some(old) = self.cx.schema.keyspace(name) else {
            return self.unless_lenient(self.no_keyspace(name));
        };
        let mut keyspace = Keyspace::clone(old);
        keyspace.durable_writes = properties.boolean("durable_writes")?.unwrap_or(old.durable_writes);
        if let Some(options) = options {
            keyspace.replication = self.replication(name, options, Some(&old.replication))?;
        }
        self.warn_of_few_nodes(&keyspace);
        if keyspace.replication.total() > old.replication.total() {
            let warning = "When increasing replication factor you need to run a full (-full) repair to distribute the data.";
            self.cx.warnings.push(warning.to_owned());
        }
        self.commit(keyspace)
    }

    pub(super) fn drop_keyspace(&mut self, name: &Name) -> Result<Outcome> {
        check_modifiable(name, Some(format!("DROP <keyspace {name}>")))
            .map_err(|error| error.at(name.span))?;
        check_name(name)?;
        if self.schema.keyspace(name).is_none() {
            return self.unless_lenient(self.no_keyspace(name));
        }
        self.schema.remove_keyspace(name);
        Ok(Outcome::Changed)
    }

    /// How many nodes each datacenter has.
    fn datacenters(&self) -> BTreeMap<String, u32> {
        let mut sizes = BTreeMap::new();
        for node in self.cx.cluster.nodes() {
            *sizes.entry(node.datacenter).or_default() += 1;
        }
        sizes
    }

    fn replication(
        &self,
        keyspace: &str,
        mut options: SubOptions,
        old: Option<&Replication>,
    ) -> Result<Replication> {
        let Some(class) = options.get("class") else {
            let message = "NullPointerException: Cannot invoke \"String.contains(java.lang.CharSequence)\" \
                because \"cls\" is null";
            return Err(java_exception(message).at(options.span).hint(EXAMPLE));
        };
        let old_factor = match old {
            Some(Replication::Simple { factor }) => *factor,
            _ => 1,
        };
        if strategy(class)? == "NetworkTopologyStrategy" {
            return self.by_datacenter(keyspace, options, old, old_factor);
        }
        let factor = options.get(FACTOR).map_or(Ok(old_factor), read_factor)?;
        match options.unknown().first() {
            Some(key) => Err(options.offer_known(unrecognized(key, "SimpleStrategy", keyspace), key)),
            None => Ok(Replication::Simple { factor }),
        }
    }

    /// A bare `replication_factor` stands for every datacenter that has no factor yet.
    fn by_datacenter(
        &self,
        keyspace: &str,
        mut options: SubOptions,
        old: Option<&Replication>,
        old_factor: u32,
    ) -> Result<Replication> {
        let (datacenters, mut factors) = (self.datacenters(), BTreeMap::new());
        let everywhere = match options.get(FACTOR) {
            Some(text) => read_factor(text).ok(),
            None => options.unknown().is_empty().then_some(old_factor),
        };
        if let Some(factor) = everywhere {
            factors.extend(datacenters.keys().map(|name| (name.clone(), factor)));
            if let Some(Replication::NetworkTopology(old)) = old {
                factors.extend(old.clone());
            }
        }
        let named = options.entries.iter().filter(|(key, _)| key.text != "class" && key.text != FACTOR);
        for (name, text) in named.clone() {
            if name.eq_ignore_ascii_case(FACTOR) {
                let message =
                    "should not appear as an option at construction time for NetworkTopologyStrategy";
                return Err(offer(Error::config(format!("{FACTOR} {message}")), name, &[FACTOR], true));
            }
            factors.insert(name.to_string(), read_factor(text)?);
        }
        factors.retain(|_, factor| *factor > 0);
        let is_unknown = |name: &&Text| factors.contains_key(&***name) && !datacenters.contains_key(&***name);
        if let Some(name) =
            named.clone().map(|(name, _)| name).filter(is_unknown).min_by_key(|name| options.bucket(name))
        {
            let error = unrecognized(name, "NetworkTopologyStrategy", keyspace);
            let mut error = no_datacenter(error, name, &datacenters);
            // The driver takes the first datacenter for its own, so they keep the order written.
            let mut wanted: Vec<_> = factors.iter().map(|(name, factor)| (name.as_str(), *factor)).collect();
            wanted.sort_by_key(|(name, _)| named.clone().position(|(written, _)| written.text == *name));
            error.cluster_fix = cluster_for(&wanted, old.map(|_| &datacenters));
            if let (Some(hint), Some(fix), None) = (error.hint.clone(), &error.cluster_fix, old) {
                let command = fix.replacement.trim_end().to_owned();
                error = error.hint(format!("{hint} For a new, empty cluster that suits it, run: {command}"));
            }
            return Err(error);
        }
        if factors.is_empty() {
            let error =
                Error::config("Configuration for at least one datacenter must be present").at(options.span);
            return Err(error.hint("Give some datacenter a whole number of replicas, 1 or more."));
        }
        Ok(Replication::NetworkTopology(factors))
    }

    fn warn_of_few_nodes(&mut self, keyspace: &Keyspace) {
        let (datacenters, name) = (self.datacenters(), &keyspace.name);
        let mut warn = |factor: u32, nodes: u32, place: &str| {
            if factor > nodes && nodes > 0 && !system::is_system(name) {
                self.cx.warnings.push(format!(
                    "Your replication factor {factor} for keyspace {name} is higher than the number of nodes {nodes}{place}"
                ));
            }
        };
        match &keyspace.replication {
            Replication::NetworkTopology(factors) => {
                for (datacenter, factor) in factors {
                    let nodes = datacenters.get(datacenter).copied().unwrap_or(0);
                    warn(*factor, nodes, &format!(" for datacenter {datacenter}"));
                }
            }
            other => warn(other.total(), datacenters.values().sum(), ""),
        }
    }
}

fn check_name(name: &Name) -> Result<()> {
    const LONGEST: usize = 48;
    let message = if !is_file_name(name) {
        format!("be empty and must contain alphanumeric or underscore characters only (got \"{name}\")")
    } else if name.len() > LONGEST {
        format!("be more than {LONGEST} characters long (got {} characters for \"{name}\")", name.len())
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("Keyspace name must not {message}")).at(name.span).hint(FILE_NAME_HINT))
}

fn replication_options<'p>(properties: Properties<'p>) -> Result<Option<SubOptions<'p>>> {
    properties.check_names(&KEYSPACE_OPTIONS, &[])?;
    let Some(mut options) = properties.map("replication")? else { return Ok(None) };
    if !options.entries.is_empty() && options.get("class").is_none() {
        return Err(Error::config("Missing replication strategy class").at(options.span).hint(EXAMPLE));
    }
    Ok(Some(options))
}

fn strategy(class: &Text) -> Result<&'static str> {
    const PACKAGE: &str = "org.apache.cassandra.locator.";
    match class.strip_prefix(PACKAGE).unwrap_or(class) {
        "LocalStrategy" => {
            let message = "Unable to use given strategy class: LocalStrategy is reserved for internal use.";
            Err(Error::invalid(message).at(class.span).hint(EXAMPLE))
        }
        "OldNetworkTopologyStrategy" => {
            let message = "The support for the OldNetworkTopologyStrategy has been removed in C* version 4.0. The \
                keyspace strategy should be switch to NetworkTopologyStrategy";
            let error = Error::config(message).at(class.span);
            Err(error.fix("Use NetworkTopologyStrategy", class.span, "'NetworkTopologyStrategy'"))
        }
        _ => find_class(class, PACKAGE, &REPLICATION_CLASSES, &|name| {
            format!("Unable to find replication strategy class '{name}'")
        }),
    }
}

fn read_factor(text: &Text) -> Result<u32> {
    let number = |part: &str| part.parse::<i32>().map_err(|_| format!("For input string: \"{part}\""));
    // `3/1` asks for one of three replicas to be transient.
    let (all, transient) = text.split_once('/').unwrap_or((text, "0"));
    let message = match (number(all), number(transient)) {
        _ if transient.contains('/') => {
            "Replication factor format is <replicas> or <replicas>/<transient>".to_owned()
        }
        (Err(message), _) | (_, Err(message)) => message,
        (Ok(factor @ 0..), Ok(0)) => return Ok(factor.unsigned_abs()),
        (Ok(factor), Ok(0)) => format!("Replication factor must be non-negative, found {factor}"),
        _ => "Transient replication is not enabled on this node".to_owned(),
    };
    Err(refuse(text, message)
        .hint("A replication factor is the number of nodes that hold each row, such as 3."))
}

fn unrecognized(key: &Text, strategy: &str, keyspace: &str) -> Error {
    refuse(
        key,
        format!("Unrecognized strategy option {{{key}}} passed to {strategy} for keyspace {keyspace}"),
    )
}

fn no_datacenter(error: Error, name: &Text, datacenters: &BTreeMap<String, u32>) -> Error {
    let known: Vec<&str> = datacenters.keys().map(String::as_str).collect();
    let mut error = offer(error, name, &[&known[..], &[FACTOR]].concat(), true);
    if let (None, [only]) = (&error.fix, &known[..]) {
        error = error.fix(format!("Use {only}"), name.span, quote_string(only));
    }
    error.hint(format!(
        "Each key must name a datacenter exactly, case included. This cluster has {}.",
        known.join(", ")
    ))
}

/// Commands to put before the statement. A new keyspace gets a new cluster. One that exists must
/// keep its data, so the `present` datacenters stay and the others are added to them.
fn cluster_for(wanted: &[(&str, u32)], present: Option<&BTreeMap<String, u32>>) -> Option<Fix> {
    /// Past this, a replication factor is likelier a slip than a wish.
    const MOST_NODES: u32 = 48;
    let missing =
        wanted.iter().filter(|(name, _)| present.is_none_or(|present| !present.contains_key(*name)));
    let sizes: Vec<_> = missing.map(|(name, factor)| (*name, (*factor).clamp(3, MOST_NODES + 1))).collect();
    let is_sayable = |name: &str| (1..=64).contains(&name.len()) && !name.contains(char::is_control);
    if sizes.iter().map(|(_, nodes)| nodes).sum::<u32>() > MOST_NODES
        || !sizes.iter().all(|(name, _)| is_sayable(name))
    {
        return None;
    }
    let names = sizes.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let (label, replacement) = if present.is_some() {
        let add = |(name, nodes): &(&str, u32)| {
            format!("sim add --dc {}\n", shell_word(name)).repeat(*nodes as usize)
        };
        (format!("Add {names} to this cluster"), sizes.iter().map(add).collect())
    } else {
        let option =
            |(name, nodes): &(&str, u32)| format!(" --dc {}", shell_word(&format!("{name}:{nodes}")));
        let options: String = sizes.iter().map(option).collect();
        (format!("Run it on a new, empty cluster with {names}"), format!("sim cluster{options}\n"))
    };
    Some(Fix { label, span: Span::default(), replacement })
}
