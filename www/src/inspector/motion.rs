//! Makes things travel. The page is drawn as it is after a step; each marked element is then moved
//! back to where it was, and let go.
//!
//! | Attribute | Means |
//! |---|---|
//! | `data-motion` | Its identity from one frame to the next |
//! | `data-from` | In this step it comes from the first of these that exists, or else from the ring |
//! | `data-turn` | It sets out when this percentage of the step has passed |
//! | `data-exit` | When it goes, a copy is left to drop away |

use gloo_timers::callback::Timeout;
use js_sys::{JSON, Object};
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::widgets::prefers_stillness;

/// The part of a step that one journey takes, in percent.
const JOURNEY: u32 = 42;
const EASING: &str = "cubic-bezier(.5,0,.2,1)";
/// How far to its left something starts that comes from the ring.
const FROM_RING: Offset = (-140, 0);

type Offset = (i32, i32);

#[wasm_bindgen]
extern "C" {
    /// An element, with the Web Animations method that `web-sys` still counts as unstable.
    #[wasm_bindgen(extends = Object)]
    type Animatable;

    #[wasm_bindgen(method)]
    fn animate(this: &Animatable, keyframes: &JsValue, options: &JsValue) -> Animation;

    type Animation;

    #[wasm_bindgen(method)]
    fn cancel(this: &Animation);
}

struct Spot {
    id: String,
    element: Element,
    left: i32,
    top: i32,
    width: i32,
}

#[derive(Default)]
pub struct Motion {
    before: Vec<Spot>,
    /// The length of the step that is about to be drawn.
    millis: Option<u32>,
    running: Vec<Animation>,
    sweeper: Option<Timeout>,
}

impl Motion {
    /// Notes where everything under `roots` is, just before a step of this length is drawn.
    pub fn prepare(&mut self, roots: &[Element], millis: Option<u32>) {
        self.millis = millis.filter(|_| !prefers_stillness());
        self.before = if self.millis.is_some() { measure(roots) } else { Vec::new() };
        for spot in &mut self.before {
            // Yew is about to reuse or remove the element itself.
            if spot.element.has_attribute("data-exit")
                && let Ok(copy) = spot.element.clone_node_with_deep(true)
            {
                spot.element = copy.unchecked_into();
            }
        }
        self.running.drain(..).for_each(|animation| animation.cancel());
    }

    /// Starts the journeys, once the step has been drawn.
    pub fn play(&mut self, roots: &[Element], ghosts: Element) {
        let Some(millis) = self.millis.take() else { return };
        let (before, after) = (std::mem::take(&mut self.before), measure(roots));
        let mut carriers: Vec<(&Element, Offset)> = Vec::new();
        for spot in &after {
            while carriers.last().is_some_and(|(carrier, _)| !carrier.contains(Some(&spot.element))) {
                carriers.pop();
            }
            // What lies in a moving card already moves with it.
            let carried = carriers.last().map_or((0, 0), |(_, offset)| *offset);
            let (offset, opacity) = departure(spot, &before, &after);
            let offset = offset.unwrap_or(carried);
            let (x, y) = (offset.0 - carried.0, offset.1 - carried.1);
            if (x, y, opacity) != (0, 0, 1) {
                let frames = format!(
                    r#"[{{"translate":"{x}px {y}px","opacity":{opacity},"zIndex":3}},
                        {{"opacity":1,"offset":0.15}},
                        {{"translate":"0 0","zIndex":3}}]"#
                );
                self.start(&spot.element, &frames, millis);
            }
            carriers.push((&spot.element, offset));
        }
        self.see_off(&before, &after, &ghosts, millis);
        self.sweeper = Some(Timeout::new(millis, move || ghosts.set_text_content(None)));
    }

    /// Puts a copy of each thing that has gone where it was, and lets it fall.
    fn see_off(&mut self, before: &[Spot], after: &[Spot], ghosts: &Element, millis: u32) {
        ghosts.set_text_content(None);
        let corner = ghosts.get_bounding_client_rect();
        let origins: Vec<String> =
            after.iter().filter_map(|spot| spot.element.get_attribute("data-from")).collect();
        let moved = |id: &str| origins.iter().any(|origins| origins.split(' ').next() == Some(id));
        for spot in before {
            if spot.element.has_attribute("data-exit") && find(after, &spot.id).is_none() && !moved(&spot.id)
            {
                let (x, y) = (spot.left - corner.left() as i32, spot.top - corner.top() as i32);
                let style = spot.element.get_attribute("style").unwrap_or_default();
                let style = format!("{style};left:{x}px;top:{y}px;width:{}px", spot.width);
                spot.element.set_attribute("style", &style).ok();
                spot.element.remove_attribute("data-turn").ok();
                ghosts.append_child(&spot.element).ok();
                let frames = r#"[{"opacity":1},{"opacity":0,"translate":"0 26px","scale":0.85}]"#;
                self.start(&spot.element, frames, millis);
            }
        }
    }

    fn start(&mut self, element: &Element, frames: &str, millis: u32) {
        let turn: u32 = element.get_attribute("data-turn").and_then(|turn| turn.parse().ok()).unwrap_or(0);
        let (duration, delay) = (millis * JOURNEY / 100, millis * turn / 100);
        let options =
            format!(r#"{{"duration":{duration},"delay":{delay},"fill":"backwards","easing":"{EASING}"}}"#);
        if let (Ok(frames), Ok(options)) = (JSON::parse(frames), JSON::parse(&options)) {
            self.running.push(element.unchecked_ref::<Animatable>().animate(&frames, &options));
        }
    }
}

/// Where a thing sets out from, if that is known, and its opacity there.
fn departure(spot: &Spot, before: &[Spot], after: &[Spot]) -> (Option<Offset>, u8) {
    let offset = |origin: &Spot| (origin.left - spot.left, origin.top - spot.top);
    if let Some(origins) = spot.element.get_attribute("data-from") {
        let origin = origins.split(' ').find_map(|id| find(before, id).or_else(|| find(after, id)));
        return (Some(origin.map_or(FROM_RING, offset)), 0);
    }
    find(before, &spot.id).map_or((None, 0), |origin| (Some(offset(origin)), 1))
}

fn find<'a>(spots: &'a [Spot], id: &str) -> Option<&'a Spot> {
    spots.iter().find(|spot| spot.id == id)
}

/// Every marked element, each after those that contain it.
fn measure(roots: &[Element]) -> Vec<Spot> {
    let mut spots = Vec::new();
    for marked in roots.iter().filter_map(|root| root.query_selector_all("[data-motion]").ok()) {
        for element in (0..marked.length()).filter_map(|index| marked.item(index)) {
            let element: Element = element.unchecked_into();
            let id = element.get_attribute("data-motion").unwrap_or_default();
            let rect = element.get_bounding_client_rect();
            let (left, top, width) = (rect.left() as i32, rect.top() as i32, rect.width().ceil() as i32);
            spots.push(Spot { id, element, left, top, width });
        }
    }
    spots
}
