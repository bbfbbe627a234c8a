//! A node's disk, as far as hard links go: a file's bytes stay until its last name is removed.

use std::rc::Rc;

use super::sstable::SsTable;
use crate::protocol::storage::FileId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inode(pub u64);

/// A name for a file, in a table's directory or in a snapshot.
#[derive(Clone)]
pub struct Link {
    pub id: FileId,
    pub inode: Inode,
    pub sstable: Rc<SsTable>,
}

/// Links are counted here and not by `Rc`, whose counts include every checkpoint.
#[derive(Clone, Default)]
pub struct Disk {
    /// Each inode in use with its number of links, in order.
    inodes: Vec<(Inode, u32)>,
    next_inode: u64,
    pub bytes_used: u64,
}

impl Disk {
    pub fn create(&mut self, id: FileId, sstable: Rc<SsTable>) -> Link {
        let inode = Inode(self.next_inode);
        self.next_inode += 1;
        self.inodes.push((inode, 1));
        self.bytes_used += sstable.bytes();
        Link { id, inode, sstable }
    }

    fn place(&self, link: &Link) -> usize {
        self.inodes.partition_point(|(inode, _)| *inode < link.inode)
    }

    /// Gives a file one more name. No bytes are copied.
    pub fn link(&mut self, existing: &Link) -> Link {
        let place = self.place(existing);
        self.inodes[place].1 += 1;
        existing.clone()
    }

    /// Removes a name, and gives the bytes that this frees.
    pub fn unlink(&mut self, link: &Link) -> u64 {
        let place = self.place(link);
        self.inodes[place].1 -= 1;
        if self.inodes[place].1 > 0 {
            return 0;
        }
        self.inodes.remove(place);
        self.bytes_used -= link.sstable.bytes();
        link.sstable.bytes()
    }
}
