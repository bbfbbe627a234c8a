//! Cells, rows and tombstones, and the one rule that merges them.
//!
//! Nothing in Cassandra is changed in place. A write, a delete and the answer to a read are all a
//! [`Partition`]: some timestamped cells, and some timestamped deletions. Two of them merge to the
//! same result in any order and any number of times, which is why replicas can take writes in any
//! order. Reads, compaction, read repair and repair all use [`Partition::merge`].
//!
//! Left out: the shadowable deletions that old versions wrote to materialized views.

mod cell;
mod command;
pub mod counter;
mod digest;
mod partition;
mod range;
mod row;
mod search;

pub use cell::{Cell, Deletion, Life, Marker};
pub use command::{
    FiledRow, IndexFault, Keys, ReadCommand, ReadResponse, ReadWindow, RowFilter, RowSelection, Stretch,
};
pub use digest::Digest;
pub use partition::{Mutation, Partition};
pub use range::{Bound, RangeTombstone, Slice, add_range, range_covering};
pub use row::Row;
pub use search::{Search, Terms};

/// The values of a row's clustering columns, or of the first few.
pub type Clustering = smallvec::SmallVec<[crate::Bytes; 2]>;
