//! Two replicas' Merkle trees, leaves facing, with the path to each difference marked.

use std::f64::consts::TAU;

use ringlab_protocol::{ClusterEvent, Comparison};
use yew::prelude::*;

use super::geometry::{Point, Track, point, range_span, segment};
use super::picture::{Scene, glyph, path, plate, text};
use crate::widgets::{button, node_colour, thousands};

const EQUAL: &str = "M3.5 6h9M3.5 10h9";
const UNEQUAL: &str = "M3.5 6h9M3.5 10h9M10.5 2.5l-5 11";
/// From the middle of the picture to each row of leaves.
const LEAVES: f64 = 34.0;

#[inline(never)]
pub fn view(scene: &Scene) -> Html {
    let now = scene.events().find_map(|event| match event {
        ClusterEvent::Compared(comparison) => Some(comparison),
        _ => None,
    });
    let Some(comparison) = now.or(scene.cluster.comparison.as_ref()) else {
        let (node, table) = (scene.frame.node, scene.frame.table.as_ref());
        let repair =
            table.map(|table| format!("nodetool -h {node} repair -full {} {}", table.keyspace, table.table));
        return html! {
            <div class="sheet-empty">
                <p>{ "A repair has each replica hash its data into a tree, and compares the trees. They are drawn here." }</p>
                { button("button", None, &format!("Repair {node}"), repair.map(|repair| scene.dispatch.run(repair))) }
            </div>
        };
    };
    let Comparison { table, nodes: [one, other], hashes, leaves, differing_leaves, .. } = comparison;
    let (headline, detail) = match differing_leaves {
        0 => {
            (format!("{one} and {other} agree."), "Equal roots mean equal data: nothing is sent.".to_owned())
        }
        _ => (
            format!(
                "{one} and {other} differ in {} of {}.",
                thousands(*differing_leaves),
                leaves_words(*leaves)
            ),
            "Only those ranges are streamed, both ways.".to_owned(),
        ),
    };
    let shown = hashes[0].len().div_ceil(2);
    let trees = Trees::new(comparison, scene.layout.size);
    let marks = (shown - 1..hashes[0].len()).map(|index| {
        let (class, sign) = if trees.differs(index) { ("leaf differs", UNEQUAL) } else { ("leaf", EQUAL) };
        html! { <g {class}>{ glyph(sign, point(trees.place(index, 0).x, trees.size.y / 2.0)) }</g> }
    });
    html! {
        <>
            <div class="verdict">
                { range(comparison.arc) }
                <p>
                    <strong>{ headline }</strong>
                    { format!(" {detail} These trees hash the marked range of {table}.") }
                </p>
            </div>
            <div class="merkle">
                <svg key={scene.replay_key(now.is_some())} viewBox={format!("0 0 {}", trees.size)} role="img"
                    aria-label={format!("The Merkle trees of {one} and {other}")}>
                    { trees.tree(0) }{ trees.tree(1) }<>{ for marks }</>
                </svg>
            </div>
        </>
    }
}

fn leaves_words(leaves: u64) -> String {
    if leaves == 1 { "1 leaf".to_owned() } else { format!("{} leaves", thousands(leaves)) }
}

fn range(arc: (f64, f64)) -> Html {
    let track = Track { centre: Point::default(), length: 70.0 * TAU, bend: 1.0 };
    html! {
        <svg class="small-ring compared" viewBox="-100 -100 200 200" aria-hidden="true">
            { path("whole", track.arc(0.0, 1.0, 0.0)) }{ path("part", track.arc(arc.0, range_span(arc).max(0.02), 0.0)) }
        </svg>
    }
}

struct Trees<'a> {
    comparison: &'a Comparison,
    size: Point,
    /// The level of the leaves. The root's is 0.
    depth: u32,
}

impl<'a> Trees<'a> {
    fn new(comparison: &'a Comparison, stage: Point) -> Self {
        let depth = comparison.hashes[0].len().max(1).ilog2();
        let height = (2.0 * (LEAVES + 46.0 + f64::from(depth) * 64.0)).min((stage.y - 170.0).max(340.0));
        Self { comparison, size: point(stage.x - 30.0, height), depth }
    }

    fn differs(&self, index: usize) -> bool {
        self.comparison.hashes[0].get(index) != self.comparison.hashes[1].get(index)
    }

    /// The first tree hangs from the top, and the second stands on the bottom.
    fn place(&self, index: usize, tree: usize) -> Point {
        let level = (index + 1).ilog2();
        let across = ((index + 1 - (1 << level)) as f64 + 0.5) / f64::from(1 << level);
        let rise = (self.size.y / 2.0 - LEAVES - 46.0) * f64::from(self.depth - level)
            / f64::from(self.depth.max(1));
        point(across * self.size.x, self.size.y / 2.0 + (LEAVES + rise) * if tree == 0 { -1.0 } else { 1.0 })
    }

    fn tree(&self, tree: usize) -> Html {
        let (node, hashes) = (self.comparison.nodes[tree], &self.comparison.hashes[tree]);
        let branch = |index: usize| segment(self.place((index - 1) / 2, tree), self.place(index, tree));
        let branches = |differing| {
            (1..hashes.len()).filter(|index| self.differs(*index) == differing).map(branch).collect()
        };
        let boxes = hashes.iter().enumerate().map(|(index, hash)| {
            let level = (index + 1).ilog2();
            let width = (self.size.x / f64::from(1 << level) - 3.0).min(56.0);
            let digits = (((width - 4.0) / 7.6) as usize).min(6);
            let words = if *hash == 0 { "–" } else { &format!("{hash:016x}")[..digits] };
            html! {
                <g class={classes!("hash", self.differs(index).then_some("differs"))}
                    transform={self.place(index, tree).translate()} style={format!("--level:{level}")}>
                    <title>{ if *hash == 0 { "No data".to_owned() } else { format!("{hash:016x}") } }</title>
                    { plate(point(width, 22.0), 5.0) }{ text("hash-text", Point::default(), words) }
                </g>
            }
        });
        let name = self.place(0, tree) + point(0.0, if tree == 0 { -29.0 } else { 29.0 });
        html! {
            <g class="tree" style={node_colour(node)} data-node={node.to_string()}>
                { path("branch", branches(false)) }{ path("branch differs", branches(true)) }
                <>{ for boxes }</>
                <g class="lane" transform={name.translate()}>
                    { plate(point(70.0, 26.0), 13.0) }{ text("lane-name", Point::default(), &node.to_string()) }
                </g>
            </g>
        }
    }
}
