//! Small shapes that the lab's tabs share.

use ringlab_protocol::NodeId;
use ringlab_protocol::modeling::{ColumnView, Mistake, Role};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::console::command_text;
use crate::icon::{self, icon};
use crate::state::{Action, LabAction};
use crate::widgets::{Dispatch, node_colour};

const KEY: &str = "M5 7.5a3 3 0 1 0 .01 0M7.2 8.3L13.5 2M11 4.5l2 2";
const UP: &str = "M8 13V3M4.5 6.5L8 3l3.5 3.5";
const PIN: &str = "M5 2.5h6M6 2.5v4L4 9.5h8l-2-3v-4M8 9.5V14";

pub fn note(text: &str) -> Html {
    html! { <p class="muted">{ text }</p> }
}

pub fn sentences(lines: &[String]) -> Html {
    html! { if !lines.is_empty() { <ul class="lab-why">for line in lines { <li>{ line }</li> }</ul> } }
}

pub fn code(text: &str) -> Html {
    html! { <pre class="lab-code">{ command_text(text, None) }</pre> }
}

pub fn editor(label: &'static str, text: &str, action: fn(String) -> LabAction, dispatch: &Dispatch) -> Html {
    let oninput = dispatch.0.reform(move |event: InputEvent| {
        Action::Lab(action(event.target_unchecked_into::<HtmlTextAreaElement>().value()))
    });
    html! {
        <label class="lab-editor">
            <span class="card-title">{ label }</span>
            <textarea value={text.to_owned()} rows="5" spellcheck="false" autocapitalize="off" {oninput} />
        </label>
    }
}

pub fn mistake(mistake: &Mistake) -> Html {
    html! {
        <div class="lab-mistake">
            <p>{ icon(icon::WARNING) }<span><b>{ &mistake.place }{ ": " }</b>{ &mistake.message }</span></p>
            if let Some([before, spot, after]) = &mistake.excerpt {
                <pre>{ before }<mark>{ spot }</mark>{ after }</pre>
            }
            if !mistake.hint.is_empty() { <p>{ &mistake.hint }</p> }
        </div>
    }
}

pub fn role_class(role: Role) -> &'static str {
    match role {
        Role::PartitionKey => "is-key",
        Role::Ascending | Role::Descending => "is-clustering",
        Role::Static => "is-static",
        Role::Regular => "is-regular",
    }
}

/// A column's name behind the sign of its role.
pub fn column_name(column: &ColumnView) -> Html {
    let sign = match column.role {
        Role::PartitionKey => Some(KEY),
        Role::Ascending => Some(UP),
        Role::Descending => Some(icon::DOWN),
        Role::Static => Some(PIN),
        Role::Regular => None,
    };
    html! { <span class="lab-name" title={column.role.words()}>{ sign.map(icon) }{ &column.name }</span> }
}

/// A table's columns, grouped by their roles.
pub fn anatomy(columns: &[ColumnView]) -> Html {
    let group = |group: &[ColumnView]| {
        let role = group[0].role;
        let name = role.words().split(',').next().unwrap_or_default();
        html! {
            <div class={role_class(role)}>
                <dt>{ name }</dt>
                for column in group { <dd>{ column_name(column) }<small>{ &column.ty }</small></dd> }
            </div>
        }
    };
    let groups = columns.chunk_by(|a, b| role_class(a.role) == role_class(b.role));
    html! { <dl class="lab-anatomy">{ for groups.map(group) }</dl> }
}

pub fn node(id: NodeId, is_lit: bool) -> Html {
    html! {
        <span class={if is_lit { "lab-node lit" } else { "lab-node" }} style={node_colour(id)}
            aria-hidden={(!is_lit).then_some("true")}>
            { id.to_string() }
        </span>
    }
}
