//! Small parts that every pane uses.

use ringlab_protocol::storage::size_words;
pub use ringlab_protocol::thousands;
use ringlab_protocol::{ClusterView, Membership, NodeId, NodeView};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::icon::{self, icon};
use crate::state::Action;

/// `tokens.css` has this many node colours.
pub const NODE_COLOURS: usize = 12;

/// The way to the reducer.
#[derive(Clone, PartialEq)]
pub struct Dispatch(pub Callback<Action>);

impl Dispatch {
    pub fn send(&self, action: Action) {
        self.0.emit(action);
    }

    pub fn click(&self, action: Action) -> Callback<MouseEvent> {
        self.0.reform(move |_| action.clone())
    }

    /// A click that runs a console command.
    pub fn run(&self, command: impl Into<String>) -> Callback<MouseEvent> {
        self.click(Action::Run(command.into()))
    }
}

/// A style that sets `--node` to the node's colour.
pub fn node_colour(node: NodeId) -> String {
    format!("--node:var(--node-{})", node.index() % NODE_COLOURS)
}

/// A button with an optional icon. Without `onclick` it is unavailable, but keeps the focus.
pub fn button(
    class: &'static str,
    picture: Option<&'static str>,
    label: &str,
    onclick: Option<Callback<MouseEvent>>,
) -> Html {
    html! {
        <button type="button" {class} aria-disabled={onclick.is_none().then_some("true")} {onclick}>
            { picture.map(icon) }
            <span>{ label }</span>
        </button>
    }
}

/// The cross that closes a banner.
pub fn dismiss(onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="button small square" aria-label="Dismiss" {onclick}>{ icon(icon::CROSS) }</button> }
}

/// A native drop-down list. `on_pick` gets the index of the chosen option.
pub fn picker(name: &str, options: &[String], chosen: usize, on_pick: Callback<usize>) -> Html {
    let onchange = Callback::from(move |event: Event| {
        let list: HtmlSelectElement = event.target_unchecked_into();
        if let Ok(index) = usize::try_from(list.selected_index()) {
            on_pick.emit(index);
        }
    });
    html! {
        <span class="picker">
            <select aria-label={name.to_owned()} {onchange}>
                // A browser ignores `selected` on an option that the user has picked, so the chosen one is made anew.
                for (index, option) in options.iter().enumerate() {
                    <option key={index * 2 + usize::from(index == chosen)} selected={index == chosen}>{ option }</option>
                }
            </select>
            { icon(icon::CHEVRON) }
        </span>
    }
}

/// "94 B", "1.5 KiB" or "540 KiB".
pub fn size(bytes: u64) -> String {
    let unit = 1 << (bytes.max(1).ilog2() / 10 * 10);
    let rounded = if bytes / unit >= 100 { (bytes + unit / 2) / unit * unit } else { bytes };
    size_words(rounded).replace("bytes", "B")
}

/// "16.7%" for a share from 0 to 1.
pub fn percent(share: f64) -> String {
    match (share * 1_000.0).round() as u32 {
        permille if permille % 10 == 0 => format!("{}%", permille / 10),
        permille => format!("{}.{}%", permille / 10, permille % 10),
    }
}

/// Each name once, in the order first met.
pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = Vec::new();
    for name in names {
        if !seen.contains(&name) {
            seen.push(name);
        }
    }
    seen
}

pub fn media_matches(query: &str) -> bool {
    web_sys::window().and_then(|window| window.match_media(query).ok()?).is_some_and(|list| list.matches())
}

pub fn prefers_stillness() -> bool {
    media_matches("(prefers-reduced-motion: reduce)")
}

/// At most `limit` characters of a user's text.
pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The nodes that are still part of the cluster.
pub fn members(cluster: &ClusterView) -> impl Iterator<Item = &NodeView> + Clone {
    cluster.nodes.iter().filter(|node| node.membership != Membership::Left)
}

pub fn datacenters(cluster: &ClusterView) -> Vec<&str> {
    distinct(members(cluster).map(|node| node.datacenter.as_str()))
}
