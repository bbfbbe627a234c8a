//! What happens inside one node's storage engine, and what it holds.
//!
//! Every reason prints as a clause that a caption or a tooltip can use as it is. Every list is
//! bounded, and has a count beside it if it may have been cut short.

mod event;
mod reason;
mod version;
mod view;

pub use event::*;
pub use reason::*;
pub use version::*;
pub use view::*;

/// A number of bytes as `nodetool` prints it, such as "94 bytes" or "1.5 KiB".
pub fn size_words(bytes: u64) -> String {
    let units = [(1 << 40, "TiB"), (1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let Some((size, unit)) = units.into_iter().find(|(size, _)| bytes >= *size) else {
        return format!("{bytes} bytes");
    };
    let hundredths = (u128::from(bytes) * 100 + u128::from(size) / 2) / u128::from(size);
    let number = format!("{}.{:02}", hundredths / 100, hundredths % 100);
    format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.'))
}
