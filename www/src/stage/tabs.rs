//! The tabs that choose the picture, and the sheet on which those other than the ring are drawn.

use ringlab_protocol::Picture;
use yew::prelude::*;

use super::picture::Scene;
use super::{load, merkle, spreads, trace};
use crate::deferred::deferred;
use crate::state::Action;
use crate::widgets::Dispatch;

/// Each tab with its pictures. A tab of several gets a second row of tabs.
const TABS: [(&str, &[(Picture, &str)]); 4] = [
    ("Ring", &[(Picture::Ring, "")]),
    ("Line", &[(Picture::Unrolled, "")]),
    ("Trace", &[(Picture::Sequence, "Messages"), (Picture::Merkle, "Merkle trees")]),
    ("Load", &[(Picture::Load, "By node"), (Picture::Partitioners, "By partitioner")]),
];

pub fn view(shown: Picture, dispatch: &Dispatch) -> Html {
    let tab = |picture, name: &'static str, pressed: bool| {
        let onclick = dispatch.click(Action::Show(picture));
        html! { <button type="button" aria-pressed={pressed.to_string()} {onclick}>{ name }</button> }
    };
    let holds = |pictures: &[(Picture, &str)]| pictures.iter().any(|(picture, _)| *picture == shown);
    let views = TABS.iter().find(|(_, pictures)| pictures.len() > 1 && holds(pictures));
    html! {
        <div class="stage-tabs">
            <div class="tabs" role="group" aria-label="View">
                { for TABS.iter().map(|(name, pictures)| tab(pictures[0].0, name, holds(pictures))) }
            </div>
            if let Some((name, pictures)) = views {
                <div class="tabs" role="group" aria-label={*name}>
                    { for pictures.iter().map(|(picture, name)| tab(*picture, name, *picture == shown)) }
                </div>
            }
        </div>
    }
}

/// `None` for the ring and the line.
pub fn sheet(scene: &Scene, picture: Picture) -> Option<Html> {
    let (name, body) = match picture {
        Picture::Sequence => ("Sequence diagram of the latest request", deferred(|| trace::view(scene))),
        Picture::Merkle => ("Merkle trees", deferred(|| merkle::view(scene))),
        Picture::Load => ("Load by node", deferred(|| load::view(scene))),
        Picture::Partitioners => ("Partitioners side by side", deferred(|| spreads::view(scene))),
        _ => return None,
    };
    Some(
        html! { <div class="sheet" data-picture={picture.name()} tabindex="0" role="group" aria-label={name}>{ body }</div> },
    )
}
