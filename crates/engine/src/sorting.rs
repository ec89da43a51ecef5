//! Sorts with one copy of the algorithm. The standard methods make another for each type and each
//! key, and the page would have to download them all.

use std::cmp::Ordering;

/// Stable, like the methods of a slice.
pub trait Sort<T> {
    /// As `sort_by`.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As `sort_by_cached_key`.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    /// As `sort`.
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sort<T> for Vec<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let places = ordered(self.len(), &|one, other| compare(&self[one], &self[other]));
        rearrange(self, &places);
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        let places = ordered(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
        rearrange(self, &places);
    }
}

#[inline(never)]
fn ordered(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|one, other| compare(*one, *other));
    places
}

fn rearrange<T>(items: &mut Vec<T>, places: &[usize]) {
    let mut unplaced = Vec::from_iter(items.drain(..).map(Some));
    items.extend(places.iter().filter_map(|place| unplaced[*place].take()));
}
