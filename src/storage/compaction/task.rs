//! A compaction from start to finish.

use std::rc::Rc;

use super::merge::merge;
use super::strategy::Survey;
use super::{Plan, Record, Request, Split, Task};
use crate::protocol::storage::{CompactionReason, CompactionView, StorageEvent};
use crate::ring::Token;
use crate::schema::TableId;
use crate::storage::{Context, Job, Store, TableStore, TaskId};

const MOST_RECORDS: usize = 100;

impl TableStore {
    pub fn compacts_by_itself(&self) -> bool {
        self.compactor.switched_on.unwrap_or(self.table.options.compaction.enabled)
    }

    /// Those running or asked for, or else the one that the strategy would start if it were let.
    pub fn pending_compactions(&self, cx: &Context) -> usize {
        let queued = usize::from(self.compactor.is_running())
            + self.compactor.plans.len()
            + self.compactor.requests.len();
        queued.max(self.strategy_plan(cx).iter().len())
    }

    /// Any change to the files may make a compaction due.
    pub(in crate::storage) fn files_changed(&mut self, cx: &mut Context) {
        self.measure_amplification(cx.now);
        cx.wake(0, Job::ChooseCompaction(self.table.id));
    }

    /// What an operator asked for comes first, then what the strategy wants.
    fn next_plan(&mut self, cx: &Context) -> Option<Plan> {
        loop {
            if let Some(plan) = self.compactor.plans.pop_front() {
                return Some(plan);
            }
            let Some(request) = self.compactor.requests.pop_front() else { break };
            let sets = Survey::of_each_set(self, cx);
            self.compactor.plans = sets.iter().flat_map(|survey| survey.plans_for(request.clone())).collect();
        }
        self.compacts_by_itself().then(|| self.strategy_plan(cx))?
    }

    fn strategy_plan(&self, cx: &Context) -> Option<Plan> {
        Survey::of_each_set(self, cx).iter().find_map(Survey::choose)
    }

    /// With nothing to do now, sleeps until time alone could make something due.
    fn sleep(&mut self, cx: &mut Context) {
        let Some(due) = self.compacts_by_itself().then(|| Survey::new(self, cx).next_due()).flatten() else {
            return;
        };
        if self.compactor.next_check.is_none_or(|check| check <= cx.now || due < check) {
            self.compactor.next_check = Some(due);
            cx.wake_in_background(due, Job::ChooseCompaction(self.table.id));
        }
    }

    pub(super) fn begin(&mut self, plan: Plan, cx: &mut Context) -> TaskId {
        let (id, reason) = (self.next_task(), plan.reason);
        let files: Vec<_> = plan.inputs.iter().filter_map(|&id| self.file(id)).collect();
        let inputs: Vec<_> = files.iter().map(|file| file.brief()).collect();
        if let (CompactionReason::LevelFull { level, .. }, Some(first)) =
            (reason, files.iter().min_by_key(|file| file.level))
        {
            let last_key = Some(first.sstable.last_key.clone());
            let last_keys = &mut self.compactor.last_keys;
            last_keys.resize(last_keys.len().max(level as usize + 1), None);
            last_keys[level as usize] = last_key;
        }
        let bytes_in = inputs.iter().map(|file| file.bytes).sum();
        let record = Record { finished: cx.now, reason, bytes_in, bytes_out: 0, merged: Vec::new() };
        cx.emit(|| StorageEvent::CompactionStarted {
            table: self.table.table_name(),
            inputs: plan.inputs.clone(),
            reason,
        });
        self.compactor.latest = Some(Rc::new(CompactionView {
            reason,
            inputs,
            outputs: Vec::new(),
            merge: None,
            finished: false,
        }));
        self.compactor.running = Some(Task { id, plan, outputs: Vec::new(), record });
        id
    }

    /// With `single_sstable_uplevel`, a file that overlaps nothing in the next level just moves there.
    fn promote(&mut self, plan: &Plan, cx: &mut Context) -> bool {
        let (Split::Level { level, options, .. }, CompactionReason::LevelFull { .. }, &[file]) =
            (plan.split, plan.reason, plan.inputs.as_slice())
        else {
            return false;
        };
        if options.single_sstable_uplevel {
            self.files.iter_mut().filter(|own| own.id == file).for_each(|own| own.level = level);
            cx.emit(|| StorageEvent::Promoted { table: self.table.table_name(), file, level });
            cx.wake(0, Job::ChooseCompaction(self.table.id));
        }
        options.single_sstable_uplevel
    }
}

impl Store {
    /// Queues a compaction, as `nodetool compact` and its kin do. It does not flush.
    pub fn request_compaction(&mut self, table: TableId, request: Request, cx: &mut Context) {
        if let Some(place) = self.place(table) {
            self.tables[place].compactor.requests.push_back(request);
            cx.wake(0, Job::ChooseCompaction(table));
        }
    }

    pub fn switch_autocompaction(&mut self, table: TableId, on: bool, cx: &mut Context) {
        if let Some(place) = self.place(table) {
            self.tables[place].compactor.switched_on = Some(on);
            cx.wake(0, Job::ChooseCompaction(table));
        }
    }

    pub(in crate::storage) fn choose_compaction(&mut self, table: TableId, cx: &mut Context) {
        let Some(place) = self.place(table).filter(|&place| !self.tables[place].compactor.is_running())
        else {
            return;
        };
        let store = &mut self.tables[place];
        let Some(plan) = store.next_plan(cx) else { return store.sleep(cx) };
        if store.promote(&plan, cx) {
            return;
        }
        // A file that has wholly expired is deleted without being read.
        let unread = plan.reason == CompactionReason::Expired;
        let id = store.begin(plan, cx);
        let bytes = store.compactor.running.as_ref().map_or(0, |task| task.record.bytes_in);
        match unread {
            true => cx.wake(cx.micros_to_write(0), Job::FinishCompaction(table, id)),
            false => cx.wake(cx.micros_to_write(bytes), Job::Merge(table, id)),
        }
    }

    fn place_of_task(&self, table: TableId, id: TaskId) -> Option<usize> {
        self.place(table)
            .filter(|&place| self.tables[place].compactor.running.as_ref().is_some_and(|task| task.id == id))
    }

    pub(in crate::storage) fn merge(&mut self, table: TableId, id: TaskId, cx: &mut Context) {
        if let Some(place) = self.place_of_task(table, id) {
            self.merge_keeping(place, &|_| true, cx);
            cx.wake(cx.micros_to_write(0), Job::FinishCompaction(table, id));
        }
    }

    pub(super) fn merge_keeping(&mut self, place: usize, keep: &dyn Fn(Token) -> bool, cx: &mut Context) {
        let store = &mut self.tables[place];
        let Some(mut task) = store.compactor.running.take() else { return };
        let merged = merge(self.node, store, &task.plan, keep, cx);
        (task.outputs, task.record.merged) = (merged.outputs, merged.merged);
        store.compactor.running = Some(task);
        cx.emit(|| StorageEvent::Merged(merged.report.clone()));
        if let Some(view) = &mut store.compactor.latest {
            Rc::make_mut(view).merge = Some(merged.report);
        }
    }

    pub(in crate::storage) fn finish_compaction(&mut self, table: TableId, id: TaskId, cx: &mut Context) {
        let Some(place) = self.place_of_task(table, id) else { return };
        let Some(Task { plan, outputs, mut record, .. }) = self.tables[place].compactor.running.take() else {
            return;
        };
        let repair_times =
            plan.inputs.iter().filter_map(|&id| self.tables[place].file(id)).map(|file| file.repaired_at);
        let repaired_at = repair_times.min().flatten();
        let released = self.release(place, &plan.inputs);
        let store = &mut self.tables[place];
        let create = |(sstable, level)| store.create_file(sstable, level, &mut self.disk, cx.now);
        let outputs: Vec<_> = outputs.into_iter().map(create).collect();
        store.set_repaired_at(&outputs, repaired_at);
        if plan.reason != CompactionReason::Major {
            store.compact_key_indexes(cx.now.seconds());
        }
        store.note_stuck_tombstones(plan.reason, &outputs, cx.now);
        (record.finished, record.bytes_out) = (cx.now, outputs.iter().map(|file| file.bytes).sum());
        store.history.compacted_bytes += record.bytes_out;
        let compactor = &mut store.compactor;
        compactor.completed += 1;
        compactor.bytes_read += record.bytes_in;
        let records = Rc::make_mut(&mut compactor.records);
        records.push_back(record);
        if records.len() > MOST_RECORDS {
            records.pop_front();
        }
        if let Some(view) = compactor.latest.as_mut().map(Rc::make_mut) {
            (view.outputs, view.finished) = (outputs.clone(), true);
        }
        cx.emit(|| StorageEvent::CompactionFinished { table: store.table.table_name(), outputs, released });
        store.files_changed(cx);
    }
}
