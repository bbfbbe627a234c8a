//! Line icons on a 16-unit grid. Each is the `d` of one stroked path.

use yew::prelude::*;

pub const BACK: &str = "M4 3v10M12.5 3.5v9L6.5 8z";
pub const PLAY: &str = "M4.5 3v10l8.5-5z";
pub const PAUSE: &str = "M5.5 3.5v9M10.5 3.5v9";
pub const STEP: &str = "M12 3v10M3.5 3.5v9l6-4.5z";
pub const SKIP: &str = "M2.5 4v8l5-4zM8.5 4v8l5-4z";
pub const WIDEN: &str = "M2 8h12M5 5L2 8l3 3M11 5l3 3-3 3";
pub const PLUS: &str = "M8 3v10M3 8h10";
pub const CHECK: &str = "M3 8.5l3.5 3.5 6.5-7.5";
pub const CROSS: &str = "M4 4l8 8M12 4l-8 8";
pub const CHEVRON: &str = "M4 6l4 4 4-4";
pub const POWER: &str = "M8 2v6M4.8 4.3a5.2 5.2 0 1 0 6.4 0";
pub const BOLT: &str = "M9 1.5L3.5 9H8l-1 5.5L12.5 7H8z";
pub const WARNING: &str = "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01";
pub const INFO: &str = "M8 1.8a6.2 6.2 0 1 0 .01 0M8 7.5V11M8 5v.01";
pub const THEME: &str = "M13.5 9.6A5.8 5.8 0 1 1 6.4 2.5a4.7 4.7 0 0 0 7.1 7.1z";
pub const TOMBSTONE: &str = "M4 14V6a4 4 0 0 1 8 0v8M2.5 14h11M8 5.5v5M6.3 7.3h3.4";
pub const PENCIL: &str = "M3 13l.7-3L11 2.7 13.3 5 6 12.3z";
pub const SEARCH: &str = "M7 2.5a4.5 4.5 0 1 0 .01 0M10.5 10.5l3 3";
pub const LETTER: &str = "M2 4h12v8.5H2zM2 4.5L8 9l6-4.5";
pub const CLOCK: &str = "M8 2a6 6 0 1 0 .01 0M8 4.8V8l2.2 1.5";
pub const FLUSH: &str = "M8 2v7.5M5 6.5l3 3 3-3M3 13h10";
pub const MERGE: &str = "M3 2.5c0 4 5 3 5 7M13 2.5c0 4-5 3-5 7V14M5.5 11.5L8 14l2.5-2.5";
pub const FLAME: &str = "M8 1.8c.4 2.7 4.3 4.2 4.3 8a4.3 4.3 0 0 1-8.6 0c0-1.5.7-2.5 1.5-3.3.3 1 .8 1.5 1.4 1.7C6.3 5.8 6.7 3.4 8 1.8z";
pub const FOLDER: &str = "M2 4h4l1.5 1.5H14V13H2z";
pub const TABLE: &str = "M2 3h12v10H2zM2 6.5h12M6.5 6.5V13";
pub const DOWN: &str = "M8 3v10M4.5 9.5L8 13l3.5-3.5";
pub const CAMERA: &str = "M2 5h3l1-2h4l1 2h3v8H2zM8 6.7a2.1 2.1 0 1 0 .01 0";

/// An icon beside words that say the same, so screen readers pass over it.
pub fn icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}
