//! The root component of an embedded cluster: one state, and a window for each element.

use std::collections::VecDeque;

use gloo_events::EventListener;
use js_sys::Function;
use ringlab_protocol::Picture;
use wasm_bindgen::JsValue;
use web_sys::Element;
use yew::prelude::*;

use super::{Markup, bar};
use crate::host::Host;
use crate::keep;
use crate::runtime::{Runtime, on_hidden};
use crate::state::{Action, Call, Study};
use crate::widgets::Dispatch;
use crate::window::{Frame, Window};

#[derive(Clone, PartialEq)]
pub(super) enum Opening {
    Demo,
    Empty,
    Link(String),
    Lesson(String),
}

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub host: Host,
    pub opening: Opening,
    pub setups: Vec<String>,
}

pub(super) enum Message {
    /// With the seat that it came from, if any.
    Act(Option<u32>, Action),
    Attach(u32, Element, Markup),
    Detach(u32),
    Visible(u32, bool),
    PageHidden(bool),
    /// With the functions that resolve and reject the caller's promise.
    Run(String, Function, Function),
    Restart,
}

struct Seat {
    id: u32,
    frame: Element,
    markup: Markup,
    window: Window,
    /// Each seat keeps its own picture.
    base: Picture,
    visible: bool,
}

pub(super) struct Cluster {
    runtime: Runtime,
    seats: Vec<Seat>,
    /// The seat that was last used, where dialogs open.
    used: u32,
    setups: Vec<String>,
    callers: VecDeque<(Function, Function)>,
    page_hidden: bool,
    _visibility: Option<EventListener>,
}

impl Component for Cluster {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { host, opening, setups } = context.props();
        let dispatch = Dispatch(context.link().callback(|action| Message::Act(None, action)));
        keep::connect(host, &dispatch);
        let mut cluster = Self {
            runtime: Runtime::new(host.clone(), dispatch),
            seats: Vec::new(),
            used: 0,
            setups: setups.clone(),
            callers: VecDeque::new(),
            page_hidden: false,
            _visibility: on_hidden(context.link().callback(Message::PageHidden)),
        };
        cluster.open(opening);
        cluster
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(seat, action) => {
                self.used = seat.unwrap_or(self.used);
                return self.act(seat, action);
            }
            Message::Attach(id, frame, markup) => self.attach(context, id, frame, markup),
            Message::Detach(id) => self.seats.retain(|seat| seat.id != id),
            Message::Visible(id, visible) => self.set_visible(id, visible),
            Message::PageHidden(hidden) => self.page_hidden = hidden,
            Message::Run(text, resolve, reject) => {
                self.callers.push_back((resolve, reject));
                self.call(Call::Script(text));
            }
            Message::Restart => self.open(&context.props().opening),
        }
        self.act(None, Action::Hidden(self.page_hidden || self.seats.iter().all(|seat| !seat.visible)))
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Runtime { state, host, .. } = &self.runtime;
        let windows = self.seats.iter().map(|seat| {
            let Window { dispatch, .. } = &seat.window;
            let restart = context.link().callback(|_| Message::Restart);
            let frame = Frame {
                header: bar::view(state, dispatch, host, &context.props().opening, restart),
                showing: state.showing.on(seat.base),
                embedded_as: Some(seat.markup.view.name()),
                has_dialogs: seat.id == self.used,
            };
            html! { <key={seat.id}>{ create_portal(seat.window.view(&self.runtime, frame), seat.frame.clone()) }</> }
        });
        windows.collect()
    }
}

impl Cluster {
    fn open(&mut self, opening: &Opening) {
        let action = match opening.clone() {
            Opening::Demo => keep::new_playground(),
            Opening::Empty => Action::Call(Call::Empty),
            Opening::Link(state) => Action::OpenLink(state),
            Opening::Lesson(lesson) => Action::Study(Study::Open(lesson)),
        };
        self.act(None, action);
        for setup in self.setups.clone() {
            self.call(Call::Setup(setup));
        }
    }

    fn attach(&mut self, context: &Context<Self>, id: u32, frame: Element, markup: Markup) {
        if !markup.setup.trim().is_empty() {
            self.setups.push(markup.setup.clone());
            self.call(Call::Setup(markup.setup.clone()));
        }
        let dispatch = Dispatch(context.link().callback(move |action| Message::Act(Some(id), action)));
        let window = Window::new(&self.runtime.host, dispatch, &markup.command);
        self.seats.push(Seat { id, frame, base: markup.view.picture(), markup, window, visible: false });
    }

    fn set_visible(&mut self, id: u32, visible: bool) {
        let Some(seat) = self.seats.iter_mut().find(|seat| seat.id == id) else { return };
        seat.visible = visible;
        if visible && std::mem::take(&mut seat.markup.autorun) {
            let command = seat.markup.command.clone();
            self.call(Call::Play(command));
        }
    }

    fn call(&mut self, call: Call) {
        self.act(None, Action::Call(call));
    }

    fn act(&mut self, from: Option<u32>, action: Action) -> bool {
        let chosen = matches!(action, Action::Show(picture) if !picture.is_close_up());
        let before = self.runtime.state.showing.base;
        let changed = self.runtime.act(action);
        // A reader chooses a picture for one seat, and a lesson for all.
        let base = self.runtime.state.showing.base;
        for seat in &mut self.seats {
            if if chosen { Some(seat.id) == from } else { base != before } {
                seat.base = base;
            }
        }
        for answer in std::mem::take(&mut self.runtime.answers) {
            let Some((resolve, reject)) = self.callers.pop_front() else { break };
            let _ = match answer {
                Ok(json) => resolve.call1(&JsValue::NULL, &json.into()),
                Err(message) => reject.call1(&JsValue::NULL, &js_sys::Error::new(&message)),
            };
        }
        changed
    }
}
