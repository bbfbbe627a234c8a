//! The list of lessons with what is done, and the ways to open and draft one's own.

use ringlab_protocol::lesson::Fault;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::{chores, click, working};
use crate::icon::{self, icon};
use crate::keep::Modal;
use crate::state::{Action, Course, Listing, State, Study};
use crate::upload;
use crate::widgets::{Dispatch, button, shortened};

/// The engine refuses a longer lesson, and needs no more than this to tell.
const MOST_BYTES_READ: i32 = (1 << 20) + 1;

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let course = &state.course;
    let close = dispatch.0.reform(|()| Action::Study(Study::Index(false)));
    html! {
        <Modal title="Lessons" class="course-dialog" {close}>
            <div class="course">
                { course.trouble.as_ref().map(|(source, faults)| trouble(source, faults)) }
                if course.opening.is_some() || course.index.is_none() {
                    { working("Loading", state) }
                }
                if let Some(Err(message)) = &course.index {
                    <p class="course-trouble" role="alert">{ "The list of lessons is missing. " }{ message }</p>
                }
                { path(course, dispatch) }
                { own(dispatch) }
            </div>
        </Modal>
    }
}

fn trouble(source: &str, faults: &[Fault]) -> Html {
    let name = shortened(source.strip_prefix("file:").unwrap_or(source), 120);
    html! {
        <div class="course-trouble" role="alert" tabindex="0">
            <strong>{ format!("The lesson {name} did not open.") }</strong>
            <ul>
                for Fault { line, message } in faults {
                    <li>{ (*line > 0).then(|| format!("Line {line}: ")) }{ message }</li>
                }
            </ul>
        </div>
    }
}

fn path(course: &Course, dispatch: &Dispatch) -> Html {
    let is_done = |name: &str| course.progress.of(name).is_some_and(|standing| standing.done);
    let suggested = course.lessons().map(|(name, _)| name).find(|name| !is_done(name));
    let (mut sections, mut number, mut done) = (Vec::<(&str, Vec<Html>)>::new(), 0, 0);
    for listing in course.listings() {
        let (name, title, summary) = match listing {
            Listing::Heading(heading) => {
                sections.push((heading, Vec::new()));
                continue;
            }
            Listing::Lesson { name, title, summary } => (name, title, summary),
        };
        (number, done) = (number + 1, done + u32::from(is_done(name)));
        let note = match course.progress.of(name) {
            Some(standing) if standing.done => None,
            Some(standing) if standing.step > 0 => Some(format!("Continue at step {}", standing.step + 1)),
            _ => (suggested == Some(name)).then(|| "Start here".to_owned()),
        };
        let card = html! {
            <li>
                <button type="button" class={(suggested == Some(name)).then_some("suggested")}
                    onclick={click(dispatch, Study::Open(name.to_owned()))}>
                    if is_done(name) {
                        <span class="course-number done" role="img" aria-label="Done:">{ icon(icon::CHECK) }</span>
                    } else {
                        <span class="course-number">{ number.to_string() }</span>
                    }
                    <span><strong>{ title }</strong><span class="muted">{ summary }</span><em>{ note }</em></span>
                </button>
            </li>
        };
        sections.last_mut().into_iter().for_each(|(_, cards)| cards.push(card.clone()));
    }
    html! {
        if number > 0 {
            <p class="muted">
                { format!("{done} of {number} done. Each takes five to ten minutes, on a cluster of its own: your playground stays as it is.") }
            </p>
            for (heading, cards) in sections {
                <section><h3 class="card-title">{ heading }</h3><ol>{ for cards }</ol></section>
            }
        }
    }
}

fn own(dispatch: &Dispatch) -> Html {
    let to = dispatch.clone();
    let open = Callback::from(move |files: Vec<File>| {
        let file = &files[0];
        let source = format!("file:{}", file.name());
        if let Ok(start) = file.slice_with_i32_and_i32(0, MOST_BYTES_READ) {
            chores::deliver(&start.array_buffer(), &to, Box::new(|bytes| Study::Fetched(source, bytes)));
        }
    });
    let address = NodeRef::default();
    let onsubmit = dispatch.0.reform({
        let address = address.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            Action::Study(Study::Open(
                address.cast::<HtmlInputElement>().map(|input| input.value()).unwrap_or_default(),
            ))
        }
    });
    html! {
        <section>
            <h3 class="card-title">{ "Your own" }</h3>
            <div class="course-own">
                { upload::button(icon::FOLDER, "Open a lesson file", false, open) }
                { button("button small", Some(icon::PENCIL), "Draft one from my commands", click(dispatch, Study::Draft)) }
                <form {onsubmit}>
                    <input type="url" required=true aria-label="Address of a lesson" placeholder="https://…/lesson.md" ref={address} />
                    <button class="button small">{ "Open" }</button>
                </form>
            </div>
        </section>
    }
}
