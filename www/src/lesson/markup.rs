//! A lesson's prose. Its tags come from a fixed list and its text stays text.

use ringlab_protocol::lesson::{Markup, Reading, Tag};
use yew::prelude::*;
use yew::virtual_dom::VTag;

use super::click;
use super::parts::Scene;
use crate::state::Study;

pub fn view(markup: &[Markup], scene: &Scene) -> Html {
    children(&mut markup.iter(), scene)
}

/// Takes all up to the `Close` of the element that is open.
fn children(rest: &mut std::slice::Iter<Markup>, scene: &Scene) -> Html {
    let mut nodes = Vec::new();
    while let Some(each) = rest.next() {
        nodes.push(match each {
            Markup::Close => break,
            Markup::Open(tag) => element(tag, children(rest, scene), scene),
            Markup::Text(text) => Html::from(text.clone()),
            Markup::Figure(probe) => match scene.sitting.reading(*probe) {
                Some(Reading::Figure(figure)) => {
                    html! { <b class="figure" title="Measured on your cluster">{ figure }</b> }
                }
                _ => impossible(*probe, scene),
            },
        });
    }
    html! { <>{ for nodes }</> }
}

/// In the place of a figure or a chart that has no reading.
pub fn impossible(probe: u32, scene: &Scene) -> Html {
    let Some(Reading::Impossible(why)) = scene.sitting.reading(probe) else { return Html::from("…") };
    let line = scene.sitting.lesson.probes[probe as usize].line;
    html! { <span class="impossible">{ format!("Line {line} of the lesson cannot be shown. {why}") }</span> }
}

fn element(tag: &Tag, inside: Html, scene: &Scene) -> Html {
    let name = match tag {
        Tag::Link(address) => {
            return html! { <a class="link" href={address.clone()} target="_blank" rel="noopener noreferrer">{ inside }</a> };
        }
        Tag::Lesson(name) => {
            let onclick = click(scene.dispatch, Study::Open(name.clone()));
            return html! { <button type="button" class="link" title="Open this lesson" {onclick}>{ inside }</button> };
        }
        Tag::Break => return html! { <br /> },
        Tag::Paragraph => "p",
        Tag::Heading => "h4",
        Tag::Quote => "blockquote",
        Tag::Bullets => "ul",
        Tag::Numbers => "ol",
        Tag::Item => "li",
        Tag::Table => "table",
        Tag::Row => "tr",
        Tag::HeadCell => "th",
        Tag::Cell => "td",
        Tag::Preformatted => "pre",
        Tag::Code => "code",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
    };
    let mut element = VTag::new(name);
    element.add_child(inside);
    element.into()
}
