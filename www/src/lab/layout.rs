//! The table as it lies: partitions as boxes, with their sorted rows inside.

use ringlab_protocol::counted;
use ringlab_protocol::modeling::{ColumnView, PartitionSketch, Role};
use yew::prelude::*;

use super::Desk;
use super::parts::{anatomy, column_name, node, note, role_class};

pub fn view(desk: &Desk) -> Html {
    let layout = &desk.study.layout;
    let (head, body): (Vec<_>, Vec<_>) =
        layout.columns.iter().partition(|column| matches!(column.role, Role::PartitionKey | Role::Static));
    html! {
        <>
            { anatomy(&layout.columns) }
            if layout.more_columns > 0 { { note(&format!("And {}.", counted(layout.more_columns.into(), "more column"))) } }
            <p>{ &layout.summary }{ " " }<span class="muted">{ &layout.source }</span></p>
            <div class="lab-partitions" data-figure="Table layout">
                { for layout.partitions.iter().map(|sketch| partition(sketch, &head, &body)) }
            </div>
        </>
    }
}

fn value(value: &Option<String>) -> Html {
    match value {
        Some(text) => html! { { text } },
        None => html! { <i class="muted">{ "null" }</i> },
    }
}

fn partition(sketch: &PartitionSketch, head: &[&ColumnView], body: &[&ColumnView]) -> Html {
    let shared = |role: Role| {
        let cells = head.iter().zip(&sketch.head).filter(move |(column, _)| column.role == role);
        cells
            .map(|(column, own)| html! { <p>{ column_name(column) }<b>{ value(own) }</b></p> })
            .collect::<Html>()
    };
    let row = |row: &Vec<Option<String>>| {
        let cells = body.iter().zip(row);
        html! { <tr>for (column, own) in cells { <td class={role_class(column.role)}>{ value(own) }</td> }</tr> }
    };
    html! {
        <div class="lab-partition">
            <div class="lab-address is-key">
                { shared(Role::PartitionKey) }
                <small>{ "token " }{ &sketch.token }</small>
                <div class="lab-nodes">{ for sketch.replicas.iter().map(|id| node(*id, true)) }</div>
            </div>
            <div class="lab-contents" tabindex="0" role="group" aria-label={format!("Rows at token {}", sketch.token)}>
                if head.iter().any(|column| column.role == Role::Static) {
                    <div class="lab-statics is-static">{ shared(Role::Static) }<small>{ "stored once" }</small></div>
                }
                if !body.is_empty() {
                    <table>
                        <thead><tr>
                            for column in body { <th scope="col" class={role_class(column.role)}>{ column_name(column) }</th> }
                        </tr></thead>
                        <tbody>{ for sketch.rows.iter().map(row) }</tbody>
                    </table>
                }
                if sketch.more_rows > 0 { { note(&format!("and {}", counted(sketch.more_rows, "more row"))) } }
            </div>
        </div>
    }
}
