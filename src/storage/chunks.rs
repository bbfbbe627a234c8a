//! A list that is cheap to clone, and cheap to insert into anywhere.

use std::rc::Rc;

const LONGEST_CHUNK: usize = 64;
const FIRST_ROOM: usize = 16;

/// A clone shares its chunks, so a checkpoint of a full memtable copies only what changes next.
#[derive(Clone)]
pub struct Chunks<T> {
    /// None is empty.
    chunks: Vec<Rc<Vec<T>>>,
}

/// A gap between items: a chunk, and a place in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap(usize, usize);

impl<T> Default for Chunks<T> {
    fn default() -> Self {
        Self { chunks: Vec::new() }
    }
}

impl<T: Clone> Chunks<T> {
    /// The gap after the leading items that pass `is_before`.
    pub fn seek(&self, is_before: impl Fn(&T) -> bool) -> Gap {
        let earlier = &self.chunks[..self.chunks.len().saturating_sub(1)];
        self.seek_in(earlier.partition_point(|chunk| chunk.last().is_some_and(&is_before)), is_before)
    }

    /// As [`seek`](Self::seek), in the chunk that is known to hold the gap.
    pub fn seek_in(&self, chunk: usize, is_before: impl Fn(&T) -> bool) -> Gap {
        Gap(chunk, self.chunks.get(chunk).map_or(0, |chunk| chunk.partition_point(is_before)))
    }

    pub fn end(&self) -> Gap {
        self.chunks.last().map_or(Gap(0, 0), |last| Gap(self.chunks.len() - 1, last.len()))
    }

    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// The number of the chunk that a gap is in, and that chunk's last item.
    pub fn chunk_at(&self, gap: Gap) -> Option<(usize, &T)> {
        Some((gap.0, self.chunks.get(gap.0)?.last()?))
    }

    pub fn last(&self) -> Option<&T> {
        self.chunks.last()?.last()
    }

    /// The item after a gap.
    pub fn get(&self, gap: Gap) -> Option<&T> {
        self.chunks.get(gap.0)?.get(gap.1)
    }

    pub fn get_mut(&mut self, gap: Gap) -> Option<&mut T> {
        Rc::make_mut(self.chunks.get_mut(gap.0)?).get_mut(gap.1)
    }

    #[inline]
    pub fn insert(&mut self, gap: Gap, item: T) {
        let Some(chunk) = self.chunks.get_mut(gap.0).filter(|_| gap.1 < LONGEST_CHUNK) else {
            let mut chunk =
                Vec::with_capacity(if self.chunks.is_empty() { FIRST_ROOM } else { LONGEST_CHUNK });
            chunk.push(item);
            self.chunks.reserve_exact(usize::from(self.chunks.is_empty()));
            return self.chunks.push(Rc::new(chunk));
        };
        let chunk = Rc::make_mut(chunk);
        if gap.1 == chunk.len() {
            return chunk.push(item);
        }
        if chunk.len() < LONGEST_CHUNK {
            return chunk.insert(gap.1, item);
        }
        let mut upper = chunk.split_off(LONGEST_CHUNK / 2);
        match gap.1.checked_sub(chunk.len()) {
            Some(place) => upper.insert(place, item),
            None => chunk.insert(gap.1, item),
        }
        self.chunks.insert(gap.0 + 1, Rc::new(upper));
    }

    pub fn push(&mut self, item: T) {
        self.insert(self.end(), item);
    }

    pub fn between(&self, from: Gap, to: Gap) -> impl DoubleEndedIterator<Item = &T> + use<'_, T> {
        let chunks = self.chunks.iter().enumerate().take(if from < to { to.0 + 1 } else { 0 }).skip(from.0);
        chunks.flat_map(move |(number, chunk)| {
            let start = if number == from.0 { from.1 } else { 0 };
            &chunk[start..if number == to.0 { to.1 } else { chunk.len() }]
        })
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.between(Gap(0, 0), self.end())
    }
}

impl<T: Clone> FromIterator<T> for Chunks<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut chunks = Self::default();
        items.into_iter().for_each(|item| chunks.push(item));
        chunks
    }
}
