//! Getting files from the user's disk.

use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileList, HtmlInputElement};
use yew::prelude::*;

use crate::icon::icon;

/// Opens the browser's file picker. `on_pick` gets at least one file.
pub fn button(
    picture: &'static str,
    label: &'static str,
    multiple: bool,
    on_pick: Callback<Vec<File>>,
) -> Html {
    let onchange = Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = input.files().map(|files| listed(&files)).unwrap_or_default();
        // The same file may be chosen again.
        input.set_value("");
        if !files.is_empty() {
            on_pick.emit(files);
        }
    });
    html! {
        <label class="button small upload">
            { icon(picture) }<span>{ label }</span>
            <input type="file" class="visually-hidden" {multiple} {onchange} />
        </label>
    }
}

pub fn listed(files: &FileList) -> Vec<File> {
    (0..files.length()).filter_map(|place| files.get(place)).collect()
}

/// `None` if the browser cannot read it, as with a folder.
pub async fn bytes(file: &Blob) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec())
}
