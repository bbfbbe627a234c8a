//! A table for each wanted query, and what it takes to keep the copies in step.

use ringlab_protocol::modeling::{Answer, Upkeep};
use yew::prelude::*;

use super::Desk;
use super::parts::{anatomy, code, mistake, note, sentences};
use super::queries::queries_editor;
use crate::icon::{self, icon};
use crate::widgets::button;

pub fn view(desk: &Desk) -> Html {
    let proposal = &desk.study.proposal;
    html! {
        <>
            { queries_editor(desk, "Queries that you want") }
            <div class="lab-line">
                { note("Ask as if any WHERE and ORDER BY were allowed. Each SELECT gets a table that answers it from one partition.") }
                if !proposal.script.is_empty() {
                    { button("button small primary", Some(icon::PLAY), "Create, fill and query", desk.create(&proposal.script)) }
                }
            </div>
            { for proposal.answers.iter().map(answer) }
            { for proposal.upkeep.iter().map(upkeep) }
        </>
    }
}

fn answer(answer: &Answer) -> Html {
    match &answer.table {
        Ok(table) if table.definition.is_empty() => html! {
            <article class="lab-item" data-tone="good">
                <header><h3>{ icon(icon::CHECK) }{ &table.name }</h3><small>{ table.why.last() }</small></header>
                { code(&table.query) }
            </article>
        },
        Ok(table) => html! {
            <article class="lab-item" data-tone="new">
                <header><h3>{ icon(icon::PLUS) }{ &table.name }</h3><small>{ "for " }<code>{ &answer.wanted }</code></small></header>
                { anatomy(&table.columns) }
                <div class="lab-pair">
                    { code(&table.definition) }
                    <div class="lab-stack">{ sentences(&table.why) }{ code(&table.query) }</div>
                </div>
            </article>
        },
        Err(refusal) => html! {
            <article class="lab-item" data-tone="bad">
                <header><h3>{ icon(icon::CROSS) }{ "No table" }</h3></header>
                { code(&answer.wanted) }
                { mistake(refusal) }
            </article>
        },
    }
}

fn upkeep(upkeep: &Upkeep) -> Html {
    html! {
        <article class="lab-item" data-tone="plain">
            <header>
                <h3>{ format!("Keeping {} and its copies in step", upkeep.table) }</h3>
                <p>{ "Duplication factor " }<b class="lab-figure">{ upkeep.duplication }{ "×" }</b></p>
            </header>
            { sentences(&upkeep.why) }
            { code(&upkeep.insert) }
            <details><summary>{ "Deleting the row" }</summary>{ code(&upkeep.delete) }</details>
        </article>
    }
}
