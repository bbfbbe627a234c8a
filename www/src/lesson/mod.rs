//! The lesson beside the console, and the list of lessons. `state::course` decides what is revealed.

mod chart;
mod chores;
mod index;
mod markup;
mod parts;

pub use chores::{in_address, perform};
pub use index::view as index;
use ringlab_protocol::Picture;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::console::EditorSlot;
use crate::icon::{self, icon};
use crate::state::{Action, Phase, Sitting, State, Study};
use crate::widgets::{Dispatch, button};

const BOOK: &str =
    "M8 4.2C6.5 3 4.5 2.8 2 3v9.5c2.5-.2 4.5 0 6 1.2 1.5-1.2 3.5-1.4 6-1.2V3c-2.5-.2-4.5 0-6 1.2v9.5";
const LEFT: &str = "M10 3.5L5.5 8l4.5 4.5";
const RIGHT: &str = "M6 3.5L10.5 8 6 12.5";

fn click(dispatch: &Dispatch, action: Study) -> Option<Callback<MouseEvent>> {
    Some(dispatch.click(Action::Study(action)))
}

/// For the header.
pub fn opener(dispatch: &Dispatch) -> Html {
    button("button open-lessons", Some(BOOK), "Lessons", click(dispatch, Study::Index(true)))
}

pub fn view(sitting: &Sitting, state: &State, dispatch: &Dispatch, editor: &EditorSlot) -> Html {
    let (step, steps) = (sitting.step, sitting.lesson.steps.len());
    let is_ready = matches!(sitting.phase, Phase::Reading | Phase::Leaving);
    let revealed = if is_ready { sitting.revealed().len() } else { 0 };
    let place = Place {
        lesson: sitting.key.clone(),
        step,
        revealed,
        watching: state.playhead.running.is_some() && sitting.is_awaiting_block(),
        hints: sitting.visit().hints + usize::from(sitting.visit().solution_shown),
    };
    let scene = parts::Scene { state, sitting, dispatch, editor };
    html! {
        <section class="card lesson" aria-label="Lesson">
            <div class="card-head">
                <h2 class="card-title">{ &sitting.lesson.title }</h2>
                <button type="button" class="button small" aria-expanded={sitting.menu.to_string()}
                    onclick={click(dispatch, Study::ToggleMenu)}>
                    { "Leave or restart" }{ icon(icon::CHEVRON) }
                </button>
            </div>
            if sitting.menu {
                { menu(step, dispatch) }
            }
            <div class="lesson-track">
                for each in 0..steps.min(40) {
                    <span class={(each <= step).then_some("reached")} />
                }
                { other_view(state, dispatch) }
            </div>
            <Body {place}>
                <h3 tabindex="-1">{ &sitting.current().title }</h3>
                if is_ready {
                    { parts::view(&scene) }
                }
                if sitting.phase != Phase::Reading {
                    { working("Preparing the cluster", state) }
                }
            </Body>
            if is_ready { { parts::help(sitting, dispatch) } }
            { foot(state, sitting, dispatch) }
        </section>
    }
}

/// The lesson has the place of the node's column, so the stage shows either that or the ring.
fn other_view(state: &State, dispatch: &Dispatch) -> Option<Html> {
    let (label, picture) = match state.showing.picture() {
        Picture::Storage => ("Show the ring".to_owned(), Picture::Ring),
        _ => (format!("Look inside {}", state.frame.as_ref()?.node), Picture::Storage),
    };
    Some(button("link", None, &label, Some(dispatch.click(Action::Show(picture)))))
}

/// A bar that fills if the engine knows how much is left, and otherwise only moves.
fn working(label: &'static str, state: &State) -> Html {
    let (done, total) =
        state.playhead.progress.map(|(done, total)| (done.to_string(), total.to_string())).unzip();
    // A progress element cannot be made indeterminate again, so it is made anew.
    let bar = match done {
        Some(done) => html! { <progress key="known" aria-label={label} value={done} max={total} /> },
        None => html! { <progress key="unknown" aria-label={label} /> },
    };
    html! { <div class="lesson-working"><span>{ label }</span>{ bar }</div> }
}

fn menu(step: usize, dispatch: &Dispatch) -> Html {
    let item = |label, action| button("button small", None, label, click(dispatch, action));
    html! {
        <div class="lesson-menu">
            { item("Take this cluster to the sandbox", Study::Leave { keep_cluster: true }) }
            { item("Back to my playground", Study::Leave { keep_cluster: false }) }
            { item("Restart this step", Study::Restart(step)) }
            { item("Restart the lesson", Study::Restart(0)) }
        </div>
    }
}

fn foot(state: &State, sitting: &Sitting, dispatch: &Dispatch) -> Html {
    let is_done = sitting.is_step_done();
    let class = if is_done { "button primary onward" } else { "button onward" };
    let following = state.course.lessons().skip_while(|(name, _)| *name != sitting.key).nth(1);
    let (label, action) = match following {
        _ if !sitting.is_last_step() => ("Next", Study::Next),
        Some((name, _)) => ("Next lesson", Study::Open(name.to_owned())),
        None => ("All lessons", Study::Index(true)),
    };
    html! {
        <>
            <div role="status">
                if is_done && sitting.is_last_step() {
                    <p class="lesson-complete">
                        { icon(icon::CHECK) }
                        <span>
                            <strong>{ "Lesson complete." }</strong>
                            { following.map(|(_, title)| format!(" Next: {title}")) }
                        </span>
                    </p>
                }
            </div>
            <div class="lesson-foot">
                { button("button", Some(LEFT), "Previous", click(dispatch, Study::Back).filter(|_| sitting.step > 0)) }
                <span class="muted">{ format!("Step {} of {}", sitting.step + 1, sitting.lesson.steps.len()) }</span>
                { button(class, Some(RIGHT), label, click(dispatch, action)) }
            </div>
        </>
    }
}

#[derive(Clone, PartialEq)]
struct Place {
    lesson: String,
    step: usize,
    revealed: usize,
    /// The step's own commands are playing.
    watching: bool,
    hints: usize,
}

#[derive(Properties, PartialEq)]
struct BodyProps {
    place: Place,
    children: Html,
}

/// The scrolling text. A new step starts at its top, and what is revealed is brought into view.
#[component]
fn Body(props: &BodyProps) -> Html {
    let body = use_node_ref();
    let (element, before) = (body.clone(), use_mut_ref(|| None::<Place>));
    use_effect_with(props.place.clone(), move |place| {
        let before = before.replace(Some(place.clone()));
        let Some(body) = element.cast::<Element>() else { return };
        let find = |selector| {
            body.query_selector(selector).ok().flatten().map(JsCast::unchecked_into::<HtmlElement>)
        };
        if before.as_ref().is_some_and(|old| old.watching != place.watching) {
            turn_to(&body, if place.watching { ".stage" } else { ".lesson" });
        }
        match before {
            Some(old) if old == (Place { watching: old.watching, ..place.clone() }) => {}
            Some(old) if old.lesson == place.lesson && old.step == place.step && old.revealed > 0 => {
                // The browser stops at the end, so little news shows with what led to it.
                let news = find("[data-news]").filter(|_| old.hints == place.hints);
                body.set_scroll_top(news.map_or(body.scroll_height(), |news| news.offset_top() - 8));
            }
            _ => {
                body.set_scroll_top(0);
                // A page that has just loaded, or an embedded lesson, must not take the focus.
                if before.is_some_and(|old| old.step != place.step) {
                    find("h3").map(|title| title.focus());
                }
            }
        }
    });
    html! { <div class="lesson-body" role="group" aria-label="This step" tabindex="0" ref={body}>{ props.children.clone() }</div> }
}

/// On a phone the stage lies below the lesson, so the page turns to the one that has something to show.
fn turn_to(body: &Element, selector: &str) -> Option<()> {
    let panes = body.closest(".panes").ok()??;
    let pane: HtmlElement = panes.query_selector(selector).ok()??.unchecked_into();
    panes.set_scroll_top(pane.offset_top() - 8);
    Some(())
}
