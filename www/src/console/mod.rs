//! The console: the log of commands and outcomes, the buttons that type for you, and the editor.

mod banners;
mod entry;
mod highlight;
mod hooks;
mod input;
mod log;
mod results;

use ringlab_protocol::{Consistency, Frame};
use yew::prelude::*;

use crate::icon::{self, icon};
use crate::import::Files;
use crate::state::{Action, State};
use crate::widgets::{Dispatch, button, datacenters, members, picker};
pub use entry::command_text;
use entry::{EntryView, Progress};
pub use hooks::EditorHooks;
pub use input::EditorSlot;
use input::Input;
use log::Log;

/// The log holds this many commands. Earlier ones are reached through the timeline.
const ENTRIES_SHOWN: usize = 100;
/// In the past of a longer history, where each move of the scrubber draws them all afresh.
const ENTRIES_SCRUBBED: usize = 12;

pub fn view(state: &State, dispatch: &Dispatch, editor: &EditorSlot) -> Html {
    let frame = state.frame.as_deref();
    html! {
        <section class={classes!("card", "console", state.wide_console.then_some("wide"))} aria-label="Console">
            <div class="card-head">
                <h2 class="card-title">{ "Console" }</h2>
                if let Some(frame) = frame { { consistency_picker(frame.cluster.consistency, dispatch) } }
                <button type="button" class="button square widen" aria-label="Widen the console" title="Widen the console"
                    aria-pressed={state.wide_console.to_string()} onclick={dispatch.click(Action::ToggleWide)}>
                    { icon(icon::WIDEN) }
                </button>
            </div>
            { button("button small past-log", None, "Skip the log", Some(editor.focus())) }
            { log(state, dispatch, editor) }
            { banners::view(state, dispatch) }
            if let Some(frame) = &state.frame {
                <Files host={editor.host.clone()} dispatch={dispatch.clone()} frame={frame.clone()} />
                { shortcuts(frame, dispatch) }
            }
            <Input slot={editor.clone()} dispatch={dispatch.clone()} />
        </section>
    }
}

fn consistency_picker(current: Consistency, dispatch: &Dispatch) -> Html {
    let chosen = Consistency::LEVELS.iter().position(|level| *level == current).unwrap_or_default();
    let names = Consistency::LEVELS.map(|level| level.name().to_owned());
    let on_pick =
        dispatch.0.reform(|index: usize| Action::Run(format!("CONSISTENCY {}", Consistency::LEVELS[index])));
    html! { <label class="consistency"><span class="optional">{ "consistency" }</span>{ picker("Consistency level", &names, chosen, on_pick) }</label> }
}

fn log(state: &State, dispatch: &Dispatch, editor: &EditorSlot) -> Html {
    let is_scrubbed = state.playhead.in_past && state.transcript.end() as usize > ENTRIES_SHOWN;
    let most = if is_scrubbed { ENTRIES_SCRUBBED } else { ENTRIES_SHOWN };
    let (entries, more) = state.transcript.recent(state.playhead.commands, most);
    let followed = state.frame.as_ref().and_then(|frame| frame.table.as_ref().zip(state.watch.key.as_ref()));
    let views = entries.iter().map(|entry| {
        let source = entry.outcome.as_ref().and_then(|outcome| outcome.table.as_ref()?.source.as_ref());
        let followed = followed.filter(|(table, _)| Some(*table) == source).map(|(_, key)| key.clone());
        let progress = (state.playhead.running == Some(entry.command)).then(|| running(state));
        html! {
            <EntryView key={entry.command} entry={entry.clone()} {progress} {followed}
                dispatch={dispatch.clone()} editor={editor.clone()} />
        }
    });
    let newest = entries.last().map(|entry| (entry.command, state.playhead.running.is_some()));
    html! {
        <Log {newest}>
            if more {
                <p class="muted">{ format!("Only the last {most} commands are shown.") }</p>
            }
            <>{ for views }</>
        </Log>
    }
}

fn running(state: &State) -> Progress {
    let tally = state.frame.as_ref().and_then(|frame| frame.cluster.request.as_ref()?.tally.as_ref());
    Progress { paused: state.player.paused, replies: tally.map(|tally| (tally.answered.len(), tally.needed)) }
}

fn shortcuts(frame: &Frame, dispatch: &Dispatch) -> Html {
    let table = frame.cluster.tables.iter().find(|table| Some(&table.name) == frame.table.as_ref());
    let Some(table) = table else {
        return html! {
            <div class="shortcuts">
                { button("button primary", Some(icon::PLUS), "Create a table", Some(dispatch.run(starter_table(frame)))) }
            </div>
        };
    };
    let name = &table.cql_name;
    html! {
        <div class="shortcuts">
            { button("button primary", Some(icon::PLUS), "Insert a row", Some(dispatch.click(Action::InsertRow))) }
            { button("button", None, "Insert 1,000", Some(dispatch.run(format!("sim load {name} --rows 1000")))) }
            { button("button", None, "Read rows", Some(dispatch.run(format!("SELECT * FROM {name} LIMIT 20;")))) }
        </div>
    }
}

/// A table for an empty cluster, with up to three replicas in each datacenter.
fn starter_table(frame: &Frame) -> String {
    let in_datacenter = |name: &str| members(&frame.cluster).filter(|node| node.datacenter == name).count();
    let factor = datacenters(&frame.cluster).into_iter().map(in_datacenter).fold(3, usize::min);
    format!(
        "CREATE KEYSPACE IF NOT EXISTS demo WITH replication = \
         {{'class': 'NetworkTopologyStrategy', 'replication_factor': {factor}}};\n\
         USE demo;\nCREATE TABLE users (name text PRIMARY KEY, city text);"
    )
}
