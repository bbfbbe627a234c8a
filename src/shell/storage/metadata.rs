//! `sstablemetadata`: what a file says of itself.
//!
//! Left out: the lines about compression, the commit log and the serialization header.

use super::{Arguments, SsTableFile, Tool, decimal, positional};
use crate::data::Bound;
use crate::error::{Error, Result};
use crate::protocol::storage::size_words;
use crate::protocol::{Seconds, Timestamp, plural};
use crate::ring::PartitionKey;
use crate::storage::histogram::Histogram;
use crate::types::calendar::instant_text;

const BAR_LENGTH: u64 = 30;

pub fn metadata(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let grace = args.option(&["-g", "--gc_grace_seconds"])?;
    let grace = grace.map(|text| crate::settings::read::<u32>("--gc_grace_seconds", &text)).transpose()?;
    let gc_before = Seconds(tool.cx.now.seconds().0 - i64::from(grace.unwrap_or(0)));
    let words = positional(args)?;
    if words.is_empty() {
        return Err(Error::shell(
            "sstablemetadata needs a file, such as nb-1-big-Data.db, or a KEYSPACE.TABLE",
        ));
    }
    let mut text = String::new();
    for word in words {
        for file in tool.files(&word)? {
            text += &(summary(&file, gc_before, tool) + &histograms(&file));
        }
    }
    Ok(text)
}

fn summary(file: &SsTableFile, gc_before: Seconds, tool: &Tool) -> String {
    let (sstable, stats, partitioner) = (&file.link.sstable, &file.link.sstable.stats, tool.cx.partitioner);
    let timestamp = |time: Timestamp| format!("{} ({})", date(time.seconds().0), time.0);
    let deletion = |time: i64| {
        format!("{} ({time})", if time == i64::MAX { "no tombstones".to_owned() } else { date(time) })
    };
    let key = |key: &PartitionKey| {
        format!("{} ({})", partitioner.print(key.token), file.table.key_text(&key.bytes))
    };
    let bound = |bound: &Bound| {
        let values =
            file.table.clustering().iter().zip(&bound.prefix).map(|(column, value)| column.ty.label(value));
        values.collect::<Vec<_>>().join(":")
    };
    let covered = stats
        .covered
        .as_ref()
        .map_or((String::new(), String::new()), |slice| (bound(&slice.start), bound(&slice.end)));
    let [days, hours, minutes, seconds] =
        split_time(stats.timestamps.max.abs_diff(stats.timestamps.min) / 1_000_000);
    let repaired_at = file.live.and_then(|live| live.repaired_at);
    let lines = [
        ("SSTable", file.stem()),
        ("Partitioner", partitioner.class_name().to_owned()),
        ("Bloom Filter FP chance", decimal(sstable.false_positive_chance)),
        ("Minimum timestamp", timestamp(stats.min_timestamp())),
        ("Maximum timestamp", timestamp(stats.max_timestamp())),
        ("Duration", format!("Days: {days} Hours: {hours} Minutes: {minutes} Seconds: {seconds}")),
        ("SSTable min local deletion time", deletion(stats.deletion_times.min)),
        ("SSTable max local deletion time", deletion(stats.deletion_times.max)),
        ("TTL min", ttl(stats.ttls.min)),
        ("TTL max", ttl(stats.ttls.max)),
        ("First token", key(sstable.first_key())),
        ("Last token", key(&sstable.last_key)),
        ("Covered clusterings", format!("[{}, {}]", covered.0, covered.1)),
        ("Estimated droppable tombstones", decimal(stats.droppable_ratio(gc_before))),
        ("SSTable Level", file.live.map_or(0, |live| live.level).to_string()),
        (
            "Repaired at",
            repaired_at.map_or("0".to_owned(), |at| format!("{} ({})", at.millis(), date(at.seconds().0))),
        ),
        ("totalColumnsSet", stats.total_columns.to_string()),
        ("totalRows", stats.total_rows.to_string()),
    ];
    lines.iter().map(|(name, value)| format!("{name}: {value}\n")).collect()
}

fn histograms(file: &SsTableFile) -> String {
    let stats = &file.link.sstable.stats;
    let drop_times: Vec<_> = stats
        .drop_times
        .iter()
        .map(|(time, count)| (format!("{} ({})", time.0, date(time.0)), *count))
        .collect();
    let size = |bytes: u64| format!("{bytes} ({})", size_words(bytes).replace("bytes", "B"));
    format!("Estimated tombstone drop times: \n{}", bars("Drop Time", &drop_times))
        + &histogram("Partition Size", "Size (bytes)", &stats.partition_sizes, &size)
        + &histogram("Column Count", "Columns", &stats.cell_counts, &|count| count.to_string())
        + &format!("Estimated cardinality: {}\n", file.link.sstable.partitions())
}

fn histogram(title: &str, heading: &str, histogram: &Histogram, label: &dyn Fn(u64) -> String) -> String {
    let buckets: Vec<_> = histogram.buckets().map(|(limit, count)| (label(limit), count)).collect();
    let mut text = format!("{title}: \n{}   Percentiles\n", bars(heading, &buckets));
    text.extend(histogram.summary().map(|(name, value)| format!("   {name:<10}{}\n", label(value))));
    text
}

fn bars(heading: &str, buckets: &[(String, u64)]) -> String {
    let width = buckets.iter().map(|(label, _)| label.len()).fold(heading.len(), usize::max);
    let (total, most) =
        buckets.iter().fold((0, 1), |(total, most), (_, count)| (total + count, most.max(*count)));
    let digits = most.to_string().len().max(5);
    let mut text = format!("   {heading:width$} | {:digits$}  (%)  Histogram \n", "Count");
    for (label, count) in buckets {
        let bar = "O".repeat((BAR_LENGTH * count / most) as usize);
        text += &format!("   {label:width$} | {count:digits$} ({:3}) {bar}\n", 100 * count / total);
    }
    text
}

/// Such as `01/02/2027 18:38:51`.
fn date(seconds: i64) -> String {
    let instant = instant_text(seconds.saturating_mul(1_000), ' ');
    let (day, clock) = instant.split_once(' ').unwrap_or_default();
    let mut parts = day.rsplitn(3, '-');
    let [day, month, year] = [(); 3].map(|()| parts.next().unwrap_or_default());
    format!("{month}/{day}/{year} {}", clock.get(..8).unwrap_or_default())
}

fn split_time(seconds: u64) -> [u64; 4] {
    [seconds / 86_400, seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60]
}

/// Such as `6000 (1 hour 40 minutes)`.
fn ttl(seconds: i64) -> String {
    let parts = split_time(seconds.unsigned_abs()).into_iter().zip(["day", "hour", "minute", "second"]);
    let words: Vec<_> =
        parts.filter(|(count, _)| *count > 0).map(|(count, unit)| plural(count, unit)).collect();
    if words.is_empty() { seconds.to_string() } else { format!("{seconds} ({})", words.join(" ")) }
}
