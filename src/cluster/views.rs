//! Materialized views. Each replica of the base table updates the one view replica paired with it.

use std::rc::Rc;

use super::World;
use super::protocols::Write;
use super::task::Caller;
use crate::data::{Mutation, Partition, RowSelection, Slice};
use crate::protocol::NodeId;
use crate::query::views;
use crate::ring::{KeyRange, Replication, Token};
use crate::schema::{Schema, Table};
use crate::storage::purge::as_read;

impl World {
    /// What a replica holds of the rows that `mutation` changes: the read before the write. Like any read
    /// it leaves out tombstones past their grace, so a view can take an old write that its base hides.
    pub(super) fn rows_touched(&self, replica: NodeId, table: &Rc<Table>, mutation: &Mutation) -> Partition {
        let update = &mutation.partition;
        let rows = if update.deletion.is_none() && update.ranges.is_empty() {
            RowSelection::Names(update.rows.iter().map(|row| row.clustering.clone()).collect())
        } else {
            RowSelection::Slices(vec![Slice::all()])
        };
        let held = self.node(replica).store.peek_rows(table, &update.key, &rows);
        let now = self.clock_of(replica).seconds();
        held.map_or_else(|| Partition::new(update.key.clone()), |held| as_read(&held, table, now))
    }

    pub(super) fn update_views(
        &mut self,
        replica: NodeId,
        base: &Table,
        before: &Partition,
        after: &Partition,
    ) {
        for view in self.schema().views_of(base).cloned().collect::<Vec<_>>() {
            self.update_view(replica, &view, base, before, after);
        }
    }

    /// Fills each view that `before` lacks from the rows that its base table already has.
    pub(super) fn build_new_views(&mut self, before: &Schema) {
        let schema = self.schema().clone();
        for base in schema.tables().filter(|table| table.has_views) {
            for view in
                schema.views_of(base).filter(|view| before.table(&view.keyspace, &view.name).is_none())
            {
                for replica in self.running_nodes().collect::<Vec<_>>() {
                    let store = self.node(replica).store.clone();
                    for partition in store.scan(base, &KeyRange::ALL) {
                        let partition = as_read(&partition, base, self.clock_of(replica).seconds());
                        self.update_view(
                            replica,
                            view,
                            base,
                            &Partition::new(partition.key.clone()),
                            &partition,
                        );
                        // One partition at a time, or a large table would flood the replicas' queues.
                        while !self.is_settled() && self.tick() {}
                    }
                }
            }
        }
    }

    fn update_view(
        &mut self,
        replica: NodeId,
        view: &Rc<Table>,
        base: &Table,
        before: &Partition,
        after: &Partition,
    ) {
        let Ok(keyspace) = self.keyspace_of(base).cloned() else { return };
        let now = self.clock_of(replica).seconds();
        for update in views::updates(view, base, before, after, now, self.ring().partitioner) {
            if let Some(pair) =
                self.pair(&keyspace.replication, replica, after.key.token, update.partition.key.token)
            {
                self.spawn(replica, Caller::Nobody, Box::new(Write::to_one(Rc::new(update), pair)));
            }
        }
    }

    /// A node that replicates both tokens pairs with itself; the others pair off in walk order.
    fn pair(&self, replication: &Replication, replica: NodeId, base: Token, view: Token) -> Option<NodeId> {
        let ring = self.ring();
        let by_datacenter = matches!(replication, Replication::NetworkTopology(_));
        let [bases, views] = [base, view].map(|token| {
            let mut replicas = replication.replicas(ring, token);
            replicas
                .retain(|node| !by_datacenter || ring.datacenter_of(*node) == ring.datacenter_of(replica));
            replicas
        });
        if bases.contains(&replica) && views.contains(&replica) {
            return Some(replica);
        }
        let place = bases.iter().filter(|node| !views.contains(node)).position(|node| *node == replica)?;
        views.iter().filter(|node| !bases.contains(node)).nth(place).copied()
    }
}
