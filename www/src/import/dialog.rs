//! Import CSV: the file's first rows, the choice of keys, and what that choice would come to.

use ringlab_protocol::{
    ClusterView, IMPORT_TYPES, ImportDraft, ImportForecast, ImportPreview, MAX_PREVIEW_BYTES,
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Import, Message, click};
use crate::icon::{self, icon};
use crate::keep::Modal;
use crate::stage::spread_picture;
use crate::widgets::{button, picker, shortened, thousands};

const ROLES: [&str; 3] = ["not in the key", "partition key", "clustering key"];

/// A callback that changes the draft.
fn edit<T: 'static>(
    draft: &ImportDraft,
    send: &Callback<Message>,
    change: impl Fn(&mut ImportDraft, T) + 'static,
) -> Callback<T> {
    let draft = draft.clone();
    send.reform(move |value| {
        let mut draft = draft.clone();
        change(&mut draft, value);
        Message::Edit(draft)
    })
}

#[inline(never)]
pub fn view(import: &Import, cluster: &ClusterView, send: &Callback<Message>) -> Html {
    let is_busy = import.asking || import.outdated;
    let forecast = import.preview.as_ref().and_then(|preview| preview.forecast.as_ref());
    let load =
        forecast.filter(|forecast| forecast.kept > 0 && !is_busy).and_then(|_| click(send, Message::Load));
    html! {
        <Modal title="Import CSV" class="import-dialog" close={send.reform(|()| Message::Close)}>
            if let Some(preview) = &import.preview {
                if !preview.draft.columns.is_empty() {
                    { naming(import, send) }
                    { columns(&import.draft, preview, send) }
                }
                <div class="import-outcome" role="status" aria-busy={is_busy.to_string()}>
                    { preview.problem.as_ref().map(|problem| problem_view(problem, preview, send)) }
                    { forecast.map(|forecast| forecast_view(forecast, cluster, import.file.bytes.len() > MAX_PREVIEW_BYTES)) }
                </div>
            } else {
                <p class="muted" role="status">{ format!("Reading {}…", import.file.name) }</p>
            }
            <div class="import-foot">
                if let Some(forecast) = forecast {
                    <pre tabindex="0" role="group" aria-label="The commands that will run">{ &forecast.commands }</pre>
                }
                { button("button primary", Some(icon::FLUSH), "Create and load", load) }
            </div>
        </Modal>
    }
}

fn naming(import: &Import, send: &Callback<Message>) -> Html {
    let draft = &import.draft;
    let oninput = edit(draft, send, |draft, event: InputEvent| {
        draft.table = Some(event.target_unchecked_into::<HtmlInputElement>().value());
    });
    let onchange = edit(draft, send, |draft, event: Event| {
        let has_header = Some(event.target_unchecked_into::<HtmlInputElement>().checked());
        *draft = ImportDraft { table: draft.table.take(), has_header, ..ImportDraft::default() };
    });
    html! {
        <div class="import-naming">
            <label class="keep-field">
                { format!("New table for {}", shortened(&import.file.name, 40)) }
                <input value={draft.table.clone()} {oninput} spellcheck="false" autocapitalize="off" />
            </label>
            <label>
                <input type="checkbox" checked={draft.has_header == Some(true)} {onchange} />
                { "The first row names the columns" }
            </label>
        </div>
    }
}

/// A row for each column, so that a wide file scrolls down and not across.
fn columns(draft: &ImportDraft, preview: &ImportPreview, send: &Callback<Message>) -> Html {
    let (types, roles) = (IMPORT_TYPES.map(str::to_owned), ROLES.map(str::to_owned));
    let rows = draft.columns.iter().zip(0_u32..).map(|((name, ty), place)| {
        let keys = [(1, &draft.partition_key), (2, &draft.clustering)];
        let within = keys.into_iter().find_map(|(role, key)| Some((role, key.iter().position(|at| *at == place)?, key.len())));
        let role = within.map_or(0, |(role, ..)| role);
        let on_type = edit(draft, send, move |draft, ty: usize| draft.columns[place as usize].1 = ty as u8);
        let on_role = edit(draft, send, move |draft, role: usize| {
            for (own, key) in [(1, &mut draft.partition_key), (2, &mut draft.clustering)] {
                key.retain(|at| *at != place);
                key.extend((own == role).then_some(place));
            }
        });
        html! {
            <tr class={(role > 0).then_some("key")} data-column={name.clone()}>
                <th scope="row">{ name }</th>
                <td class="part">
                    { picker(&format!("Role of {name}"), &roles, role, on_role) }
                    { within.filter(|(.., length)| *length > 1).map(|(_, order, _)| html! { <b>{ order + 1 }</b> }) }
                </td>
                <td>{ picker(&format!("Type of {name}"), &types, usize::from(*ty), on_type) }</td>
                { for preview.rows.iter().map(|row| html! { <td class="value">{ row.get(place as usize).cloned() }</td> }) }
            </tr>
        }
    });
    html! {
        <div class="import-columns" tabindex="0" role="group" aria-label="Columns">
            <table>
                <thead>
                    <tr>
                        { for ["Column", "Role", "Type"].map(|name| html! { <th scope="col">{ name }</th> }) }
                        { for (1..=preview.rows.len()).map(|row| html! { <th scope="col">{ "Row " }{ row }</th> }) }
                    </tr>
                </thead>
                <tbody>{ for rows }</tbody>
            </table>
        </div>
    }
}

fn problem_view(problem: &str, preview: &ImportPreview, send: &Callback<Message>) -> Html {
    let choices = preview.choices.iter().map(|(reading, option)| {
        let option = option.clone();
        let choose =
            edit(&preview.draft, send, move |draft, _: MouseEvent| draft.options.push(option.clone()));
        button("button small", None, &format!("It is {reading}"), Some(choose))
    });
    html! { <div class="problem gap"><p>{ problem }</p><div class="keep-row">{ for choices }</div></div> }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

fn forecast_view(forecast: &ImportForecast, cluster: &ClusterView, is_partial: bool) -> Html {
    let ImportForecast { kept, overwritten, partitions, largest: (key, most), primary_key, .. } = forecast;
    let fact = |class: &'static str, picture, headline: String, detail: String| {
        html! { <p class={classes!("remark", class)}>{ icon(picture) }<span><strong>{ headline }</strong>{ " " }{ detail }</span></p> }
    };
    let clashes = match forecast.clash {
        Some([first, second]) => fact(
            "warning",
            icon::WARNING,
            format!("{} would overwrite others.", counted(*overwritten, "row")),
            format!(
                "Lines {first} and {second} have the same {primary_key}, and the later one wins. Add a clustering key that tells them apart."
            ),
        ),
        None => fact(
            "good",
            icon::CHECK,
            "No row overwrites another.".to_owned(),
            format!("Each has its own {primary_key}."),
        ),
    };
    let sizes = match most {
        0 | 1 => "Each holds one row.".to_owned(),
        _ => format!("The largest, {key}, holds {}.", counted(*most, "row")),
    };
    let unreadable = (forecast.unreadable > 0).then(|| {
        let headline =
            format!("{} cannot be read, and would be left out.", counted(forecast.unreadable, "row"));
        fact("warning", icon::WARNING, headline, forecast.notes.first().cloned().unwrap_or_default())
    });
    html! {
        <>
            <figure class="import-spread">
                { spread_picture(cluster, &forecast.spread, "Rows by their first replica") }
                <figcaption class="muted">{ "Rows by token, and by their first replica" }</figcaption>
            </figure>
            <div class="import-facts">
                if is_partial {
                    <p class="muted">{ format!("These figures are for the file's first {} MiB. All of it will be loaded.", MAX_PREVIEW_BYTES >> 20) }</p>
                }
                { fact("plain", icon::INFO, format!("{} in {}.", counted(*kept, "row"), counted(*partitions, "partition")), sizes) }
                { clashes }
                { for forecast.notes.iter().enumerate().map(|(place, note)| match &unreadable {
                    Some(unreadable) if place == 0 => unreadable.clone(),
                    _ => html! { <p class="muted">{ note }</p> },
                }) }
            </div>
        </>
    }
}
