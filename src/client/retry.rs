//! What a driver does after a failure. Each policy retries a request at most once.

use crate::cluster::{Failure, WriteType};
use crate::protocol::Consistency;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RetryPolicy {
    Never,
    /// Retries only where it is safe and likely to help, and never changes the level.
    #[default]
    Default,
    /// Retries at whatever level the replicas that are left can meet.
    Downgrading,
}

pub enum Decision {
    Fail,
    Retry(Consistency),
    RetryElsewhere,
    /// Report success, because at least one replica has the write.
    Ignore,
}

impl RetryPolicy {
    pub(super) fn decide(self, failure: &Failure) -> Decision {
        let downgrading = self == Self::Downgrading;
        match *failure {
            _ if self == Self::Never => Decision::Fail,
            Failure::Unavailable { level, alive, .. } if downgrading && !level.is_serial() => {
                lowered_to(alive)
            }
            Failure::Unavailable { .. } => Decision::RetryElsewhere,
            Failure::ReadTimeout { level, .. } if level.is_serial() => Decision::Fail,
            Failure::ReadTimeout { received, needed, .. } if downgrading && received < needed => {
                lowered_to(received)
            }
            Failure::ReadTimeout { level, received, needed, data_present: false } if received >= needed => {
                Decision::Retry(level)
            }
            Failure::WriteTimeout { received, kind, .. } if downgrading => match kind {
                WriteType::Simple | WriteType::Batch if received > 0 => Decision::Ignore,
                WriteType::UnloggedBatch => lowered_to(received),
                _ => Self::Default.decide(failure),
            },
            Failure::WriteTimeout { kind: WriteType::BatchLog, .. } => Decision::RetryElsewhere,
            _ => Decision::Fail,
        }
    }
}

fn lowered_to(replicas: u32) -> Decision {
    match replicas {
        0 => Decision::Fail,
        1 => Decision::Retry(Consistency::One),
        2 => Decision::Retry(Consistency::Two),
        _ => Decision::Retry(Consistency::Three),
    }
}
