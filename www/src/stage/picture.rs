//! The cluster as one SVG picture, layer on layer.
//!
//! Everything is drawn where the frame says it is. The step only adds classes, and the style sheet
//! animates towards that final state.

use ringlab_protocol::{ClusterEvent, ClusterView, Frame, KeyLabel, RequestView, Watch};
use yew::prelude::*;

use super::geometry::{Point, point, units};
use super::hand::{Gesture, Hand};
use super::layout::{CLIENT_SIZE, Layout};
use super::placer::Placer;
use super::{aim, labels, messages, nodes, partitions, ranges, split, token, transfers, walk};
use crate::partitioner::Partitioner;
use crate::shared::Shared;
use crate::state::Playing;
use crate::widgets::{Dispatch, members};

/// What every layer draws from.
pub struct Scene<'a> {
    pub frame: &'a Frame,
    pub cluster: &'a ClusterView,
    pub playing: Option<&'a Playing>,
    pub watch: &'a Shared<Watch>,
    pub dispatch: &'a Dispatch,
    pub hand: &'a Hand,
    pub feel: &'a Callback<Gesture>,
    pub layout: Layout,
}

impl Scene<'_> {
    pub fn partitioner(&self) -> &'static Partitioner {
        Partitioner::named(&self.cluster.partitioner)
    }

    pub fn gesture(&self, gesture: Gesture) -> Callback<MouseEvent> {
        self.feel.reform(move |_| gesture.clone())
    }

    pub fn events(&self) -> impl Iterator<Item = &ClusterEvent> {
        self.playing.into_iter().flat_map(Playing::cluster_events)
    }

    /// The request to draw. Once it is over and no step is showing, a followed partition takes its place.
    pub fn request(&self) -> Option<&RequestView> {
        let gives_way = self.playing.is_none() && self.cluster.followed.is_some();
        self.cluster.request.as_ref().filter(|request| !(request.answered && gives_way))
    }

    /// The key whose token is marked on the ring.
    pub fn key(&self) -> Option<&KeyLabel> {
        match self.request() {
            Some(request) => request.key.as_ref(),
            None => self.cluster.followed.as_ref().map(|(key, _)| key),
        }
    }

    /// A key for a layer that must start its animation again with each step that it is `moving` in.
    pub fn replay_key(&self, moving: bool) -> u32 {
        self.playing.filter(|_| moving).map_or(0, |playing| playing.serial)
    }
}

/// `corners` are the sizes of what lies over the top left and top right of the stage.
pub fn view(scene: &Scene, corners: [Point; 2]) -> Html {
    let layout = &scene.layout;
    let mut placer = Placer::new(layout.size);
    placer.take(corners[0] * 0.5, corners[0]);
    placer.take(point(layout.size.x - corners[1].x / 2.0, corners[1].y / 2.0), corners[1]);
    placer.take(layout.client, CLIENT_SIZE);
    for node in members(scene.cluster) {
        let seat = layout.seat(node.id);
        placer.take(seat.centre, point(seat.radius, seat.radius) * 1.8);
        if let Some((_, centre, size)) = nodes::rack_badge(scene, node) {
            placer.take(centre, size);
        }
    }
    for ring in &layout.rings {
        let pieces = (ring.track.length / 16.0) as u32;
        for piece in 0..pieces {
            let side = ring.half_band() * 1.6;
            placer.take(ring.track.at(f64::from(piece) / f64::from(pieces), 0.0), point(side, side));
        }
    }
    // Whatever is placed first gets the best of the room.
    let ranges = ranges::view(scene, &mut placer);
    let walk = walk::view(scene, &mut placer);
    let token = token::view(scene, &mut placer);
    let roles = labels::roles(scene, &mut placer);
    let hints = transfers::hints(scene, &mut placer);
    let pills = messages::pills(scene, placer.clone());
    let captions = labels::captions(scene, &mut placer);
    let partitions = partitions::view(scene, &mut placer);
    html! {
        <svg class="ring-picture" viewBox={format!("0 0 {}", layout.size)} role="group" aria-label="Token ring">
            <g>{ ranges }</g>
            <g>{ split::view(scene) }</g>
            <g>{ transfers::streams(scene) }</g>
            <g>{ partitions }</g>
            <g>{ walk }</g>
            <g>{ messages::routes(scene) }</g>
            <g>{ hints }</g>
            <g>{ captions }</g>
            <g>{ nodes::view(scene) }</g>
            <g>{ roles }</g>
            <g>{ token }</g>
            <g>{ pills }</g>
            <g>{ aim::ghost(scene) }</g>
        </svg>
    }
}

/// About how wide a line of text is in the sans-serif face. SVG cannot fit a box to its text.
pub fn text_width(text: &str, font_size: f64) -> f64 {
    let ems = text.chars().map(|letter| match letter {
        ' ' | '·' | '.' | ',' | ':' | '\'' | 'i' | 'l' | 'j' => 0.3,
        'f' | 'r' | 't' | '1' => 0.43,
        'm' | 'w' | 'M' | 'W' | '%' => 0.9,
        'A'..='Z' => 0.7,
        '\u{2e80}'.. => 1.1,
        _ => 0.61,
    });
    // The widest of the faces that a system may supply is this much wider than Inter.
    ems.sum::<f64>() * font_size * 1.07
}

pub fn path(class: &'static str, data: String) -> Html {
    html! { <path {class} d={data} /> }
}

pub fn circle(class: &'static str, radius: f64) -> Html {
    html! { <circle {class} r={units(radius)} /> }
}

/// A line of text centred on a point.
pub fn text(class: &'static str, centre: Point, words: &str) -> Html {
    html! { <text {class} transform={centre.translate()}>{ words }</text> }
}

/// A rounded box centred on the origin.
pub fn plate(size: Point, corner: f64) -> Html {
    html! {
        <rect x={units(-size.x / 2.0)} y={units(-size.y / 2.0)} width={units(size.x)} height={units(size.y)}
            rx={units(corner)} />
    }
}

/// One of [`crate::icon`]'s pictures centred on a point.
pub fn glyph(picture: &'static str, centre: Point) -> Html {
    html! { <path class="glyph" d={picture} transform={(centre - point(8.0, 8.0)).translate()} /> }
}

/// Makes a shape work as a button, for the pointer and the keyboard alike.
pub fn pressable(
    class: Classes,
    name: String,
    pressed: Option<bool>,
    press: Callback<()>,
    shape: Html,
) -> Html {
    let onclick = press.reform(|_: MouseEvent| ());
    let onkeydown = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            press.emit(());
        }
    };
    html! {
        <g {class} role="button" tabindex="0" aria-label={name.clone()} aria-pressed={pressed.map(|on| on.to_string())}
            {onclick} {onkeydown}>
            <title>{ name }</title>
            { shape }
        </g>
    }
}
