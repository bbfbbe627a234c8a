//! Data that one node owes another: hints that wait, and ranges being streamed.

use ringlab_protocol::{Party, plural};
use yew::prelude::*;

use super::geometry::{arrowhead, point, range_span};
use super::messages::Route;
use super::picture::{Scene, glyph, path, plate, text, text_width};
use super::placer::Placer;
use crate::icon;
use crate::widgets::{members, node_colour, thousands};

/// More envelopes than this would hide the ring.
const MOST_ENVELOPES: usize = 8;

/// An envelope beside each holder, on a dotted line to the node that it waits for.
pub fn hints(scene: &Scene, placer: &mut Placer) -> Html {
    let waiting = members(scene.cluster)
        .flat_map(|holder| holder.hints.iter().map(move |(target, count)| (holder.id, *target, *count)));
    let envelopes = waiting.take(MOST_ENVELOPES).map(|(holder, target, count)| {
        let route = Route::new(&scene.layout, Party::Node(holder), Party::Node(target));
        let number = thousands(count);
        let size = point(text_width(&number, 13.5) + 34.0, 22.0);
        let spots = [0.14, 0.24, 0.36, 0.5].map(|part| route.at(part));
        let centre =
            spots.into_iter().min_by_key(|spot| placer.covered(*spot, size) as u32 / 100).unwrap_or_default();
        placer.take(centre, size);
        html! {
            <g class="hints" data-holder={holder.to_string()} data-target={target.to_string()}>
                <title>{ format!("{holder} keeps {} for {target}", plural(count, "hint")) }</title>
                { path("hints-line", route.line()) }
                <g transform={centre.translate()}>
                    { plate(size, 5.0) }
                    { glyph(icon::LETTER, point(14.0 - size.x / 2.0, 0.0)) }
                    { text("hints-count", point(10.0, 0.0), &number) }
                </g>
            </g>
        }
    });
    envelopes.collect()
}

/// The ranges that are being sent, along the inside of the receiver's ring, and the pipe that takes them.
pub fn streams(scene: &Scene) -> Html {
    let streams = scene.cluster.streams.iter().filter_map(|stream| {
        let ring = scene.layout.rings.get(scene.layout.seat(stream.to).ring)?;
        let least = ring.track.span(if stream.arcs.len() > 16 { 1.5 } else { 7.0 }, 0.0);
        let arcs = stream.arcs.iter().map(|arc| ring.track.arc(arc.0, range_span(*arc).max(least), 0.0));
        let route = Route::new(&scene.layout, Party::Node(stream.from), Party::Node(stream.to));
        let arcs: String = arcs.collect();
        Some(html! {
            <g class="stream" style={format!("{};--band:{}px", node_colour(stream.to), ring.half_band() as u32 * 2)}
                data-from={stream.from.to_string()} data-to={stream.to.to_string()}>
                { path("stream-outline", arcs.clone()) }
                { path("stream-ranges", arcs) }
                { path("stream-pipe", route.line()) }
                <g><path key={scene.replay_key(true)} class="stream-flow" d={route.line()} /></g>
                { path("stream-head", arrowhead(route.at(0.9), route.at(1.0))) }
            </g>
        })
    });
    streams.collect()
}
