//! The large pictures: their buttons, and the frame around them.

use ringlab_protocol::Picture;
use yew::prelude::*;

use super::parts::{COPIES, span};
use super::scene::{Action, Scene};
use super::{comparison, links, merge, read, replicas, strategy, tombstones};
use crate::icon::{self, icon};
use crate::widgets::{button, node_colour};

const TABS: [(Picture, &str); 5] = [
    (Picture::Tombstones, icon::TOMBSTONE),
    (Picture::Compaction, icon::MERGE),
    (Picture::Snapshots, icon::CAMERA),
    (Picture::ReadPath, icon::SEARCH),
    (Picture::Replicas, COPIES),
];

const COMPACTION_TABS: [(Picture, &str); 3] =
    [(Picture::Compaction, "Merge"), (Picture::Strategy, "Strategy"), (Picture::Strategies, "Side by side")];

pub fn title(picture: Picture) -> &'static str {
    match picture {
        Picture::Tombstones => "Tombstones",
        Picture::Snapshots => "Snapshots",
        Picture::ReadPath => "Last read",
        Picture::Replicas => "Replicas",
        _ => "Compaction",
    }
}

/// The column's buttons that open and close the pictures.
pub fn tabs(scene: &Scene) -> Html {
    let tabs = TABS.iter().map(|(picture, path)| {
        let open = scene.showing.close_up().is_some_and(|shown| title(shown) == title(*picture));
        tab(scene, icon(path), title(*picture), open, (!open).then_some(*picture))
    });
    html! { <div class="picture-tabs" role="group" aria-label="Large pictures">{ for tabs }</div> }
}

fn tab(scene: &Scene, sign: Html, label: &'static str, pressed: bool, opens: Option<Picture>) -> Html {
    html! {
        <button type="button" aria-pressed={if pressed { "true" } else { "false" }}
            onclick={scene.click(Action::Show(opens))}>
            { sign }{ label }
        </button>
    }
}

pub fn view(scene: &Scene, picture: Picture, root: &NodeRef) -> Html {
    let name = picture.name();
    let body = match picture {
        Picture::Tombstones => tombstones::view(scene),
        Picture::Strategy => strategy::view(scene),
        Picture::Strategies => comparison::view(scene),
        Picture::Snapshots => links::view(scene),
        Picture::ReadPath => read::view(scene),
        Picture::Replicas => replicas::view(scene),
        _ => merge::view(scene),
    };
    let frame = scene.frame;
    let table = frame.table.as_ref().map_or("no table".to_owned(), ToString::to_string);
    let subject = if picture == Picture::Replicas { table } else { format!("{} · {table}", frame.node) };
    let close = scene.click(Action::Show(None));
    let back = if scene.showing.base == Picture::Storage { "Back to the node" } else { "Back to the ring" };
    let send = scene.send.clone();
    let onkeydown = move |key: KeyboardEvent| {
        if key.key() == "Escape" {
            send.emit(Action::Show(None));
        }
    };
    let views = COMPACTION_TABS
        .iter()
        .map(|(view, label)| tab(scene, Html::default(), label, *view == picture, Some(*view)));
    html! {
        <section class="card picture" data-testid="picture" data-picture={name} aria-label={title(picture)}
            style={node_colour(frame.node)} tabindex="-1" ref={root} {onkeydown}>
            <header>
                <h2>{ title(picture) }</h2>
                { span("minor", &subject) }
                { button("button small", Some(icon::CROSS), back, Some(close)) }
            </header>
            if COMPACTION_TABS.iter().any(|(view, _)| *view == picture) {
                <div class="tabs" role="group" aria-label="Views of compaction">{ for views }</div>
            }
            <>
                <div class="picture-body" key={name} tabindex="0" role="group"
                    aria-label={format!("{} in detail", title(picture))}>
                    { body }
                </div>
            </>
        </section>
    }
}
