//! A face-down deck or stack, and what can be left for it.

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

/// The pieces of `all` that are not among `seen`, or `None` if more were seen than there are.
pub(crate) fn unseen<T: PartialEq>(
    all: impl IntoIterator<Item = T>,
    seen: impl IntoIterator<Item = T>,
) -> Option<Vec<T>> {
    let mut left: Vec<T> = all.into_iter().collect();
    for piece in seen {
        left.remove(left.iter().position(|other| *other == piece)?);
    }
    Some(left)
}

/// `pieces` in the `order` that a view gives, if it gives one. `None` if that has other pieces.
pub(crate) fn in_order<T: Copy + PartialEq>(pieces: Vec<T>, order: Option<&[T]>) -> Option<Vec<T>> {
    let Some(order) = order else { return Some(pieces) };
    unseen(pieces, order.iter().copied())?.is_empty().then(|| order.to_vec())
}
