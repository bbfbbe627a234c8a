//! The nodes, tokens and data of the ring picture.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::cluster::{Node, Traffic, World};
use crate::data::Partition;
use crate::protocol::{ClusterView, KeyDot, NodeView, RingData, TableView};
use crate::ring::{PartitionKey, Replication, Ring};
use crate::schema::Table;
use crate::shell::Session;

/// Past this many partitions, or this many bytes on a node, the ring shows densities.
const MAX_DOTS: usize = 120;
const MAX_BYTES_TO_READ: u64 = 256 << 10;
const ARCS: usize = 180;
const MAX_MESSAGES: usize = 100;

pub(super) fn view(session: &Session, table: Option<&Rc<Table>>) -> ClusterView {
    let (world, ring) = (&session.world, session.world.ring());
    let replication =
        table.and_then(|table| world.keyspace_of(table).ok()).map(|keyspace| &keyspace.replication);
    let shares = ring.primary_shares();
    let effective =
        replication.map_or_else(|| shares.clone(), |replication| ring.effective_shares(replication));
    let table_view = |table: &Rc<Table>| TableView {
        name: table.table_name(),
        cql_name: table.to_string(),
        replication_factor: world.keyspace_of(table).map_or(0, |keyspace| keyspace.replication.total()),
    };
    ClusterView {
        partitioner: ring.partitioner.name().to_owned(),
        nodes: world
            .nodes()
            .iter()
            .map(|node| node_view(world, node, table, shares[node.id.index()], effective[node.id.index()]))
            .collect(),
        tokens: ring.positions(),
        tables: world.schema().tables().map(table_view).collect(),
        keyspace: session.driver.keyspace.clone(),
        consistency: session.driver.level,
        data: table
            .zip(replication)
            .map(|(table, replication)| data(world, table, replication))
            .unwrap_or_default(),
        in_flight: if session.progress().is_some() {
            Vec::new()
        } else {
            world.in_flight().take(MAX_MESSAGES).collect()
        },
        next_tokens: world.next_ring().map(Ring::positions).unwrap_or_default(),
        ..ClusterView::default()
    }
}

fn node_view(
    world: &World,
    node: &Node,
    table: Option<&Rc<Table>>,
    share: f64,
    effective_share: f64,
) -> NodeView {
    let ring = world.ring();
    let location = ring.location(node.id).clone();
    NodeView {
        id: node.id,
        datacenter: location.datacenter,
        rack: location.rack,
        running: node.running,
        membership: node.membership,
        doubted_by: world.running_nodes().filter(|other| !world.node(*other).believes_up(node.id)).collect(),
        side: node.side,
        delay_micros: node.delay_micros,
        loses_writes: world.loses(node.id, Traffic::Writes),
        loses_reads: world.loses(node.id, Traffic::Reads),
        skew_micros: node.skew_micros,
        token_count: ring.tokens_of(node.id).count() as u32,
        first_token: ring
            .tokens_of(node.id)
            .next()
            .map(|token| ring.partitioner.print(token))
            .unwrap_or_default(),
        share,
        effective_share,
        table_bytes: table.map_or(0, |table| node.store.table_bytes(table.id)),
        requests: node.served,
        hints: node.hints.counts(),
    }
}

fn data(world: &World, table: &Rc<Table>, replication: &Replication) -> RingData {
    let mut keys = BTreeSet::new();
    let is_few = world.nodes().iter().all(|node| {
        node.store.keys(table.id, MAX_DOTS).is_some_and(|own| {
            keys.extend(own);
            keys.len() <= MAX_DOTS
        })
    });
    if is_few {
        return RingData::Keys(keys.into_iter().map(|key| dot(world, table, replication, key)).collect());
    }
    let mut arcs = vec![0; ARCS];
    world.nodes().iter().for_each(|node| node.store.density(table.id, world.ring().partitioner, &mut arcs));
    let copies = replication.total().clamp(1, world.nodes().len() as u32);
    RingData::Density(arcs.into_iter().map(|count: u32| count.div_ceil(copies)).collect())
}

fn dot(world: &World, table: &Rc<Table>, replication: &Replication, key: PartitionKey) -> KeyDot {
    let ring = world.ring();
    let replicas = replication.replicas(ring, key.token);
    // A few partitions can still be huge, and a frame must not read them through.
    let is_small =
        replicas.iter().all(|node| world.node(*node).store.table_bytes(table.id) <= MAX_BYTES_TO_READ);
    let dead = is_small && {
        let mut merged = Partition::new(key.clone());
        replicas
            .iter()
            .filter_map(|node| world.node(*node).store.peek(table, &key))
            .for_each(|own| merged.merge(&own, table));
        merged.live(world.now().seconds()).is_empty()
    };
    let owner = replicas.first().copied().unwrap_or(ring.tokens()[ring.range_of(key.token)].1);
    KeyDot { key: table.key_label(&key, ring.partitioner), owner, dead }
}
