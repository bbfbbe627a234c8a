//! Small changes to a sample, of the kinds that slips of the hand and damaged files make.

use std::ops::Range;

use ringlab::Rng;

/// Numbers at the edges of each size, and text that needs care. A space separates them.
const ODDITIES: &str = "0 1 -1 2 127 128 255 256 32768 65535 65536 2147483647 2147483648 -2147483648 4294967295 \
    4294967296 9223372036854775807 -9223372036854775808 18446744073709551615 99999999999999999999999 1e400 1e-400 \
    1e2147483647 1e-2147483648 -0.0 0.5 NaN -Infinity 0x 0x00 0xffffffff 0x7fffffff00 '' \"\" ' \" $$ null ? :a () [] {} \
    (( )) [[ {{ , ; . .. * % - -- /* // # \\ ` ``` \n \r\n \r \t \0 \u{a0} \u{feff} é İ ß 😀 \u{202e} “ ’ 0s 1us 36500d \
    1y 2147483647mo '0001-01-01' '9999-12-31' '+999999999-01-01' '24:00:00' 0B 16000000000GiB node1 node0 node129 all";

pub fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[below(items.len(), rng)]
}

pub fn below(end: usize, rng: &mut Rng) -> usize {
    rng.u32(..end.max(1) as u32) as usize
}

fn stretch(bytes: &[u8], longest: usize, rng: &mut Rng) -> Range<usize> {
    let start = below(bytes.len(), rng);
    start..bytes.len().min(start + 1 + below(longest, rng))
}

/// A stretch that is widened to whole words.
fn words(bytes: &[u8], longest: usize, rng: &mut Rng) -> Range<usize> {
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || **byte >= 0x80;
    let Range { start, end } = stretch(bytes, longest, rng);
    let widen = |at: usize| bytes.get(at).is_some_and(|byte| is_word(&byte));
    let before = if widen(start) { bytes[..start].iter().rev().take_while(is_word).count() } else { 0 };
    let after =
        if widen(end.saturating_sub(1)) { bytes[end..].iter().take_while(is_word).count() } else { 0 };
    start - before..end + after
}

/// The first run of digits from a random place on.
fn number(bytes: &[u8], rng: &mut Rng) -> Option<Range<usize>> {
    let from = below(bytes.len(), rng);
    let start = from + bytes[from..].iter().position(u8::is_ascii_digit)?;
    Some(start..start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// One change to a text. `other` lends words.
pub fn text(bytes: &mut Vec<u8>, other: &[u8], rng: &mut Rng) {
    let oddities: Vec<&str> = ODDITIES.split(' ').collect();
    let word = words(bytes, 1, rng);
    let (place, new) = match rng.u32(..12) {
        0..3 => (number(bytes, rng).unwrap_or(word), pick(&oddities[..28], rng).as_bytes().to_vec()),
        3 | 4 => (word, pick(&oddities, rng).as_bytes().to_vec()),
        5 => (word.start..word.start, pick(&oddities, rng).as_bytes().to_vec()),
        6 => (word, other[words(other, 1, rng)].to_vec()),
        7 => (word, bytes[words(bytes, 1, rng)].to_vec()),
        8 => (words(bytes, 20, rng), other[words(other, 40, rng)].to_vec()),
        9 => (words(bytes, 12, rng), Vec::new()),
        10 => {
            let repeated = words(bytes, 12, rng);
            let times = (*pick(&[2, 3, 40, 120, 3_000], rng)).min(100_000 / repeated.len().max(1));
            (repeated.clone(), bytes[repeated].repeat(times))
        }
        _ => (word.start..bytes.len(), Vec::new()),
    };
    bytes.splice(place, new);
}

/// One change to a binary file. Most keep its length, and so the frames around the change.
pub fn binary(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let place = stretch(bytes, 9, rng);
    let edge = *pick(&[0, 1, 2, 0x7f, 0x80, 0xfe, 0xff], rng);
    let first = place.start..bytes.len().min(place.start + 1);
    match rng.u32(..10) {
        0..3 => bytes[first].iter_mut().for_each(|byte| *byte ^= 1 << rng.u32(..8)),
        3..5 => bytes[first].fill(edge),
        5 => bytes[first].iter_mut().for_each(|byte| *byte = byte.wrapping_add(*pick(&[1, 255], rng))),
        6 => bytes[place].fill(edge),
        7 => {
            let to = below(bytes.len() - place.len(), rng);
            bytes.copy_within(place, to);
        }
        8 => drop(bytes.drain(place)),
        _ => drop(bytes.splice(first, vec![edge; place.len()])),
    }
}
