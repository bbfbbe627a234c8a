//! One statement on its way through the cluster: its request, its retry, and its further pages.

use super::retry::Decision;
use super::{Driver, Remarks};
use crate::cluster::{Answer, Cost, Cursor, Failure, Operation, Page, Request, Response, Ticket, World};
use crate::data::IndexFault;
use crate::error::Result;
use crate::protocol::{ClusterEvent, Consistency, NodeId};
use crate::query::{ResultBuilder, ResultSet, SelectPlan, Source};

/// Even without paging, rows are fetched so many at a time, or a large table would fill the memory.
const LARGEST_FETCH: u32 = 250_000;

#[derive(Clone)]
pub struct Exchange {
    pub ticket: Ticket,
    pub coordinator: NodeId,
    pub cost: Cost,
    /// The `[applied]` row, or all the rows of a SELECT, once it is over.
    pub rows: Option<ResultSet>,
    /// For a write: the replicas that had acknowledged when the coordinator answered.
    pub acknowledged: u32,
    pub pages: u32,
    request: Request,
    retried: bool,
    builder: Option<Box<ResultBuilder>>,
}

impl Exchange {
    pub fn start(request: Request, driver: &mut Driver, world: &mut World) -> Result<Self> {
        let coordinator = driver.route(&request.operation, world)?;
        let ticket = world.submit(coordinator, request.clone());
        let cost = Cost::default();
        Ok(Self {
            ticket,
            coordinator,
            cost,
            rows: None,
            acknowledged: 0,
            pages: 0,
            request,
            retried: false,
            builder: None,
        })
    }

    pub fn select(plan: SelectPlan, driver: &mut Driver, world: &mut World) -> Result<Self> {
        let cursor = match plan.source {
            Source::Keys(keys) => Cursor::Keys { keys: keys.into(), next: 0, after: None },
            Source::Range(range) => Cursor::Range { range, after: None },
        };
        // Cassandra reads the keys of an IN side by side only when the result needs no paging.
        let (wanted, page) = (plan.builder.wanted(), driver.page_size.unwrap_or(u32::MAX));
        let operation = Operation::Select {
            command: plan.command,
            cursor: Box::new(cursor),
            limit: wanted.min(page).min(LARGEST_FETCH),
            parallel: wanted <= page,
        };
        let request = Request { level: plan.consistency, ..driver.request(operation) };
        Ok(Self { builder: Some(plan.builder), ..Self::start(request, driver, world)? })
    }

    pub fn level(&self) -> Consistency {
        self.request.level
    }

    /// Takes the answer to the latest request. Returns whether the exchange is over.
    pub fn receive(
        &mut self,
        answer: Answer,
        driver: &mut Driver,
        world: &mut World,
        remarks: &mut Remarks,
    ) -> Result<bool> {
        match answer {
            Ok(Response::Page(page)) => return self.turn_page(*page, driver, world, remarks),
            Ok(Response::Applied(row)) => self.rows = Some(*row),
            Ok(Response::Written(replicas)) => self.acknowledged = replicas,
            Ok(_) => {}
            Err(failure) => return self.recover(*failure, driver, world, remarks),
        }
        Ok(true)
    }

    fn turn_page(
        &mut self,
        mut page: Page,
        driver: &Driver,
        world: &mut World,
        remarks: &mut Remarks,
    ) -> Result<bool> {
        self.pages += 1;
        remarks.warnings.append(&mut page.cost.warnings);
        if let Some(fault) = page.cost.index_fault.filter(|_| self.cost.index_fault.is_none()) {
            let why = match fault {
                IndexFault::Misnumbered => {
                    "An index that is added beside another storage-attached one misnumbers the rows of a \
                     file with expired rows or deleted static values. nodetool compact puts it right."
                }
                IndexFault::SkippedStatic => {
                    "A legacy index on a static column finds nothing when the query names a partition and \
                     skips its first rows, as a second page does. A storage-attached index has no such fault."
                }
                IndexFault::DeadEntry => {
                    "A legacy index on a key column forgets a row when the TTL of its INSERT ends, even if \
                     other cells live on, and ignores a write older than one it has forgotten."
                }
            };
            remarks.notes.push(format!("Rows are missing here, as in Cassandra 5.0.9. {why}"));
        }
        self.cost.add(page.cost);
        let Some(mut builder) = self.builder.take() else { return Ok(true) };
        page.partitions.iter().try_for_each(|partition| builder.push(partition))?;
        if builder.gives_up() && !page.rest.is_exhausted() {
            remarks.notes.push(
                "Rows may be missing here, as in Cassandra 5.0.9. The replica counted a row that the \
                 coordinator then filtered out, and the short page was taken for the last."
                    .to_owned(),
            );
        }
        if page.rest.is_exhausted() || builder.wanted() == 0 {
            self.rows = Some(builder.finish()?);
            return Ok(true);
        }
        if let Operation::Select { cursor, limit, .. } = &mut self.request.operation {
            (**cursor, *limit) =
                (page.rest, builder.wanted().min(driver.page_size.unwrap_or(u32::MAX)).min(LARGEST_FETCH));
        }
        self.builder = Some(builder);
        self.ticket = world.submit(self.coordinator, self.request.clone());
        Ok(false)
    }

    fn recover(
        &mut self,
        failure: Failure,
        driver: &mut Driver,
        world: &mut World,
        remarks: &mut Remarks,
    ) -> Result<bool> {
        // A request that no node took, or a read, is safe to send to another node under any policy.
        let is_read = matches!(self.request.operation, Operation::Select { .. });
        let decision = match failure {
            Failure::Unreachable(_) => Decision::RetryElsewhere,
            Failure::ConnectionLost(_) if is_read => Decision::RetryElsewhere,
            _ if std::mem::replace(&mut self.retried, true) => Decision::Fail,
            _ => driver.retry.decide(&failure),
        };
        let asked = self.request.level;
        match decision {
            Decision::Fail => return Err(failure.into_error()),
            Decision::Ignore => {
                remarks.notes.push(format!(
                    "The write timed out at {asked}. The downgrading policy reports success because one replica has it."
                ));
                return Ok(true);
            }
            Decision::Retry(level) => self.request.level = level,
            Decision::RetryElsewhere => match driver.route(&self.request.operation, world) {
                Ok(other) if other != self.coordinator => self.coordinator = other,
                _ => return Err(failure.into_error()),
            },
        }
        let (coordinator, level) = (self.coordinator, self.request.level);
        if level != asked {
            remarks.notes.push(format!(
                "{asked} could not be met, so the driver tried again at {level}. The guarantees of {asked} do not hold."
            ));
        }
        world.emit(|_| ClusterEvent::Retried { coordinator, level, lowered: level != asked });
        self.ticket = world.submit(coordinator, self.request.clone());
        Ok(false)
    }
}
