//! A file's part of a secondary index: the terms that it holds, and the rows that have each.
//!
//! It is made at the first search, and takes no room on the simulated disk.

use std::ops::Range;
use std::rc::Rc;

use super::{Packed, SsTable};
use crate::Bytes;
use crate::data::{Clustering, Partition, Search, Slice, Terms};
use crate::schema::Table;

pub struct Postings {
    of: Terms,
    /// Sorted and distinct.
    terms: Vec<Bytes>,
    /// In the order of the file: the place of a term, and the offset of its row or partition.
    entries: Vec<(u32, u32)>,
}

impl Postings {
    fn build(file: &SsTable, of: &Terms, table: &Table) -> Self {
        let (mut found, mut entries) = (Vec::new(), Vec::new());
        let mut add = |term: &Bytes, offset: usize| {
            found.push((term.clone(), entries.len()));
            entries.push((0, offset as u32));
        };
        for number in 0..file.partitions() {
            let packed = Packed { file, number };
            if of.are_of_partitions() {
                let mut head = Partition::new(file.key(number));
                packed.add_head(&mut head, &Slice::around(&[]), table);
                of.of_head(&head, table, &mut |term| add(term, file.index[number] as usize));
            } else {
                for (offset, mut entry) in file.entries(packed.layout().rows) {
                    of.of_row(&entry.row(), table, &mut |term| add(term, offset));
                }
            }
        }
        found.sort_unstable_by(|a, b| of.ty().compare(&a.0, &b.0));
        let mut terms: Vec<Bytes> = Vec::new();
        for (term, entry) in found {
            if terms.last() != Some(&term) {
                terms.push(term);
            }
            entries[entry].0 = terms.len() as u32 - 1;
        }
        Self { of: of.clone(), terms, entries }
    }
}

impl SsTable {
    fn postings(&self, of: &Terms, table: &Table) -> Rc<Postings> {
        let mut all = self.postings.borrow_mut();
        all.retain(|postings| table.columns.contains(&postings.of.column));
        let made = all.iter().find(|postings| postings.of == *of).cloned();
        made.unwrap_or_else(|| all.push_mut(Rc::new(Postings::build(self, of, table))).clone())
    }

    /// Each of these partitions that the index lists, with up to `most` of the rows that it lists there.
    pub fn search<'a>(
        &'a self,
        search: &Search,
        partitions: Range<usize>,
        most: usize,
        table: &Table,
    ) -> impl Iterator<Item = (usize, Vec<Clustering>)> + use<'a> {
        let postings = self.postings(&search.terms, table);
        let wanted = search.among(&postings.terms);
        let (mut from, end) = (partitions.start, if wanted.is_empty() { 0 } else { partitions.end });
        std::iter::from_fn(move || {
            let within = |partitions: Range<usize>| {
                let place =
                    |number| postings.entries.partition_point(|own| (own.1 as usize) < self.start_of(number));
                let entries = postings.entries.get(place(partitions.start)..place(partitions.end));
                let listed =
                    entries.unwrap_or_default().iter().filter(|own| wanted.contains(&(own.0 as usize)));
                listed.map(|own| own.1 as usize)
            };
            let number = self.partition_at(within(from..end).next()?);
            from = number + 1;
            let rows = within(number..from).take(if postings.of.are_of_partitions() { 0 } else { most });
            let clustering = |offset| self.decoder(offset..self.start_of(from)).entry().clustering();
            Some((number, rows.map(clustering).collect()))
        })
    }
}
