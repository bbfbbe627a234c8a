//! A console attached to a cluster. It moves one tick at a time, so that a caller can pace it.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::files::Disk;
use super::script::{Command, Dialect, Script};
use super::sim::{Load, Notebook};
use super::subshell::Subshells;
use super::system::{self, Visit};
use super::trace::Trace;
use super::{CommandResult, copy, cqlsh, nodetool, sim, statement};
use crate::Bytes;
use crate::client::{Driver, Exchange};
use crate::cluster::{Answer, Design, Room, Ticket, World};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{ClusterEvent, ErrorKind, Event, TableName, Timestamp};
use crate::schema::TableId;
use crate::settings::Settings;

/// The labels of the commands that add data. A bulk load is stopped as it runs.
const GROWING: &str = "insert update batch execute add upload import refresh repair rebuild snapshot";

#[derive(Clone, Debug)]
pub struct Options {
    pub design: Design,
    pub settings: Settings,
    pub seed: u64,
    pub start: Timestamp,
}

impl Default for Options {
    /// Three nodes, at the first moment of 2027 in UTC.
    fn default() -> Self {
        let start = Timestamp(1_798_761_600_000_000);
        Self { design: Design::with_nodes(3), settings: Settings::default(), seed: 1, start }
    }
}

impl Options {
    pub fn with_nodes(nodes: u32) -> Self {
        Self { design: Design::with_nodes(nodes), ..Self::default() }
    }
}

#[derive(Clone)]
pub enum Notice {
    Finished(Box<CommandResult>),
    Cleared,
    Download(String, Vec<u8>),
}

/// What a command that has started still waits for.
#[derive(Clone)]
pub(super) enum Work {
    Done,
    /// For the flushes, compactions and messages that it set off.
    Settling,
    Waiting {
        from: Timestamp,
        until: Timestamp,
    },
    Exchange(Box<Exchange>),
    Load(Box<Load>),
    Copy(copy::Job),
    /// A repair or a change to the ring, and the same to do on further nodes.
    Operation(Box<nodetool::Operation>),
}

#[derive(Clone)]
struct Running {
    result: Box<CommandResult>,
    work: Work,
}

#[derive(Clone)]
pub struct Session {
    pub world: World,
    pub driver: Driver,
    /// Files that the user gave or saved, by name.
    pub files: BTreeMap<String, Bytes>,
    /// Whether ticks leave events for [`Session::take_events`].
    pub watched: bool,
    /// What has happened since the caller last emptied this.
    pub notices: VecDeque<Notice>,
    /// The command that the last tick started, with the keyspace then in use.
    pub just_started: Option<(Command, Option<String>)>,
    /// The table that was last created or used.
    pub table: Option<TableName>,
    pub(super) disk: Option<Rc<dyn Disk>>,
    pub(super) seed: u64,
    /// What `sim cluster` starts from. A saved playground keeps those of the release that began it.
    pub(super) stock: Rc<Settings>,
    pub(super) expanded: bool,
    pub(super) trace: Option<Trace>,
    /// How many of the next statements `sim parallel` sends at once.
    pub(super) together: u32,
    /// How many rows `sim load` has generated for each table.
    pub(super) loaded: BTreeMap<TableId, u64>,
    /// The text of each statement of `sim prepare`.
    pub(super) prepared: BTreeMap<String, String>,
    pub(super) notebook: Notebook,
    /// What `sim again` runs.
    pub(super) last_select: Option<Command>,
    /// The innermost `SOURCE` last.
    pub(super) scripts: Vec<Script>,
    pub(super) subshells: Subshells,
    pub(super) visit: Visit,
    running: VecDeque<Running>,
    commands: u32,
    room: Room,
}

impl Session {
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self {
            stock: Rc::new(options.settings.clone()),
            world: World::new(&options.design, options.settings, options.start, options.seed)?,
            driver: Driver::new(options.seed),
            files: BTreeMap::new(),
            watched: false,
            notices: VecDeque::new(),
            just_started: None,
            table: None,
            disk: None,
            seed: options.seed,
            expanded: false,
            trace: None,
            together: 0,
            loaded: BTreeMap::new(),
            prepared: BTreeMap::new(),
            notebook: Notebook::default(),
            last_select: None,
            scripts: Vec::new(),
            subshells: Subshells::default(),
            visit: Visit::default(),
            running: VecDeque::new(),
            commands: 0,
            room: Room::default(),
        })
    }

    /// Runs console text flat out.
    pub fn run(&mut self, text: &str) -> Vec<CommandResult> {
        self.results(text).collect()
    }

    /// Runs console text as its results are taken.
    pub fn results(&mut self, text: &str) -> impl Iterator<Item = CommandResult> {
        self.enqueue(text);
        std::iter::from_fn(move || {
            loop {
                match self.notices.pop_front() {
                    Some(Notice::Finished(result)) => return Some(*result),
                    Some(_) => {}
                    None if self.tick() => {}
                    // The text ended in the middle of `sim parallel`.
                    None if !self.running.is_empty() => self.together = 0,
                    None => return None,
                }
            }
        })
    }

    /// Its commands start before any others that wait.
    pub fn enqueue(&mut self, text: &str) {
        self.scripts.extend(Some(Script::new(text)).filter(|script| !script.is_finished()));
    }

    /// How many commands have started.
    pub fn commands(&self) -> u32 {
        self.commands
    }

    pub fn running(&self) -> Option<u32> {
        self.running.front().map(|running| running.result.number)
    }

    /// Whether the next command would have to wait.
    fn is_occupied(&self) -> bool {
        if self.running.is_empty() { !self.world.is_settled() } else { self.together == 0 }
    }

    /// Whether [`Session::tick`] has anything to do.
    pub fn is_busy(&self) -> bool {
        self.is_occupied() || !self.scripts.is_empty()
    }

    /// Whether the next tick starts a command of a script that is already open.
    pub fn is_about_to_start(&self) -> bool {
        !self.is_occupied() && !self.scripts.is_empty()
    }

    /// Rows written and rows to write, while a bulk load runs.
    pub fn progress(&self) -> Option<(u64, u64)> {
        match &self.running.front()?.work {
            Work::Load(load) => Some(load.progress()),
            Work::Copy(job) => Some(job.progress()),
            _ => None,
        }
    }

    /// Starts the next command, or moves the cluster on by one event. Returns false when idle.
    pub fn tick(&mut self) -> bool {
        self.open_tick();
        self.room.tick(&self.world);
        if self.is_occupied() {
            // Most ticks move a statement's messages, and only wait for its answer.
            let awaits_answer = matches!(self.running.front(), Some(Running { work: Work::Exchange(_), .. }));
            if !(awaits_answer && self.world.tick()) {
                self.advance();
            }
        } else if let Some(command) = self.next_command() {
            self.start(command);
        } else {
            return false;
        }
        self.collect();
        true
    }

    /// Handles one timer that is due by `time` on an idle cluster. With none, moves the clock there.
    pub fn idle(&mut self, time: Timestamp) -> bool {
        self.open_tick();
        self.world.idle_until(time);
        let ticked = self.world.next_due().is_some_and(|due| due <= time) && self.world.tick();
        self.collect();
        ticked
    }

    /// Runs one command at once, whatever else is going on. It must be one that needs no waiting.
    pub fn interrupt(&mut self, text: &str) {
        self.open_tick();
        let Some(command) = Script::new(text).next() else { return };
        let Running { result, .. } = self.begin(command);
        self.collect();
        self.notices.push_back(Notice::Finished(result));
    }

    /// What the last tick did, if it was watched.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.world.events.take().unwrap_or_default()
    }

    /// Gives up on every running command, and forgets those that wait.
    pub(super) fn cancel(&mut self) {
        self.scripts.clear();
        self.together = 0;
        for Running { result, work } in
            self.running.iter_mut().filter(|each| !matches!(each.work, Work::Done))
        {
            let done = match std::mem::replace(work, Work::Done) {
                Work::Load(load) => format!("The {} rows written so far stay.", load.progress().0),
                Work::Copy(job) => format!("The {} rows written so far stay.", job.progress().0),
                _ => "What it has done so far stays.".to_owned(),
            };
            result.error = Some(Error::shell("Cancelled").hint(done));
        }
    }

    /// Forgets all commands that run or wait, without a word, and stops watching.
    pub fn abandon(&mut self) {
        self.cancel();
        self.running.clear();
        self.close_subshells(&mut Vec::new());
        self.notices.clear();
        (self.watched, self.trace) = (false, None);
    }

    fn open_tick(&mut self) {
        self.just_started = None;
        let wanted = (self.watched || self.trace.is_some()) && self.progress().is_none();
        if wanted || self.world.events.is_some() {
            self.world.events = wanted.then(Vec::new);
        }
    }

    fn next_command(&mut self) -> Option<Command> {
        let command = self.scripts.last_mut()?.next();
        self.scripts.pop_if(|script| script.is_finished());
        command
    }

    #[inline(never)]
    fn start(&mut self, command: Command) {
        self.together = self.together.saturating_sub(1);
        let running = self.begin(command);
        self.running.push_back(running);
    }

    fn begin(&mut self, command: Command) -> Running {
        if self.running.is_empty() {
            self.notebook.close_lap(&mut self.world);
        }
        if self.watched || self.is_in_subshell() {
            self.just_started = Some((command.clone(), self.driver.keyspace.clone()));
        }
        let mut result = Box::new(CommandResult::new(command.clone(), self.commands, self.expanded));
        self.commands += 1;
        let work = self.execute(&command, &mut result).unwrap_or_else(|error| {
            result.error = Some(error);
            Work::Done
        });
        result.remarks.notes.extend_from_slice(command.notes());
        Running { result, work }
    }

    pub(super) fn execute(&mut self, command: &Command, result: &mut CommandResult) -> Result<Work> {
        let text = command.text();
        limits::COMMAND.check(text.len())?;
        if self.room.is_full && GROWING.split(' ').any(|label| label == command.label()) {
            return Err(Room::refusal());
        }
        match command.dialect {
            Dialect::Cql | Dialect::Describe => statement::start(self, &crate::cql::parse(text)?, result),
            Dialect::Sim if command.label() == "execute" => sim::execute(self, text, result),
            _ if !self.running.is_empty() && !sim::is_fault(text) => Err(Error::shell(
                "Only CQL statements and faults can be among those that `sim parallel` sends",
            )),
            Dialect::Printed => Ok(Work::Done),
            Dialect::Cqlsh => cqlsh::run(self, command, result),
            _ if let Some(refusal) = crate::cql::curly::refusal(text, false) => Err(refusal),
            Dialect::System => system::run(self, command, result),
            Dialect::Nodetool | Dialect::SstableTool
                if self.visit.terminal.is_some() || command.host().is_some() =>
            {
                system::run(self, command, result)
            }
            Dialect::Nodetool | Dialect::SstableTool => nodetool::run(self, command, result),
            Dialect::Sim => sim::run(self, text, result),
        }
    }

    /// Moves the cluster on for the oldest running command.
    #[inline(never)]
    fn advance(&mut self) {
        if self.room.is_full
            && let Some(Running { result, work }) = self.running.front_mut()
            && matches!(work, Work::Load(_) | Work::Copy(copy::Job::Import(_)))
        {
            return conclude(Err(Room::refusal()), result, work);
        }
        if let Some(mut running) = self.running.pop_front_if(|running| matches!(running.work, Work::Copy(_)))
        {
            if let Work::Copy(job) = &mut running.work {
                conclude(job.advance(self, &mut running.result), &mut running.result, &mut running.work);
            }
            return self.running.push_front(running);
        }
        let Some(Running { result, work }) = self.running.front_mut() else {
            self.world.tick();
            return;
        };
        let progress = match work {
            Work::Waiting { from, until } if self.world.next_due().is_none_or(|due| due > *until) => {
                self.world.idle_until(*until);
                self.world.emit(|_| ClusterEvent::ClockJumped { micros: until.0 - from.0 });
                Ok(true)
            }
            Work::Load(load) => load.advance(&mut self.driver, &mut self.world, result),
            _ if self.world.tick() => Ok(false),
            _ => {
                Err(Error::new(ErrorKind::Internal, "The command waits for something that will never happen"))
            }
        };
        conclude(progress, result, work);
    }

    /// Hands out the answers that have reached the client, and reports the commands that are over.
    #[inline]
    fn collect(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.record(&self.world);
        }
        let may_be_over = |running: &Running| matches!(running.work, Work::Done | Work::Settling);
        if self.world.has_answer() || self.running.front().is_some_and(may_be_over) {
            self.hand_out();
        }
    }

    #[inline(never)]
    fn hand_out(&mut self) {
        while let Some((ticket, answer)) = self.world.take_answer() {
            self.deliver(ticket, answer);
        }
        let settled = self.world.is_settled();
        let is_over = |running: &mut Running| {
            matches!(running.work, Work::Done) || (settled && matches!(running.work, Work::Settling))
        };
        while let Some(mut running) = self.running.pop_front_if(is_over) {
            if let Some(trace) = &mut self.trace {
                trace.finish(&mut running.result, &self.world);
            }
            if self.running.is_empty() {
                self.close_subshells(&mut running.result.remarks.notes);
            }
            self.notices.push_back(Notice::Finished(running.result));
        }
    }

    fn deliver(&mut self, ticket: Ticket, answer: Answer) {
        let (driver, world) = (&mut self.driver, &mut self.world);
        for Running { result, work } in &mut self.running {
            let progress = match work {
                Work::Exchange(exchange) if exchange.ticket == ticket => {
                    statement::receive(exchange, answer, driver, world, result)
                }
                Work::Load(load) if load.awaits(ticket) => {
                    return load.receive(ticket, answer, driver, world);
                }
                Work::Copy(job) if job.awaits(ticket) => return job.receive(ticket, answer, driver, world),
                Work::Operation(operation) if operation.ticket == ticket => {
                    operation.receive(answer, world, result)
                }
                _ => continue,
            };
            return conclude(progress, result, work);
        }
    }
}

/// `progress` says whether the command is over.
fn conclude(progress: Result<bool>, result: &mut CommandResult, work: &mut Work) {
    if !matches!(progress, Ok(false)) {
        result.error = progress.err();
        *work = Work::Done;
    }
}
