//! The `compaction` option, for each of the four strategies.

use super::options::java_double;
use super::properties::{SubOptions, find_class, not_a_number, offer, refuse, strict_boolean};
use crate::cql::ast::Text;
use crate::error::{Error, Result};
use crate::schema::{
    CompactionOptions, Leveled, OverlapInclusion, SizeTiered, Strategy, TimeWindow, Unified,
};

const PACKAGE: &str = "org.apache.cassandra.db.compaction.";
pub const COMPACTION_CLASSES: [&str; 4] = [
    "SizeTieredCompactionStrategy",
    "LeveledCompactionStrategy",
    "TimeWindowCompactionStrategy",
    "UnifiedCompactionStrategy",
];
const NOT_INT: &str = "is not a parsable int (base10) for";
const CHECK_FREQUENCY: &str = "expired_sstable_check_frequency_seconds";
const AGGRESSIVE: &str = "unsafe_aggressive_sstable_expiration";
const MIB: u64 = 1 << 20;

pub fn read(mut map: SubOptions) -> Result<CompactionOptions> {
    let span = map.span;
    read_all(&mut map).map_err(|error| error.at(span))
}

fn read_all(map: &mut SubOptions) -> Result<CompactionOptions> {
    let class = class(map)?;
    let mut options = common(map)?;
    options.strategy = match class {
        "SizeTieredCompactionStrategy" => Strategy::SizeTiered(size_tiered(map)?),
        "LeveledCompactionStrategy" => Strategy::Leveled(leveled(map)?),
        "TimeWindowCompactionStrategy" => Strategy::TimeWindow(time_window(map)?),
        _ => Strategy::Unified(unified(map)?),
    };
    options.written = map.to_map();
    options.written.insert("class".to_owned(), format!("{PACKAGE}{class}"));
    if !matches!(options.strategy, Strategy::Unified(_)) {
        thresholds(map, &mut options)?;
    }
    map.finish(&|keys| format!("Properties specified {keys} are not understood by {class}"))?;
    Ok(options)
}

pub fn class(map: &mut SubOptions) -> Result<&'static str> {
    let Some(name) = map.get("class") else {
        return Err(Error::config("Missing sub-option 'class' for the 'compaction' option")
            .at(map.span)
            .hint("The map replaces the old one as a whole, so it always names the strategy."));
    };
    let complaint = |name: &str| format!("Unable to find compaction strategy class '{name}'");
    find_class(name, PACKAGE, &COMPACTION_CLASSES, &complaint).map_err(|error| {
        let initials =
            ["STCS", "LCS", "TWCS", "UCS"].iter().position(|short| short.eq_ignore_ascii_case(name));
        let (error, meant) = match initials {
            _ if name.ends_with("DateTieredCompactionStrategy") => (
                error.hint("Cassandra 5.0 removed this strategy. Time windows took its place."),
                COMPACTION_CLASSES[2],
            ),
            Some(index) => (error, COMPACTION_CLASSES[index]),
            None => return error,
        };
        error.fix(format!("Use {meant}"), name.span, format!("'{meant}'"))
    })
}

/// A sub-option that must be `true` or `false`. `complaint` comes before any other value in the refusal.
fn flag(
    map: &mut SubOptions,
    key: &'static str,
    complaint: &dyn Fn(&Text) -> String,
) -> Result<Option<bool>> {
    map.get(key).map(|text| strict_boolean(text).ok_or_else(|| refuse(text, complaint(text)))).transpose()
}

/// A sub-option for which anything but `true` means false.
fn is_true(map: &mut SubOptions, key: &'static str) -> bool {
    map.get(key).is_some_and(|text| strict_boolean(text) == Some(true))
}

fn require(holds: bool, message: String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::config(message)) }
}

fn common(map: &mut SubOptions) -> Result<CompactionOptions> {
    const UNCHECKED: &str = "unchecked_tombstone_compaction";
    const OVERLAPPING: &str = "provide_overlapping_tombstones";
    let defaults = CompactionOptions::default();
    if let Some(text) = map.get(OVERLAPPING)
        && let upper = text.to_uppercase()
        && !["NONE", "ROW", "CELL"].contains(&upper.as_str())
    {
        let rule = "must be one of the following [NONE, ROW, CELL].";
        return Err(refuse(
            text,
            format!("Invalid value {upper} for '{OVERLAPPING}' compaction sub-option - {rule}"),
        ));
    }
    let threshold: f64 = map.number("tombstone_threshold", NOT_INT)?.unwrap_or(defaults.tombstone_threshold);
    require(threshold >= 0.0, format!("tombstone_threshold must be greater than 0, but was {threshold:.6}"))?;
    let interval = map
        .number("tombstone_compaction_interval", NOT_INT)?
        .unwrap_or(defaults.tombstone_compaction_interval);
    require(
        interval >= 0,
        format!("tombstone_compaction_interval must be greater than 0, but was {interval}"),
    )?;
    let unchecked = flag(map, UNCHECKED, &|text| {
        format!("'{UNCHECKED}' should be either 'true' or 'false', not '{text}'")
    })?;
    flag(map, "log_all", &|text| format!("'log_all' should either be 'true' or 'false', not {text}"))?;
    let enabled =
        flag(map, "enabled", &|text| format!("enabled should either be 'true' or 'false', not {text}"))?;
    Ok(CompactionOptions {
        enabled: enabled.unwrap_or(true),
        tombstone_threshold: threshold,
        tombstone_compaction_interval: interval,
        unchecked_tombstone_compaction: unchecked.unwrap_or(false),
        only_purge_repaired_tombstones: is_true(map, "only_purge_repaired_tombstones"),
        ..defaults
    })
}

fn thresholds(map: &mut SubOptions, options: &mut CompactionOptions) -> Result<()> {
    for (key, threshold) in
        [("min_threshold", &mut options.min_threshold), ("max_threshold", &mut options.max_threshold)]
    {
        let Some(text) = map.get(key) else {
            options.written.insert(key.to_owned(), threshold.to_string());
            continue;
        };
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(refuse(
                text,
                format!("Invalid value {text} for '{key}' compaction sub-option - must be an integer"),
            ));
        }
        *threshold = text.parse::<i32>().map_err(|_| not_a_number(text))?.unsigned_abs();
    }
    let (min, max) = (options.min_threshold, options.max_threshold);
    let disabling = "Disabling compaction by setting compaction thresholds to 0 has been removed, set the compaction \
        option 'enabled' to false instead.";
    require(min > 0 && max > 0, disabling.to_owned())?;
    require(min >= 2, format!("Min compaction threshold cannot be less than 2 (got {min})"))?;
    require(
        min <= max,
        format!(
            "Min compaction threshold (got {min}) cannot be greater than max compaction threshold (got {max})"
        ),
    )
}

fn size_tiered(map: &mut SubOptions) -> Result<SizeTiered> {
    const NOT_FLOAT: &str = "is not a parsable float for";
    let defaults = SizeTiered::default();
    let size: i64 = map.number("min_sstable_size", NOT_INT)?.unwrap_or(defaults.min_sstable_size as i64);
    require(size >= 0, format!("min_sstable_size must be non negative: {size}"))?;
    let bucket_low = map.number("bucket_low", NOT_FLOAT)?.unwrap_or(defaults.bucket_low);
    let bucket_high = map.number("bucket_high", NOT_FLOAT)?.unwrap_or(defaults.bucket_high);
    let (low, high) = (java_double(bucket_low), java_double(bucket_high));
    require(
        bucket_high > bucket_low,
        format!("bucket_high value ({high}) is less than or equal to the bucket_low value ({low})"),
    )?;
    Ok(SizeTiered { bucket_low, bucket_high, min_sstable_size: size.unsigned_abs() })
}

fn leveled(map: &mut SubOptions) -> Result<Leveled> {
    const HIGHEST_LEVEL: u32 = 8;
    let mut positive = |key, default: i32| {
        let value = map.number(key, NOT_INT)?.unwrap_or(default);
        require(value > 0, format!("{key} must be larger than 0, but was {value}"))
            .map(|()| value.unsigned_abs())
    };
    let (size, fanout_size) = (positive("sstable_size_in_mb", 160)?, positive("fanout_size", 10)?);
    // Cassandra checks this with a size of 1 MiB when none is given.
    let checked_size = if map.get("sstable_size_in_mb").is_some() { size } else { 1 };
    let top = num_bigint::BigInt::from(fanout_size).pow(HIGHEST_LEVEL) * (u64::from(checked_size) * MIB);
    let rule = "bytes may be in a compaction level; your maxSSTableSize must be absurdly high to compute";
    require(top <= i64::MAX.into(), format!("At most {} {rule} {top}", i64::MAX))?;
    let single_sstable_uplevel = is_true(map, "single_sstable_uplevel");
    Ok(Leveled {
        sstable_size_in_mb: size,
        fanout_size,
        single_sstable_uplevel,
        size_tiered: size_tiered(map)?,
    })
}

/// The size of the unit that a sub-option names.
fn unit(map: &mut SubOptions, key: &'static str, units: &[(&str, i64)], default: i64) -> Result<i64> {
    let Some(text) = map.get(key) else { return Ok(default) };
    units.iter().find(|(name, _)| *name == text.text).map(|(_, size)| *size).ok_or_else(|| {
        let names: Vec<_> = units.iter().map(|(name, _)| *name).collect();
        offer(Error::config(format!("{text} is not valid for {key}")), text, &names, true)
    })
}

fn time_window(map: &mut SubOptions) -> Result<TimeWindow> {
    let resolutions = [
        ("SECONDS", 1),
        ("MILLISECONDS", 1_000),
        ("MICROSECONDS", 1_000_000),
        ("NANOSECONDS", 1_000_000_000),
    ];
    let timestamps_per_second = unit(map, "timestamp_resolution", &resolutions, 1_000_000)?;
    let unit_seconds =
        unit(map, "compaction_window_unit", &[("MINUTES", 60), ("HOURS", 3_600), ("DAYS", 86_400)], 86_400)?;
    let size: i32 = map.number("compaction_window_size", NOT_INT)?.unwrap_or(1);
    require(size > 0, format!("{size} must be greater than 1 for compaction_window_size"))?;
    let frequency = map.number(CHECK_FREQUENCY, NOT_INT)?.unwrap_or(600);
    require(frequency >= 0, format!("{CHECK_FREQUENCY} must not be negative, but was {frequency}"))?;
    let aggressive =
        flag(map, AGGRESSIVE, &|text| format!("{AGGRESSIVE} is not 'true' or 'false' ({text})"))?;
    let remedy = format!("restart cassandra with -Dcassandra.allow_{AGGRESSIVE}=true to allow it");
    require(aggressive != Some(true), format!("{AGGRESSIVE} is requested but not allowed, {remedy}"))?;
    let has = |key: &str| map.entries.iter().any(|(name, value)| name.text == key && value.text != "false");
    Ok(TimeWindow {
        unit_seconds,
        size: size.unsigned_abs(),
        timestamps_per_second,
        expired_sstable_check_frequency_seconds: frequency,
        tombstone_compactions: [
            "tombstone_threshold",
            "tombstone_compaction_interval",
            "unchecked_tombstone_compaction",
        ]
        .into_iter()
        .any(has),
        size_tiered: size_tiered(map)?,
    })
}

fn unified(map: &mut SubOptions) -> Result<Unified> {
    let mut unified = Unified::default();
    if let Some(list) = map.get("scaling_parameters") {
        let parameters =
            list.split(',').map(|parameter| scaling_parameter(parameter.trim()).map_err(|e| refuse(list, e)));
        unified.scaling_parameters = parameters.collect::<Result<_>>()?;
    }
    let shards: i32 = map.number("base_shard_count", NOT_INT)?.unwrap_or(4);
    require(shards > 0, format!("Invalid configuration, base_shard_count should be positive: {shards}"))?;
    unified.base_shard_count = shards.unsigned_abs();
    unified_sizes(map, &mut unified)?;
    if let Some(most @ 1..) = map.number::<i32>("max_sstables_to_compact", NOT_INT)? {
        unified.max_sstables_to_compact = most.unsigned_abs();
    }
    let frequency = map.number(CHECK_FREQUENCY, "is not a parsable long (base10) for")?.unwrap_or(600);
    require(
        frequency > 0,
        format!("Invalid configuration, {CHECK_FREQUENCY} should be positive: {frequency}"),
    )?;
    unified.expired_sstable_check_frequency_seconds = frequency;
    flag(map, AGGRESSIVE, &|text| format!("{AGGRESSIVE} should either be 'true' or 'false', not {text}"))?;
    if let Some(text) = map.get("overlap_inclusion_method") {
        let valid = "The valid options are [NONE, SINGLE, TRANSITIVE].";
        unified.overlap_inclusion_method = match text.to_ascii_uppercase().as_str() {
            "NONE" => OverlapInclusion::None,
            "SINGLE" => OverlapInclusion::Single,
            "TRANSITIVE" => OverlapInclusion::Transitive,
            _ => return Err(refuse(text, format!("Invalid overlap inclusion method {text}. {valid}"))),
        };
    }
    if let Some(text) = map.get("sstable_growth") {
        let (number, scale) = text.strip_suffix('%').map_or((&**text, 1.0), |percent| (percent.trim(), 0.01));
        let invalid =
            format!("sstable_growth is not a valid number between 0 and 1: For input string: \"{number}\"");
        unified.sstable_growth = number.parse::<f64>().map_err(|_| refuse(text, invalid))? * scale;
        require(
            (0.0..=1.0).contains(&unified.sstable_growth),
            format!("sstable_growth {text} must be between 0 and 1"),
        )?;
    }
    Ok(unified)
}

fn scaling_parameter(text: &str) -> std::result::Result<i32, String> {
    let fan_factor = text.strip_prefix(['L', 'T']).filter(|digits| !digits.starts_with(['+', '-']));
    match (fan_factor.map(str::parse::<i32>), text.parse()) {
        _ if text == "N" => Ok(0),
        (Some(Ok(..2)), _) => Err(format!("Fan factor cannot be lower than 2 in {text}")),
        (Some(Ok(factor)), _) => Ok(if text.starts_with('T') { factor - 2 } else { 2 - factor }),
        (_, Ok(parameter)) => Ok(parameter),
        _ => Err(format!("Scaling parameter {text} must match N|L[0-9]+|T[0-9]+|[+-]?[0-9]+")),
    }
}

fn unified_sizes(map: &mut SubOptions, unified: &mut Unified) -> Result<()> {
    const EXAMPLE: &str = "A size has a unit, as in '100MiB' or '1GiB'.";
    for (key, size) in [
        ("target_sstable_size", &mut unified.target_sstable_size),
        ("flush_size_override", &mut unified.flush_size_override),
    ] {
        let Some(text) = map.get(key) else { continue };
        let invalid =
            |why| refuse(text, format!("{key} {text} is not a valid size in bytes: {why}")).hint(EXAMPLE);
        *size = bytes(text).map_err(invalid)? as u64;
        require(*size >= MIB, format!("{key} {text} is not acceptable, size must be at least 1.000MiB"))?;
    }
    let Some(text) = map.get("min_sstable_size") else { return Ok(()) };
    let invalid =
        |_| refuse(text, format!("{text} is not a valid size in bytes for min_sstable_size")).hint(EXAMPLE);
    let (size, target) = (bytes(text).map_err(invalid)?, unified.target_sstable_size as f64);
    require(
        size >= 0.0,
        "Invalid configuration, min_sstable_size should be greater than or equal to 0 (zero)".to_owned(),
    )?;
    let rule = format!("should be less than 70% of the targetSSTableSize ({})", size_text(target));
    let fits = size < (target * std::f64::consts::FRAC_1_SQRT_2).ceil();
    require(fits, format!("Invalid configuration, min_sstable_size ({}) {rule}", size_text(size)))?;
    unified.min_sstable_size = size as u64;
    Ok(())
}

const SIZE_PREFIXES: &str = "KMGTPE";

/// A size such as `1GiB`, `0.5 GB` or `100B`.
fn bytes(text: &str) -> std::result::Result<f64, String> {
    let rest = text.strip_suffix('B').ok_or_else(|| format!("{text} does not end in unit B"))?;
    let (rest, base) = rest.strip_suffix('i').map_or((rest, 1000.0), |rest| (rest, 1024.0));
    let power =
        SIZE_PREFIXES.chars().position(|prefix| rest.ends_with([prefix, prefix.to_ascii_lowercase()]));
    let number = if power.is_some() { &rest[..rest.len() - 1] } else { rest }.trim_end();
    let number: f64 = number.parse().map_err(|_| format!("For input string: \"{number}\""))?;
    Ok(number * libm::pow(base, power.map_or(0.0, |power| power as f64 + 1.0)))
}

fn size_text(mut size: f64) -> String {
    let mut unit = "B".to_owned();
    for prefix in SIZE_PREFIXES.chars() {
        if size >= 1024.0 {
            (size, unit) = (size / 1024.0, format!("{prefix}iB"));
        }
    }
    format!("{size:.3}{unit}")
}
