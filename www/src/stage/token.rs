//! A key becomes a token: the card leaves the coordinator, hashes, and lands on the ring.

use ringlab_protocol::{ClusterEvent, KeyLabel};
use yew::prelude::*;

use super::geometry::{Placer, Point, point};
use super::layout::Ring;
use super::picture::{Scene, circle, path, plate, text};
use super::walk;
use crate::widgets::shortened;

/// The width of a character of the card's monospaced text.
const CHARACTER: f64 = 8.2;

pub fn view(scene: &Scene, placer: &mut Placer) -> Option<Html> {
    let key = scene.key()?;
    let layout = &scene.layout;
    let coordinator = scene.request().and_then(|request| request.coordinator).map(|node| layout.seat(node));
    let ring = layout.rings.get(coordinator.unwrap_or_default().ring)?;
    let (call, token) = (call(&scene.cluster.partitioner, key), shortened(&key.token, 22));
    let size = point(call.chars().count().max(token.chars().count()) as f64 * CHARACTER + 22.0, 46.0);
    let outwards = ring.track.outwards(key.position);
    let elbow = layout.clear_of_nodes(ring.track.at(key.position, walk::OUT), outwards, 14.0);
    let centre = placer.place(elbow, 10.0, outwards, size, true)?;
    let pin = |ring: &Ring| {
        layout.clear_of_nodes(ring.track.at(key.position, 0.0), ring.track.outwards(key.position), 2.0)
    };

    placer.take(pin(ring).towards(elbow, 0.5), point(24.0, 24.0));

    let hashing = scene.events().any(|event| matches!(event, ClusterEvent::Hashed { .. }));
    let origin = coordinator.map_or(layout.client, |seat| seat.centre);
    let spotlight = point(layout.size.x / 2.0, layout.size.y / 2.0 - 56.0);
    let style = format!("--from:{};--via:{};--to:{}", origin.css(), spotlight.css(), centre.css());
    let pins = layout.rings.iter().map(|ring| {
        html! { <g transform={pin(ring).translate()}>{ circle("token-pin", 6.0) }</g> }
    });
    Some(html! {
        <g key={scene.replay_key(hashing)} class={classes!("token", hashing.then_some("hashing"))}
            data-token={key.token.clone()}>
            { path("token-leader", format!("M{centre}L{elbow}L{}", pin(ring))) }
            <>{ for pins }</>
            <g class="token-card" {style}>
                { plate(size, 9.0) }
                { text("token-call", point(0.0, -9.5), &call) }
                <g transform={point(0.0, 10.0).translate()}>{ text("token-value", Point::default(), &token) }</g>
            </g>
        </g>
    })
}

/// "murmur3(Leon)".
fn call(partitioner: &str, key: &KeyLabel) -> String {
    let function = match partitioner {
        "random" => "md5",
        "byteordered" => "bytes",
        other => other,
    };
    format!("{function}({})", shortened(&key.text, 14))
}
