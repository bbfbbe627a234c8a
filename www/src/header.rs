//! The top bar: the name, the cluster and table pickers, and the theme.

use ringlab_protocol::{ClusterView, Frame, Watch, plural};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::icon::{self, icon};
use crate::shared::Shared;
use crate::state::{Action, State};
use crate::widgets::{Dispatch, button, datacenters, distinct, media_matches, members, picker};

const PARTITIONERS: [(&str, &str); 4] = [
    ("murmur3", "Murmur3"),
    ("random", "Random (MD5)"),
    ("byteordered", "ByteOrdered"),
    ("toy", "Toy (1 to 100)"),
];

pub fn view(state: &State, dispatch: &Dispatch, root: &NodeRef) -> Html {
    let root = root.clone();
    let switch_theme = Callback::from(move |_| {
        root.cast::<Element>().and_then(|root| switch_theme(&root));
    });
    html! {
        <header class="header">
            <h1 class="brand">
                <svg viewBox="0 0 24 24" aria-hidden="true">
                    <circle class="brand-ring" cx="12" cy="13" r="8.5" />
                    <circle class="brand-node" cx="12" cy="4.5" r="3.8" />
                </svg>
                { "Ringlab" }
            </h1>
            <p class="tagline">{ "Apache Cassandra, simulated in this tab" }</p>
            if let Some(frame) = &state.frame {
                <ClusterPicker frame={frame.clone()} dispatch={dispatch.clone()} />
                { table_picker(frame, &state.watch, dispatch) }
            }
            <button type="button" class="button square" aria-label="Switch between light and dark"
                title="Switch between light and dark" onclick={switch_theme}>
                { icon(icon::THEME) }
            </button>
        </header>
    }
}

/// Until this is first called, the page follows the system's theme.
fn switch_theme(root: &Element) -> Option<()> {
    let dark = match root.get_attribute("data-theme") {
        Some(theme) => theme == "dark",
        None => media_matches("(prefers-color-scheme: dark)"),
    };
    root.set_attribute("data-theme", if dark { "light" } else { "dark" }).ok()
}

fn table_picker(frame: &Shared<Frame>, watch: &Shared<Watch>, dispatch: &Dispatch) -> Html {
    let tables = &frame.cluster.tables;
    if tables.is_empty() {
        return Html::default();
    }
    let mut options: Vec<_> =
        tables.iter().map(|table| format!("{} · RF {}", table.name, table.replication_factor)).collect();
    if watch.table.is_some() {
        options.push("Follow my commands".into());
    }
    let chosen =
        tables.iter().position(|table| Some(&table.name) == frame.table.as_ref()).unwrap_or_default();
    let (frame, watch) = (frame.clone(), watch.clone());
    let on_pick = dispatch.0.reform(move |index: usize| {
        let table = frame.cluster.tables.get(index).map(|table| table.name.clone());
        Action::Watch(Watch { table, key: None, ..Watch::clone(&watch) })
    });
    picker("Table to watch", &options, chosen, on_pick)
}

/// The choices for a new cluster. `nodes` is per datacenter.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    datacenters: usize,
    nodes: usize,
    tokens: usize,
    racks: usize,
    partitioner: usize,
}

impl Shape {
    fn of(cluster: &ClusterView) -> Self {
        let first = members(cluster).next().cloned().unwrap_or_default();
        let local = || members(cluster).filter(|node| node.datacenter == first.datacenter);
        Self {
            datacenters: datacenters(cluster).len(),
            nodes: local().count(),
            tokens: first.token_count as usize,
            racks: distinct(local().map(|node| node.rack.as_str())).len(),
            partitioner: PARTITIONERS
                .iter()
                .position(|(name, _)| *name == cluster.partitioner)
                .unwrap_or_default(),
        }
    }

    fn command(self) -> String {
        let Self { datacenters, nodes, tokens, racks, partitioner } = self;
        let nodes = match datacenters {
            1 => format!(" --nodes {nodes}"),
            _ => (1..=datacenters).map(|number| format!(" --dc dc{number}:{nodes}")).collect(),
        };
        format!(
            "sim cluster{nodes} --tokens {tokens} --racks {racks} --partitioner {}",
            PARTITIONERS[partitioner].0
        )
    }
}

#[derive(Properties, PartialEq)]
struct PickerProps {
    frame: Shared<Frame>,
    dispatch: Dispatch,
}

#[component]
fn ClusterPicker(PickerProps { frame, dispatch }: &PickerProps) -> Html {
    let draft = use_state(|| None::<Shape>);
    let opener = use_node_ref();
    let current = Shape::of(&frame.cluster);
    let set = Callback::from({
        let (draft, opener) = (draft.setter(), opener.clone());
        move |shape: Option<Shape>| {
            draft.set(shape);
            if let Some(opener) = opener.cast::<HtmlElement>().filter(|_| shape.is_none()) {
                opener.focus().ok();
            }
        }
    });
    let toggled = if draft.is_some() { None } else { Some(current) };
    let close = set.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close.emit(None);
        }
    };
    let nodes = plural(members(&frame.cluster).count() as u64, "node");
    html! {
        <div class="cluster-picker" {onkeydown}>
            <button type="button" class="button" ref={opener} aria-expanded={draft.is_some().to_string()}
                onclick={set.reform(move |_| toggled)}>
                { format!("{nodes} · {}", PARTITIONERS[current.partitioner].1) }
                { icon(icon::CHEVRON) }
            </button>
            if let Some(shape) = *draft {
                <div class="backdrop" onclick={set.reform(|_| None)} />
                { cluster_form(shape, &set, dispatch) }
            }
        </div>
    }
}

fn cluster_form(shape: Shape, set: &Callback<Option<Shape>>, dispatch: &Dispatch) -> Html {
    let field = |name, choices: &[usize], part: fn(&mut Shape) -> &mut usize, label: fn(usize) -> String| {
        let value = *part(&mut { shape });
        let mut choices = choices.to_vec();
        let chosen = choices.partition_point(|&choice| choice < value);
        if choices.get(chosen) != Some(&value) {
            choices.insert(chosen, value);
        }
        let options: Vec<_> = choices.iter().copied().map(label).collect();
        let on_pick = set.reform(move |index: usize| {
            let mut shape = shape;
            *part(&mut shape) = choices[index];
            Some(shape)
        });
        html! { <label>{ name }{ picker(name, &options, chosen, on_pick) }</label> }
    };
    let number = |count: usize| count.to_string();
    let dispatch = dispatch.clone();
    let create = set.reform(move |_| {
        dispatch.send(Action::Run(shape.command()));
        None
    });
    html! {
        <div class="card cluster-form" role="group" aria-label="New cluster">
            <h2 class="card-title">{ "New cluster" }</h2>
            { field("Datacenters", &[1, 2, 3], |shape| &mut shape.datacenters, number) }
            { field("Nodes per datacenter", &[1, 2, 3, 4, 5, 6, 8, 9, 12], |shape| &mut shape.nodes, number) }
            { field("Tokens per node", &[1, 4, 8, 16, 256], |shape| &mut shape.tokens, number) }
            { field("Racks", &[1, 2, 3, 4], |shape| &mut shape.racks, number) }
            { field("Partitioner", &[0, 1, 2, 3], |shape| &mut shape.partitioner, |index| PARTITIONERS[index].1.into()) }
            <code>{ shape.command() }</code>
            <p class="muted">{ "It starts empty. The timeline can take you back to this one." }</p>
            { button("button primary", None, "Create cluster", Some(create)) }
        </div>
    }
}
