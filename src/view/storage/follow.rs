//! One partition on every node that has it, or should.

use crate::data::Partition;
use crate::protocol::storage::{Followed, NodeCopy, ROWS_PER_PAGE};
use crate::storage::explain::{self, Copy, Page};
use crate::view::Scene;

pub fn followed(scene: &Scene) -> Option<Followed> {
    let (table, (key, replicas)) = (scene.table?, scene.followed.as_ref()?);
    let copy_on = |node: crate::protocol::NodeId| {
        Some(Copy::on(node, scene.stores.get(node.index())?.table(table.id)?, key))
    };
    let mut copies: Vec<Copy> = replicas.iter().copied().filter_map(copy_on).collect();
    let replica_count = copies.len();
    let others = scene.stores.iter().filter(|store| !replicas.contains(&store.node));
    copies.extend(
        others.filter_map(|store| copy_on(store.node)).filter(|copy| !copy.pieces.fragments.is_empty()),
    );
    if replica_count == 0 {
        return None;
    }
    // Every node shows the same stretch of rows, so that they can be compared side by side.
    let page = Page { offset: scene.watch.row_offset, ..Page::first(ROWS_PER_PAGE) };
    let explained = |copies, page| explain::partition(copies, page, scene.now.seconds(), scene.partitioner);
    let (slice, more) = page.stretch(&copies[..replica_count]);
    let own: Vec<Partition> =
        copies.iter().map(|copy| copy.pieces.merged(&slice, table)).take(replica_count).collect();
    let mut whole = Partition::new(key.clone());
    own.iter().for_each(|own| whole.merge(own, table));
    let stretch = Page { slice, ..Page::first(ROWS_PER_PAGE) };
    let nodes = copies.iter().enumerate().map(|(number, copy)| {
        let mut versions = explained(std::slice::from_ref(copy), &stretch);
        (versions.offset, versions.more) = (page.offset, more || versions.more);
        NodeCopy {
            node: copy.node,
            is_replica: number < replica_count,
            sources: copy.pieces.fragments.iter().map(|(source, _)| *source).collect(),
            versions,
            stale: own.get(number).is_some_and(|own| whole.missing_from(own, table).is_some()),
        }
    });
    let merged = explained(&copies[..replica_count], &page);
    Some(Followed { key: table.key_label(key, scene.partitioner), copies: nodes.collect(), merged })
}
