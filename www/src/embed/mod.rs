//! The playground inside another page. `www/js/embedded.ts` is the other side.
//!
//! An [`Embedding`] is one cluster. Each element that shares it is a *seat*: a window onto the same
//! state, drawn through a portal into that element's shadow root.

mod bar;
mod cluster;

use js_sys::Promise;
use ringlab_protocol::Picture;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::AppHandle;

use crate::host::Host;
use cluster::{Cluster, Message, Opening, Props};

/// An element's `view` attribute.
#[derive(Clone, Copy, PartialEq)]
enum View {
    Ring,
    Storage,
    Full,
}

impl View {
    fn name(self) -> &'static str {
        match self {
            Self::Ring => "ring",
            Self::Storage => "storage",
            Self::Full => "full",
        }
    }

    fn picture(self) -> Picture {
        if self == Self::Storage { Picture::Storage } else { Picture::Ring }
    }
}

/// What an element says about itself.
struct Markup {
    view: View,
    /// Empty if it came with the cluster's opening.
    setup: String,
    command: String,
    autorun: bool,
}

#[wasm_bindgen]
pub struct Embedding {
    app: AppHandle<Cluster>,
    seats: u32,
}

#[wasm_bindgen]
impl Embedding {
    #[wasm_bindgen(constructor)]
    pub fn new(
        host: Host,
        mut setups: Vec<String>,
        nodes: Option<String>,
        lesson: Option<String>,
        state: Option<String>,
    ) -> Result<Self, JsValue> {
        console_error_panic_hook::set_once();
        setups.retain(|setup| !setup.trim().is_empty());
        let opening = match (lesson, state, nodes) {
            (Some(lesson), ..) => Opening::Lesson(lesson),
            (_, Some(state), _) => Opening::Link(state),
            (.., Some(nodes)) => {
                setups.insert(0, format!("sim cluster --nodes {:?}", nodes.trim()));
                Opening::Empty
            }
            _ if setups.is_empty() => Opening::Demo,
            _ => Opening::Empty,
        };
        let document = web_sys::window().and_then(|window| window.document()).ok_or("no document")?;
        let props = Props { host, opening, setups };
        Ok(Self {
            app: yew::Renderer::with_root_and_props(document.create_element("div")?, props).render(),
            seats: 0,
        })
    }

    /// Draws a seat in `frame`, and returns its number.
    pub fn attach(
        &mut self,
        frame: Element,
        view: Option<String>,
        setup: String,
        command: &str,
        autorun: bool,
    ) -> u32 {
        let named = |known: &View| Some(known.name()) == view.as_deref();
        let view = [View::Ring, View::Storage].into_iter().find(named).unwrap_or(View::Full);
        self.seats += 1;
        let markup = Markup { view, setup, command: dedented(command), autorun };
        self.app.send_message(Message::Attach(self.seats, frame, markup));
        self.seats
    }

    #[wasm_bindgen(js_name = setVisible)]
    pub fn set_visible(&self, seat: u32, visible: bool) {
        self.app.send_message(Message::Visible(seat, visible));
    }

    /// Gives a JSON array with one object for each command.
    pub fn run(&self, text: String) -> Promise {
        Promise::new(&mut |resolve, reject| {
            self.app.send_message(Message::Run(text.clone(), resolve, reject))
        })
    }

    pub fn detach(&self, seat: u32) {
        self.app.send_message(Message::Detach(seat));
    }

    pub fn close(self) {
        self.app.destroy();
    }
}

/// Takes off the indentation that the page's HTML gave to every line.
fn dedented(text: &str) -> String {
    let lines = || text.trim_end().lines().skip_while(|line| line.trim().is_empty());
    let indent = |line: &str| line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let common = lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    lines().map(|line| &line[common.min(indent(line))..]).collect::<Vec<_>>().join("\n")
}
