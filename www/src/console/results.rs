//! A result table. Selecting a row follows its partition: its copies light up everywhere.

use ringlab_protocol::{Outcome, ResultRow, ResultTable};
use yew::prelude::*;

use crate::icon::{self, icon};
use crate::state::Action;
use crate::widgets::{Dispatch, thousands};

pub fn view(table: &ResultTable, followed: Option<&[u8]>, dispatch: &Dispatch) -> Html {
    let selectable = table.source.is_some() && table.rows.iter().any(|row| row.key.is_some());
    let rows = table.rows.iter().map(|row| {
        let key = table.source.as_ref().zip(row.key.as_ref());
        let selected = key.is_some_and(|(_, key)| Some(&key.bytes[..]) == followed);
        let onclick = key.map(|(source, key)| {
            dispatch.click(Action::Follow((!selected).then(|| (source.clone(), key.clone()))))
        });
        html! {
            <tr class={classes!(key.map(|_| "selectable"), selected.then_some("selected"))} {onclick}>
                if selectable {
                    <td class="locate">
                        if let Some((_, key)) = key {
                            <button type="button" aria-pressed={selected.to_string()} title="Show its copies"
                                aria-label={format!("Show the copies of {}", key.text)}>{ icon(icon::SEARCH) }</button>
                        }
                    </td>
                }
                { cells(table, row) }
            </tr>
        }
    });
    html! {
        <div class="results" tabindex="0">
            <table>
                if !table.expanded {
                    <thead>
                        <tr>
                            if selectable { <td class="locate" /> }
                            { for table.columns.iter().map(|name| html! { <th scope="col">{ name }</th> }) }
                        </tr>
                    </thead>
                }
                <tbody>{ for rows }</tbody>
            </table>
        </div>
    }
}

fn cells(table: &ResultTable, row: &ResultRow) -> Html {
    let values = row.cells.iter().map(|cell| match cell {
        Some(text) => Html::from(text),
        None => html! { <span class="null">{ "null" }</span> },
    });
    if table.expanded {
        let pairs = table
            .columns
            .iter()
            .zip(values)
            .map(|(name, value)| html! { <><dt>{ name }</dt><dd>{ value }</dd></> });
        html! { <td><dl>{ for pairs }</dl></td> }
    } else {
        values.map(|value| html! { <td>{ value }</td> }).collect()
    }
}

/// "3 rows · 2 replicas · 1 SSTable".
pub fn footnote(outcome: &Outcome) -> String {
    let rows = outcome.table.as_ref().map(|table| match (table.rows.len() as u64, table.total_rows) {
        (_, 1) => "1 row".to_owned(),
        (shown, total) if shown < total => format!("first {} of {} rows", thousands(shown), thousands(total)),
        (_, total) => format!("{} rows", thousands(total)),
    });
    let parts: Vec<_> =
        rows.iter().chain([&outcome.summary]).map(String::as_str).filter(|part| !part.is_empty()).collect();
    parts.join(" · ")
}
