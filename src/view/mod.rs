//! Frames: the state that the page draws. Looking never changes anything, and every view is bounded.

mod ring;
mod spread;
pub mod storage;
mod story;

use std::rc::Rc;

pub use story::Story;

use crate::Bytes;
use crate::protocol::storage::StorageWatch;
use crate::protocol::{Frame, Membership, NodeId, Timestamp, Watch};
use crate::ring::{PartitionKey, Partitioner};
use crate::schema::{Schema, Table};
use crate::settings::Settings;
use crate::shell::Session;
use crate::storage::Store;

/// What the storage pictures are drawn from.
pub struct Scene<'a> {
    pub schema: &'a Schema,
    pub settings: &'a Settings,
    pub partitioner: Partitioner,
    pub now: Timestamp,
    pub table: Option<&'a Rc<Table>>,
    pub node: NodeId,
    /// By node index.
    pub stores: Vec<&'a Store>,
    /// A partition to show on all of its replicas.
    pub followed: Option<(PartitionKey, Vec<NodeId>)>,
    pub watch: &'a StorageWatch,
}

/// The table asked for if it exists, else the one last used, else any.
pub fn watched_table<'a>(session: &'a Session, watch: &Watch) -> Option<&'a Rc<Table>> {
    let schema = session.world.schema();
    let named =
        watch.table.iter().chain(&session.table).find_map(|name| schema.table(&name.keyspace, &name.table));
    named.or_else(|| schema.tables().next())
}

pub fn frame(session: &Session, watch: &Watch, story: &Story) -> Frame {
    let (world, table) = (&session.world, watched_table(session, watch));
    let ring = world.ring();
    let mut wanted = watch.node.into_iter().chain(story.busy_node).chain(ring.members().first().copied());
    let is_member = |node: &NodeId| {
        world.nodes().get(node.index()).is_some_and(|node| node.membership != Membership::Left)
    };
    let node = wanted.find(is_member).unwrap_or_default();
    let followed = table.zip(watch.key.as_ref()).and_then(|(table, key)| {
        let key = ring.partitioner.key(Bytes::new(key));
        // A key that was picked in another table would not even print in this one.
        world.nodes().iter().find(|node| node.store.may_hold(table.id, &key))?;
        let replicas = world.keyspace_of(table).ok()?.replication.replicas(ring, key.token);
        Some((key, replicas.to_vec()))
    });
    let mut cluster = ring::view(session, table);
    (cluster.request, cluster.comparison) = (story.request.clone(), story.comparison.clone());
    cluster.spreads =
        table.filter(|_| watch.spreads).map(|table| spread::spreads(world, table)).unwrap_or_default();
    cluster.streams.clone_from(&story.streams);
    cluster.followed = table
        .zip(followed.as_ref())
        .map(|(table, (key, nodes))| (table.key_label(key, ring.partitioner), nodes.clone()));
    let scene = Scene {
        schema: world.schema(),
        settings: &world.settings,
        partitioner: ring.partitioner,
        now: world.clock_of(node),
        table,
        node,
        stores: world.nodes().iter().map(|node| &node.store).collect(),
        followed,
        watch: &watch.storage,
    };
    Frame { cluster, table: table.map(|table| table.table_name()), node, storage: storage::view(&scene) }
}
