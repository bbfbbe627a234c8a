//! Values made of other values.
//!
//! A collection is a count and then each part behind a four-byte length; a map alternates keys and
//! values. A tuple or user type has no count, and a length of -1 is a null field. A vector has
//! neither, unless its elements vary in size.

use smallvec::SmallVec;

use super::{CqlType, vint};
use crate::Bytes;

/// The parts of a packed value, borrowed from it. It ends early where the bytes are malformed.
pub struct Parts<'a> {
    rest: &'a [u8],
    framing: Framing,
}

#[derive(Clone, Copy)]
enum Framing {
    Length,
    VariableLength,
    Fixed(usize),
}

impl<'a> Iterator for Parts<'a> {
    type Item = Option<&'a [u8]>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = self.rest;
        let length = match self.framing {
            Framing::Fixed(length) => Some(length),
            Framing::VariableLength => Some(usize::try_from(vint::read(&mut rest)?).ok()?),
            Framing::Length => {
                usize::try_from(i32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?)).ok()
            }
        };
        let part = match length {
            Some(length) => Some(rest.split_off(..length)?),
            None => None,
        };
        self.rest = rest;
        Some(part)
    }
}

impl CqlType {
    fn framing(&self) -> Framing {
        match self {
            Self::Vector { element, .. } => {
                element.fixed_length().map_or(Framing::VariableLength, |length| Framing::Fixed(length.max(1)))
            }
            _ => Framing::Length,
        }
    }

    /// Elements, fields, or a map's keys and values in turn. A user type's value has fewer fields
    /// than the type if it was written before they were added.
    pub fn parts<'a>(&self, value: &'a [u8]) -> Parts<'a> {
        let count_size = if self.is_collection() { 4 } else { 0 };
        Parts { rest: value.get(count_size..).unwrap_or_default(), framing: self.framing() }
    }

    /// [`parts`](Self::parts), with a null for each field that the value lacks.
    pub(super) fn all_parts<'a>(&self, value: &'a [u8]) -> Vec<Option<&'a [u8]>> {
        let mut parts: Vec<_> = self.parts(value).collect();
        match self {
            Self::Tuple(fields) => parts.resize(fields.len(), None),
            Self::User { definition, .. } => parts.resize(definition.fields.len(), None),
            _ => {}
        }
        parts
    }

    /// [`parts`](Self::parts), as values of their own.
    pub fn unpack(&self, value: &[u8]) -> SmallVec<[Option<Bytes>; 4]> {
        self.parts(value).map(|part| part.map(Bytes::new)).collect()
    }

    /// The inverse of [`parts`](Self::parts). It keeps the order that it is given.
    pub fn pack<'a>(&self, parts: impl IntoIterator<Item = Option<&'a [u8]>>) -> Bytes {
        self.pack_from(&mut parts.into_iter())
    }

    fn pack_from(&self, parts: &mut dyn Iterator<Item = Option<&[u8]>>) -> Bytes {
        let mut packed = vec![0; if self.is_collection() { 4 } else { 0 }];
        let (framing, mut count) = (self.framing(), 0_u32);
        for part in parts {
            match framing {
                Framing::Length => packed.extend(part.map_or(-1, |part| part.len() as i32).to_be_bytes()),
                Framing::VariableLength => vint::write(part.map_or(0, |part| part.len() as u64), &mut packed),
                Framing::Fixed(_) => {}
            }
            packed.extend_from_slice(part.unwrap_or_default());
            count += 1;
        }
        if self.is_collection() {
            let entries = if matches!(self, Self::Map { .. }) { count / 2 } else { count };
            packed[..4].copy_from_slice(&entries.to_be_bytes());
        }
        Bytes::new(&packed)
    }

    /// Packs parts as a user gave them: sets and maps are sorted, and a repeated key keeps its
    /// last value.
    pub fn pack_sorted(&self, parts: &[Option<Bytes>]) -> Bytes {
        let width = match self {
            Self::Set { .. } => 1,
            Self::Map { .. } => 2,
            _ => return self.pack(parts.iter().map(Option::as_deref)),
        };
        let order = |a: &[Option<Bytes>], b: &[Option<Bytes>]| {
            self.compare_paths(a[0].as_deref().unwrap_or_default(), b[0].as_deref().unwrap_or_default())
        };
        let mut entries: Vec<_> = parts.chunks_exact(width).collect();
        entries.sort_by(|a, b| order(a, b));
        let runs = entries.chunk_by(|a, b| order(a, b).is_eq());
        self.pack(
            runs.flat_map(|run| run[0][..1].iter().chain(&run[run.len() - 1][1..])).map(Option::as_deref),
        )
    }
}
