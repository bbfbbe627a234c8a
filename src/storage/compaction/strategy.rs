//! What the four strategies share: a look at the table's files, and plans for an operator's requests.

use super::{Extra, Plan, Request, Split, leveled, size_tiered, time_window, unified};
use crate::protocol::Timestamp;
use crate::protocol::storage::{CompactionReason, Fill, Group, StrategyKind, StrategyView};
use crate::ring::Partitioner;
use crate::schema::{CompactionOptions, Strategy};
use crate::settings::Settings;
use crate::storage::{Context, LiveFile, TableStore, scaled};

pub type Files<'a> = Vec<&'a LiveFile>;

/// Some of a table's files as a strategy sees them. It changes nothing.
pub struct Survey<'a> {
    pub store: &'a TableStore,
    pub options: &'a CompactionOptions,
    /// Oldest first.
    pub files: Files<'a>,
    pub settings: &'a Settings,
    pub partitioner: Partitioner,
    pub now: Timestamp,
}

impl<'a> Survey<'a> {
    /// The unrepaired files, and the repaired. Each set has a strategy to itself.
    pub fn of_each_set(store: &'a TableStore, cx: &Context<'a>) -> [Self; 2] {
        [false, true].map(|repaired| {
            let mut survey = Self::new(store, cx);
            survey.files.retain(|file| file.repaired_at.is_some() == repaired);
            survey
        })
    }

    pub fn new(store: &'a TableStore, cx: &Context<'a>) -> Self {
        Self::at(store, cx.settings, cx.partitioner, cx.now)
    }

    fn at(store: &'a TableStore, settings: &'a Settings, partitioner: Partitioner, now: Timestamp) -> Self {
        let (options, files) = (&store.table.options.compaction, store.files_by_generation());
        Self { store, options, files, settings, partitioner, now }
    }

    /// The size of a file's data, under `size_scale`.
    pub fn size(&self, file: &LiveFile) -> u64 {
        scaled(file.sstable.data_bytes(), self.settings)
    }

    pub fn total_size(&self, files: &[&LiveFile]) -> u64 {
        files.iter().fold(0, |total, file| total.saturating_add(self.size(file)))
    }

    pub(super) fn choose(&self) -> Option<Plan> {
        let regular = || match &self.options.strategy {
            Strategy::SizeTiered(options) => size_tiered::choose(self, options),
            Strategy::Leveled(options) => leveled::choose(self, options),
            Strategy::TimeWindow(options) => time_window::choose(self, options),
            Strategy::Unified(options) => unified::choose(self, options),
        };
        self.drop_expired_files().or_else(regular).or_else(|| self.compact_tombstones())
    }

    pub(super) fn plans_for(&self, request: Request) -> Vec<Plan> {
        let those =
            |test: &dyn Fn(&LiveFile) -> bool| self.files.iter().copied().filter(|file| test(file)).collect();
        let mut plans = match request {
            Request::Major { split_output } => self.major(split_output),
            Request::Files(ids) => {
                vec![self.rewrite(
                    those(&|file| ids.contains(&file.id)),
                    CompactionReason::Chosen,
                    Extra::Nothing,
                )]
            }
            Request::Garbage { file, cells } => {
                vec![self.rewrite(
                    those(&|own| own.id == file),
                    CompactionReason::GarbageCollect,
                    Extra::Garbage { cells },
                )]
            }
            Request::Keys { keys, ignore_grace } => {
                let files = those(&|file| keys.iter().any(|key| file.sstable.find(key).is_some()));
                vec![match ignore_grace {
                    true => self.rewrite(files, CompactionReason::Forced, Extra::Graceless(keys)),
                    false => self.rewrite(files, CompactionReason::Chosen, Extra::Nothing),
                }]
            }
        };
        plans.retain(|plan| !plan.inputs.is_empty());
        plans
    }

    fn major(&self, split_output: bool) -> Vec<Plan> {
        let split = match &self.options.strategy {
            Strategy::SizeTiered(_) if split_output => Split::Halves,
            Strategy::SizeTiered(_) | Strategy::TimeWindow(_) => Split::None,
            Strategy::Leveled(options) => Split::Level { level: 1, spill: true, options: *options },
            Strategy::Unified(options) => return unified::major(self, options),
        };
        vec![Plan::new(self.files.clone(), CompactionReason::Major, split)]
    }

    /// A plan for files that no strategy chose. One file alone keeps its level.
    pub(super) fn rewrite(&self, files: Files, reason: CompactionReason, extra: Extra) -> Plan {
        let split = match (&self.options.strategy, files.as_slice()) {
            (Strategy::Leveled(options), [only]) => {
                Split::Level { level: only.level, spill: false, options: *options }
            }
            (Strategy::Unified(options), [_, ..]) => unified::split(self, options, &files),
            _ => Split::None,
        };
        Plan { extra, ..Plan::new(files, reason, split) }
    }
}

impl Plan {
    pub(super) fn new(files: Files, reason: CompactionReason, split: Split) -> Self {
        let inputs = by_generation(files).iter().map(|file| file.id).collect();
        Self { inputs, reason, split, extra: Extra::Nothing }
    }
}

fn by_generation(files: Files) -> Files {
    crate::storage::table::sorted_by_key(files, &|file| file.id.0.into())
}

pub fn group(label: String, files: Files, fill: Fill) -> Group {
    let bytes = files.iter().map(|file| file.sstable.bytes()).sum();
    Group { label, files: by_generation(files).iter().map(|file| file.id).collect(), bytes, fill, shards: 0 }
}

/// How the table's strategy has its files arranged.
pub fn describe(
    store: &TableStore,
    settings: &Settings,
    partitioner: Partitioner,
    now: Timestamp,
) -> StrategyView {
    let survey = Survey::at(store, settings, partitioner, now);
    let (kind, groups) = match &survey.options.strategy {
        Strategy::SizeTiered(options) => (StrategyKind::SizeTiered, size_tiered::describe(&survey, options)),
        Strategy::Leveled(options) => (StrategyKind::Leveled, leveled::describe(&survey, options)),
        Strategy::TimeWindow(options) => (StrategyKind::TimeWindow, time_window::describe(&survey, options)),
        Strategy::Unified(options) => (StrategyKind::Unified, unified::describe(&survey, options)),
    };
    StrategyView { kind, enabled: store.compacts_by_itself(), groups, files: Vec::new() }
}
