//! From a statement to a plan: what to read, what to write, and how to shape the answer.
//!
//! This is the coordinator's thinking, without its messages. [`plan`] checks a statement against the
//! schema and either refuses it, in Cassandra's words and order, or returns a [`Plan`] for the
//! cluster to carry out. Nothing here knows which nodes exist or whether they are up.
//!
//! Left out: permissions, guardrails that a stock server has off, and the files of an index. An
//! index decides which queries are allowed, and the rows are then found by filtering.

mod context;
pub mod ddl;
pub mod describe;
pub mod functions;
pub mod lookup;
mod plan;
mod result;
pub mod selection;
pub mod system;
pub mod term;

pub use context::{ClusterInfo, Context, NodeInfo};
pub use plan::{Plan, ReadThenWrite, SelectPlan, Source, WriteKind, WritePlan};
pub use result::{ResultBuilder, ResultColumn, ResultSet};

use crate::cql::ast::Statement;
use crate::error::{Error, Result};

pub fn plan(statement: &Statement, cx: &mut Context) -> Result<Plan> {
    match statement {
        Statement::Define(definition) => ddl::plan(definition, cx),
        Statement::Describe(describe) => describe::plan(describe, cx),
        Statement::Use(name) => lookup::keyspace_to_use(name, cx).map(Plan::Use),
        Statement::Truncate(name) => Ok(Plan::Truncate(cx.table(name)?.clone())),
        _ => Err(Error::not_simulated("This statement is not simulated")),
    }
}
