//! The box that holds CodeMirror, and the Run button.

use std::cell::RefCell;

use web_sys::Element;
use yew::prelude::*;

use super::EditorHooks;
use crate::host::{Editor, Host};
use crate::shared::Shared;
use crate::widgets::{Dispatch, button};

/// Where the editor lives while it is on the page, so that the log can put text into it.
#[derive(Clone, PartialEq)]
pub struct EditorSlot {
    pub(super) host: Host,
    /// A tutorial's command, for the editor to start with.
    command: AttrValue,
    editor: Shared<RefCell<Option<Editor>>>,
}

impl EditorSlot {
    pub fn new(host: Host, command: &str) -> Self {
        Self { host, command: command.to_owned().into(), editor: Shared::new(RefCell::new(None)) }
    }

    /// A click that does something with the editor.
    fn click(&self, act: impl Fn(&Editor) + 'static) -> Callback<MouseEvent> {
        let editor = self.editor.clone();
        Callback::from(move |_| editor.borrow().iter().for_each(&act))
    }

    pub fn focus(&self) -> Callback<MouseEvent> {
        self.click(Editor::focus)
    }

    /// A click that puts `text` in the editor.
    pub fn edit(&self, text: String) -> Callback<MouseEvent> {
        self.click(move |editor| editor.edit(&text))
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub slot: EditorSlot,
    pub dispatch: Dispatch,
}

#[component]
pub fn Input(props: &Props) -> Html {
    let parent = use_node_ref();
    let (slot, dispatch, element) = (props.slot.clone(), props.dispatch.clone(), parent.clone());
    use_effect_with((), move |()| {
        let hooks = EditorHooks::new(slot.host.clone(), dispatch);
        slot.editor.replace(
            element.cast::<Element>().map(|parent| slot.host.create_editor(&parent, hooks, &slot.command)),
        );
        move || slot.editor.take().iter().for_each(Editor::destroy)
    });
    html! {
        <div class={classes!("input", (!props.slot.command.is_empty()).then_some("tutorial"))}>
            <div class="editor" ref={parent} />
            { button("button primary", None, "Run", Some(props.slot.click(Editor::run))) }
        </div>
    }
}
