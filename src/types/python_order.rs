//! The order in which cqlsh shows the parts of a set or map.

use std::cmp::Ordering;

use super::{CqlType, number};

impl CqlType {
    /// cqlsh sorts sets and maps again, and Python does not always agree with Cassandra: it takes a
    /// UUID as a number, an address as text, and one set as less than another if it is a subset.
    pub fn parts_in_python_order<'a>(&self, value: &'a [u8]) -> Vec<Option<&'a [u8]>> {
        let parts = self.all_parts(value);
        let (width, key) = match self {
            Self::Set { element, .. } => (1, element),
            Self::Map { key, .. } => (2, key),
            _ => return parts,
        };
        let order = |a: &[Option<&[u8]>], b: &[Option<&[u8]>]| key.python_order(a[0], b[0]);
        let mut entries: Vec<_> = parts.chunks_exact(width).collect();
        if key.is_native() && !matches!(**key, Self::Float | Self::Double) {
            entries.sort_by(|a, b| order(a, b).ok().flatten().unwrap_or(Ordering::Equal));
        } else if width == 1 {
            build_set(&mut entries, &order);
            // To Python, 0 and -0 are one element.
            entries.dedup_by(|later, earlier| order(earlier, later) == Ok(Some(Ordering::Equal)));
        } else {
            let by_value = |a: &[Option<&[u8]>], b: &[Option<&[u8]>]| {
                self.part_type(1).map(|ty| ty.python_order(a[1], b[1]))
            };
            partial_sort(&mut entries, &|a, b| match order(a, b) {
                Ok(Some(Ordering::Equal)) => by_value(a, b) == Some(Ok(Some(Ordering::Less))),
                order => order == Ok(Some(Ordering::Less)),
            });
        }
        entries.concat()
    }

    fn python_order(&self, a: Option<&[u8]>, b: Option<&[u8]>) -> PythonOrder {
        let (Some(a), Some(b)) = (a, b) else {
            return if a == b { Ok(Some(Ordering::Equal)) } else { Err(TypeError) };
        };
        Ok(match self {
            Self::Uuid | Self::Timeuuid => Some(a.cmp(b)),
            Self::Float | Self::Double if !a.is_empty() && !b.is_empty() => {
                number::floating(a).partial_cmp(&number::floating(b))
            }
            Self::Inet => {
                let (mut a_text, mut b_text) = (String::new(), String::new());
                self.print(a, &mut a_text);
                self.print(b, &mut b_text);
                Some(a_text.cmp(&b_text))
            }
            // A set looks for an element by bisection, which a NaN can lead astray.
            Self::Set { element, .. } => {
                let (a, b) = (self.parts_in_python_order(a), self.parts_in_python_order(b));
                let order = |a, b| element.python_order(a, b);
                let is_same = |a, b| order(a, b) == Ok(Some(Ordering::Equal));
                let is_in_b = |own| b.get(place_in_set(&b, own, &order)).is_some_and(|&at| is_same(at, own));
                let shared = a.iter().filter(|&&own| is_in_b(own)).count();
                let is_equal = a.len() == b.len() && a.iter().zip(&b).all(|(&a, &b)| is_same(a, b));
                (is_equal || shared == a.len().min(b.len())).then(|| a.len().cmp(&b.len()))
            }
            Self::Map { .. } if a != b => return Err(TypeError),
            Self::List { .. } | Self::Tuple(_) | Self::User { .. } => {
                let (a, b) = (self.all_parts(a), self.all_parts(b));
                let pairs = a.iter().zip(&b).enumerate();
                let mut orders =
                    pairs.filter_map(|(index, (a, b))| Some(self.part_type(index)?.python_order(*a, *b)));
                let first = orders.find(|order| *order != Ok(Some(Ordering::Equal)));
                return first.unwrap_or(Ok(Some(a.len().cmp(&b.len()))));
            }
            _ => Some(self.compare(a, b)),
        })
    }
}

/// Python refuses to compare a null with a value, or two maps. Two sets may have no order.
type PythonOrder = Result<Option<Ordering>, TypeError>;

#[derive(PartialEq)]
struct TypeError;

/// The driver finds an element's place by bisection, or by a scan once a comparison fails.
fn place_in_set<T: Copy>(items: &[T], new: T, order: &dyn Fn(T, T) -> PythonOrder) -> usize {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = usize::midpoint(low, high);
        (low, high) = match order(items[middle], new) {
            Ok(Some(Ordering::Less)) => (middle + 1, high),
            Ok(_) => (low, middle),
            Err(TypeError) => {
                let mut compared = false;
                let stops = |&earlier: &T| match order(earlier, new) {
                    Ok(Some(Ordering::Equal | Ordering::Greater)) => true,
                    Ok(_) => {
                        compared = true;
                        false
                    }
                    Err(TypeError) => compared,
                };
                return items[..high].iter().position(stops).unwrap_or(high);
            }
        };
    }
    low
}

fn build_set<T: Copy>(items: &mut [T], order: &dyn Fn(T, T) -> PythonOrder) {
    for next in 1..items.len() {
        let low = place_in_set(&items[..next], items[next], order);
        // Of two equal elements the first stays in front.
        let is_repeat = low < next && order(items[low], items[next]) == Ok(Some(Ordering::Equal));
        items[low + usize::from(is_repeat)..=next].rotate_right(1);
    }
}

/// Where the order is partial, the result depends on the steps that Python takes to sort a map's keys.
/// It keeps the run that is in order, and inserts the rest.
fn partial_sort<T: Copy>(items: &mut [T], less: &dyn Fn(T, T) -> bool) {
    let [first, second, ..] = *items else { return };
    let descending = less(second, first);
    let run = 1 + items.windows(2).take_while(|pair| less(pair[1], pair[0]) == descending).count();
    if descending {
        items[..run].reverse();
    }
    for next in run..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = usize::midpoint(low, high);
            (low, high) = if less(items[next], items[middle]) { (low, middle) } else { (middle + 1, high) };
        }
        items[low..=next].rotate_right(1);
    }
}
