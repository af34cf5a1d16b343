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
    pub fn reserve(&mut self, items: usize) {
        self.0.reserve(items);
    }

    /// Adds a list of these items.
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List {
        let start = self.end();
        self.0.extend(items);
        let list = List { start, length: self.end() - start };
        if list.length > 2 {
            self.0.resize(start as usize + list.len().next_power_of_two(), self.0[start as usize]);
        }
        list
    }

    #[inline]
    pub fn push(&mut self, list: &mut List, item: T) {
        if list.length == 0 {
            list.start = self.end();
            self.0.push(item);
        } else if list.length.is_power_of_two() {
            self.double(list, item);
        } else {
            self.0[list.start as usize + list.len()] = item;
        }
        list.length += 1;
    }

    /// Gives a full list twice the room, with `item` in the new half.
    fn double(&mut self, list: &mut List, item: T) {
        let (start, length) = (list.start as usize, list.len());
        if start + length != self.0.len() {
            list.start = self.end();
            self.0.extend_from_within(start..start + length);
        }
        self.0.resize(self.0.len() + length, item);
    }

    #[inline]
    fn end(&self) -> u32 {
        u32::try_from(self.0.len()).expect("a pool has fewer than 2^32 items")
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
