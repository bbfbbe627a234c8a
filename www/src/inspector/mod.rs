//! The right-hand column: the inside of one node.

use ringlab_protocol::storage::StorageEvent;
use ringlab_protocol::{Frame, Timestamp, Watch};
use yew::prelude::*;

use crate::shared::Shared;
use crate::state::Playing;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The state after the step.
    pub frame: Shared<Frame>,
    pub playing: Option<Shared<Playing>>,
    pub watch: Shared<Watch>,
    pub now: Timestamp,
    /// An empty element over the ring. A portal into it covers the ring and leaves the caption.
    pub overlay: NodeRef,
    /// Runs console text, and echoes it in the console.
    pub on_run: Callback<String>,
    pub on_watch: Callback<Watch>,
}

#[component]
pub fn Inspector(props: &Props) -> Html {
    html! { <div class="card"><h2 class="card-title">{ props.frame.node.to_string() }</h2></div> }
}

/// How long the picture of an event takes at normal speed.
pub fn event_millis(_event: &StorageEvent) -> u32 {
    1300
}
