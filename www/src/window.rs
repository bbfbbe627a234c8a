//! Lays out the playground once: in the page, or in one element of an embedding.

use yew::prelude::*;

use crate::console::EditorSlot;
use crate::deferred::deferred;
use crate::host::Host;
use crate::inspector::Inspector;
use crate::runtime::Runtime;
use crate::state::{Action, Showing, State};
use crate::widgets::Dispatch;
use crate::{console, controls, keep, lab, lesson, stage};

pub struct Window {
    pub dispatch: Dispatch,
    pub root: NodeRef,
    editor: EditorSlot,
    overlay: NodeRef,
}

/// What differs between the windows onto one state.
pub struct Frame {
    pub header: Html,
    pub showing: Showing,
    /// An element's `view`.
    pub embedded_as: Option<&'static str>,
    pub has_dialogs: bool,
}

impl Window {
    /// The editor starts with `command` in it.
    pub fn new(host: &Host, dispatch: Dispatch, command: &str) -> Self {
        let editor = EditorSlot::new(host.clone(), command);
        Self { dispatch, root: NodeRef::default(), editor, overlay: NodeRef::default() }
    }

    pub fn view(&self, Runtime { state, host, .. }: &Runtime, frame: Frame) -> Html {
        let Self { dispatch, root, editor, overlay } = self;
        let Frame { header, showing, embedded_as, has_dialogs } = frame;
        let step = state.playing.as_ref().map(|playing| format!("--step:{}ms", playing.millis));
        let busy = state.frame.is_none() || state.is_busy();
        html! {
            <div class="ringlab" ref={root} style={step} data-busy={busy.to_string()} data-view={embedded_as}
                data-waiting={state.is_waiting().to_string()} data-present={keep::present_mode(state)}>
                <div class="layout">
                    { header }
                    { keep::presenter(state, dispatch, root) }
                    <div class="panes" role={embedded_as.is_none().then_some("main")} data-base={showing.base.name()}>
                        if state.course.sitting.is_some() { { deferred(|| lesson::view(state, dispatch, editor).unwrap_or_default()) } }
                        { console::view(state, dispatch, editor) }
                        { stage::view(state, showing.of_cluster(), dispatch, overlay) }
                        <section class="side" aria-label="Inside a node">{ self.inspector(state, showing) }</section>
                        if state.lab.open { { deferred(|| lab::view(state, dispatch)) } }
                    </div>
                    { controls::view(state, dispatch) }
                </div>
                if has_dialogs {
                    if state.course.index_open { { deferred(|| lesson::index(state, dispatch).unwrap_or_default()) } }
                    if state.keeping.panel.is_some() { { deferred(|| keep::dialog(state, dispatch, host, root)) } }
                }
            </div>
        }
    }

    fn inspector(&self, state: &State, showing: Showing) -> Html {
        let Some(frame) = state.frame.clone() else { return Html::default() };
        html! {
            <Inspector
                {frame}
                playing={state.playing.clone()}
                watch={state.watch.clone()}
                {showing}
                now={state.playhead.now}
                overlay={self.overlay.clone()}
                on_run={self.dispatch.0.reform(Action::Run)}
                on_file={self.dispatch.0.reform(|(name, bytes)| Action::AddFile(name, bytes))}
                on_show={self.dispatch.0.reform(Action::Show)}
                on_watch={self.dispatch.0.reform(Action::Watch)}
            />
        }
    }
}
