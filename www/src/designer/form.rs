//! The designer's form. It checks nothing: the engine refuses what cannot be built.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::design::{Design, Placing};
use crate::icon::{self, icon};
use crate::partitioner::PARTITIONERS;
use crate::state::Action;
use crate::widgets::{Dispatch, button, picker};

const MOST_DATACENTERS: usize = 4;
const PLACINGS: [(Placing, &str); 3] =
    [(Placing::Even, "Evenly"), (Placing::Random, "At random"), (Placing::Chosen, "As I choose")];

struct Form<'a> {
    design: &'a Design,
    /// `None` closes the form.
    set: &'a Callback<Option<Design>>,
}

#[inline(never)]
pub fn view(design: &Design, set: &Callback<Option<Design>>, dispatch: &Dispatch) -> Html {
    let form = Form { design, set };
    let examples = Design::examples().map(|(name, example)| {
        let pressed = (example == *design).to_string();
        let onclick = set.reform(move |_| Some(example.clone()));
        html! { <button type="button" class="button small" aria-pressed={pressed} {onclick}>{ name }</button> }
    });
    let (command, dispatch) = (design.command(), dispatch.clone());
    let create = set.reform(move |_| {
        dispatch.send(Action::Run(command.clone()));
        None
    });
    let add = (design.datacenters.len() < MOST_DATACENTERS).then(|| form.click(Design::add_datacenter));
    let partitioners = PARTITIONERS.each_ref().map(|each| each.title.to_owned());
    let partitioner = form.edit(|design, index| {
        design.partitioner = index;
        design.place(design.placing);
    });
    let placing = form.edit(|design, index: usize| design.place(PLACINGS[index].0));
    let placings = PLACINGS.map(|(_, name)| name.to_owned());
    html! {
        <div class="card popover designer" role="group" aria-label="New cluster">
            <h2 class="card-title">{ "New cluster" }</h2>
            <div class="designer-examples" role="group" aria-label="Examples">{ for examples }</div>
            <>{ for (0..design.datacenters.len()).map(|index| form.datacenter(index)) }</>
            { button("button small", Some(icon::PLUS), "Add a datacenter", add) }
            { number("Racks in each", &[1, 2, 3, 4], design.racks, form.edit(|design, racks| design.racks = racks)) }
            { field("Partitioner", picker("Partitioner", &partitioners, design.partitioner, partitioner)) }
            { field("Place tokens", picker("Place tokens", &placings, design.placing as usize, placing)) }
            if design.placing == Placing::Chosen {
                <label class="designer-tokens">
                    { format!("A token for each of the {} nodes", design.nodes()) }
                    { input(None, &design.chosen, form.edit(|design, text| design.chosen = text)) }
                </label>
            } else {
                { number("Tokens per node", &[1, 2, 4, 8, 16, 64, 256], design.tokens,
                    form.edit(|design, tokens| design.tokens = tokens)) }
            }
            <code>{ design.command() }</code>
            <p class="minor">{ "It starts empty. The timeline can take you back to this one." }</p>
            { button("button primary", None, "Create cluster", Some(create)) }
        </div>
    }
}

impl Form<'_> {
    fn edit<T: 'static>(&self, change: impl Fn(&mut Design, T) + 'static) -> Callback<T> {
        let design = self.design.clone();
        self.set.reform(move |value| {
            let mut design = design.clone();
            change(&mut design, value);
            Some(design)
        })
    }

    fn click(&self, change: impl Fn(&mut Design) + 'static) -> Callback<MouseEvent> {
        self.edit(move |design, _| change(design))
    }

    fn datacenter(&self, index: usize) -> Html {
        const SIZES: [usize; 13] = [1, 2, 3, 4, 5, 6, 8, 9, 12, 16, 24, 32, 48];
        let (name, nodes) = &self.design.datacenters[index];
        let rename = self.edit(move |design, name| design.datacenters[index].0 = name);
        let resize = self.edit(move |design, nodes| {
            design.datacenters[index].1 = nodes;
            design.place(design.placing);
        });
        let remove = self.click(move |design| drop(design.datacenters.remove(index)));
        html! {
            <div class="designer-datacenter" role="group" aria-label={format!("Datacenter {}", index + 1)}>
                { input(Some("Name"), name, rename) }
                { choice("Nodes", &SIZES, *nodes, |nodes| ringlab_protocol::plural(nodes as u64, "node"), resize) }
                if self.design.datacenters.len() > 1 {
                    <button type="button" class="button square" aria-label="Remove" title="Remove" onclick={remove}>
                        { icon(icon::CROSS) }
                    </button>
                }
            </div>
        }
    }
}

fn field(name: &'static str, control: Html) -> Html {
    html! { <label>{ name }{ control }</label> }
}

fn number(name: &'static str, choices: &[usize], value: usize, set: Callback<usize>) -> Html {
    field(name, choice(name, choices, value, |number| number.to_string(), set))
}

/// `value` is among the options even if it is not among `choices`.
fn choice(
    name: &'static str,
    choices: &[usize],
    value: usize,
    label: fn(usize) -> String,
    set: Callback<usize>,
) -> Html {
    let mut choices = choices.to_vec();
    let chosen = choices.partition_point(|&choice| choice < value);
    if choices.get(chosen) != Some(&value) {
        choices.insert(chosen, value);
    }
    let options: Vec<_> = choices.iter().copied().map(label).collect();
    picker(name, &options, chosen, set.reform(move |index: usize| choices[index]))
}

fn input(name: Option<&'static str>, value: &str, set: Callback<String>) -> Html {
    let oninput = set.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! { <input type="text" aria-label={name} spellcheck="false" autocapitalize="off" value={value.to_owned()} {oninput} /> }
}
