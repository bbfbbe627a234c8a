//! The selected node in numbers, and its power switch.

use ringlab_protocol::Frame;
use yew::prelude::*;

use crate::icon;
use crate::widgets::{Dispatch, button, members, node_colour, percent};

pub fn view(frame: &Frame, dispatch: &Dispatch) -> Option<Html> {
    let node = members(&frame.cluster).find(|node| node.id == frame.node)?;
    let id = node.id;
    let tokens =
        if node.token_count == 1 { String::new() } else { format!(" in {} ranges", node.token_count) };
    let holds = frame
        .table
        .as_ref()
        .map(|table| format!(", holds {} of {}", percent(node.effective_share), table.table));
    let switch = |picture, verb: &str| {
        let command = format!("sim {} {id}", verb.to_ascii_lowercase());
        button("button small", Some(picture), &format!("{verb} {id}"), Some(dispatch.run(command)))
    };
    Some(html! {
        <div class="node-bar" style={node_colour(id)}>
            <p>
                <strong>{ id.to_string() }</strong>
                { format!(" owns {} of the ring{tokens}", percent(node.share)) }{ holds }
            </p>
            { switch(icon::POWER, if node.running { "Stop" } else { "Start" }) }
            if node.running { { switch(icon::BOLT, "Crash") } }
        </div>
    })
}
