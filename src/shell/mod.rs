//! The console language: CQL, cqlsh's own commands, `nodetool`, the SSTable tools, and `sim` for
//! what only a simulator can do. The page, scripts and tests all speak it through a [`Session`].

mod arguments;
pub mod complete;
pub mod copy;
mod cqlsh;
mod export;
pub mod files;
mod help;
mod layout;
mod nodetool;
mod print;
mod result;
pub mod script;
mod session;
mod sim;
mod statement;
pub mod storage;
mod subshell;
mod system;
mod trace;

pub use crate::schema::sample;
pub use arguments::node_named;
pub use help::command_phrases;
pub use layout::columns;
pub use nodetool::Tool;
pub use print::{json_array, print_rows, shortened};
pub use result::CommandResult;
pub use session::{Notice, Options, Session};
pub use sim::{is_fault, lab_report, table_named};
