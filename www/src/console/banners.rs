//! What the console says that belongs to no command: progress, a rewound history, a crash.

use ringlab_protocol::{Playhead, Status, plural};
use yew::prelude::*;

use crate::icon::{self, icon};
use crate::state::{Action, Notice, State};
use crate::widgets::{Dispatch, button, dismiss, thousands};

/// Fewer rows or commands than this are over before a progress bar could be read.
const LONG_WORK: u64 = 50;

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let notice = state.notice.as_deref().map(|notice| notice_box(notice, dispatch));
    // A bare `Option` would shift its siblings, and Yew would make them anew, without their focus.
    [notice, progress(&state.playhead, dispatch), past(state, dispatch)]
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect()
}

fn progress(playhead: &Playhead, dispatch: &Dispatch) -> Option<Html> {
    let (done, total) = playhead
        .progress
        .filter(|(done, total)| playhead.status != Status::Idle && done + LONG_WORK <= *total)?;
    Some(html! {
        <div class="banner working">
            <progress aria-label="Progress" value={done.to_string()} max={total.to_string()} />
            <span>{ format!("{} of {}", thousands(done), thousands(total)) }</span>
            { button("button small", None, "Cancel", Some(dispatch.click(Action::Cancel))) }
        </div>
    })
}

fn past(state: &State, dispatch: &Dispatch) -> Option<Html> {
    let later = state.transcript.end().saturating_sub(state.playhead.commands);
    (state.playhead.in_past && later > 0).then(|| html! {
        <div class="banner past">
            { icon(icon::CLOCK) }
            <p>{ format!("Rewound. A new command replaces {} ahead.", plural(later.into(), "command")) }</p>
            { button("button small", None, "Back to now", Some(dispatch.click(Action::Present))) }
        </div>
    })
}

fn notice_box(notice: &Notice, dispatch: &Dispatch) -> Html {
    let body = match notice {
        Notice::Refused(problem) => html! { <p>{ &problem.message }{ " " }{ problem.hint.clone() }</p> },
        Notice::Recovered { message, command } => html! {
            <>
                <p>
                    if message.starts_with("NetworkError") {
                        <strong>{ "A part of Ringlab did not load. " }</strong>
                        { "Check the connection and try again, or reload the page." }
                    } else if message.starts_with("Limit") {
                        <strong>{ "That took more memory than this tab has. " }</strong>
                        { "Your earlier commands have been replayed. Try it with less data, or fewer replicas." }
                    } else {
                        <strong>{ "The engine crashed, which is a bug in Ringlab. " }</strong>
                        { "A new one has replayed your earlier commands." }
                    }
                </p>
                if let Some(command) = command {
                    <p>{ "Undone, with all that followed it: " }<code>{ command }</code></p>
                }
                if !message.starts_with("Limit") { <pre>{ message }</pre> }
            </>
        },
        Notice::Failed(message) => html! {
            <>
                <p><strong>{ "The engine could not start. " }</strong>{ "Reload the page to try again." }</p>
                <pre>{ message }</pre>
            </>
        },
    };
    html! {
        <div class="banner notice" role="alert">
            { icon(icon::WARNING) }
            <div>{ body }</div>
            { dismiss(dispatch.click(Action::Dismiss)) }
        </div>
    }
}
