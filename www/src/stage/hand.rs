//! What the user is doing on the stage that is not yet a command: moving a token, pointing at a
//! rack, or looking through the node's menu.

use ringlab_protocol::{ClusterView, Membership, NodeId, NodeView};
use web_sys::Element;
use yew::prelude::*;

use super::geometry::{Point, point};
use super::layout::Layout;
use crate::partitioner::Partitioner;

/// A press that strays fewer pixels than this is a click.
const SLACK: f64 = 6.0;

#[derive(Clone)]
pub enum Gesture {
    Grab(NodeId, PointerEvent),
    Drag(PointerEvent),
    Release,
    /// Tries a node's token at one of the partitioner's round stops.
    Aim(NodeId, i32),
    Move,
    /// Gives up the move, or closes the menu.
    Cancel,
    Point(Vec<NodeId>),
    OpenMenu,
    /// Runs a command from the menu.
    Choose(String),
}

#[derive(Default)]
pub struct Hand {
    /// The node that is pressed, and where on the screen.
    pub grabbed: Option<(NodeId, Point)>,
    /// The node whose token would move, and the stop that it would move to.
    pub aim: Option<(NodeId, i32)>,
    pub pointed: Vec<NodeId>,
    pub menu: bool,
}

/// Cassandra moves only a node that has one token.
pub fn is_movable(node: &NodeView) -> bool {
    node.running && node.token_count == 1 && node.membership == Membership::Normal
}

impl Hand {
    /// Returns a command once the gesture amounts to one. `canvas` holds the picture of `layout`.
    pub fn feel(
        &mut self,
        gesture: Gesture,
        cluster: &ClusterView,
        canvas: &Element,
        layout: &Layout,
    ) -> Option<String> {
        let partitioner = Partitioner::named(&cluster.partitioner);
        match gesture {
            Gesture::Grab(node, event) => self.grabbed = Some((node, on_screen(&event))),
            Gesture::Drag(event) => {
                let (node, start) = self.grabbed?;
                if self.aim.is_some() || (on_screen(&event) - start).length() > SLACK {
                    // This also keeps the click that ends the drag from selecting the node.
                    canvas.set_pointer_capture(event.pointer_id()).ok();
                    let bounds = canvas.get_bounding_client_rect();
                    let place = (on_screen(&event) - point(bounds.x(), bounds.y()))
                        * (layout.size.x / bounds.width());
                    let track = layout.rings.get(layout.seat(node).ring)?.track;
                    self.aim = Some((node, partitioner.stop_at(track.nearest(place))));
                }
            }
            Gesture::Release | Gesture::Move => {
                let (node, stop) = std::mem::take(self).aim?;
                return Some(format!("nodetool -h {node} move -- {}", partitioner.token(stop)));
            }
            Gesture::Aim(node, stop) => *self = Self { aim: Some((node, stop)), ..Self::default() },
            Gesture::Cancel => *self = Self::default(),
            Gesture::Point(nodes) => self.pointed = nodes,
            Gesture::OpenMenu => self.menu = true,
            Gesture::Choose(command) => {
                self.menu = false;
                return Some(command);
            }
        }
        None
    }
}

fn on_screen(event: &PointerEvent) -> Point {
    point(event.client_x().into(), event.client_y().into())
}
