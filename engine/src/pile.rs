//! A face-down deck or stack.

use tinyvec::ArrayVec;

/// Up to `N` pieces, of which only the top one can be taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pile<T: Default, const N: usize>(
    /// Bottom first, so that taking is a pop.
    ArrayVec<[T; N]>,
);

impl<T: Copy + Default, const N: usize> Pile<T, N> {
    /// The pile whose top is `pieces[0]`.
    pub fn new(pieces: &[T]) -> Self {
        Self(pieces.iter().rev().copied().collect())
    }

    pub fn take(&mut self) -> Option<T> {
        self.0.pop()
    }

    pub fn len(&self) -> u8 {
        self.0.len() as u8
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The pieces, top first.
    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().rev().copied()
    }
}
