//! A token on its way to a new place: its ghost on the ring, and a slider that does what dragging does.

use ringlab_protocol::Party;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::geometry::{Point, point};
use super::hand::Gesture;
use super::picture::{Scene, circle, path, plate, text, text_width};
use super::token::short_token;
use crate::icon;
use crate::widgets::{button, node_colour, percent};

pub fn ghost(scene: &Scene) -> Option<Html> {
    let (node, stop) = scene.hand.aim?;
    let seat = scene.layout.seat(node);
    let track = scene.layout.rings.get(seat.ring)?.track;
    let position = scene.partitioner().position(stop);
    let centre = track.at(position, 0.0);
    let token = short_token(scene, &scene.partitioner().token(stop));
    let size = point(text_width(&token, 13.5) + 18.0, 24.0);
    Some(html! {
        <g class="aim" style={node_colour(node)}>
            { path("aim-tie", format!("M{}L{centre}", scene.layout.edge(Party::Node(node), centre))) }
            <g transform={centre.translate()}>{ circle("aim-disc", (seat.radius * 0.6).max(8.0)) }</g>
            <g transform={track.at(position, -seat.radius - size.x / 2.0).translate()}>
                { plate(size, 7.0) }{ text("aim-token", Point::default(), &token) }
            </g>
        </g>
    })
}

/// It takes the node bar's place.
pub fn bar(scene: &Scene, slider: &NodeRef) -> Option<Html> {
    let (node, stop) = scene.hand.aim?;
    let partitioner = scene.partitioner();
    let ranges = scene.layout.rings.get(scene.layout.seat(node).ring)?.next_tokens.ranges();
    let share = ranges.filter(|(.., owner)| *owner == node).map(|(_, span, _)| span).sum();
    let words = format!(" would own {}", percent(share));
    let spoken = format!("token {}, {node}{words}", short_token(scene, &partitioner.token(stop)));
    let oninput = scene.feel.reform(move |event: InputEvent| {
        Gesture::Aim(node, event.target_unchecked_into::<HtmlInputElement>().value_as_number() as i32)
    });
    let feel = scene.feel.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            event.prevent_default();
            feel.emit(Gesture::Move);
        }
    };
    let [first, last] = partitioner.stops;
    Some(html! {
        <div class="node-bar aiming" style={node_colour(node)}>
            <p><strong>{ node.to_string() }</strong>{ words }</p>
            <input type="range" ref={slider} aria-label={format!("Token of {node}")} aria-valuetext={spoken}
                min={first.to_string()} max={last.to_string()} value={stop.to_string()} {oninput} {onkeydown} />
            { button("button small primary", Some(icon::CHECK), "Move", Some(scene.gesture(Gesture::Move))) }
            { button("button small", None, "Cancel", Some(scene.gesture(Gesture::Cancel))) }
        </div>
    })
}
