//! The parts of a step, as far as they are revealed.

use ringlab_protocol::Status;
use ringlab_protocol::lesson::{Block, Markup, Part, Question, Reading};
use yew::prelude::*;

use super::{chart, click, markup, working};
use crate::console::{EditorSlot, command_text};
use crate::icon::{self, icon};
use crate::state::{Action, Sitting, State, Study};
use crate::widgets::{Dispatch, button};

const CIRCLE: &str = "M8 2.5a5.5 5.5 0 1 0 .01 0";

pub struct Scene<'a> {
    pub state: &'a State,
    pub sitting: &'a Sitting,
    pub dispatch: &'a Dispatch,
    pub editor: &'a EditorSlot,
}

pub fn view(scene: &Scene) -> Html {
    let (sitting, visit) = (scene.sitting, scene.sitting.visit());
    let (parts, behind) = (sitting.revealed(), sitting.parts_behind());
    let (mut nodes, mut hints, mut verdicts) = (Vec::new(), 0, Vec::new());
    for (place, part) in parts.iter().enumerate() {
        nodes.push(match part {
            Part::Prose(text) => markup::view(text, scene),
            Part::Predict { question, choices, answer } => {
                let is_settled = place < behind;
                verdicts.extend(sitting.choice(place).filter(|_| is_settled).map(|choice| {
                    verdict(choice == *answer, &choices[*answer as usize], scene)
                }));
                prediction(place, question, choices, is_settled.then_some(*answer), scene)
            }
            Part::Run(block) => html! {
                <>
                    { commands(place, block, place < behind, scene) }
                    <div data-news={(place + 1 == behind).then_some("")} role="status">{ for std::mem::take(&mut verdicts) }</div>
                </>
            },
            Part::Goal { title, probe } => goal(title, *probe, scene),
            Part::Chart { title, probe } => chart::view(title, *probe, scene),
            Part::Hint(text) => {
                hints += 1;
                html! { if hints <= visit.hints { <aside class="lesson-hint" role="note">{ markup::view(text, scene) }</aside> } }
            }
            Part::Solution(block) if visit.solution_shown => commands(place, block, false, scene),
            Part::Solution(_) | Part::Expect { .. } | Part::Show { .. } => Html::default(),
        });
    }
    html! { <>{ for nodes }</> }
}

/// The button for the next hint, and after them the solution.
pub fn help(sitting: &Sitting, dispatch: &Dispatch) -> Option<Html> {
    let (parts, visit) = (sitting.revealed(), sitting.visit());
    let hints = parts.iter().filter(|part| matches!(part, Part::Hint(_))).count();
    let has_solution = parts.iter().any(|part| matches!(part, Part::Solution(_)));
    let (label, action) = match visit.hints {
        0 if hints > 0 => ("Show a hint", Study::Hint),
        shown if shown < hints => ("Show another hint", Study::Hint),
        _ if has_solution && !visit.solution_shown => ("Show a solution", Study::Solution),
        _ => return None,
    };
    Some(button("button small help", Some(icon::INFO), label, click(dispatch, action)))
}

fn commands(place: usize, block: &Block, has_run: bool, scene: &Scene) -> Html {
    let Scene { state, sitting, dispatch, editor } = scene;
    let is_mine = sitting.visit().launched.is_some_and(|(part, _)| part == place);
    let is_running = is_mine && state.playhead.status == Status::Busy && !state.playhead.in_past;
    let (to_editor, note) = (editor.edit(block.text.clone()), Dispatch::clone(dispatch));
    let edit = Callback::from(move |event| {
        note.send(Action::Study(Study::Edit(place)));
        to_editor.emit(event);
    });
    // One button throughout, so that the keyboard's focus stays on it.
    let (class, picture, label, action) = match (is_running, has_run) {
        (true, _) => ("button small", icon::SKIP, "Skip ahead", Action::Skip),
        (_, true) => ("button small", icon::CHECK, "Run again", Action::Study(Study::Run(place))),
        _ => ("button small primary", icon::PLAY, "Run this", Action::Study(Study::Run(place))),
    };
    html! {
        <div class="lesson-commands">
            { listing(&block.text) }
            <div class="lesson-buttons">
                { button(class, Some(picture), label, Some(dispatch.click(action))) }
                if is_running {
                    { working(if state.player.paused { "Paused" } else { "Running" }, state) }
                } else {
                    { button("button small", Some(icon::PENCIL), "Edit in the console", Some(edit)) }
                }
            </div>
            if sitting.went_wrong(place) && !is_running {
                <p class="lesson-astray" role="alert">
                    { if block.fails { "The lesson expects an error here. " } else { "That ended in an error: see the console. " } }
                    { "If the cluster has strayed from the lesson, " }
                    { button("link", None, "restart this step", click(dispatch, Study::Restart(sitting.step))) }{ "." }
                </p>
            }
        </div>
    }
}

/// A line that is too long hangs, and a tool's options do not break at their dashes.
fn listing(text: &str) -> Html {
    let line = |line: &str| match line.split_once(' ') {
        Some((tool @ ("sim" | "nodetool"), rest)) => {
            let words = rest.split(' ').map(|word| html! { <>{ " " }<span class="word">{ word }</span></> });
            html! { <div>{ command_text(tool, None) }{ for words }</div> }
        }
        _ => html! { <div>{ command_text(line, None) }</div> },
    };
    html! { <div class="listing">{ for text.lines().map(line) }</div> }
}

/// `answer` is known once the commands after it have run.
fn prediction(
    place: usize,
    question: &[Markup],
    choices: &[Vec<Markup>],
    answer: Option<u32>,
    scene: &Scene,
) -> Html {
    let chosen = scene.sitting.choice(place);
    let choice = |(number, text): (u32, &Vec<Markup>)| {
        let (picture, class) = match answer {
            Some(answer) if answer == number => (icon::CHECK, Some("right")),
            Some(_) if chosen == Some(number) => (icon::CROSS, Some("wrong")),
            _ => (CIRCLE, None),
        };
        let onclick = click(scene.dispatch, Study::Choose(place, number)).filter(|_| answer.is_none());
        html! {
            <button type="button" {class} aria-pressed={(chosen == Some(number)).to_string()}
                aria-disabled={answer.map(|_| "true")} {onclick}>
                { icon(picture) }<span>{ markup::view(text, scene) }</span>
            </button>
        }
    };
    html! {
        <fieldset class="lesson-predict">
            <legend><span class="card-title">{ "Predict" }</span>{ markup::view(question, scene) }</legend>
            { for (0..).zip(choices).map(choice) }
        </fieldset>
    }
}

fn verdict(was_right: bool, answer: &[Markup], scene: &Scene) -> Html {
    let (class, picture, words) = if was_right {
        ("right", icon::CHECK, "You were right: ")
    } else {
        ("wrong", icon::INFO, "Not quite. The answer: ")
    };
    html! {
        <p class={classes!("lesson-verdict", class)}>
            { icon(picture) }<span><strong>{ words }</strong>{ markup::view(answer, scene) }</span>
        </p>
    }
}

/// The commands shown are the very ones that are checked.
fn goal(title: &[Markup], probe: u32, scene: &Scene) -> Html {
    let Question::Checks(checks) = &scene.sitting.lesson.probes[probe as usize].question else {
        return Html::default();
    };
    let reading = scene.sitting.reading(probe);
    let is_met = reading.is_some_and(Reading::is_met);
    let found = if let Some(Reading::Checks(found)) = reading { found.as_slice() } else { &[] };
    html! {
        <div class="lesson-goal" data-met={is_met.to_string()}>
            <p class="goal-title" role="status">
                { icon(if is_met { icon::CHECK } else { CIRCLE }) }
                <span class="visually-hidden">{ if is_met { "Goal met: " } else { "Goal not yet met: " } }</span>
                <span>{ markup::view(title, scene) }</span>
            </p>
            <p class="goal-lead">{ "Checked on a copy of your cluster with" }</p>
            for (place, check) in checks.iter().enumerate() {
                <div class="goal-check">
                    { listing(&check.commands) }
                    <p>
                        <span>{ "wanted " }<b>{ &check.expected }</b></span>
                        { found.get(place).map(|(_, found)| html! { <span>{ "now " }<b>{ found }</b></span> }) }
                    </p>
                </div>
            }
        </div>
    }
}
