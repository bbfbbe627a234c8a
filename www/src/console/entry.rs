//! One command in the log, with what came of it.

use std::ops::Range;

use ringlab_protocol::{ErrorKind, Fix, Outcome, Problem, Span};
use yew::prelude::*;

use super::{EditorSlot, highlight, results};
use crate::icon::{self, icon};
use crate::state::{Action, Entry};
use crate::widgets::{Dispatch, button, shortened};

/// The log shows this many characters of a command, beyond any mistake in it.
const ECHO: usize = 1_000;

/// How far a running command has got.
#[derive(Clone, PartialEq)]
pub struct Progress {
    pub paused: bool,
    /// Received and needed.
    pub replies: Option<(usize, u32)>,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub entry: Entry,
    pub progress: Option<Progress>,
    /// The followed partition, if it is of the table that this command read.
    pub followed: Option<Vec<u8>>,
    pub dispatch: Dispatch,
    pub editor: EditorSlot,
}

#[component]
pub fn EntryView(props: &Props) -> Html {
    let entry = &props.entry;
    let outcome = entry.outcome.as_deref().filter(|_| props.progress.is_none());
    let error = outcome.and_then(|outcome| outcome.error.as_ref());
    let spot = error.and_then(|error| spot(&entry.text, error.span?));
    html! {
        <div class={classes!("entry", props.progress.is_some().then_some("running"), error.map(|_| "failed"))}>
            <p class="command">
                <span class="prompt">{ entry.keyspace.as_deref().unwrap_or("cqlsh") }{ "> " }</span>
                { command_text(&shortened(&entry.text, ECHO + spot.as_ref().map_or(0, |spot| spot.end)), spot) }
            </p>
            { props.progress.as_ref().map(status) }
            { outcome.map(|outcome| outcome_view(outcome, props)) }
        </div>
    }
}

fn status(progress: &Progress) -> Html {
    let replies = progress.replies.map(|(got, needed)| format!(" · {got} of {needed} replies"));
    let state = if progress.paused { "paused: press Play" } else { "running" };
    html! { <p class="entry-foot">{ state }{ replies }</p> }
}

/// The part of `text` that a span points at, if the text was not cut short before it.
fn spot(text: &str, span: Span) -> Option<Range<usize>> {
    let range = span.start as usize..span.end as usize;
    text.get(range.clone()).map(|_| range)
}

pub fn command_text(text: &str, spot: Option<Range<usize>>) -> Html {
    let pieces = highlight::pieces(text);
    let coloured = |part: Range<usize>| {
        let mut nodes = Vec::new();
        let mut done = part.start;
        for (piece, class) in &pieces {
            let (start, end) = (piece.start.max(part.start), piece.end.min(part.end));
            if start < end {
                nodes.push(
                    html! { <>{ &text[done..start] }<span class={*class}>{ &text[start..end] }</span></> },
                );
                done = end;
            }
        }
        html! { <>{ for nodes }{ &text[done..part.end] }</> }
    };
    match spot {
        None => coloured(0..text.len()),
        Some(spot) => html! {
            <>{ coloured(0..spot.start) }<mark>{ &text[spot.clone()] }</mark>{ coloured(spot.end..text.len()) }</>
        },
    }
}

fn outcome_view(outcome: &Outcome, props: &Props) -> Html {
    let Props { entry, followed, dispatch, editor, .. } = props;
    let remark = |class: &'static str, picture, text: &String| {
        html! { <p class={classes!("remark", class)}>{ icon(picture) }<span>{ text }</span></p> }
    };
    let text = outcome.text.trim_matches('\n');
    html! {
        <>
            { outcome.table.as_ref().map(|table| results::view(table, followed.as_deref(), dispatch)) }
            if !text.is_empty() {
                <pre class={classes!("output", text.contains('\n').then_some("lines"))}
                    tabindex={text.contains('\n').then_some("0")}>{ text }</pre>
            }
            { for outcome.warnings.iter().map(|warning| remark("warning", icon::WARNING, warning)) }
            { for outcome.notes.iter().map(|note| remark("note", icon::INFO, note)) }
            { outcome.error.as_ref().map(|error| problem(error, props)) }
            <p class="entry-foot">
                { results::footnote(outcome) }
                <span class="entry-actions">
                    { button("link", None, "replay", Some(dispatch.click(Action::Replay(entry.command)))) }
                    if entry.sends_messages() {
                        { button("link", None, "trace", Some(dispatch.click(Action::Trace(entry.command)))) }
                    }
                    if is_whole(&entry.text) {
                        { button("link", None, "edit", Some(editor.edit(entry.text.clone()))) }
                    }
                </span>
            </p>
        </>
    }
}

fn problem(problem: &Problem, props: &Props) -> Html {
    let fixes = problem.cluster_fix.iter().chain(&problem.fix).filter_map(|fix| {
        let onclick = props.dispatch.run(fixed(&props.entry.text, fix)?);
        Some(button("button small", Some(icon::CHECK), &fix.label, Some(onclick)))
    });
    // What is not simulated is no mistake of the user's.
    let class = classes!("problem", (problem.kind == ErrorKind::NotSimulated).then_some("gap"));
    html! {
        <div {class}>
            <p class="problem-message"><strong>{ format!("{:?}", problem.kind) }</strong>{ " " }{ &problem.message }</p>
            if let Some(hint) = &problem.hint {
                <p class="problem-hint">{ hint }</p>
            }
            <div class="fixes">{ for fixes }</div>
        </div>
    }
}

/// The engine echoes only the start of a very long command, and then says how much more there was.
fn is_whole(text: &str) -> bool {
    !text.ends_with(" more bytes")
}

/// The repaired command.
fn fixed(text: &str, fix: &Fix) -> Option<String> {
    let spot = spot(text, fix.span).filter(|_| is_whole(text))?;
    Some([&text[..spot.start], &fix.replacement, &text[spot.end..]].concat())
}
