//! Carrying out the reducer's errands. `www/js/shelf.ts` is the other side.

use gloo_events::EventListener;
use js_sys::{Array, Date, Promise, Uint8Array};
use ringlab_protocol::Timestamp;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::host::Host;
use crate::state::{Action, Card, Errand, Keep, Trouble, Write};
use crate::widgets::Dispatch;

#[wasm_bindgen]
extern "C" {
    /// Absent from an embedded playground, which stores nothing.
    #[wasm_bindgen(method, getter)]
    fn shelf(this: &Host) -> Option<Shelf>;

    #[wasm_bindgen(method)]
    fn base(this: &Host) -> String;

    type Shelf;
    #[wasm_bindgen(method)]
    fn list(this: &Shelf) -> Promise;
    #[wasm_bindgen(method)]
    fn read(this: &Shelf, id: Option<u32>) -> Promise;
    #[wasm_bindgen(method)]
    fn write(
        this: &Shelf,
        id: Option<u32>,
        offset: usize,
        lines: &[u8],
        playhead: &str,
        inputs: u32,
        name: Option<&str>,
    ) -> Promise;
    #[wasm_bindgen(method)]
    fn delete(this: &Shelf, id: u32) -> Promise;
    #[wasm_bindgen(method)]
    fn link(this: &Shelf) -> Option<String>;
    #[wasm_bindgen(method, catch)]
    fn bookmark(this: &Shelf, id: Option<u32>) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn guard(this: &Shelf, at_risk: bool);

    type StoredCard;
    #[wasm_bindgen(method, getter)]
    fn id(this: &StoredCard) -> u32;
    #[wasm_bindgen(method, getter)]
    fn name(this: &StoredCard) -> String;
    #[wasm_bindgen(method, getter)]
    fn inputs(this: &StoredCard) -> u32;
    #[wasm_bindgen(method, getter)]
    fn changed(this: &StoredCard) -> JsValue;
}

/// Tells the reducer what the host has, and listens for links pasted into the address bar.
pub fn connect(host: &Host, dispatch: &Dispatch) -> Option<EventListener> {
    dispatch.send(Action::Keep(Keep::Connected(host.shelf().is_some(), host.base())));
    let (shelf, dispatch) = (host.shelf()?, dispatch.clone());
    Some(EventListener::new(web_sys::window()?.as_ref(), "hashchange", move |_| {
        shelf.link().into_iter().for_each(|link| dispatch.send(Action::OpenLink(link)));
    }))
}

/// Opens the link in the address, or else the user's last playground, or else the demo.
pub fn first_action(host: &Host) -> Action {
    host.shelf().and_then(|shelf| shelf.link()).map_or(Action::Keep(Keep::Resume), Action::OpenLink)
}

pub fn new_playground() -> Action {
    Action::Open(Timestamp(Date::now() as i64 * 1_000))
}

pub fn perform(errand: Errand, host: &Host, dispatch: Dispatch) {
    let shelf = match (&errand, host.shelf()) {
        (Errand::Demo, _) => return dispatch.send(new_playground()),
        (_, Some(shelf)) => shelf,
        (_, None) => return,
    };
    match errand {
        Errand::Demo => {}
        Errand::List => then(shelf.list(), dispatch, listed),
        Errand::Delete(id) => then(shelf.delete(id), dispatch, |outcome| match outcome {
            Ok(_) => Some(Keep::Deleted),
            Err(_) => Some(Keep::Failed("The browser did not let that playground be deleted.".to_owned())),
        }),
        Errand::Read(id) => then(shelf.read(id), dispatch, |outcome| {
            Some(Keep::Read(outcome.map(|found| {
                let found: Array = found.dyn_into().ok()?;
                Some((card(found.get(0)), found.get(1).unchecked_into::<Uint8Array>().to_vec()))
            })))
        }),
        Errand::Write(Write { id, name, offset, lines, playhead, inputs, edited }) => {
            let writing =
                shelf.write(id, offset, lines.as_bytes(), &playhead, inputs, edited.then_some(&name));
            then(writing, dispatch, |outcome| {
                Some(Keep::Written(outcome.map(|id| Some(id.as_f64()? as u32))))
            });
        }
        // Where storage is denied, the next write says so.
        Errand::Bookmark(id) => drop(shelf.bookmark(id)),
        Errand::Guard(at_risk) => shelf.guard(at_risk),
    }
}

fn then(promise: Promise, dispatch: Dispatch, answer: fn(Result<JsValue, Trouble>) -> Option<Keep>) {
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = JsFuture::from(promise).await.map_err(|error| {
            let error: js_sys::Error = error.unchecked_into();
            if error.name() == "QuotaExceededError" { Trouble::Full } else { Trouble::Denied }
        });
        answer(outcome).into_iter().for_each(|keep| dispatch.send(Action::Keep(keep)));
    });
}

fn listed(outcome: Result<JsValue, Trouble>) -> Option<Keep> {
    Some(Keep::Listed(outcome.ok()?.unchecked_into::<Array>().iter().map(card).collect()))
}

fn card(stored: JsValue) -> Card {
    let stored: StoredCard = stored.unchecked_into();
    let changed = Date::new(&stored.changed()).to_locale_string("default", &JsValue::UNDEFINED).into();
    Card { id: stored.id(), name: stored.name(), inputs: stored.inputs(), changed }
}
