//! A read through a secondary index. Each memtable and file lists the rows that it holds under a term.
//! Another may hold a newer version of such a row, so the row is then read from all of them.

use std::iter::Peekable;

use super::Trace;
use super::reader::Reader;
use crate::data::{Clustering, Partition, Search, Slice};
use crate::protocol::storage::{FileVerdict, Source};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::Table;
use crate::storage::fragment::Fragment;
use crate::storage::table::TableStore;

/// With this many rows listed in one piece of a partition, all of it is read.
const MANY_ROWS: usize = 64;

/// A partition and the rows listed in it, in token order. No rows stands for all.
type Hits<'a> = Peekable<Box<dyn Iterator<Item = (PartitionKey, Vec<Clustering>)> + 'a>>;

fn boxed<'a>(hits: impl Iterator<Item = (PartitionKey, Vec<Clustering>)> + 'a) -> Hits<'a> {
    (Box::new(hits) as Box<dyn Iterator<Item = _>>).peekable()
}

impl TableStore {
    pub(super) fn search(&self, search: &Search, range: &KeyRange, reader: &mut Reader, trace: &mut Trace) {
        let table = &*reader.command.table;
        let recheck = reader.window.recheck.iter().filter(|key| range.contains(key));
        let mut sources = vec![boxed(recheck.map(|key| (key.clone(), Vec::new())))];
        for (_, memtable) in self.memtables() {
            let hits = memtable.range(range);
            sources.push(boxed(hits.filter_map(|(key, piece)| in_memory(search, key, piece, table))));
        }
        let files = self.files.iter().map(|file| &file.sstable).zip(&mut trace.files);
        for (sstable, (_, verdict, _)) in files.filter(|(_, (_, verdict, _))| verdict.was_read()) {
            let partitions = sstable.rank(&range.start)..sstable.rank(&range.end);
            let hits = sstable.search(search, partitions, MANY_ROWS, table);
            sources.push(boxed(hits.map(|(number, rows)| (sstable.key(number), rows))));
            *verdict = FileVerdict::NotListed;
        }
        let promise = |source| self.covered_by(source);
        while !reader.is_done()
            && let Some((key, listed)) = next_partition(&mut sources, table)
        {
            let pieces = self.pieces(&key);
            for (source, _) in &pieces.fragments {
                match trace.files.iter_mut().find(|(id, ..)| *source == Source::File(*id)) {
                    Some((_, verdict, _)) => *verdict = FileVerdict::Listed,
                    None => trace.memtable_hit = true,
                }
            }
            let asked = reader.slices_for(&key);
            let Some(mut rows) = listed else {
                reader.read(&pieces, &asked, &promise);
                continue;
            };
            rows.retain(|row| asked.iter().any(|slice| slice.contains(row, table)));
            if !rows.is_empty() {
                reader.read(&pieces, &rows.into_iter().map(Slice::of).collect::<Vec<_>>(), &promise);
            }
        }
    }
}

/// The least key of any source, with the rows that they list in order, or `None` for all.
fn next_partition(sources: &mut [Hits], table: &Table) -> Option<(PartitionKey, Option<Vec<Clustering>>)> {
    let key = sources.iter_mut().filter_map(|hits| hits.peek().map(|(key, _)| key)).min()?.clone();
    let (mut all, mut is_whole) = (Vec::<Clustering>::new(), false);
    for (_, rows) in sources.iter_mut().filter_map(|hits| hits.next_if(|(own, _)| *own == key)) {
        is_whole |= rows.is_empty() || rows.len() == MANY_ROWS;
        for row in rows {
            if let Err(place) = all.binary_search_by(|own| table.compare_clustering(own, &row)) {
                all.insert(place, row);
            }
        }
    }
    Some((key, (!is_whole).then_some(all)))
}

/// A memtable is small and changes with every write, so its terms are looked through and not kept.
fn in_memory(
    search: &Search,
    key: PartitionKey,
    piece: Fragment,
    table: &Table,
) -> Option<(PartitionKey, Vec<Clustering>)> {
    if search.terms.are_of_partitions() {
        let (mut head, mut is_listed) = (Partition::new(key), false);
        piece.add_head(&mut head, &Slice::around(&[]), table);
        search.terms.of_head(&head, table, &mut |term| is_listed |= search.covers(term));
        return is_listed.then(|| (head.key, Vec::new()));
    }
    let listed = piece.rows(&Slice::all(), false, table).filter(|row| {
        let mut is_listed = false;
        search.terms.of_row(row, table, &mut |term| is_listed |= search.covers(term));
        is_listed
    });
    let rows: Vec<Clustering> = listed.take(MANY_ROWS).map(|row| row.clustering.clone()).collect();
    (!rows.is_empty()).then_some((key, rows))
}
