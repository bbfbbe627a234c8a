//! Messages as pills on their routes.
//!
//! A message that is sent travels part of the way and waits there, where it can be dropped. It goes
//! the rest of the way in the step that delivers it.

use ringlab_protocol::{ClusterEvent, LossReason, MessageView, Party, Verb};
use yew::prelude::*;

use super::geometry::{Point, arrowhead, point};
use super::layout::Layout;
use super::picture::{Scene, glyph, path, plate, pressable, text, text_width};
use super::placer::Placer;
use crate::icon;
use crate::state::Action;

/// A wide batch can have hundreds in flight; more pills than this would hide the ring.
const MOST_PILLS: usize = 36;
const MOST_WORDS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    InFlight,
    Delivered,
    Lost(LossReason),
}

/// The CSS class and the icon of a kind of message.
pub fn look(verb: Verb) -> (&'static str, &'static str) {
    match verb {
        Verb::Query => ("plain", icon::LETTER),
        Verb::Delete | Verb::Truncate => ("bad", icon::TOMBSTONE),
        Verb::Error | Verb::Failure | Verb::Refuse => ("bad", icon::CROSS),
        Verb::ReadData | Verb::ReadDigest | Verb::Prepare => ("ask", icon::SEARCH),
        Verb::Hint | Verb::ReadRepair | Verb::Stream => ("mend", icon::LETTER),
        _ if verb.is_reply() => ("good", icon::CHECK),
        _ => ("ask", icon::PENCIL),
    }
}

/// The messages in flight and those whose flight ends in this step, in the order sent.
fn travellers<'a>(scene: &'a Scene) -> Vec<(&'a MessageView, Fate)> {
    let ending = scene.events().filter_map(|event| match event {
        ClusterEvent::Delivered(message) => Some((message, Fate::Delivered)),
        ClusterEvent::Lost(message, reason) => Some((message, Fate::Lost(*reason))),
        _ => None,
    });
    let flying = scene.cluster.in_flight.iter().map(|message| (message, Fate::InFlight));
    let mut all: Vec<(&MessageView, Fate)> = Vec::new();
    for traveller in ending.take(MOST_PILLS).chain(flying.take(MOST_PILLS)) {
        if scene.layout.shows(traveller.0.from) && scene.layout.shows(traveller.0.to) {
            all.insert(all.partition_point(|(other, _)| other.id < traveller.0.id), traveller);
        }
    }
    all
}

/// The lines under the pills, and faint ones where the request's messages have been.
pub fn routes(scene: &Scene) -> Html {
    let past = scene
        .request()
        .filter(|request| request.coordinator.is_some())
        .into_iter()
        .flat_map(|request| &request.messages);
    let mut trails = Vec::new();
    for traced in past.filter(|traced| traced.ended.is_some() && !traced.message.verb.is_reply()) {
        let ends = (traced.message.from, traced.message.to);
        if ends.0 != ends.1 && !trails.contains(&ends) {
            trails.push(ends);
        }
    }
    let trails: String =
        trails.into_iter().map(|(from, to)| Route::new(&scene.layout, from, to).line()).collect();
    let live = travellers(scene).into_iter().map(|(message, fate)| {
        let route = Route::new(&scene.layout, message.from, message.to);
        html! {
            <g key={key(scene, message, fate)} class={classes!("route", motion(scene, message, fate))}>
                <path class="route-line" d={route.line()} pathLength="1" />
                { path("route-head", arrowhead(route.controls[1], route.end)) }
            </g>
        }
    });
    html! { <>{ path("trail", trails) }<>{ for live }</></> }
}

/// Each pill rests where it hides least. `placer` is a copy, so that no label moves for a pill.
pub fn pills(scene: &Scene, mut placer: Placer) -> Html {
    const RESTS: [u32; 6] = [54, 38, 70, 26, 82, 62];
    const SIZE: Point = point(88.0, 26.0);

    let travellers = travellers(scene);
    let pills = travellers.iter().enumerate().map(|(index, &(message, fate))| {
        // In a swarm, only the first of each kind has words.
        let brief = travellers.len() > MOST_WORDS
            && travellers[..index].iter().any(|(other, alike)| (other.verb, *alike) == (message.verb, fate));
        let size = if brief { point(SIZE.y, SIZE.y) } else { SIZE };
        let route = Route::new(&scene.layout, message.from, message.to);
        let at = |percent: u32| route.at(f64::from(percent) / 100.0);
        let rest = RESTS
            .into_iter()
            .min_by_key(|rest| placer.covered(at(*rest), size) as u32 / 150)
            .unwrap_or_default();
        if fate != Fate::Delivered {
            placer.take(at(rest), size);
        }
        html! {
            <g key={key(scene, message, fate)} class={classes!("traveller", motion(scene, message, fate))}
                style={format!("offset-path:path('{}');--rest:{rest}%", route.line())}>
                { pill(scene, message, fate, brief) }
            </g>
        }
    });
    pills.collect()
}

fn pill(scene: &Scene, message: &MessageView, fate: Fate, brief: bool) -> Html {
    let verb = message.verb.label();
    let (picture, words) = match fate {
        Fate::Lost(LossReason::Dropped) => (icon::CROSS, format!("{verb} dropped")),
        Fate::Lost(_) => (icon::CROSS, format!("{verb} lost")),
        _ => (look(message.verb).1, verb.to_owned()),
    };
    let width = if brief { 32.0 } else { text_width(&words, 13.5) + 40.0 };
    let shape = html! {
        <>
            { plate(point(width, 26.0), 13.0) }
            { glyph(picture, point(16.0 - width / 2.0, 0.0)) }
            if !brief { { text("pill-label", point(9.0, -0.5), &words) } }
        </>
    };
    if fate != Fate::InFlight {
        return html! { <g class="pill">{ shape }</g> };
    }
    let id = message.id;
    let name = format!("Drop the {verb} from {} to {}", message.from, message.to);
    let drop = scene.dispatch.0.reform(move |()| Action::Run(format!("sim drop {id}")));
    pressable(classes!("pill"), name, None, drop, shape)
}

fn is_leaving(scene: &Scene, message: &MessageView) -> bool {
    scene.events().any(|event| matches!(event, ClusterEvent::Sent(sent) if sent.id == message.id))
}

fn key(scene: &Scene, message: &MessageView, fate: Fate) -> String {
    format!(
        "{}{}",
        message.id,
        if fate == Fate::InFlight { String::new() } else { format!("/{}", scene.replay_key(true)) }
    )
}

fn motion(scene: &Scene, message: &MessageView, fate: Fate) -> Classes {
    // What a delivery sets off waits for the delivery.
    let caused =
        fate == Fate::InFlight && scene.events().any(|event| matches!(event, ClusterEvent::Delivered(_)));
    let fate = match fate {
        Fate::InFlight => "flying",
        Fate::Delivered => "delivered",
        Fate::Lost(_) => "lost",
    };
    classes!(
        look(message.verb).0,
        fate,
        is_leaving(scene, message).then_some("leaving"),
        caused.then_some("caused")
    )
}

/// A cubic Bézier curve between two parties.
pub struct Route {
    start: Point,
    controls: [Point; 2],
    end: Point,
}

impl Route {
    pub fn new(layout: &Layout, from: Party, to: Party) -> Self {
        let (a, b) = (layout.centre(from), layout.centre(to));
        let controls = if from == to {
            let inwards = (layout.client - a).unit().turned(0.3);
            [-0.4, 0.4].map(|turn| a + inwards.turned(turn) * 125.0)
        } else {
            let bow = bow(layout, from, to);
            [0.3, 0.7].map(|part| a.towards(b, part) + bow)
        };
        Self { start: layout.edge(from, controls[0]), controls, end: layout.edge(to, controls[1]) }
    }

    pub fn at(&self, part: f64) -> Point {
        let [a, b] = self.controls;
        let middle = a.towards(b, part);
        self.start
            .towards(a, part)
            .towards(middle, part)
            .towards(middle.towards(b.towards(self.end, part), part), part)
    }

    pub fn line(&self) -> String {
        format!("M{}C{} {} {}", self.start, self.controls[0], self.controls[1], self.end)
    }
}

/// A route bows to its left, so that a reply does not retrace its request. Between nodes it also
/// swerves round the client, and hangs below an unrolled ring.
fn bow(layout: &Layout, from: Party, to: Party) -> Point {
    let (a, b) = (layout.centre(from), layout.centre(to));
    let (length, left) = ((b - a).length(), (b - a).unit().turned(-std::f64::consts::FRAC_PI_2));
    if from == Party::Client || to == Party::Client {
        return left * (length * 0.05);
    }
    let from_client = a.towards(b, 0.5) - layout.client;
    // Between neighbours a pill would cover the ring, so the route dips towards the client.
    let detour =
        from_client.unit() * (-0.55 * (340.0 - length).clamp(0.0, from_client.length() * 0.7) * layout.bend);
    let swerve = if from_client.length() < 30.0 { left * 66.0 } else { left * (length * 0.05) + detour };
    let level = (a.y - b.y).abs() < length / 2.0;
    swerve + point(0.0, if level { 80.0 + length * 0.25 } else { 0.0 }) * (1.0 - layout.bend)
}
