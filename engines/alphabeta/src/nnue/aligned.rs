//! Numbers that start on a cache line, so that no vector load straddles two.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;
const LINE_VALUES: usize = LINE_BYTES / size_of::<i16>();

#[derive(Debug)]
pub(super) struct Aligned {
    /// Padding up to `start`, then the values. It is never reallocated.
    storage: Vec<i16>,
    start: usize,
}

impl Aligned {
    pub(super) fn zeros(len: usize) -> Self {
        let mut storage = vec![0; len + LINE_VALUES];
        let start = storage.as_ptr().align_offset(LINE_BYTES).min(LINE_VALUES);
        storage.truncate(start + len);
        Self { storage, start }
    }
}

impl From<&[i16]> for Aligned {
    fn from(values: &[i16]) -> Self {
        let mut aligned = Self::zeros(values.len());
        aligned.copy_from_slice(values);
        aligned
    }
}

impl Deref for Aligned {
    type Target = [i16];

    #[inline(always)]
    fn deref(&self) -> &[i16] {
        &self.storage[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i16] {
        &mut self.storage[self.start..]
    }
}

impl PartialEq for Aligned {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Aligned {}
