//! Where each ring, node and the client stand on a stage of a given size.

use std::f64::consts::TAU;

use ringlab_protocol::{ClusterView, NodeId, Party};

use super::geometry::{Point, Track, clockwise, point};
use crate::widgets::{datacenters, distinct, members};

pub const CLIENT_SIZE: Point = point(84.0, 34.0);
const LARGEST_NODE: f64 = 31.0;
/// With less of the ring than this to each, nodes are a crowd.
const CROWDED: f64 = 60.0;
/// Room above several rings for the tabs and the tally.
const HEADROOM: f64 = 56.0;

/// One datacenter's tokens, in ring order. A node owns the range that ends at its token.
#[derive(Clone, PartialEq)]
pub struct Tokens(Vec<(f64, NodeId)>);

impl Tokens {
    pub fn new(tokens: &[(f32, NodeId)], wanted: impl Fn(NodeId) -> bool) -> Self {
        Self(
            tokens
                .iter()
                .filter(|(_, id)| wanted(*id))
                .map(|&(position, id)| (position.into(), id))
                .collect(),
        )
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Each range as its start, its span and its owner.
    pub fn ranges(&self) -> impl Iterator<Item = (f64, f64, NodeId)> {
        (0..self.0.len()).map(|index| self.range(index))
    }

    /// The range that holds `position`.
    pub fn range_at(&self, position: f64) -> Option<(f64, f64, NodeId)> {
        // Tokens come as `f32`, and a key that is on one must not be rounded past it.
        let next = self.0.partition_point(|(token, _)| *token < f64::from(position as f32));
        Some(self.range(next.checked_rem(self.0.len())?))
    }

    pub fn owner(&self, position: f64) -> NodeId {
        self.range_at(position).unwrap_or_default().2
    }

    fn range(&self, index: usize) -> (f64, f64, NodeId) {
        let (start, _) = self.0[(index + self.0.len() - 1) % self.0.len()];
        let (end, owner) = self.0[index];
        (start, if self.0.len() == 1 { 1.0 } else { clockwise(start, end) }, owner)
    }

    /// The stretches that `next` gives to another node, each with its new owner.
    pub fn moving_to<'a>(&'a self, next: &'a Self) -> impl Iterator<Item = (f64, f64, NodeId)> {
        self.0.iter().chain(&next.0).take_while(|_| next.count() > 0).filter_map(|&(end, _)| {
            let ((old_start, _, old), (new_start, _, new)) = (self.range_at(end)?, next.range_at(end)?);
            let span = clockwise(old_start, end).min(clockwise(new_start, end));
            (old != new).then_some((end - span, span, new))
        })
    }
}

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

impl Layout {
    pub fn new(cluster: &ClusterView, size: Point, bend: f64) -> Self {
        let names = datacenters(cluster);
        let (circles, client) = circles(names.len(), size);
        let client = point(size.x / 2.0, size.y - 30.0).towards(client, bend);
        let mut layout = Self { size, bend, rings: Vec::new(), seats: Vec::new(), client };
        layout.seats.resize(cluster.nodes.len(), Seat::default());
        for (index, (name, circle)) in names.iter().zip(circles).enumerate() {
            let line = line(index, names.len(), size);
            let length = line.length + (circle.length - line.length) * bend;
            layout.add_ring(
                cluster,
                name,
                Track { centre: line.centre.towards(circle.centre, bend), length, bend },
            );
        }
        layout
    }

    fn add_ring(&mut self, cluster: &ClusterView, name: &str, track: Track) {
        let members: Vec<_> = members(cluster).filter(|node| node.datacenter == name).collect();
        let local: Vec<_> = cluster.nodes.iter().map(|node| node.datacenter == name).collect();
        let tokens = |all| Tokens::new(all, |id| local.get(id.index()) == Some(&true));
        let mut ring = Ring {
            name: name.to_owned(),
            track,
            tokens: tokens(&cluster.tokens),
            next_tokens: tokens(&cluster.next_tokens),
            racks: distinct(members.iter().map(|node| node.rack.as_str())).len(),
            nodes_out: 0.0,
            node_radius: 0.0,
        };
        let even = 1.0 / members.len() as f64;
        // A joining node stands on the token that it is about to get.
        let standing =
            if ring.next_tokens.count() > ring.tokens.count() { &ring.next_tokens } else { &ring.tokens };
        let narrowest = standing.ranges().map(|(_, span, _)| span).fold(even, f64::min);
        let on_tokens = standing.count() == members.len() && narrowest > even / 3.0;
        let largest = LARGEST_NODE.min(12.0 + track.length / 55.0);
        let crowded = !on_tokens && track.length * even < CROWDED;
        ring.nodes_out = match (on_tokens, crowded) {
            (true, _) => 0.0,
            (false, true) => -38.0,
            (false, false) => -(largest * 1.4 + 20.0),
        };
        let spacing = if on_tokens { narrowest } else { even } / track.span(1.0, ring.nodes_out);
        // A crowd stands shoulder to shoulder, in as many rows as keep its numbers legible.
        let rows = if crowded { (22.0 / spacing).ceil().min(3.0) } else { 1.0 };
        ring.node_radius = if crowded {
            let innermost = even / track.span(1.0, ring.nodes_out - (rows - 1.0) * 22.0);
            (innermost * rows * 0.47).min(13.0)
        } else {
            (spacing * 0.33).min(largest)
        }
        .max(4.0);

        let mut shares = 0.0;
        for (index, node) in members.iter().enumerate() {
            let token = standing.0.iter().take_while(|_| on_tokens).find(|(_, id)| *id == node.id);
            // In the middle of its share, but never so far from an even spacing that two nodes touch.
            let evenly = (index as f64 + 0.5) * even;
            let leeway = ((even - track.span(ring.node_radius * 2.3, ring.nodes_out)) / 2.0).max(0.0);
            let gathered = (shares + node.share / 2.0).max(evenly - leeway).min(evenly + leeway);
            shares += node.share;
            let position = token.map_or(gathered, |(position, _)| *position);
            let centre =
                track.at(position, ring.nodes_out - (index % rows as usize) as f64 * ring.node_radius * 2.0);
            self.seats[node.id.index()] =
                Seat { ring: self.rings.len(), position, centre, radius: ring.node_radius };
        }
        self.rings.push(ring);
    }

    /// Takes as the next ring the one in which `node` has its one token at `position`.
    pub fn foresee(&mut self, node: NodeId, position: f64) {
        let index = self.seat(node).ring;
        let Some(ring) = self.rings.get_mut(index) else { return };
        let mut next = ring.tokens.0.clone();
        next.retain(|(_, id)| *id != node);
        next.insert(next.partition_point(|(token, _)| *token < position), (f64::from(position as f32), node));
        ring.next_tokens = Tokens(next);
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

/// The rings, and the client's place. One ring fills the stage with the client at its centre, two
/// take opposite corners, and more share a grid with the client beneath them.
fn circles(count: usize, size: Point) -> (Vec<Track>, Point) {
    const MARGIN: f64 = 58.0;
    let circle =
        |centre, cell: f64| Track { centre, length: (cell / 2.0 - MARGIN).max(30.0) * TAU, bend: 1.0 };
    if count == 1 {
        let centre = size * 0.5;
        return (vec![circle(centre, (size.x - 24.0).min(size.y - size.y / 30.0))], centre);
    }
    let headroom = if count == 2 { HEADROOM * 0.75 } else { HEADROOM };
    let room = point(size.x, size.y - headroom - 30.0);
    if count == 2 {
        let cell = (room.x + room.y - (2.0 * room.x * room.y).sqrt()).min(room.x).min(room.y);
        let corner = point(cell, cell) * 0.5;
        let centres = [corner, room - corner].map(|centre| centre + point(0.0, headroom));
        let client = point(((size.x - cell) / 2.0).max(CLIENT_SIZE.x), (headroom + cell + size.y) / 2.0);
        return (centres.map(|centre| circle(centre, cell)).to_vec(), client);
    }
    let cell = |columns: usize| point(room.x / columns as f64, room.y / count.div_ceil(columns) as f64);
    let side = |columns| cell(columns).x.min(cell(columns).y);
    let columns =
        (1..=count).fold(1, |best, columns| if side(columns) > side(best) { columns } else { best });
    let circles = (0..count).map(|index| {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(count - row * columns);
        let x = size.x / 2.0 + (column as f64 - (in_row - 1) as f64 / 2.0) * cell(columns).x;
        circle(point(x, headroom + (row as f64 + 0.5) * cell(columns).y), side(columns))
    });
    (circles.collect(), point(size.x / 2.0, size.y - 20.0))
}

fn line(index: usize, count: usize, size: Point) -> Track {
    let y = 60.0 + (size.y - 110.0) * (index as f64 + 0.4) / count as f64;
    Track { centre: point(size.x / 2.0, y), length: size.x - 90.0, bend: 0.0 }
}
