//! The cluster designer: a button in the header that says what is running, and opens a form for a new one.

mod design;
mod form;

use ringlab_protocol::{Frame, plural};
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::deferred::deferred;
use crate::icon::{self, icon};
use crate::partitioner::Partitioner;
use crate::shared::Shared;
use crate::widgets::{Dispatch, members};
use design::Design;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub frame: Shared<Frame>,
    pub dispatch: Dispatch,
}

#[component]
pub fn Designer(Props { frame, dispatch }: &Props) -> Html {
    let draft = use_state(|| None::<Design>);
    let opener = use_node_ref();
    let set = Callback::from({
        let (draft, opener) = (draft.setter(), opener.clone());
        move |design: Option<Design>| {
            if let Some(opener) = opener.cast::<HtmlElement>().filter(|_| design.is_none()) {
                opener.focus().ok();
            }
            draft.set(design);
        }
    });
    let (open, current) = (draft.is_some(), frame.clone());
    let toggle = set.reform(move |_| (!open).then(|| Design::of(&current.cluster)));
    let close = set.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close.emit(None);
        }
    };
    html! {
        <div class="cluster-picker" {onkeydown}>
            <button type="button" class="button" ref={opener} aria-expanded={open.to_string()} onclick={toggle}
                title="Design a new cluster">
                <span>
                    { plural(members(&frame.cluster).count() as u64, "node") }
                    <span class="optional">{ " · " }{ Partitioner::named(&frame.cluster.partitioner).title }</span>
                </span>
                { icon(icon::CHEVRON) }
            </button>
            if let Some(design) = &*draft {
                <div class="backdrop" onclick={set.reform(|_| None)} />
                { deferred(|| form::view(design, &set, dispatch)) }
            }
        </div>
    }
}
