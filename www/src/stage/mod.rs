//! The centre of the page: the picture of the cluster, and the sentence that goes with it.

use yew::prelude::*;

use crate::state::State;
use crate::widgets::Dispatch;

pub fn view(state: &State, _dispatch: &Dispatch, overlay: &NodeRef) -> Html {
    html! {
        <section class="stage" aria-label="Cluster">
            <div class="stage-area"><div class="stage-overlay" ref={overlay} /></div>
            <div class="card caption">{ state.playing.as_ref().map(|playing| playing.step.caption.headline.clone()) }</div>
        </section>
    }
}
