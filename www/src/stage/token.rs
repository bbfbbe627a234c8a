//! A key becomes a token: the card leaves the coordinator, hashes, and lands on the ring.

use ringlab_protocol::ClusterEvent;
use yew::prelude::*;

use super::geometry::{Point, point};
use super::layout::Ring;
use super::picture::{Scene, circle, path, plate, text};
use super::placer::Placer;
use super::walk;
use crate::widgets::shortened;

/// The width of a character of the card's monospaced text.
const CHARACTER: f64 = 8.2;

/// Two lines: what was hashed, and what came of it.
struct Card([String; 2]);

impl Card {
    fn size(&self) -> Point {
        let letters =
            self.0.iter().map(|line| line.chars().map(|c| if c < '\u{2e80}' { 1 } else { 2 }).sum::<u32>());
        point(f64::from(letters.max().unwrap_or(0)) * CHARACTER + 20.0, 46.0)
    }

    fn view(&self, class: &'static str) -> Html {
        html! {
            <g {class}>
                { plate(self.size(), 9.0) }
                { text("token-call", point(0.0, -9.5), &self.0[0]) }
                { text("token-value", point(0.0, 10.0), &self.0[1]) }
            </g>
        }
    }
}

/// Where the whole card has no room outside the ring, it shrinks to a tag as it lands.
pub fn view(scene: &Scene, placer: &mut Placer) -> Option<Html> {
    let key = scene.key()?;
    let layout = &scene.layout;
    let coordinator = scene.request().and_then(|request| request.coordinator).map(|node| layout.seat(node));
    let ring = layout.rings.get(coordinator.unwrap_or_default().ring)?;
    let outwards = |ring: &Ring| ring.track.outwards(key.position);
    let pin = |ring: &Ring| layout.clear_of_nodes(ring.track.at(key.position, 0.0), outwards(ring), 2.0);
    let elbow = layout.clear_of_nodes(ring.track.at(key.position, walk::OUT), outwards(ring), 14.0);

    let call = format!("{}({})", scene.partitioner().function, shortened(&key.text, 14));
    let card = Card([call, shortened(&key.token, 22)]);
    let (centre, tag) = match placer.place(elbow, 8.0, outwards(ring), card.size(), false) {
        Some(centre) => (centre, None),
        None => {
            let tag = Card([shortened(&key.text, 8), short_token(scene, &key.token)]);
            (placer.place(pin(ring), 26.0, outwards(ring), tag.size(), true)?, Some(tag))
        }
    };
    let leader = format!("M{centre}L{}L{}", if tag.is_some() { centre } else { elbow }, pin(ring));
    placer.take(pin(ring), point(16.0, 16.0));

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
            { path("token-leader", leader) }
            <>{ for pins }</>
            <g class="token-card" {style}>
                { card.view(if tag.is_some() { "token-whole passing" } else { "token-whole" }) }
                { tag.map(|tag| tag.view("token-tag")) }
            </g>
        </g>
    })
}

/// A long token as "−3.07e18", or the start of one that is bytes in hexadecimal.
pub fn short_token(scene: &Scene, token: &str) -> String {
    let (sign, digits) = token.strip_prefix('-').map_or(("", token), |digits| ("−", digits));
    if digits.len() > 7 && !scene.partitioner().is_ordered() {
        format!("{sign}{}.{}e{}", &digits[..1], &digits[1..3], digits.len() - 1)
    } else {
        format!("{sign}{}", shortened(digits, 7))
    }
}
