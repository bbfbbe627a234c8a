//! The ways that a request fails. They stay typed until the driver's retry policy has seen them.

use crate::error::Error;
use crate::protocol::{Consistency, ErrorKind, NodeId, plural};

#[derive(Clone, Debug)]
pub enum Failure {
    /// Refused before anything was sent.
    Unavailable {
        level: Consistency,
        needed: u32,
        alive: u32,
        factor: u32,
        datacenter: Option<String>,
    },
    /// No other node is up to hold a logged batch.
    NoBatchLog,
    WriteTimeout {
        level: Consistency,
        received: u32,
        needed: u32,
        kind: WriteType,
    },
    ReadTimeout {
        level: Consistency,
        received: u32,
        needed: u32,
        data_present: bool,
    },
    /// Replicas answered with errors, so the level cannot be met.
    ReadFailure {
        received: u32,
        failed: Vec<NodeId>,
        cause: Error,
    },
    /// Some replicas accepted the proposal, but not a quorum.
    CasWriteUnknown {
        accepted: u32,
    },
    Truncate(Box<Failure>),
    Refused(Error),
    /// The coordinator went down after it took the request.
    ConnectionLost(NodeId),
    /// The coordinator was down when the request reached it.
    Unreachable(NodeId),
    ClientTimeout(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteType {
    Simple,
    /// The batch log is written, so the batch will be applied in the end.
    Batch,
    UnloggedBatch,
    BatchLog,
    Counter,
    Cas {
        contentions: u32,
    },
}

impl From<Error> for Box<Failure> {
    fn from(error: Error) -> Self {
        Box::new(Failure::Refused(error))
    }
}

impl Failure {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Unavailable { .. } | Self::NoBatchLog => ErrorKind::Unavailable,
            Self::WriteTimeout { .. } => ErrorKind::WriteTimeout,
            Self::ReadTimeout { .. } => ErrorKind::ReadTimeout,
            Self::ReadFailure { .. } => ErrorKind::ReadFailure,
            Self::CasWriteUnknown { .. } => ErrorKind::CasWriteUnknown,
            Self::Truncate(_) => ErrorKind::TruncateError,
            Self::Refused(error) => error.kind,
            Self::ConnectionLost(_) | Self::Unreachable(_) => ErrorKind::NoHostAvailable,
            Self::ClientTimeout(_) => ErrorKind::OperationTimedOut,
        }
    }

    /// The same failure, with a write timeout relabelled as part of a larger write.
    #[must_use]
    pub fn as_part_of(mut self: Box<Self>, whole: WriteType) -> Box<Self> {
        if let Self::WriteTimeout { kind, .. } = &mut *self {
            *kind = whole;
        }
        self
    }

    pub fn into_error(self) -> Error {
        match self {
            Self::Refused(error) => error,
            _ => Error::new(self.kind(), self.message()).hint(self.hint()),
        }
    }

    fn message(&self) -> String {
        match self {
            Self::Unavailable { level, datacenter: Some(name), .. } => {
                format!("Cannot achieve consistency level {level} in DC {name}")
            }
            Self::Unavailable { level, .. } => format!("Cannot achieve consistency level {level}"),
            Self::WriteTimeout { received, needed, kind: WriteType::Cas { contentions }, .. } => format!(
                "CAS operation timed out: received {received} of {needed} required responses after \
                 {contentions} contention retries"
            ),
            Self::WriteTimeout { received, .. } | Self::ReadTimeout { received, .. } => {
                format!("Operation timed out - received only {received} responses.")
            }
            Self::ReadFailure { received, failed, .. } => {
                let reason =
                    |node: &NodeId| format!("READ_TOO_MANY_TOMBSTONES from /{}:7000", node.address());
                let reasons = failed.iter().map(reason).collect::<Vec<_>>().join(", ");
                format!(
                    "Operation failed - received {received} responses and {} failures: {reasons}",
                    failed.len()
                )
            }
            Self::NoBatchLog => {
                "Cannot achieve consistency level TWO for batchlog in local DC, required:2, available:0"
                    .to_owned()
            }
            Self::CasWriteUnknown { accepted } => {
                format!("CAS operation result is unknown - proposal accepted by {accepted} but not a quorum.")
            }
            Self::Truncate(cause) => format!("Error during truncate: {}", cause.message()),
            Self::Refused(error) => error.message.clone(),
            Self::ConnectionLost(node) => format!("Connection to {}:9042 was closed", node.address()),
            Self::Unreachable(node) => format!("Unable to connect to {}:9042", node.address()),
            Self::ClientTimeout(node) => format!("Client request timeout, last host {}:9042", node.address()),
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unavailable { level, needed, alive, factor, .. } => {
                let remedy = if needed > factor {
                    format!(
                        "The replication factor is only {factor}: raise it, or use a lower consistency level."
                    )
                } else if *factor == 1 {
                    "With a replication factor of 1, each partition has one node and no stand-in.".to_owned()
                } else {
                    "`nodetool status` shows the nodes; start one, or use a lower consistency level."
                        .to_owned()
                };
                let replicas = plural(u64::from(*needed), "replica");
                format!(
                    "{level} needs {replicas}, and the coordinator knows of {alive} up, so it did not try. {remedy}"
                )
            }
            Self::WriteTimeout { level, received, needed, kind } => {
                let outcome = match kind {
                    WriteType::Batch => "The batch log has the batch, so it will be applied in the end.",
                    WriteType::BatchLog => "The batch may or may not be applied later from the batch log.",
                    WriteType::Counter => "The counter may have changed, so a retry could count twice.",
                    WriteType::Cas { .. } => "Read at SERIAL to learn whether it was applied.",
                    WriteType::Simple | WriteType::UnloggedBatch => {
                        "Nothing is rolled back: replicas that took the write keep it, and hints spread it."
                    }
                };
                format!("{level} needs {needed}, and {received} answered in time. {outcome}")
            }
            Self::ReadTimeout { level, received, needed, .. } => format!(
                "{level} needs {needed}, and {received} answered in time. The coordinator believed that the \
                 others were up, but they are slow, cut off, or down and not yet detected."
            ),
            Self::ReadFailure { cause, .. } => {
                format!("{} {}", cause.message, cause.hint.as_deref().unwrap_or(""))
            }
            Self::NoBatchLog => {
                "A logged batch is first copied to other nodes, and none is up. An UNLOGGED batch needs none."
                    .to_owned()
            }
            Self::CasWriteUnknown { .. } => {
                "The next conditional write or SERIAL read of this partition may still complete it."
                    .to_owned()
            }
            Self::Truncate(_) => {
                "TRUNCATE needs every node of the cluster, whatever the consistency level.".to_owned()
            }
            Self::Refused(error) => error.hint.clone().unwrap_or_default(),
            Self::ConnectionLost(node) => format!(
                "The coordinator, {node}, went down before it answered. Replicas may have acted all the same."
            ),
            Self::Unreachable(node) => {
                format!("{node} is down. `sim start {node}` starts it; `sim coordinator auto` picks another.")
            }
            Self::ClientTimeout(_) => {
                "The request or its answer was lost on the way, and the client cannot tell which.".to_owned()
            }
        }
    }
}
