//! Which restrictions a secondary index can answer.

use super::{Member, Restriction, Restrictions, Test};
use crate::schema::{Column, Index, IndexKind, IndexTarget};
use crate::types::CqlType;

impl<'t> Restrictions<'t> {
    pub(super) fn has_index_for(&self, restriction: &Restriction) -> bool {
        !self.purpose.is_write() && self.table.indexes.iter().any(|index| helps(index, restriction))
    }

    /// The index that the replicas search. A legacy one goes before those that are storage-attached.
    pub fn index(&self) -> Option<&'t Index> {
        let useful = self.table.indexes.iter().filter(|index| self.filtered().any(|own| helps(index, own)));
        useful.min_by_key(|index| (index.kind != IndexKind::Legacy, self.is_on_static(index)))
    }

    fn is_on_static(&self, index: &Index) -> bool {
        self.table.statics().iter().any(|column| column.id == index.column)
    }

    /// A search uses one legacy index, or all the storage-attached indexes together.
    pub(super) fn one_search_answers_all(&self) -> bool {
        let answered_by = |group: &dyn Fn(&Index) -> bool| {
            self.filtered().all(|restriction| {
                restriction.columns.iter().all(|column| {
                    self.table
                        .indexes
                        .iter()
                        .any(|index| group(index) && answers(index, column, &restriction.test))
                })
            })
        };
        let several_members =
            |own: &Restriction| matches!(&own.test, Test::Contains(members) if members.len() > 1);
        answered_by(&|index| index.kind != IndexKind::Legacy)
            || !self.filtered().any(several_members)
                && self.table.indexes.iter().any(|only| answered_by(&|index| index.name == only.name))
    }
}

pub(super) fn helps(index: &Index, restriction: &Restriction) -> bool {
    restriction.columns.iter().any(|column| answers(index, column, &restriction.test))
}

fn answers(index: &Index, column: &Column, test: &Test) -> bool {
    if index.column != column.id {
        return false;
    }
    let is_sai = index.kind != IndexKind::Legacy;
    let is_vector = is_sai && matches!(column.ty, CqlType::Vector { .. });
    match test {
        Test::Equal(_) => matches!(index.target, IndexTarget::Simple | IndexTarget::Full),
        Test::In(_) => false,
        Test::Slice(_) => is_sai && has_ranges(column),
        Test::Contains(members) => members.iter().any(|member| index.target == target_for(member)),
        Test::Nearest => is_vector,
    }
}

/// Whether a storage-attached index keeps values of this column in an order that it can search.
/// Cassandra bars `uuid` by name, and does not know it when it is sorted `DESC`.
pub(super) fn has_ranges(column: &Column) -> bool {
    match &column.ty {
        CqlType::Ascii | CqlType::Text | CqlType::Boolean => false,
        CqlType::Uuid => column.descending,
        ty => ty.is_native(),
    }
}

pub(super) fn target_for(member: &Member) -> IndexTarget {
    match member {
        Member::Value(_) => IndexTarget::Values,
        Member::Key(_) => IndexTarget::Keys,
        Member::Entry(..) => IndexTarget::Entries,
    }
}
