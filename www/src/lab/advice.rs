//! Findings, each with its evidence.

use ringlab_protocol::modeling::Advice;
use yew::prelude::*;

use super::Desk;
use super::parts::{note, sentences};
use crate::icon::{self, icon};
use crate::widgets::button;

const SOUGHT: &str = "The lab looks for a key with few values, a hot partition, partitions that grow without \
                      bound, queues, null writes and large IN lists.";

pub fn view(desk: &Desk) -> Html {
    let finding = |advice: &Advice| {
        html! {
            <article class="lab-item" data-tone="warn">
                <header>
                    <h3>{ icon(icon::WARNING) }{ &advice.title }</h3>
                    if !advice.command.is_empty() && !desk.lab.typing {
                        { button("button small", Some(icon::SEARCH), "See it in the console", Some(desk.dispatch.run(&advice.command))) }
                    }
                </header>
                { sentences(&advice.evidence) }
                <p><b>{ "What to do. " }</b>{ &advice.remedy }</p>
            </article>
        }
    };
    html! {
        <>
            if desk.study.advice.is_empty() {
                <article class="lab-item" data-tone="good">
                    <header><h3>{ icon(icon::CHECK) }{ "Nothing to advise" }</h3></header>
                </article>
            }
            { for desk.study.advice.iter().map(finding) }
            { note(&format!("{} {SOUGHT}", desk.study.examined)) }
        </>
    }
}
