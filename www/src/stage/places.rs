//! A power switch for each datacenter and rack, and one that mends the network.

use ringlab_protocol::{NodeView, shell_word};
use yew::prelude::*;

use super::hand::Gesture;
use super::picture::Scene;
use crate::icon::{self, icon};
use crate::widgets::{button, distinct, members, shortened};

/// Some nodes that go down together.
pub struct Place<'a> {
    name: String,
    /// How `sim stop` is told of them.
    options: String,
    nodes: Vec<&'a NodeView>,
}

impl<'a> Place<'a> {
    pub fn datacenter(scene: &Scene<'a>, name: &str) -> Self {
        let nodes = members(scene.cluster).filter(|node| node.datacenter == name).collect();
        Self { name: name.to_owned(), options: format!("--dc {}", shell_word(name)), nodes }
    }

    fn rack(&self, name: &str, alone: bool) -> Self {
        let nodes = self.nodes.iter().copied().filter(|node| node.rack == name).collect();
        let options = format!("--rack {}", shell_word(name));
        if alone {
            return Self { name: name.to_owned(), options, nodes };
        }
        Self {
            name: format!("{name} of {}", self.name),
            options: format!("{} {options}", self.options),
            nodes,
        }
    }

    pub fn is_up(&self) -> bool {
        self.nodes.iter().any(|node| node.running)
    }

    /// "Stop rack1".
    pub fn label(&self) -> String {
        format!("{} {}", if self.is_up() { "Stop" } else { "Start" }, self.name)
    }

    pub fn command(&self) -> String {
        format!("sim {} {}", if self.is_up() { "stop" } else { "start" }, self.options)
    }

    /// Its nodes light up under the pointer or the focus.
    fn switch(&self, scene: &Scene, name: &str) -> Html {
        let point = Gesture::Point(self.nodes.iter().map(|node| node.id).collect());
        let leave = Gesture::Point(Vec::new());
        let focus = |gesture: Gesture| scene.feel.reform(move |_: FocusEvent| gesture.clone());
        html! {
            <button type="button" class={classes!("button", "small", (!self.is_up()).then_some("off"))}
                aria-label={self.label()} title={self.label()} onclick={scene.dispatch.run(self.command())}
                onmouseenter={scene.gesture(point.clone())} onmouseleave={scene.gesture(leave.clone())}
                onfocus={focus(point)} onblur={focus(leave)}>
                { icon(icon::POWER) }{ shortened(name, 14) }
            </button>
        }
    }
}

pub fn racks(scene: &Scene) -> Html {
    let rings = &scene.layout.rings;
    let racked = rings.iter().filter(|ring| ring.racks > 1).map(|ring| {
        let datacenter = Place::datacenter(scene, &ring.name);
        let racks = distinct(datacenter.nodes.iter().map(|node| node.rack.as_str()));
        html! {
            <div>
                if rings.len() > 1 { <span class="minor">{ shortened(&ring.name, 14) }</span> }
                <>{ for racks.iter().map(|rack| datacenter.rack(rack, rings.len() == 1).switch(scene, rack)) }</>
            </div>
        }
    });
    html! { <div class="places">{ for racked }</div> }
}

pub fn network(scene: &Scene) -> Option<Html> {
    let nodes = || members(scene.cluster);
    let split = nodes().any(|node| Some(node.side) != nodes().next().map(|first| first.side));
    if split || nodes().any(|node| node.delay_micros > 0 || node.loses_writes || node.loses_reads) {
        let heal = scene.dispatch.run("sim heal");
        return Some(button("button small network heal", Some(icon::CHECK), "Heal the network", Some(heal)));
    }
    let [first, _, ..] = &scene.layout.rings[..] else { return None };
    let side: Vec<_> =
        Place::datacenter(scene, &first.name).nodes.iter().map(|node| node.id.to_string()).collect();
    let cut = scene.dispatch.run(format!("sim split {}", side.join(",")));
    Some(button(
        "button small network",
        Some(icon::BOLT),
        &format!("Cut off {}", shortened(&first.name, 14)),
        Some(cut),
    ))
}
