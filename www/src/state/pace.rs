//! The player: it decides when the engine advances, and by how much.

use ringlab_protocol::{ClusterEvent, Event, Pace, Playhead, Request, Status, Step};

use super::Effect;
use crate::inspector;

/// In percent, with their names.
pub const SPEEDS: [(u32, &str); 6] =
    [(25, "¼×"), (50, "½×"), (100, "1×"), (200, "2×"), (400, "4×"), (1600, "16×")];

pub const UNROLL_MILLIS: u32 = 1_100;
/// How often an idle cluster's clock catches up with the real one.
const IDLE_TICK_MILLIS: u32 = 500;
/// A longer gap between ticks means that the computer slept, and the cluster sleeps with it.
const LONGEST_TICK_MICROS: i64 = 5_000_000;

/// The step on screen. It stays there until the next one, after its animation has ended.
pub struct Playing {
    pub step: Step,
    /// Differs for each step shown: an element keyed by it starts its animation again.
    pub serial: u32,
    /// How long the step takes at the chosen speed.
    pub millis: u32,
}

impl Playing {
    pub fn cluster_events(&self) -> impl Iterator<Item = &ClusterEvent> {
        self.step.events.iter().filter_map(|event| match event {
            Event::Cluster(event) => Some(event),
            Event::Storage(..) => None,
        })
    }
}

/// What the user asked for, beyond playing or pausing.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Wish {
    #[default]
    Nothing,
    /// Finish all but the newest command, then show its first step.
    Hurry,
    Step,
    Skip,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Timer {
    #[default]
    Off,
    /// A step is being shown.
    Step,
    Idle,
    /// The idle timer rang after this many microseconds.
    Rang(i64),
}

pub struct Player {
    pub paused: bool,
    /// In percent.
    pub speed: u32,
    /// An idle cluster's clock does not follow the real one.
    pub clock_stopped: bool,
    hidden: bool,
    wish: Wish,
    timer: Timer,
    serial: u32,
    /// How many stretches of the ring a scan has played since the user last stepped in, up to three.
    stretches: u32,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            paused: false,
            speed: 100,
            clock_stopped: false,
            hidden: false,
            wish: Wish::Nothing,
            timer: Timer::Off,
            serial: 0,
            stretches: 0,
        }
    }
}

impl Player {
    /// Cuts short the step being shown.
    pub(super) fn wish(&mut self, wish: Wish) {
        self.wish = wish;
        self.stretches = 0;
        self.timer = Timer::Off;
    }

    pub(super) fn is_skipping(&self) -> bool {
        self.wish == Wish::Skip
    }

    pub(super) fn toggle_pause(&mut self) {
        self.paused = !self.paused;
        self.wish(Wish::Nothing);
    }

    pub(super) fn step(&mut self) {
        self.paused = true;
        self.wish(Wish::Step);
    }

    pub(super) fn set_hidden(&mut self, hidden: bool) {
        self.hidden = hidden;
        self.timer = Timer::Off;
    }

    /// A tick of the idle clock draws the whole page, which would make an unrolling ring stutter. The
    /// tick after the wait is that much longer.
    pub(super) fn wait_for_unrolling(&self, effects: &mut Vec<Effect>) {
        if self.timer == Timer::Idle {
            effects.push(Effect::Wake(UNROLL_MILLIS + IDLE_TICK_MILLIS));
        }
    }

    pub(super) fn woke(&mut self, micros: i64) {
        self.timer = match self.timer {
            Timer::Idle => Timer::Rang(micros.clamp(0, LONGEST_TICK_MICROS)),
            _ => Timer::Off,
        };
    }

    pub(super) fn show(&mut self, step: Step, effects: &mut Vec<Effect>) -> Playing {
        // A scan does the same for each stretch of the ring, so each goes by faster than the last.
        let has = |wanted: fn(&ClusterEvent) -> bool| {
            step.events.iter().any(|event| matches!(event, Event::Cluster(event) if wanted(event)))
        };
        if has(|event| matches!(event, ClusterEvent::Answered { .. })) {
            self.stretches = 0;
        }
        if has(|event| matches!(event, ClusterEvent::Scanning { .. })) {
            self.stretches = (self.stretches + 1).min(3);
        }
        let millis = step_millis(&step) * 100 / self.speed / self.stretches.pow(2).max(1);
        self.serial = self.serial.wrapping_add(1);
        if self.wish == Wish::Step {
            self.wish = Wish::Nothing;
        }
        self.timer = Timer::Step;
        effects.push(Effect::Wake(millis));
        Playing { step, serial: self.serial, millis }
    }

    /// How to advance now, if at all.
    pub(super) fn next(&mut self, playhead: &Playhead, effects: &mut Vec<Effect>) -> Option<Pace> {
        if playhead.status == Status::Seeking || self.wish == Wish::Hurry && playhead.backlog {
            return Some(Pace::Hurry);
        }
        let more = playhead.status == Status::Busy || playhead.in_past;
        match self.wish {
            Wish::Nothing => {}
            Wish::Skip if more => return Some(Pace::Skip),
            Wish::Hurry | Wish::Step if more => {
                self.wish = Wish::Step;
                return Some(Pace::Step);
            }
            _ => self.wish = Wish::Nothing,
        }
        match self.timer {
            _ if self.paused => None,
            Timer::Step => None,
            _ if more => Some(Pace::Step),
            _ if self.hidden || self.clock_stopped => None,
            Timer::Idle => None,
            Timer::Rang(micros) => {
                self.timer = Timer::Off;
                Some(Pace::Idle { micros })
            }
            Timer::Off => {
                self.timer = Timer::Idle;
                effects.push(Effect::Wake(IDLE_TICK_MILLIS));
                None
            }
        }
    }
}

pub(super) fn is_idle_tick(request: &Request) -> bool {
    matches!(request, Request::Advance(Pace::Idle { .. }))
}

/// Whether the step on screen no longer describes the frame that this request brings.
pub(super) fn leaves_step(request: &Request) -> bool {
    matches!(
        request,
        Request::Advance(Pace::Hurry | Pace::Skip)
            | Request::Scrub(_)
            | Request::Recover(_)
            | Request::Reset
            | Request::Back
            | Request::Seek { .. }
            | Request::Cancel
    )
}

/// A step lasts as long as its slowest picture needs.
fn step_millis(step: &Step) -> u32 {
    let millis = step.events.iter().map(|event| match event {
        Event::Storage(_, event) => inspector::event_millis(event),
        Event::Cluster(ClusterEvent::Hashed { .. }) => 2400,
        Event::Cluster(ClusterEvent::Walked { steps, .. }) => 900 + 500 * steps.len().min(8) as u32,
        Event::Cluster(ClusterEvent::Sent(_) | ClusterEvent::Delivered(_) | ClusterEvent::Counted(_)) => 1300,
        Event::Cluster(_) => 1700,
    });
    millis.max().unwrap_or(1300)
}
