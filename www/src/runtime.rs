//! Feeds the reducer, and carries out its effects.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::Date;
use yew::Callback;

use crate::host::Host;
use crate::state::{Action, Effect, State};
use crate::widgets::Dispatch;
use crate::{deferred, keep, lesson};

pub struct Runtime {
    pub state: State,
    pub host: Host,
    /// What the host page's calls came to, for an embedded playground to hand over.
    pub answers: Vec<Result<String, String>>,
    dispatch: Dispatch,
    timer: Option<Timeout>,
}

impl Runtime {
    pub fn new(host: Host, dispatch: Dispatch) -> Self {
        deferred::redraw_when_loaded(&host, &dispatch);
        Self { state: State::default(), host, answers: Vec::new(), dispatch, timer: None }
    }

    /// Returns whether there may be something new to draw.
    pub fn act(&mut self, action: Action) -> bool {
        // A command may soon open a close-up.
        if matches!(action, Action::Run(_) | Action::InsertRow) {
            deferred::load();
        }
        let visible = !matches!(action, Action::Woke(_));
        for effect in self.state.reduce(action) {
            self.perform(effect);
        }
        visible
    }

    fn perform(&mut self, effect: Effect) {
        let (host, dispatch) = (&self.host, self.dispatch.clone());
        match effect {
            Effect::Send(request) => {
                let reply = host.ask(&request);
                wasm_bindgen_futures::spawn_local(async move {
                    dispatch.send(
                        reply.await.map_or_else(Action::Crashed, |reply| Action::Replied(reply.into())),
                    );
                });
            }
            Effect::Wake(millis) => {
                let set = Date::now();
                let ring = move || dispatch.send(Action::Woke((Date::now() - set) as i64 * 1_000));
                self.timer = Some(Timeout::new(millis, ring));
            }
            Effect::Chore(chore) => lesson::perform(chore, host, &dispatch),
            Effect::KeepDraft(draft) => host.drafts().map_or((), |drafts| drafts.write(draft)),
            Effect::Download(name, bytes) => host.download(&name, &bytes),
            Effect::Errand(errand) => keep::perform(errand, host, dispatch),
            Effect::Answer(answer) => self.answers.push(answer),
        }
    }
}

/// Tells whether the tab is hidden, now and at each change.
pub fn on_hidden(tell: Callback<bool>) -> Option<EventListener> {
    let document = web_sys::window()?.document()?;
    tell.emit(document.hidden());
    Some(EventListener::new(&document.clone(), "visibilitychange", move |_| tell.emit(document.hidden())))
}
