//! Lays out the playground once: in the page, or in one element of an embedding.

use yew::prelude::*;

use crate::console::EditorSlot;
use crate::deferred::{deferred, is_loading};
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
        // Drawing these may start a download, which is then waited for.
        let parts = html! {
            <>
                <div class="layout">
                    { header }
                    { keep::presenter(state, dispatch, root) }
                    <div class="panes" role={embedded_as.is_none().then_some("main")} data-base={showing.base.name()}>
                        if let Some(sitting) = &state.course.sitting { { deferred(|| lesson::view(sitting, state, dispatch, editor)) } }
                        { console::view(state, dispatch, editor) }
                        { stage::view(state, showing.of_cluster(), dispatch, overlay) }
                        <section class="side" aria-label="Inside a node">{ self.inspector(state, showing) }</section>
                        if state.lab.open { { deferred(|| lab::view(state, dispatch)) } }
                    </div>
                    { controls::view(state, dispatch) }
                </div>
                if has_dialogs {
                    if state.course.index_open { { deferred(|| lesson::index(state, dispatch)) } }
                    if state.keeping.panel.is_some() { { deferred(|| keep::dialog(state, dispatch, host, root)) } }
                }
            </>
        };
        let waiting = state.frame.is_none() || state.is_waiting() || is_loading();
        html! {
            <div class="ringlab" ref={root} style={step} data-view={embedded_as} data-present={keep::present_mode(state)}
                data-waiting={waiting.to_string()} data-busy={(waiting || state.is_busy()).to_string()}>
                { parts }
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
