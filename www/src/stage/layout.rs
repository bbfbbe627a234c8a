//! Where each ring, node and the client stand on a stage of a given size.

use std::f64::consts::TAU;

use ringlab_protocol::{ClusterView, NodeId, Party};

use super::geometry::{Point, Track, point};
use super::tokens::Tokens;
use crate::widgets::{datacenters, distinct, members};

pub const CLIENT_SIZE: Point = point(84.0, 34.0);
const LARGEST_NODE: f64 = 31.0;
/// A node of less radius than this has no room for badges.
pub const SMALL: f64 = 16.0;
/// With less of the ring than this to each, nodes are a crowd.
const CROWDED: f64 = 60.0;
const MOST_RESIZED: usize = 12;
/// Room above several rings for the tabs and the tally.
const HEADROOM: f64 = 56.0;

/// One datacenter.
pub struct Ring {
    pub name: String,
    pub track: Track,
    pub tokens: Tokens,
    /// The tokens as they will be, while a node joins, leaves or moves.
    pub next_tokens: Tokens,
    pub racks: usize,
    /// How far outside the track the nodes stand. A node with one token stands on it. With several
    /// it stands inside, on a second ring where its ranges are gathered into one share.
    pub nodes_out: f64,
    pub node_radius: f64,
}

impl Ring {
    pub fn gathers_shares(&self) -> bool {
        self.nodes_out < 0.0
    }

    /// The radius of what is left free in the middle of the ring.
    pub fn hollow(&self) -> f64 {
        self.track.length / TAU + self.nodes_out - self.node_radius
    }

    /// Half the width of the band of ranges.
    pub fn half_band(&self) -> f64 {
        (self.track.length / 150.0).clamp(5.0, 9.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Seat {
    pub ring: usize,
    pub position: f64,
    pub centre: Point,
    pub radius: f64,
}

pub struct Layout {
    pub size: Point,
    pub bend: f64,
    pub rings: Vec<Ring>,
    seats: Vec<Seat>,
    pub client: Point,
}

/// How the nodes stand along a ring or along a line.
struct Stance {
    out: f64,
    radius: f64,
    rows: usize,
}

impl Stance {
    /// Each node has `room` of the ring, or more.
    fn new(track: Track, room: f64, on_tokens: bool) -> Self {
        if !on_tokens && track.length * room < CROWDED {
            // A crowd stands shoulder to shoulder, in as many rows as keep its numbers legible.
            let out = -(track.length / 18.0).clamp(32.0, 38.0);
            let rows = (22.0 * track.span(1.0, out) / room).ceil().min(3.0);
            let innermost = room / track.span(1.0, out - (rows - 1.0) * 22.0);
            return Self { out, radius: (innermost * rows * 0.47).clamp(4.0, 13.0), rows: rows as usize };
        }
        let largest = LARGEST_NODE.min(12.0 + track.length / 55.0);
        let out = if on_tokens { 0.0 } else { -(largest * 1.4 + 20.0).min(track.length / 14.0) };
        Self { out, radius: (room / track.span(1.0, out) * 0.33).min(largest).max(4.0), rows: 1 }
    }

    fn out_of(&self, index: usize) -> f64 {
        self.out - (index % self.rows) as f64 * self.radius * 2.0
    }
}

impl Layout {
    /// `tokens` are those of [`super::tokens::by_datacenter`].
    pub fn new(cluster: &ClusterView, tokens: &[[Tokens; 2]], size: Point, bend: f64) -> Self {
        let names = datacenters(cluster);
        let (circles, client) = circles(names.len(), size);
        let client = point(size.x / 2.0, size.y - 30.0).towards(client, bend);
        let mut layout = Self { size, bend, rings: Vec::new(), seats: Vec::new(), client };
        layout.seats.resize(cluster.nodes.len(), Seat::default());
        for (index, (name, circle)) in names.iter().zip(circles).enumerate() {
            layout.add_ring(cluster, name, tokens[index].clone(), line(index, names.len(), size), circle);
        }
        layout
    }

    fn add_ring(
        &mut self,
        cluster: &ClusterView,
        name: &str,
        tokens: [Tokens; 2],
        line: Track,
        circle: Track,
    ) {
        let members: Vec<_> = members(cluster).filter(|node| node.datacenter == name).collect();
        let ([tokens, next_tokens], bend) = (tokens, self.bend);
        let even = 1.0 / members.len() as f64;
        // A joining node stands on the token that it is about to get.
        let standing = if next_tokens.count() > tokens.count() { &next_tokens } else { &tokens };
        let narrowest = (standing.count() == members.len())
            .then(|| standing.ranges().map(|(_, span, _)| span).fold(even, f64::min))
            .filter(|narrowest| *narrowest > even / 3.0);
        let [flat, round] =
            [line, circle].map(|end| Stance::new(end, narrowest.unwrap_or(even), narrowest.is_some()));

        let blend = |flat: f64, round: f64| flat + (round - flat) * bend;
        let track = Track {
            centre: line.centre.towards(circle.centre, bend),
            length: blend(line.length, circle.length),
            bend,
        };
        let nodes_out = blend(flat.out, round.out);
        // Many nodes keep one size on the way, because resizing them all takes the browser most of a frame.
        let keeps_size = members.len() > MOST_RESIZED && 0.0 < bend && bend < 1.0;
        let radius =
            if keeps_size { flat.radius.min(round.radius) } else { blend(flat.radius, round.radius) };

        let mut shares = 0.0;
        for (index, node) in members.iter().enumerate() {
            // In the middle of its share, but never so far from an even spacing that two nodes touch.
            let evenly = (index as f64 + 0.5) * even;
            let leeway = ((even - track.span(radius * 2.3, nodes_out)) / 2.0).max(0.0);
            let gathered = (shares + node.share / 2.0).max(evenly - leeway).min(evenly + leeway);
            shares += node.share;
            let position = narrowest.and_then(|_| standing.of(node.id).next()).unwrap_or(gathered);
            let centre = track.at(position, blend(flat.out_of(index), round.out_of(index)));
            self.seats[node.id.index()] = Seat { ring: self.rings.len(), position, centre, radius };
        }
        let racks = distinct(members.iter().map(|node| node.rack.as_str())).len();
        self.rings.push(Ring {
            name: name.to_owned(),
            track,
            tokens,
            next_tokens,
            racks,
            nodes_out,
            node_radius: radius,
        });
    }

    /// Takes as the next ring the one in which `node` has its one token at `position`.
    pub fn foresee(&mut self, node: NodeId, position: f64) {
        let index = self.seat(node).ring;
        if let Some(ring) = self.rings.get_mut(index) {
            ring.next_tokens = ring.tokens.with_move(node, position);
        }
    }

    /// A node that has left has no place.
    pub fn shows(&self, party: Party) -> bool {
        !matches!(party, Party::Node(node) if self.seat(node).radius == 0.0)
    }

    pub fn seat(&self, node: NodeId) -> Seat {
        self.seats.get(node.index()).copied().unwrap_or_default()
    }

    /// `place`, moved in `direction` as far as it takes to be `gap` clear of every node.
    pub fn clear_of_nodes(&self, mut place: Point, direction: Point, gap: f64) -> Point {
        for seat in &self.seats {
            while (place - seat.centre).length() < seat.radius + gap {
                place = place + direction * 2.0;
            }
        }
        place
    }

    pub fn centre(&self, party: Party) -> Point {
        match party {
            Party::Client => self.client,
            Party::Node(node) => self.seat(node).centre,
        }
    }

    /// Where a line from `party` to `target` leaves its outline.
    pub fn edge(&self, party: Party, target: Point) -> Point {
        let centre = self.centre(party);
        let direction = (target - centre).unit();
        match party {
            Party::Client => centre + point(direction.x * CLIENT_SIZE.x, direction.y * CLIENT_SIZE.y) * 0.58,
            Party::Node(node) => centre + direction * (self.seat(node).radius + 3.0),
        }
    }
}

/// The rings, and the client's place. One ring fills the stage with the client at its centre. Several
/// zigzag across it or share a grid, whichever makes them larger, with the client beneath.
fn circles(count: usize, size: Point) -> (Vec<Track>, Point) {
    const MARGIN: f64 = 58.0;
    let circle = |centre, cell: f64, margin: f64| Track {
        centre,
        length: (cell / 2.0 - margin).max(30.0) * TAU,
        bend: 1.0,
    };
    if count == 1 {
        // On a stage of these widths the tabs reach as far as the top node. A phone has a row for them.
        let headroom = if (476.0..590.0).contains(&size.x) { HEADROOM / 2.0 } else { 0.0 };
        let centre = point(size.x, size.y + headroom) * 0.5;
        return (
            vec![circle(centre, (size.x - 24.0).min(size.y - size.y / 30.0 - headroom), MARGIN)],
            centre,
        );
    }
    let headroom = if count == 2 { HEADROOM * 0.75 } else { HEADROOM };
    let room = point(size.x, size.y - headroom - 30.0);
    let (zigzag, grid) = (zigzag(count, room), grid(count, room));
    let (centres, cell) = if count == 2 || zigzag.1 > grid.1 { zigzag } else { grid };
    let client = match count {
        2 => point(((size.x - cell) / 2.0).max(CLIENT_SIZE.x), (headroom + cell + size.y) / 2.0),
        _ => point(size.x / 2.0, size.y - 20.0),
    };
    let circles = centres
        .into_iter()
        .map(|centre| circle(centre + point(0.0, headroom), cell, MARGIN.min(cell * 0.14)));
    (circles.collect(), client)
}

/// The centres and the diameter of circles that run along the room's longer sides, touching each in turn.
fn zigzag(count: usize, room: Point) -> (Vec<Point>, f64) {
    let upright = |place: Point| if room.y > room.x { point(place.y, place.x) } else { place };
    let lying = upright(room);
    let stride = |cell: f64| point((lying.x - cell) / (count - 1) as f64, lying.y - cell);
    let mut cell = lying.y;
    while cell > 0.0 && (stride(cell).length() < cell || count > 2 && stride(cell).x * 2.0 < cell) {
        cell -= 2.0;
    }
    let centre = |index: usize| point(stride(cell).x * index as f64, stride(cell).y * (index % 2) as f64);
    ((0..count).map(|index| upright(centre(index) + point(cell, cell) * 0.5)).collect(), cell)
}

fn grid(count: usize, room: Point) -> (Vec<Point>, f64) {
    let cell = |columns: usize| point(room.x / columns as f64, room.y / count.div_ceil(columns) as f64);
    let side = |columns| cell(columns).x.min(cell(columns).y);
    let columns =
        (1..=count).fold(1, |best, columns| if side(columns) > side(best) { columns } else { best });
    let centres = (0..count).map(|index| {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(count - row * columns);
        let x = room.x / 2.0 + (column as f64 - (in_row - 1) as f64 / 2.0) * cell(columns).x;
        point(x, (row as f64 + 0.5) * cell(columns).y)
    });
    (centres.collect(), side(columns))
}

fn line(index: usize, count: usize, size: Point) -> Track {
    let y = 60.0 + (size.y - 110.0) * (index as f64 + 0.4) / count as f64;
    Track { centre: point(size.x / 2.0, y), length: size.x - 90.0, bend: 0.0 }
}
