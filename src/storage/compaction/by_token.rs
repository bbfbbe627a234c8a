//! Rewriting files by token: cleanup after the ring has changed, and the anticompaction that ends
//! an incremental repair. Both run at once, and stop any other compaction of the table.

use super::merge::merge;
use super::strategy::Survey;
use super::{Extra, Plan};
use crate::protocol::storage::{CompactionReason, FileId};
use crate::ring::{KeyRange, Token};
use crate::schema::TableId;
use crate::storage::{Context, Job, Store, TableStore};

impl TableStore {
    fn has_token(&self, id: FileId, test: &dyn Fn(Token) -> bool) -> bool {
        self.file(id).is_some_and(|file| file.sstable.range(&KeyRange::ALL).any(|(key, _)| test(key.token)))
    }

    fn plan_for_file(&self, id: FileId, reason: CompactionReason, cx: &Context) -> Plan {
        Survey::new(self, cx).rewrite(self.file(id).into_iter().collect(), reason, Extra::Nothing)
    }

    /// Takes the table over, and gives its files.
    fn interrupt_compaction(&mut self, cx: &mut Context) -> Vec<FileId> {
        self.compactor.abandon();
        cx.wake(0, Job::ChooseCompaction(self.table.id));
        self.files_by_generation().iter().map(|file| file.id).collect()
    }
}

impl Store {
    /// Drops the partitions whose tokens `keep` refuses, as `nodetool cleanup` does.
    pub fn cleanup(&mut self, table: TableId, keep: &dyn Fn(Token) -> bool, cx: &mut Context) {
        let Some(place) = self.place(table) else { return };
        self.flush_at_once(table, cx);
        self.tables[place].forget_cached_values();
        for id in self.tables[place].interrupt_compaction(cx) {
            if self.tables[place].has_token(id, &|token| !keep(token)) {
                let plan = self.tables[place].plan_for_file(id, CompactionReason::Cleanup, cx);
                self.rewrite_now(place, plan, keep, cx);
            }
        }
    }

    /// Marks all that the live files hold of these tokens as repaired. A file with other tokens too
    /// is split in two.
    pub fn mark_repaired(&mut self, table: TableId, in_ranges: &dyn Fn(Token) -> bool, cx: &mut Context) {
        let Some(place) = self.place(table) else { return };
        let outside = |token| !in_ranges(token);
        for id in self.tables[place].interrupt_compaction(cx) {
            let store = &mut self.tables[place];
            if store.is_repaired(id) || !store.has_token(id, in_ranges) {
                continue;
            }
            let mut repaired: Vec<_> = store.file(id).map(|file| file.brief()).into_iter().collect();
            if store.has_token(id, &outside) {
                let plan = store.plan_for_file(id, CompactionReason::Anticompaction, cx);
                let inside = merge(self.node, store, &plan, in_ranges, cx).outputs;
                self.rewrite_now(place, plan, &outside, cx);
                let create =
                    |(sstable, _)| self.tables[place].create_file(sstable, 0, &mut self.disk, cx.now);
                repaired = inside.into_iter().map(create).collect();
            }
            let store = &mut self.tables[place];
            store.set_repaired_at(&repaired, Some(cx.now));
            // Its level among the unrepaired files may be taken among the repaired.
            store.files.iter_mut().filter(|file| file.id == id).for_each(|file| file.level = 0);
        }
    }

    fn rewrite_now(&mut self, place: usize, plan: Plan, keep: &dyn Fn(Token) -> bool, cx: &mut Context) {
        let task = self.tables[place].begin(plan, cx);
        self.merge_keeping(place, keep, cx);
        self.finish_compaction(self.tables[place].table.id, task, cx);
    }
}
