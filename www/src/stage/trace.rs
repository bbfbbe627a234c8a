//! The latest request as a sequence diagram. Time runs down, a row for each arrival.

use ringlab_protocol::{MOST_TRACED, Party, Timestamp, TracedMessage};
use web_sys::Element;
use yew::prelude::*;

use super::geometry::{Point, arrowhead, point, units};
use super::messages;
use super::picture::{Scene, circle, glyph, path, plate, text};
use crate::icon;
use crate::widgets::node_colour;

const ROW: f64 = 36.0;
const TOP: f64 = 16.0;
/// Room on the left for the times.
const GUTTER: f64 = 70.0;
/// Room on the right for the last lane's words.
const MARGIN: f64 = 44.0;
const NARROWEST_LANE: f64 = 70.0;

#[inline(never)]
pub fn view(scene: &Scene) -> Html {
    let messages = scene.cluster.request.as_ref().map_or(&[][..], |request| &request.messages);
    if messages.is_empty() {
        return html! {
            <div class="sheet-empty">
                <p>{ "Run a read or a write, or press “trace” under one in the console. Its messages are laid out here in order." }</p>
            </div>
        };
    }
    let width = scene.layout.size.x - 12.0;
    let diagram = Diagram::new(messages, width);
    let size = point(
        GUTTER + MARGIN + diagram.lane_width * diagram.lanes.len() as f64,
        diagram.row(diagram.arrivals.len()) + ROW / 2.0,
    );
    let latest = diagram.row(messages.iter().filter(|traced| traced.ended.is_some()).count());
    html! {
        <div class="trace" style={format!("width:{}%", units(size.x / width * 100.0))}>
            <svg class="trace-lanes" viewBox={format!("0 0 {}", point(size.x, 42.0))}>
                { for diagram.lanes.iter().map(|party| diagram.head(*party)) }
            </svg>
            <div class="trace-body">
                <svg viewBox={format!("0 0 {size}")}>
                    { for diagram.lanes.iter().map(|party| diagram.lifeline(*party, size.y)) }
                    { for messages.iter().map(|message| diagram.arrow(message, messages[0].sent)) }
                </svg>
                <Latest part={latest / size.y} />
            </div>
            <p class="minor">
                { "Times are simulated, and run from the first message." }
                if messages.len() == MOST_TRACED { { format!(" Only the first {MOST_TRACED} are drawn.") } }
            </p>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct LatestProps {
    /// How far down the diagram the latest arrival is.
    part: f64,
}

/// Scrolls the sheet, and nothing around it, to keep up with the request.
#[component]
fn Latest(LatestProps { part }: &LatestProps) -> Html {
    let marker = use_node_ref();
    let (element, part) = (marker.clone(), *part);
    use_effect_with(part.to_bits(), move |_| {
        if let Some(sheet) = element.cast::<Element>().and_then(|marker| marker.closest(".sheet").ok()?) {
            let down = f64::from(sheet.scroll_height()) * part - f64::from(sheet.client_height()) * 0.7;
            sheet.set_scroll_top(down as i32);
        }
    });
    html! { <span ref={marker} /> }
}

struct Diagram {
    lanes: Vec<Party>,
    lane_width: f64,
    /// When each message ended, with its id, in order. Those still in flight come last.
    arrivals: Vec<(Timestamp, u64)>,
}

impl Diagram {
    fn new(messages: &[TracedMessage], width: f64) -> Self {
        let (mut lanes, mut arrivals) = (Vec::new(), Vec::new());
        for traced in messages {
            for party in [traced.message.from, traced.message.to] {
                if !lanes.contains(&party) {
                    lanes.push(party);
                }
            }
            let arrival = arrival(traced);
            arrivals.insert(arrivals.partition_point(|other| *other < arrival), arrival);
        }
        Self {
            lane_width: ((width - GUTTER - MARGIN) / lanes.len() as f64).max(NARROWEST_LANE),
            lanes,
            arrivals,
        }
    }

    fn x(&self, party: Party) -> f64 {
        let lane = self.lanes.iter().position(|other| *other == party).unwrap_or_default();
        GUTTER + (lane as f64 + 0.5) * self.lane_width
    }

    fn row(&self, index: usize) -> f64 {
        TOP + index as f64 * ROW
    }

    fn head(&self, party: Party) -> Html {
        let name = if party == Party::Client { "client".to_owned() } else { party.to_string() };
        html! {
            <g class="lane" style={colour(party)} transform={point(self.x(party), 24.0).translate()}>
                { plate(point(66.0, 28.0), 14.0) }{ text("lane-name", Point::default(), &name) }
            </g>
        }
    }

    fn lifeline(&self, party: Party, height: f64) -> Html {
        html! { <path class="lifeline" style={colour(party)} d={format!("M{}v{}", point(self.x(party), 0.0), units(height))} /> }
    }

    fn arrow(&self, traced: &TracedMessage, began: Timestamp) -> Html {
        let message = &traced.message;
        // A message leaves from the row of the last arrival before it.
        let sent = self.arrivals.partition_point(|other| *other < (traced.sent, message.id));
        let ended = self.arrivals.partition_point(|other| *other <= arrival(traced));
        let (start, end) =
            (point(self.x(message.from), self.row(sent)), point(self.x(message.to), self.row(ended)));
        let bend = if message.from == message.to {
            start.towards(end, 0.5) + point(56.0, 0.0)
        } else {
            // Straight lines from one sender would lie on top of each other.
            point(start.towards(end, 0.7).x, start.y)
        };
        let tip = match traced.lost {
            Some(_) => glyph(icon::CROSS, end),
            None => path("trace-head", arrowhead(bend, end)),
        };
        let time = traced.ended.map(|ended| ended.0 - began.0).map_or("in flight".to_owned(), |micros| {
            format!("{}.{:02} ms", micros / 1_000, micros % 1_000 / 10)
        });
        // Left of the first lane are the times, so its words go under the arrow.
        let (label, offset) = match end.x > start.x {
            true => ("trace-label after", point(8.0, -9.0)),
            false if self.lanes.first() == Some(&message.to) => ("trace-label after", point(8.0, 6.0)),
            false => ("trace-label before", point(-8.0, -9.0)),
        };
        let unfinished = traced.ended.is_none() || traced.lost.is_some();
        html! {
            <g class={classes!("trace-message", messages::look(message.verb).0, unfinished.then_some("unfinished"))}>
                { text("trace-time", point(GUTTER - 4.0, end.y), &time) }
                { path("trace-line", format!("M{start}Q{bend} {end}")) }
                <g transform={start.translate()}>{ circle("trace-head", 3.5) }</g>
                { tip }
                { text(label, end + offset, message.verb.label()) }
            </g>
        }
    }
}

fn colour(party: Party) -> String {
    match party {
        Party::Client => "--node:var(--ink)".to_owned(),
        Party::Node(node) => node_colour(node),
    }
}

fn arrival(traced: &TracedMessage) -> (Timestamp, u64) {
    (traced.ended.unwrap_or(Timestamp(i64::MAX)), traced.message.id)
}
