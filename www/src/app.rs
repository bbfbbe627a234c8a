//! The root component: it feeds the reducer, carries out its effects, and lays out the page.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::Date;
use yew::prelude::*;

use crate::console::EditorSlot;
use crate::host::Host;
use crate::inspector::Inspector;
use crate::state::{Action, Effect, State};
use crate::widgets::Dispatch;
use crate::{console, controls, header, keep, lesson, stage};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
}

pub struct App {
    state: State,
    dispatch: Dispatch,
    editor: EditorSlot,
    root: NodeRef,
    overlay: NodeRef,
    timer: Option<Timeout>,
    _visibility: Option<EventListener>,
    _links: Option<EventListener>,
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let dispatch = Dispatch(context.link().callback(|action| action));
        let links = keep::connect(&context.props().host, &dispatch);
        let host = &context.props().host;
        dispatch.send(lesson::in_address(host).unwrap_or_else(|| keep::first_action(host)));
        let visibility = web_sys::window().and_then(|window| window.document()).map(|document| {
            let (dispatch, page) = (dispatch.clone(), document.clone());
            dispatch.send(Action::Hidden(page.hidden()));
            EventListener::new(&document, "visibilitychange", move |_| {
                dispatch.send(Action::Hidden(page.hidden()))
            })
        });
        Self {
            state: State::default(),
            dispatch,
            editor: EditorSlot::new(context.props().host.clone()),
            root: NodeRef::default(),
            overlay: NodeRef::default(),
            timer: None,
            _visibility: visibility,
            _links: links,
        }
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        let visible = !matches!(action, Action::Woke(_));
        for effect in self.state.reduce(action) {
            self.perform(effect, &context.props().host);
        }
        visible
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Self { state, dispatch, .. } = self;
        let step = state.playing.as_ref().map(|playing| format!("--step:{}ms", playing.millis));
        let busy = state.frame.is_none() || state.is_busy();
        html! {
            <div class="ringlab" ref={&self.root} style={step} data-busy={busy.to_string()}
                data-waiting={state.is_waiting().to_string()} data-present={keep::present_mode(state)}>
                <div class="layout">
                    { header::view(state, dispatch, &self.root) }
                    { keep::presenter(state, dispatch, &self.root) }
                    <main class="panes" data-base={state.showing.base.name()}>
                        { lesson::view(state, dispatch, &self.editor) }
                        { console::view(state, dispatch, &self.editor) }
                        { stage::view(state, dispatch, &self.overlay) }
                        <section class="side" aria-label="Inside a node">{ self.inspector() }</section>
                        if state.lab.open { { crate::lab::view(state, dispatch) } }
                    </main>
                    { controls::view(state, dispatch) }
                </div>
                { lesson::index(state, dispatch) }
                { keep::dialog(state, dispatch, &context.props().host, &self.root) }
            </div>
        }
    }
}

impl App {
    fn perform(&mut self, effect: Effect, host: &Host) {
        let dispatch = self.dispatch.clone();
        match effect {
            Effect::Send(request) => {
                let reply = host.ask(&request);
                wasm_bindgen_futures::spawn_local(async move {
                    dispatch.send(
                        reply.await.map_or_else(Action::Crashed, |reply| Action::Replied(Box::new(reply))),
                    );
                });
            }
            Effect::Wake(millis) => {
                let set = Date::now();
                let ring = move || dispatch.send(Action::Woke((Date::now() - set) as i64 * 1_000));
                self.timer = Some(Timeout::new(millis, ring));
            }
            Effect::Chore(chore) => lesson::perform(chore, host, &dispatch),
            Effect::Download(name, bytes) => host.download(&name, &bytes),
            Effect::Errand(errand) => keep::perform(errand, host, dispatch),
        }
    }

    fn inspector(&self) -> Html {
        let Some(frame) = self.state.frame.clone() else { return Html::default() };
        html! {
            <Inspector
                {frame}
                playing={self.state.playing.clone()}
                watch={self.state.watch.clone()}
                showing={self.state.showing.clone()}
                now={self.state.playhead.now}
                overlay={self.overlay.clone()}
                on_run={self.dispatch.0.reform(Action::Run)}
                on_file={self.dispatch.0.reform(|(name, bytes)| Action::AddFile(name, bytes))}
                on_show={self.dispatch.0.reform(Action::Show)}
                on_watch={self.dispatch.0.reform(Action::Watch)}
            />
        }
    }
}
