//! Where each ring, node and the client stand on a stage of a given size.

use std::f64::consts::TAU;

use ringlab_protocol::{ClusterView, NodeId, Party};

use super::geometry::{Point, Track, clockwise, point};
use crate::widgets::distinct;

pub const CLIENT_SIZE: Point = point(84.0, 34.0);
const LARGEST_NODE: f64 = 31.0;
/// Room above several rings for the tabs and the tally.
const HEADROOM: f64 = 30.0;

/// One datacenter.
pub struct Ring {
    pub name: String,
    pub track: Track,
    pub tokens: Vec<(f64, NodeId)>,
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

    pub fn owner(&self, position: f64) -> NodeId {
        let next = self.tokens.partition_point(|(token, _)| *token < position);
        self.tokens.get(next).or(self.tokens.first()).map(|(_, owner)| *owner).unwrap_or_default()
    }

    /// Each range as its start, its span and its owner.
    pub fn ranges(&self) -> impl Iterator<Item = (f64, f64, NodeId)> {
        let starts = self.tokens.iter().cycle().skip(self.tokens.len().saturating_sub(1));
        starts.zip(&self.tokens).map(|(&(start, _), &(end, owner))| {
            (start, if self.tokens.len() == 1 { 1.0 } else { clockwise(start, end) }, owner)
        })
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
        let names = distinct(cluster.nodes.iter().map(|node| node.datacenter.as_str()));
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
        let members: Vec<_> = cluster.nodes.iter().filter(|node| node.datacenter == name).collect();
        let tokens = cluster.tokens.iter().filter(|(_, id)| members.iter().any(|node| node.id == *id));
        let mut ring = Ring {
            name: name.to_owned(),
            track,
            tokens: tokens.map(|&(position, id)| (f64::from(position), id)).collect(),
            racks: distinct(members.iter().map(|node| node.rack.as_str())).len(),
            nodes_out: 0.0,
            node_radius: 0.0,
        };
        let even = 1.0 / members.len() as f64;
        let narrowest = ring.ranges().map(|(_, span, _)| span).fold(even, f64::min);
        let on_tokens = ring.tokens.len() == members.len() && narrowest > even / 3.0;
        let largest = LARGEST_NODE.min(12.0 + track.length / 55.0);
        ring.nodes_out = if on_tokens { 0.0 } else { -(largest * 1.4 + 20.0) };
        let spacing = if on_tokens { narrowest } else { even } / track.span(1.0, ring.nodes_out);
        ring.node_radius = (spacing * 0.33).min(largest).max(6.0);

        let mut shares = 0.0;
        for (index, node) in members.iter().enumerate() {
            let token = ring.tokens.iter().find(|(_, id)| on_tokens && *id == node.id);
            // In the middle of its share, but never so far from an even spacing that two nodes touch.
            let evenly = (index as f64 + 0.5) * even;
            let leeway = ((even - track.span(ring.node_radius * 2.3, ring.nodes_out)) / 2.0).max(0.0);
            let gathered = (shares + node.share / 2.0).max(evenly - leeway).min(evenly + leeway);
            shares += node.share;
            let position = token.map_or(gathered, |(position, _)| *position);
            let centre = track.at(position, ring.nodes_out);
            self.seats[node.id.index()] =
                Seat { ring: self.rings.len(), position, centre, radius: ring.node_radius };
        }
        self.rings.push(ring);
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
    let room = point(size.x, size.y - HEADROOM - 30.0);
    if count == 2 {
        let cell = (room.x + room.y - (2.0 * room.x * room.y).sqrt()).min(room.x).min(room.y);
        let corner = point(cell, cell) * 0.5;
        let centres = [corner, room - corner].map(|centre| centre + point(0.0, HEADROOM));
        let client = point(((size.x - cell) / 2.0).max(CLIENT_SIZE.x), (HEADROOM + cell + size.y) / 2.0);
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
        circle(point(x, HEADROOM + (row as f64 + 0.5) * cell(columns).y), side(columns))
    });
    (circles.collect(), point(size.x / 2.0, size.y - 20.0))
}

fn line(index: usize, count: usize, size: Point) -> Track {
    let y = 60.0 + (size.y - 110.0) * (index as f64 + 0.4) / count as f64;
    Track { centre: point(size.x / 2.0, y), length: size.x - 90.0, bend: 0.0 }
}
