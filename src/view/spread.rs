//! One table's partitions as each partitioner would spread them over the same nodes.

use std::rc::Rc;

use crate::Rng;
use crate::cluster::World;
use crate::protocol::Spread;
use crate::ring::allocate::{self, Allocation};
use crate::ring::{Partitioner, Ring};
use crate::schema::Table;

const MAX_PARTITIONS: usize = 100_000;

/// The cluster's own partitioner keeps its tokens. The others get one evenly spaced token a node.
pub(super) fn spreads(world: &World, table: &Rc<Table>) -> Vec<Spread> {
    let Ok(keyspace) = world.keyspace_of(table) else { return Vec::new() };
    let ring = world.ring();
    let of_range = |index: usize| {
        let holder =
            keyspace.replication.replicas_of_range(ring, index).first().map(|node| world.node(*node));
        let store = holder.and_then(|node| node.store.table(table.id));
        store
            .into_iter()
            .flat_map(move |store| ring.range(index).key_ranges().flat_map(|keys| store.walk(&keys)))
    };
    let keys: Vec<_> = (0..ring.tokens().len())
        .flat_map(of_range)
        .map(|pieces| pieces.key.bytes)
        .take(MAX_PARTITIONS)
        .collect();

    let spread = |partitioner: Partitioner| {
        let other =
            if partitioner == ring.partitioner { ring.clone() } else { evenly_spaced(world, partitioner) };
        let tokens = &mut keys.iter().map(|key| partitioner.token(key));
        Spread { complete: keys.len() < MAX_PARTITIONS, ..other.spread(world.nodes().len(), tokens) }
    };
    // The toy partitioner is no choice for real data, so it is shown only where it is in use.
    let shown =
        Partitioner::ALL.into_iter().filter(|each| *each != Partitioner::Toy || *each == ring.partitioner);
    shown.map(spread).collect()
}

fn evenly_spaced(world: &World, partitioner: Partitioner) -> Ring {
    let ring = world.ring();
    let tokens = allocate::tokens(
        partitioner,
        &[ring.members().to_vec()],
        1,
        Allocation::Balanced,
        &mut Rng::with_seed(0),
    );
    Ring::new(partitioner, world.nodes().iter().map(|node| ring.location(node.id).clone()).collect(), tokens)
}
