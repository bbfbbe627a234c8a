//! Fetching lessons, and keeping the learner's progress. `www/js/lessons.ts` is the other side.

use js_sys::{Promise, Uint8Array};
use ringlab_protocol::lesson::is_lesson_name;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::host::Host;
use crate::state::{Action, Chore, Progress, Study};
use crate::widgets::Dispatch;

#[wasm_bindgen]
extern "C" {
    type Bookmarks;

    /// Only a page of its own has them: an embedded playground stores nothing.
    #[wasm_bindgen(method, getter)]
    fn bookmarks(this: &Host) -> Option<Bookmarks>;

    #[wasm_bindgen(method, js_name = fetchLesson)]
    fn fetch_lesson(this: &Host, place: &str, is_own: bool) -> Promise;

    #[wasm_bindgen(method, getter)]
    fn progress(this: &Bookmarks) -> Option<String>;

    #[wasm_bindgen(method, setter)]
    fn set_progress(this: &Bookmarks, text: &str);

    #[wasm_bindgen(method, getter)]
    fn lesson(this: &Bookmarks) -> Option<String>;

    #[wasm_bindgen(method, setter)]
    fn set_lesson(this: &Bookmarks, source: Option<String>);
}

/// The action that opens the lesson of `?lesson=`, if the address names one.
pub fn in_address(host: &Host) -> Option<Action> {
    Some(Action::Study(Study::Open(host.bookmarks()?.lesson()?)))
}

pub fn perform(chore: Chore, host: &Host, dispatch: &Dispatch) {
    let bookmarks = host.bookmarks();
    let stored = || bookmarks.as_ref()?.progress();
    match chore {
        Chore::Fetch(source) => {
            let is_own = is_lesson_name(&source);
            let place = if is_own { format!("{source}.md") } else { source.clone() };
            deliver(
                &host.fetch_lesson(&place, is_own),
                dispatch,
                Box::new(|bytes| Study::Fetched(source, bytes)),
            );
        }
        Chore::List => {
            let listed = |bytes: Fetched| {
                Study::Listed(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
            };
            deliver(&host.fetch_lesson("index.txt", true), dispatch, Box::new(listed));
        }
        Chore::Recall => {
            stored().into_iter().for_each(|text| dispatch.send(Action::Study(Study::Recalled(text))))
        }
        Chore::Remember(standing) => {
            // Another tab may have made progress too, so this adds to what is there now.
            if let Some((mut progress, bookmarks)) =
                Progress::read(&stored().unwrap_or_default()).zip(bookmarks.as_ref())
            {
                progress.record(standing);
                bookmarks.set_progress(&progress.text());
            }
        }
        Chore::Bookmark(source) => {
            bookmarks.iter().for_each(|bookmarks| bookmarks.set_lesson(source.clone()))
        }
    }
}

type Fetched = Result<Vec<u8>, String>;

/// `buffer` promises an `ArrayBuffer`.
pub(super) fn deliver(buffer: &Promise, dispatch: &Dispatch, action: Box<dyn FnOnce(Fetched) -> Study>) {
    let (buffer, dispatch) = (JsFuture::from(buffer.clone()), dispatch.clone());
    spawn_local(async move {
        let bytes = buffer.await.map(|buffer| Uint8Array::new(&buffer).to_vec());
        let bytes = bytes.map_err(|error| String::from(error.unchecked_into::<js_sys::Error>().message()));
        dispatch.send(Action::Study(action(bytes)));
    });
}
