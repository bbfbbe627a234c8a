//! Changes to rows with large collections. Putting each new element in its place would move all the
//! later ones, so a memtable gathers them, and merges many at once.

use std::rc::Rc;

use crate::data::Row;
use crate::schema::Table;

/// A row with more cells than this is large, and so many are gathered for it.
pub const MANY_CELLS: usize = 256;

#[derive(Clone)]
pub struct Pending {
    table: Rc<Table>,
    /// In storage order.
    changes: Vec<Rc<Row>>,
}

impl Pending {
    pub fn new(table: &Rc<Table>) -> Self {
        Self { table: table.clone(), changes: Vec::new() }
    }

    fn place_of(&self, row: &Row) -> Result<usize, usize> {
        self.changes.binary_search_by(|own| self.table.compare_clustering(&own.clustering, &row.clustering))
    }

    pub fn add(&mut self, large: &mut Rc<Row>, change: &Rc<Row>, table: &Rc<Table>) {
        self.table = table.clone();
        match self.place_of(change) {
            Err(place) => self.changes.insert(place, change.clone()),
            Ok(place) => {
                Row::absorb(&mut self.changes[place], change, table);
                if self.changes[place].cells.len() > MANY_CELLS {
                    *large = Rc::new(large.merged(&self.changes.remove(place), table));
                }
            }
        }
    }

    /// A row with all that has been written to it.
    pub fn applied_to(&self, row: &Rc<Row>) -> Rc<Row> {
        self.place_of(row)
            .map_or_else(|_| row.clone(), |place| Rc::new(row.merged(&self.changes[place], &self.table)))
    }
}
