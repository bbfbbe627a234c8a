//! The root component of the page.

use gloo_events::EventListener;
use yew::prelude::*;

use crate::host::Host;
use crate::runtime::{Runtime, on_hidden};
use crate::state::{Action, LabAction};
use crate::widgets::Dispatch;
use crate::window::{Frame, Window};
use crate::{header, keep, lesson};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
}

pub struct App {
    runtime: Runtime,
    window: Window,
    _listeners: [Option<EventListener>; 2],
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let host = &context.props().host;
        let dispatch = Dispatch(context.link().callback(|action| action));
        let links = keep::connect(host, &dispatch);
        if let Some(drafts) = host.drafts() {
            dispatch.send(Action::Lab(LabAction::Restore(drafts.read())));
        }
        dispatch.send(lesson::in_address(host).unwrap_or_else(|| keep::first_action(host)));
        Self {
            _listeners: [links, on_hidden(dispatch.0.reform(Action::Hidden))],
            runtime: Runtime::new(host.clone(), dispatch.clone()),
            window: Window::new(host, dispatch, ""),
        }
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        self.runtime.act(action)
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let state = &self.runtime.state;
        let header = header::view(state, &self.window.dispatch, &self.window.root);
        let frame = Frame { header, showing: state.showing.clone(), embedded_as: None, has_dialogs: true };
        self.window.view(&self.runtime, frame)
    }
}
