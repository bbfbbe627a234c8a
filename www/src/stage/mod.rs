//! The centre of the page: the picture of the cluster, and the sentence that goes with it.
//!
//! `layout` turns the frame into places, and `picture` stacks the layers that the other modules
//! draw. Nothing here works out a token, a replica or a quorum: those come from the engine.

mod aim;
mod bars;
mod caption;
mod geometry;
mod hand;
mod labels;
mod layout;
mod load;
mod merkle;
mod messages;
mod node_bar;
mod nodes;
mod partitions;
mod picture;
mod placer;
mod places;
mod ranges;
mod split;
mod spreads;
mod tabs;
mod tally;
mod token;
mod tokens;
mod trace;
mod transfers;
mod viewport;
mod walk;

use ringlab_protocol::Picture;
use yew::prelude::*;

use crate::state::State;
use crate::widgets::Dispatch;
pub use spreads::spread_picture;
use viewport::Viewport;

/// `overlay` becomes an empty element over the picture, for the inspector's large ones.
pub fn view(state: &State, picture: Picture, dispatch: &Dispatch, overlay: &NodeRef) -> Html {
    html! {
        <section class="stage" aria-label="Cluster">
            <div class="stage-area">
                if let Some(frame) = state.frame.clone() {
                    <Viewport {frame} playing={state.playing.clone()} watch={state.watch.clone()}
                        {picture} dispatch={dispatch.clone()} />
                }
                <div class="stage-overlay" ref={overlay} />
            </div>
            { caption::view(state, dispatch) }
        </section>
    }
}
