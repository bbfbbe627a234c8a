//! CQL's syntax.

pub mod ast;
mod words;

pub use words::quote_name;
