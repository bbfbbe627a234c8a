//! The bytes of a value or a key.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, RangeBounds};

use byteview::ByteView;

/// Immutable bytes. Short values lie inline; longer ones are shared, so a clone never copies them.
///
/// It wraps [`ByteView`] to keep clear of its `==`, which makes a misaligned read on 32-bit targets.
#[derive(Clone, Debug, Default, PartialOrd, Ord)]
pub struct Bytes(ByteView);

impl Bytes {
    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        Self(ByteView::new(bytes))
    }

    pub fn fused(left: &[u8], right: &[u8]) -> Self {
        Self(ByteView::fused(left, right))
    }

    #[inline]
    #[must_use]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Self {
        Self(self.0.slice(range))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Bytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Bytes {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Bytes {}

impl Hash for Bytes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self);
    }
}

impl<T> From<T> for Bytes
where
    ByteView: From<T>,
{
    fn from(bytes: T) -> Self {
        Self(bytes.into())
    }
}

impl FromIterator<u8> for Bytes {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        Self(bytes.into_iter().collect())
    }
}
