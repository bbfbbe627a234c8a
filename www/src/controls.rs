//! The bottom bar: the player's buttons, the timeline of commands, and the clock.

use ringlab_protocol::{PARTS_PER_COMMAND, Playhead, plural};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::icon::{self, icon};
use crate::keep;
use crate::state::{Action, Keep, Mark, Panel, SPEEDS, State};
use crate::widgets::{Dispatch, button, picker, thousands};

/// The most stops that the timeline holds. Going to the first brings earlier ones into view.
const STOPS: usize = 12;
/// How many of them are kept for the future, when there is one.
const STOPS_AHEAD: usize = 3;

/// Eleven days is just past the default `gc_grace_seconds`.
const JUMPS: [(&str, &str); 4] =
    [("+1 hour", "1h"), ("+1 day", "1d"), ("+10 days", "10d"), ("+11 days", "11d")];

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    html! {
        <section class="controls" aria-label="Time">
            { keep::banner(state, dispatch) }
            <div class="control-row">
                { scrubber(state, dispatch) }
                { transport(state, dispatch) }
                { timeline(state, dispatch) }
                { futures(state, dispatch).unwrap_or_default() }
                <div class="clock-controls">
                    <span class="clock" role="timer" aria-label="Simulated clock, UTC">{ clock(&state.playhead) }</span>
                    for (label, wait) in JUMPS {
                        { button("button", None, label, Some(dispatch.run(format!("sim wait {wait}")))) }
                    }
                </div>
            </div>
        </section>
    }
}

fn transport(state: &State, dispatch: &Dispatch) -> Html {
    let when = |possible: bool, action| possible.then(|| dispatch.click(action));
    let more = state.is_busy() || state.playhead.in_past;
    let (picture, label) = if state.player.paused { (icon::PLAY, "Play") } else { (icon::PAUSE, "Pause") };
    let speed = SPEEDS.iter().position(|(percent, _)| *percent == state.player.speed).unwrap_or_default();
    let on_speed = dispatch.0.reform(|index: usize| Action::Speed(SPEEDS[index].0));
    html! {
        <div class="transport">
            { button("button", Some(icon::BACK), "Back", when(state.playhead.can_go_back, Action::Back)) }
            { button("button primary play", Some(picture), label, when(true, Action::TogglePause)) }
            { button("button", Some(icon::STEP), "Step", when(more, Action::Step)) }
            { button("button", Some(icon::SKIP), "Skip", when(more, Action::Skip)) }
            { picker("Speed", &SPEEDS.map(|(_, name)| name.to_owned()), speed, on_speed) }
        </div>
    }
}

/// A slider over all that has been played. Arrow keys move a step, and page keys a command.
fn scrubber(state: &State, dispatch: &Dispatch) -> Html {
    let Playhead { place, last_place, commands, in_past, .. } = state.playhead;
    let place = state.scrubbing_to().unwrap_or(place);
    let oninput = dispatch.0.reform(|event: InputEvent| {
        Action::Scrub(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u32)
    });
    let (dispatch, presenting) = (dispatch.clone(), state.keeping.presenting);
    let onkeydown = move |event: KeyboardEvent| {
        let action = match event.key().as_str() {
            "ArrowLeft" | "ArrowDown" => Action::Back,
            "ArrowRight" | "ArrowUp" => Action::Step,
            "PageUp" | "PageDown" if presenting => return,
            "PageDown" => Action::Seek(commands.saturating_sub(1)),
            "PageUp" if in_past => Action::Seek(commands + 1),
            _ => return,
        };
        event.prevent_default();
        dispatch.send(action);
    };
    let (last, thousandths) = (last_place.max(1), u64::from(place) * 1_000 / u64::from(last_place.max(1)));
    let words = format!("Command {commands} of {}", last_place / PARTS_PER_COMMAND);
    html! {
        <input type="range" class="scrubber" aria-label="Place in the history" aria-valuetext={words.clone()}
            title={words} max={last.to_string()} value={place.to_string()} style={format!("--played:{thousandths}")}
            {oninput} {onkeydown} />
    }
}

fn futures(state: &State, dispatch: &Dispatch) -> Option<Html> {
    let count = state.keeping.futures.len();
    let name = plural(count as u64, "abandoned future");
    (count > 0).then(|| {
        html! {
            <button type="button" class="button futures" aria-label={name.clone()} title={name}
                onclick={keep::click(dispatch, Keep::Show(Some(Panel::Futures)))}>
                { icon(keep::BRANCH) }{ count }
            </button>
        }
    })
}

fn timeline(state: &State, dispatch: &Dispatch) -> Html {
    let Playhead { commands, running, in_past, .. } = state.playhead;
    let marks = &state.transcript.marks;
    // At rest in the past, the playhead stands at the command that plays next.
    let here = running.or(in_past.then_some(commands));
    let reached = marks.partition_point(|mark| here.is_none_or(|here| mark.first <= here));
    let end = marks.len().min((reached + STOPS_AHEAD).max(STOPS));
    let stops = (end.saturating_sub(STOPS)..end).map(|index| {
        let current = here.is_some() && index + 1 == reached;
        stop(&marks[index], current, index >= reached, dispatch)
    });
    html! {
        <nav class="timeline" aria-label="Timeline of commands"><ol>
            { for stops }
            <li key="now" class={classes!("now", in_past.then_some("future"))}>
                <button type="button" aria-current={here.is_none().then_some("step")}
                    title="Go to the present" onclick={in_past.then(|| dispatch.click(Action::Present))}>
                    { "now" }
                </button>
            </li>
        </ol></nav>
    }
}

fn stop(mark: &Mark, current: bool, future: bool, dispatch: &Dispatch) -> Html {
    let label = match mark.count {
        1 => mark.label.clone(),
        count => format!("{} ×{}", mark.label, thousands(count.into())),
    };
    html! {
        <li key={mark.first} class={classes!(future.then_some("future"))}>
            <button type="button" aria-current={current.then_some("step")}
                title={format!("Go to just before {label}")} onclick={dispatch.click(Action::Seek(mark.first))}>
                { label }
            </button>
        </li>
    }
}

/// "day 3 · 10:04:12": whole days since the playground began, and the time of day.
fn clock(playhead: &Playhead) -> String {
    let now = playhead.now.seconds().0;
    let (day, second) = ((now - playhead.start.seconds().0) / 86_400, now.rem_euclid(86_400));
    format!("day {day} · {:02}:{:02}:{:02}", second / 3_600, second / 60 % 60, second % 60)
}
