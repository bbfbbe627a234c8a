//! Where a flush or a compaction ends one file and begins the next.

use std::rc::Rc;

use super::{leveled, unified};
use crate::data::{Partition, Row};
use crate::ring::KeyRange;
use crate::schema::{Leveled, Strategy, Table};
use crate::storage::memtable::Memtable;
use crate::storage::sstable::{SsTable, Writer};
use crate::storage::{Context, scaled};

#[derive(Clone, Copy)]
pub enum Split {
    None,
    /// Files of `sstable_size_in_mb` for one level; with `spill`, a full level goes on to the next.
    Level {
        level: u32,
        spill: bool,
        options: Leveled,
    },
    /// A file for each of this many equal shares of the ring.
    Shards(u32),
    /// A half, a quarter and so on, down to about 50 MB.
    Halves,
}

impl Split {
    pub fn of_flush(table: &Table, memtable: &Memtable, cx: &Context) -> Self {
        let Strategy::Unified(options) = &table.options.compaction.strategy else { return Self::None };
        let mut tokens = memtable.range(&KeyRange::ALL).map(|(key, _)| key.token);
        let span = tokens
            .next()
            .zip(tokens.last())
            .map_or(1.0, |(first, last)| unified::span(first, last, cx.partitioner));
        Self::Shards(unified::shards(options, scaled(memtable.data_bytes, cx.settings) as f64 / span))
    }
}

pub struct Output<'a> {
    table: &'a Table,
    split: Split,
    writer: Writer<'a>,
    /// An estimate of all that is still to be written to this file and later ones.
    bytes_left: u64,
    shard: u32,
    level: u32,
    level_bytes: u64,
    finished: Vec<(Rc<SsTable>, u32)>,
}

impl<'a> Output<'a> {
    pub fn new(table: &'a Table, split: Split, expected_bytes: u64, cx: &Context) -> Self {
        let level = if let Split::Level { level, .. } = split { level } else { 0 };
        Self {
            table,
            split,
            writer: Writer::new(table, cx),
            bytes_left: expected_bytes,
            shard: 0,
            level,
            level_bytes: 0,
            finished: Vec::new(),
        }
    }

    /// Says whether anything of the partition was left to write.
    pub fn append(
        &mut self,
        head: &Partition,
        rows: &mut dyn Iterator<Item = Rc<Row>>,
        cx: &Context,
    ) -> bool {
        const SMALLEST_HALF: u64 = 50_000_000;
        let written = scaled(self.writer.bytes(), cx.settings);
        let is_full = match self.split {
            Split::None => false,
            Split::Level { options, .. } => self.level > 0 && written > leveled::file_bytes(&options),
            Split::Shards(shards) => {
                let shard =
                    ((cx.partitioner.position(head.key.token) * f64::from(shards)) as u32).min(shards - 1);
                std::mem::replace(&mut self.shard, shard) != shard
            }
            Split::Halves => written > (scaled(self.bytes_left, cx.settings) / 2).max(SMALLEST_HALF),
        };
        if is_full {
            self.bytes_left = self.bytes_left.saturating_sub(self.writer.bytes());
            let full = std::mem::replace(&mut self.writer, Writer::new(self.table, cx));
            self.finished.extend(full.finish().map(|sstable| (Rc::new(sstable), self.level)));
            self.level_bytes = self.level_bytes.saturating_add(written);
            if matches!(self.split, Split::Level { spill: true, options, .. } if leveled::is_filled(&options, self.level, self.level_bytes))
            {
                (self.level, self.level_bytes) = (self.level + 1, 0);
            }
        }
        self.writer.append(head, rows)
    }

    /// The files, each with its level.
    pub fn finish(mut self) -> Vec<(Rc<SsTable>, u32)> {
        self.finished.extend(self.writer.finish().map(|sstable| (Rc::new(sstable), self.level)));
        self.finished
    }
}
