//! From a statement to a plan: what to read, what to write, and how to shape the answer.
//!
//! This is the coordinator's thinking, without its messages. [`plan`] checks a statement against the
//! schema and either refuses it, in Cassandra's words and order, or returns a [`Plan`] for the
//! cluster to carry out. Nothing here knows which nodes exist or whether they are up.
//!
//! Left out: permissions, and guardrails that a stock server has off.

mod advice;
mod analyzer;
mod compact;
mod consistency;
mod context;
pub mod ddl;
pub mod describe;
mod filter;
pub mod functions;
mod java;
pub mod lookup;
mod operand;
mod plan;
mod restrictions;
mod result;
mod search;
mod select;
pub mod selection;
pub mod system;
pub mod term;
pub mod views;
mod write;

pub use context::{ClusterInfo, Context, NodeInfo};
pub use plan::{Plan, SelectPlan, Source, WriteKind, WritePlan};
pub use result::{ResultColumn, ResultSet};
pub use select::ResultBuilder;
pub use write::ReadThenWrite;

use crate::cql::ast::Statement;
use crate::error::Result;

pub fn plan(statement: &Statement, cx: &mut Context) -> Result<Plan> {
    let plan = match statement {
        Statement::Define(definition) => ddl::plan(definition, cx),
        Statement::Describe(describe) => describe::plan(describe, cx),
        Statement::Select(select) => select::plan(select, cx),
        Statement::Modify(modification) => write::plan(modification, cx),
        Statement::Batch(batch) => write::plan_batch(batch, cx),
        Statement::Use(name) => lookup::keyspace_to_use(name, cx).map(Plan::Use),
        Statement::Truncate(name) => write::plan_truncate(name, cx),
    }?;
    cx.check_calls().map(|()| plan)
}
