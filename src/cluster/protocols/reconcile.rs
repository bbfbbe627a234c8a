//! Turning the replicas' versions of a read into one answer, and into repairs for those behind.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::cluster::request::Fetched;
use crate::data::{Clustering, Partition, ReadCommand, ReadResponse};
use crate::protocol::NodeId;
use crate::ring::PartitionKey;

type Stop = (PartitionKey, Option<Clustering>);

/// The answer when one version is all there is, or all versions agree.
pub fn unanimous(command: &ReadCommand, response: ReadResponse) -> Fetched {
    let partitions = live(command, response.partitions);
    Fetched { partitions, rows: response.live_rows, stopped_at: response.stopped_at, ..Fetched::default() }
}

/// The merged answer, and what each replica lacks of it.
///
/// A replica that filled its limit may hold more, even newer deletions, past where it stopped. So
/// the answer reaches only as far as the replica that stopped first, and the caller asks on from
/// there. That is short read protection.
pub fn merged(
    command: &ReadCommand,
    versions: &mut [(NodeId, ReadResponse)],
) -> (Fetched, Vec<(NodeId, Partition)>) {
    let agree = |(_, a): &(_, ReadResponse), (_, b): &(_, ReadResponse)| {
        a.stopped_at == b.stopped_at && a.partitions == b.partitions
    };
    if let [first, others @ ..] = versions
        && others.iter().all(|other| agree(first, other))
    {
        let ReadResponse { partitions, stopped_at, .. } = std::mem::take(&mut first.1);
        return (counted(command, partitions, stopped_at), Vec::new());
    }
    let (table, versions) = (&*command.table, &*versions);
    let stops = versions.iter().filter_map(|(_, response)| response.stopped_at.as_ref());
    let stopped_at = stops.min_by(|a, b| compare_stops(command, a, b)).cloned();

    let mut merged: BTreeMap<&PartitionKey, Partition> = BTreeMap::new();
    for partition in versions.iter().flat_map(|(_, response)| &response.partitions) {
        if stopped_at.as_ref().is_none_or(|(last, _)| partition.key <= *last) {
            merged
                .entry(&partition.key)
                .or_insert_with(|| Partition::new(partition.key.clone()))
                .merge(partition, table);
        }
    }
    if let Some((key, Some(last_row))) = &stopped_at
        && let Some(partition) = merged.get_mut(key)
    {
        partition.rows.retain(|row| compare_rows(command, &row.clustering, last_row).is_le());
    }

    let mut repairs = Vec::new();
    for (replica, response) in versions {
        for (key, whole) in &merged {
            let held = response.partitions.binary_search_by(|own| own.key.cmp(key));
            let missing = match held {
                Ok(place) => whole.missing_from(&response.partitions[place], table),
                Err(_) => (!whole.is_empty()).then(|| whole.clone()),
            };
            repairs.extend(missing.map(|missing| (*replica, missing)));
        }
    }

    (counted(command, merged.into_values().collect(), stopped_at), repairs)
}

fn counted(command: &ReadCommand, partitions: Vec<Partition>, stopped_at: Option<Stop>) -> Fetched {
    let partitions = live(command, partitions);
    let rows = partitions.iter().map(|partition| matching_rows(command, partition)).sum();
    Fetched { partitions, rows, stopped_at, ..Fetched::default() }
}

fn live(command: &ReadCommand, partitions: Vec<Partition>) -> Vec<Partition> {
    partitions
        .into_iter()
        .map(|partition| partition.live(command.now))
        .filter(|live| !live.is_empty())
        .collect()
}

fn matching_rows(command: &ReadCommand, partition: &Partition) -> u32 {
    let matches = |row| {
        command
            .filter
            .as_ref()
            .is_none_or(|filter| filter.matches(&partition.key, partition.static_row.as_deref(), row))
    };
    if partition.rows.is_empty() {
        return u32::from(matches(None));
    }
    partition.rows.iter().filter(|row| matches(Some(row))).count() as u32
}

fn compare_rows(command: &ReadCommand, a: &Clustering, b: &Clustering) -> Ordering {
    let order = command.table.compare_clustering(a, b);
    if command.reversed { order.reverse() } else { order }
}

/// In the order of the read. No row means the end of the partition.
fn compare_stops(command: &ReadCommand, a: &Stop, b: &Stop) -> Ordering {
    a.0.cmp(&b.0).then_with(|| match (&a.1, &b.1) {
        (Some(a), Some(b)) => compare_rows(command, a, b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    })
}
