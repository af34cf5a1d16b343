use std::ops::{Index, IndexMut};

/// Many short growable lists in one allocation. Each has room up to the next power of two.
#[derive(Clone, Debug)]
pub(crate) struct Pool<T>(Vec<T>);

/// A list in a [`Pool`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct List {
    start: u32,
    length: u32,
}

impl List {
    #[inline]
    pub fn len(self) -> usize {
        self.length as usize
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(Vec::new())
    }
}

impl<T: Copy> Pool<T> {
    #[inline]
    pub fn push(&mut self, list: &mut List, item: T) {
        let (start, length) = (list.start as usize, list.len());
        if length == 0 || length.is_power_of_two() {
            if length == 0 || start + length != self.0.len() {
                list.start = u32::try_from(self.0.len()).expect("a pool has fewer than 2^32 items");
                self.0.extend_from_within(start..start + length);
            }
            self.0.extend(std::iter::repeat_n(item, length.max(1)));
        } else {
            self.0[start + length] = item;
        }
        list.length += 1;
    }

    /// Removes the items that `keep` rejects.
    pub fn retain(&mut self, list: &mut List, keep: impl FnMut(&T) -> bool) {
        let kept: Vec<T> = self[*list].iter().copied().filter(keep).collect();
        list.length = kept.len() as u32;
        self[*list].copy_from_slice(&kept);
    }
}

impl<T> Index<List> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List) -> &[T] {
        &self.0[list.start as usize..][..list.len()]
    }
}

impl<T> IndexMut<List> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, list: List) -> &mut [T] {
        &mut self.0[list.start as usize..][..list.len()]
    }
}
