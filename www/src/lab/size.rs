//! The partition size calculator: its inputs, its working, the marks, and growth over time.

use std::fmt::Write;

use ringlab_protocol::modeling::{Estimate, Field, Growth, Mark, Origin, SizedColumn, Working};
use ringlab_protocol::thousands;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Desk;
use super::parts::{column_name, mistake, note, role_class, sentences};
use crate::icon::{self, icon};
use crate::state::{Action, LabAction};
use crate::widgets::button;

/// A wider table's other columns keep their default sizes here. The console can set them all.
const MOST_COLUMNS: usize = 200;

pub fn view(desk: &Desk) -> Html {
    let (sheet, figures) = (&desk.study.size, &desk.lab.figures);
    html! {
        <div class="lab-size">
            <div class="lab-inputs">
                <h3 class="card-title">{ "One partition" }</h3>
                <label><span>{ "Rows" }</span>{ input(Field::Rows, "Rows", &figures.rows, thousands(sheet.rows), desk) }</label>
                <label><span>{ "Growth" }</span>{ input(Field::Growth, "Growth", &figures.growth, "e.g. 500/day".into(), desk) }</label>
                <h3 class="card-title">{ "Bytes in a value" }</h3>
                { for sheet.columns.iter().take(MOST_COLUMNS).map(|sized| column(sized, desk)) }
            </div>
            <div class="lab-stack">
                <div role="status" class="lab-alert">{ sheet.estimate.as_ref().err().map(|(_, own)| mistake(own)) }</div>
                if let Ok(estimate) = &sheet.estimate { { results(estimate, desk) } }
            </div>
        </div>
    }
}

fn input(field: Field, name: &str, text: &str, placeholder: String, desk: &Desk) -> Html {
    let is_wrong = desk.study.size.estimate.as_ref().is_err_and(|(wrong, _)| *wrong == field);
    let oninput = desk.dispatch.0.reform(move |event: InputEvent| {
        Action::Lab(LabAction::Figure(
            field.clone(),
            event.target_unchecked_into::<HtmlInputElement>().value(),
        ))
    });
    html! {
        <input type="text" value={text.to_owned()} {placeholder} aria-label={name.to_owned()}
            aria-invalid={is_wrong.then_some("true")} autocomplete="off" {oninput} />
    }
}

fn column(SizedColumn { column, bytes, origin }: &SizedColumn, desk: &Desk) -> Html {
    let typed =
        desk.lab.figures.bytes.iter().find(|(name, _)| *name == column.name).map_or("", |(_, text)| text);
    let source = if matches!(origin, Origin::Type | Origin::Given) {
        String::new()
    } else {
        format!(", {}", origin.words())
    };
    html! {
        <label class={role_class(column.role)}>
            <span>{ column_name(column) }<small>{ &column.ty }{ source }</small></span>
            if *origin == Origin::Type && typed.is_empty() {
                <span class="lab-fixed">{ thousands(*bytes) }</span>
            } else {
                { input(Field::Column(column.name.clone()), &format!("Bytes in {}", column.name), typed, thousands(*bytes), desk) }
            }
        </label>
    }
}

fn results(estimate: &Estimate, desk: &Desk) -> Html {
    let measure = desk.dispatch.click(Action::Lab(LabAction::Measure));
    html! {
        <>
            { for [&estimate.values, &estimate.before_3, &estimate.since_3].map(working) }
            <div class="lab-line">
                { button("button small primary", Some(icon::FLUSH), "Load a sample and measure", Some(measure)) }
                if !desk.lab.typing {
                    { button("button small", None, "Print in the console", Some(desk.dispatch.run(&estimate.command))) }
                }
            </div>
            <div role="status" class="lab-alert">
                if let Some(measured) = &estimate.measured {
                    <div class="lab-working measured">
                        <h3>{ "Measured" }<b class="lab-figure">{ &measured.words }</b></h3>
                        { sentences(&measured.why) }
                    </div>
                }
            </div>
            <div class="lab-marks">{ for estimate.marks.iter().map(mark) }</div>
            { estimate.growth.as_ref().map_or_else(|| note("Give a growth rate to see the size over time."), chart) }
            { for estimate.notes.iter().map(|text| note(text)) }
        </>
    }
}

fn working(working: &Working) -> Html {
    html! {
        <div class="lab-working">
            <h3>{ &working.name }<b class="lab-figure">{ &working.words }</b></h3>
            for step in &working.steps { <p>{ "= " }{ step }</p> }
        </div>
    }
}

fn thousandths(amount: u32) -> String {
    format!("{}.{}%", amount / 10, amount % 10)
}

fn mark(mark: &Mark) -> Html {
    html! {
        <div data-tone={if mark.passed { "bad" } else { "good" }}>
            <h3>{ icon(if mark.passed { icon::WARNING } else { icon::CHECK }) }{ &mark.name }</h3>
            <span class="lab-bar"><i style={format!("width:{}", thousandths(mark.filled))} /></span>
            <p>{ &mark.standing }</p>
            <small>{ &mark.meaning }</small>
        </div>
    }
}

fn chart(growth: &Growth) -> Html {
    let mut line = String::new();
    for (x, y) in &growth.line {
        write!(line, "{}{x} {}", if line.is_empty() { 'M' } else { 'L' }, 1_000 - y).ok();
    }
    html! {
        <figure class="lab-growth" data-figure="Partition growth">
            <div class="lab-plot">
                <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true">
                    for (x, ..) in &growth.times { <path class="grid" d={format!("M{x} 0v1000")} /> }
                    for (y, _) in &growth.marks { <path class="limit" d={format!("M0 {}h1000", 1_000 - y)} /> }
                    <path class="curve" d={line} />
                </svg>
                for (y, name) in &growth.marks { <span style={format!("bottom:{}", thousandths(*y))}>{ name }</span> }
            </div>
            <div class="lab-times">
                for (x, time, size) in &growth.times {
                    <span style={format!("left:{}", thousandths(*x))}>{ time }{ " " }<b>{ size }</b></span>
                }
            </div>
            <figcaption>{ &growth.summary }<span class="muted">{ " Both scales are logarithmic." }</span></figcaption>
        </figure>
    }
}
