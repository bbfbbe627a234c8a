//! The options of tables and views.

use super::properties::{Properties, SubOptions, offer, refuse};
use super::{compaction, compression, java_exception};
use crate::cql::ast::Text;
use crate::error::{Error, Result};
use crate::schema::{Caching, OptionValue, ReadRepair, SpeculativeRetry, Strategy, TableOptions};
use crate::types::CqlType;
use crate::types::number::double_bytes;

const BACKGROUND_REPAIR: &str = "Cassandra 4.0 removed this option, along with repairs in the background of a read. \
    A read still repairs the replicas that it asked, and nodetool repair mends the rest.";
const REMOVED: [(&str, &str); 5] = [
    ("dclocal_read_repair_chance", BACKGROUND_REPAIR),
    ("read_repair_chance", BACKGROUND_REPAIR),
    ("index_interval", "This option was replaced by min_index_interval and max_index_interval."),
    ("populate_io_cache_on_flush", "This option was removed long ago."),
    ("replicate_on_write", "This option was removed long ago: counters are always replicated."),
];

/// The options of a new table or view.
pub fn create(properties: Properties) -> Result<TableOptions> {
    let mut options = TableOptions::default();
    apply(properties, &mut options)?;
    if properties.get("bloom_filter_fp_chance").is_none() {
        options.bloom_filter_fp_chance = default_fp_chance(&options);
    }
    Ok(options)
}

/// Leveled compaction leaves a key in few SSTables, so it needs less of a Bloom filter.
fn default_fp_chance(options: &TableOptions) -> f64 {
    if matches!(options.compaction.strategy, Strategy::Leveled(_)) { 0.1 } else { 0.01 }
}

/// Changes the options that are named, and leaves the others.
pub fn alter(properties: Properties, options: &mut TableOptions) -> Result<()> {
    apply(properties, options)?;
    properties.get("id").map_or(Ok(()), |id| Err(Error::config("Cannot alter table id.").at(id.span)))
}

/// Refuses a value that cannot be read. Cassandra does that before it looks for the table.
pub fn check_values(properties: Properties) -> Result<()> {
    read(properties, &mut TableOptions::default())
}

fn apply(properties: Properties, options: &mut TableOptions) -> Result<()> {
    let names = options.listed().map(|(name, _)| name);
    properties.check_names(&[&names[..], &["id", "auto_repair"]].concat(), &REMOVED)?;
    if let Some(property) = properties.get("auto_repair") {
        let rule = "auto_repair option is not supported unless auto-repair is enabled";
        return Err(
            Error::config(format!("{rule} with -Dcassandra.autorepair.enable=true")).at(property.span)
        );
    }
    read(properties, options)?;
    if let Some(map) = properties.map("compaction")? {
        options.compaction = compaction::read(map)?;
    }
    apply_chances(properties, options)?;
    apply_integers(properties, options)
}

/// Sets the options that need no more than reading, and checks the form of the rest.
fn read(properties: Properties, options: &mut TableOptions) -> Result<()> {
    let flag = |name, old| properties.boolean(name).map(|given| given.unwrap_or(old));
    let policy = |name, old| properties.text(name)?.map_or(Ok(old), speculative_retry);
    options.allow_auto_snapshot = flag("allow_auto_snapshot", options.allow_auto_snapshot)?;
    properties.number::<f64>("bloom_filter_fp_chance", "double")?;
    options.caching = properties.map("caching")?.map_or(Ok(options.caching), caching)?;
    if let Some(comment) = properties.text("comment")? {
        options.comment = comment.to_string();
    }
    if let Some(mut map) = properties.map("compaction")? {
        compaction::class(&mut map)?;
    }
    if let Some(map) = properties.map("compression")? {
        options.compression = compression::read(map)?;
    }
    if let Some(name) = properties.text("memtable")?.filter(|name| name.text != "default") {
        return Err(refuse(name, format!("Memtable configuration \"{name}\" not found."))
            .hint("Memtable configurations are named in cassandra.yaml. Here there is only 'default'."));
    }
    for (name, _) in options.listed().iter().filter(|(_, value)| matches!(value, OptionValue::Integer(_))) {
        properties.number::<i32>(name, "integer")?;
    }
    options.incremental_backups = flag("incremental_backups", options.incremental_backups)?;
    options.speculative_retry = policy("speculative_retry", options.speculative_retry)?;
    options.additional_write_policy = policy("additional_write_policy", options.additional_write_policy)?;
    properties.number::<f64>("crc_check_chance", "double")?;
    options.cdc = flag("cdc", options.cdc)?;
    options.read_repair = properties.text("read_repair")?.map_or(Ok(options.read_repair), read_repair)?;
    Ok(())
}

fn out_of_range(properties: Properties, name: &str, rule: &str, value: &dyn std::fmt::Display) -> Error {
    let error = Error::config(format!("{name} must be {rule} (got {value})"));
    match properties.get(name).or(properties.0.first()) {
        Some(property) => error.at(property.span),
        None => error,
    }
}

pub fn java_double(number: f64) -> String {
    CqlType::Double.label(&double_bytes(number))
}

fn apply_chances(properties: Properties, options: &mut TableOptions) -> Result<()> {
    const BLOOM: &str = "bloom_filter_fp_chance";
    const CRC: &str = "crc_check_chance";
    match properties.number::<f64>(BLOOM, "double")? {
        // Cassandra's own mark for "not given".
        Some(-1.0) => options.bloom_filter_fp_chance = default_fp_chance(options),
        Some(chance) if chance <= 6.71e-5 || chance > 1.0 => {
            let rule = "larger than 6.71E-5 and less than or equal to 1.0";
            return Err(out_of_range(properties, BLOOM, rule, &java_double(chance))
                .hint("It is the share of lookups for an absent key that may read an SSTable in vain, such as 0.01."));
        }
        Some(chance) => options.bloom_filter_fp_chance = chance,
        None => {}
    }
    let chance = properties.number(CRC, "double")?.unwrap_or(options.crc_check_chance);
    if !chance.is_nan() && !(0.0..=1.0).contains(&chance) {
        let rule = "larger than or equal to 0 and smaller than or equal to 1.0";
        return Err(out_of_range(properties, CRC, rule, &java_double(chance)));
    }
    options.crc_check_chance = chance;
    Ok(())
}

fn apply_integers(properties: Properties, options: &mut TableOptions) -> Result<()> {
    const LONGEST_TTL: u32 = 20 * 365 * 86_400;
    // Cassandra checks these against each other and the defaults, never against the table's old values.
    let set = |name: &str, option: &mut u32, default: u32, least: u32, label: &dyn std::fmt::Display| {
        let given = properties.number::<i32>(name, "integer")?;
        let value = given.map_or(default.into(), i64::from);
        let Some(value) = u32::try_from(value).ok().filter(|value| *value >= least) else {
            return Err(out_of_range(properties, name, &format!("greater than or equal to {label}"), &value));
        };
        *option = given.map_or(*option, |_| value);
        Ok(value)
    };
    let defaults = TableOptions::default();
    let ttl = set("default_time_to_live", &mut options.default_time_to_live, 0, 0, &0)?;
    if ttl > LONGEST_TTL {
        let rule = format!("less than or equal to {LONGEST_TTL}");
        return Err(out_of_range(properties, "default_time_to_live", &rule, &ttl)
            .hint("It is in seconds, up to 20 years."));
    }
    set("gc_grace_seconds", &mut options.gc_grace_seconds, 0, 0, &0)?;
    let least =
        set("min_index_interval", &mut options.min_index_interval, defaults.min_index_interval, 1, &1)?;
    let label = format!("min_index_interval ({least})");
    set("max_index_interval", &mut options.max_index_interval, defaults.max_index_interval, least, &label)?;
    set("memtable_flush_period_in_ms", &mut options.memtable_flush_period_in_ms, 0, 0, &0).map(drop)
}

fn caching(mut map: SubOptions) -> Result<Caching> {
    let invalid = |text: &Text, key: &str, allowed: &str| {
        refuse(
            text,
            format!("Invalid value '{text}' for caching sub-option '{key}': only {allowed} are allowed"),
        )
    };
    let keys = map.get("keys").map_or(Ok(false), |text| match text.to_ascii_uppercase().as_str() {
        "ALL" => Ok(true),
        "NONE" => Ok(false),
        _ => Err(invalid(text, "keys", "'ALL' and 'NONE'")),
    })?;
    let rows =
        map.get("rows_per_partition").map_or(Ok(0), |text| match text.to_ascii_uppercase().as_str() {
            "ALL" => Ok(Caching::ALL_ROWS),
            "NONE" => Ok(0),
            count => match count.parse() {
                Ok(count @ 0..=Caching::ALL_ROWS) if !text.starts_with('+') => Ok(count),
                _ => Err(invalid(text, "rows_per_partition", "'ALL', 'NONE', and integer values")),
            },
        })?;
    map.finish(&|keys| {
        format!("Invalid caching sub-options {keys}: only 'keys' and 'rows_per_partition' are allowed")
    })?;
    Ok(Caching { keys, rows_per_partition: rows })
}

fn read_repair(text: &Text) -> Result<ReadRepair> {
    match text.to_uppercase().as_str() {
        "BLOCKING" => Ok(ReadRepair::Blocking),
        "NONE" => Ok(ReadRepair::None),
        other => {
            let message = format!(
                "IllegalArgumentException: No enum constant \
                 org.apache.cassandra.service.reads.repair.ReadRepairStrategy.{other}"
            );
            Err(offer(java_exception(&message), text, &["BLOCKING", "NONE"], true))
        }
    }
}

fn speculative_retry(text: &Text) -> Result<SpeculativeRetry> {
    use SpeculativeRetry::{Always, Fixed, Hybrid, Never, Percentile};
    let invalid = |what: &str, why: &str| {
        refuse(text, format!("Invalid value {text} for {what} 'speculative_retry'{why}"))
            .hint("For example: '99p', '50ms', 'MIN(99p,50ms)', 'ALWAYS' or 'NEVER'.")
    };
    let same_kind = |kind: &str| {
        invalid(
            "option",
            &format!(": MIN()/MAX() arguments should be of different types, but both are of type {kind}"),
        )
    };
    let upper = text.to_ascii_uppercase();
    let pair = upper
        .strip_prefix("MIN(")
        .or(upper.strip_prefix("MAX("))
        .and_then(|rest| rest.strip_suffix(')')?.split_once(','));
    let is_share = |percentile: f64| percentile > 0.0 && percentile < 100.0;
    if let Some((first, second)) = pair {
        return match (threshold(first.trim_end()), threshold(second.trim_start())) {
            (Some(Percentile(percentile)), Some(Fixed { millis }))
            | (Some(Fixed { millis }), Some(Percentile(percentile)))
                if is_share(percentile) =>
            {
                Ok(Hybrid { max: upper.starts_with("MAX"), percentile, millis })
            }
            (Some(Fixed { .. }), Some(Fixed { .. })) => Err(same_kind("FIXED")),
            (Some(Percentile(_)), Some(Percentile(_))) => Err(same_kind("PERCENTILE")),
            _ => Err(invalid("option", "")),
        };
    }
    match (upper.as_str(), threshold(&upper)) {
        ("ALWAYS", _) => Ok(Always),
        ("NEVER" | "NONE", _) => Ok(Never),
        (_, Some(Percentile(percentile))) if !is_share(percentile) => {
            Err(invalid("PERCENTILE option", ": must be between (0.0 and 100.0)"))
        }
        (_, policy) => policy.ok_or_else(|| invalid("option", "")),
    }
}

/// `99P`, `99PERCENTILE` or `50MS`.
fn threshold(text: &str) -> Option<SpeculativeRetry> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let number: f64 = number.parse().ok()?;
    match unit {
        "P" | "PERCENTILE" => Some(SpeculativeRetry::Percentile(number)),
        "MS" => Some(SpeculativeRetry::Fixed { millis: (number as i32).unsigned_abs() }),
        _ => None,
    }
}
