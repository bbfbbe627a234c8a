//! The Share dialog: a link, embed snippets, pictures for slides, and files for a real Cassandra.

use js_sys::Promise;
use ringlab_protocol::{Link, Qr};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;
use yew::prelude::*;

use super::{button_for, click, item};
use crate::host::Host;
use crate::icon;
use crate::state::{Action, Keep, Panel, State};
use crate::widgets::{Dispatch, button, picker};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Result<Promise, JsValue>;

    /// The names of the pictures in view.
    #[wasm_bindgen(method)]
    fn figures(this: &Host, root: &Element) -> Vec<String>;

    #[wasm_bindgen(method, js_name = saveFigure)]
    fn save_figure(this: &Host, root: &Element, name: &str, format: &str) -> Promise;

    type Field;
    #[wasm_bindgen(method)]
    fn select(this: &Field);
}

const TABS: [(Panel, &str); 4] =
    [(Panel::Link, "Link"), (Panel::Embed, "Embed"), (Panel::Picture, "Picture"), (Panel::Export, "Export")];

const VIEWS: [(&str, &str); 3] = [("full", "Everything"), ("ring", "The ring"), ("storage", "Inside a node")];

/// The white border that scanners need, in modules.
const QUIET_ZONE: u32 = 4;

pub fn view(tab: Panel, state: &State, dispatch: &Dispatch, host: &Host, root: &NodeRef) -> Html {
    let body = match tab {
        Panel::Picture => pictures(dispatch, host, root),
        Panel::Export => exports(dispatch),
        _ => match usable_link(state) {
            Ok((url, _, link)) if tab == Panel::Link => link_tab(url, link, dispatch),
            Ok((_, payload, _)) => embed_tab(payload, state, dispatch),
            Err(why) => html! { <><p>{ why }</p><div class="keep-row">{ file_button(dispatch) }</div></> },
        },
    };
    html! {
        <>
            <div class="tabs" role="group" aria-label="Ways to share">
                for (panel, name) in TABS {
                    <button type="button" aria-pressed={(panel == tab).to_string()}
                        onclick={click(dispatch, Keep::Show(Some(panel)))}>{ name }</button>
                }
            </div>
            <div class="share-body">{ body }</div>
            <p class="share-status" role="status">{ state.keeping.status }</p>
        </>
    }
}

pub fn for_the_room(state: &State) -> Html {
    match usable_link(state) {
        Ok((_, _, Link { qr: Some(code), .. })) => qr(code),
        Ok(_) => html! { <p>{ "This playground is too long for a QR code. Share gives its link." }</p> },
        Err(why) => html! { <p>{ why }</p> },
    }
}

/// The URL and its fragment, or why there are none.
fn usable_link(state: &State) -> Result<(&str, &str, &Link), &'static str> {
    match state.keeping.link.as_deref() {
        _ if !state.keeping.base.starts_with("http") => Err(
            "Links need a hosted copy of Ringlab, and this one is a file on your computer. Send the playground \
                 as a file, which any copy opens.",
        ),
        None => Err("Making the link…"),
        Some(link @ Link { url: Some(url), payload: Some(payload), .. }) => Ok((url, payload, link)),
        Some(_) => {
            Err("This playground is too long for a link. Send it as a file, which opens at this same step.")
        }
    }
}

fn file_button(dispatch: &Dispatch) -> Html {
    button("button", Some(icon::FLUSH), "Download as a file", click(dispatch, Keep::DownloadShared))
}

fn link_tab(url: &str, link: &Link, dispatch: &Dispatch) -> Html {
    html! {
        <div class="share-link">
            <div>
                <p>
                    { "The link itself holds the cluster, its history and this step. Nothing is uploaded, and whoever \
                       opens it gets a copy of their own." }
                </p>
                { copyable("Link", url.to_owned(), dispatch) }
                if link.qr.is_none() { <p class="muted">{ "It is too long for a QR code." }</p> }
                <div class="keep-row">{ file_button(dispatch) }</div>
            </div>
            { link.qr.as_ref().map(qr) }
        </div>
    }
}

fn qr(Qr { size, path }: &Qr) -> Html {
    let side = size + 2 * QUIET_ZONE;
    html! {
        <svg class="qr" viewBox={format!("-{QUIET_ZONE} -{QUIET_ZONE} {side} {side}")} role="img"
            aria-label="QR code of the link"><path d={path.clone()} /></svg>
    }
}

fn embed_tab(payload: &str, state: &State, dispatch: &Dispatch) -> Html {
    let (chosen, base) =
        (state.keeping.embed_view, state.keeping.base.replace('&', "&amp;").replace('"', "&quot;"));
    let view = VIEWS[chosen].0;
    let element = format!(
        "<script type=\"module\" src=\"{base}ringlab.js\"></script>\n\
         <ringlab-playground state=\"{payload}\" view=\"{view}\"></ringlab-playground>"
    );
    let frame = format!(
        "<iframe src=\"{base}embed.html?view={view}#{payload}\" title=\"Ringlab playground\" width=\"100%\" \
         height=\"640\" loading=\"lazy\" allow=\"fullscreen\" style=\"border:0\"></iframe>"
    );
    let on_pick = dispatch.0.reform(|index| Action::Keep(Keep::EmbedView(index)));
    html! {
        <>
            <label class="keep-row">
                { "Show" }{ picker("What the embed shows", &VIEWS.map(|(_, name)| name.to_owned()), chosen, on_pick) }
            </label>
            { copyable("Element, for pages that allow scripts", element, dispatch) }
            { copyable("Iframe, for those that do not", frame, dispatch) }
        </>
    }
}

fn copyable(label: &'static str, text: String, dispatch: &Dispatch) -> Html {
    let onfocus = |event: FocusEvent| {
        event.target().inspect(|field| field.unchecked_ref::<Field>().select());
    };
    let (copied, dispatch) = (text.clone(), dispatch.clone());
    let copy = Callback::from(move |_| {
        let copying = write_text(&copied).unwrap_or_else(|error| Promise::reject(&error));
        tell(
            copying,
            "Copied.",
            "The browser did not allow that. Select the text and copy it.",
            dispatch.clone(),
        );
    });
    html! {
        <div class="share-copy">
            <label class="keep-field">{ label }<textarea readonly=true rows="3" value={text} {onfocus} /></label>
            { button_for("Copy", label, Some(copy)) }
        </div>
    }
}

fn tell(promise: Promise, done: &'static str, failed: &'static str, dispatch: Dispatch) {
    wasm_bindgen_futures::spawn_local(async move {
        dispatch.send(Action::Keep(Keep::Status(JsFuture::from(promise).await.map_or(failed, |_| done))));
    });
}

fn pictures(dispatch: &Dispatch, host: &Host, root: &NodeRef) -> Html {
    let Some(root) = root.cast::<Element>() else { return Html::default() };
    let figure = |name: String| {
        let buttons = ["SVG", "PNG"].map(|format| {
            let (host, root, subject, dispatch) =
                (host.clone(), root.clone(), name.clone(), dispatch.clone());
            let save = Callback::from(move |_| {
                let saving = host.save_figure(&root, &subject, format);
                tell(saving, "Saved.", "The browser could not draw that picture.", dispatch.clone());
            });
            button_for(format, &name, Some(save))
        });
        item(&name, Html::default(), buttons.into_iter().collect())
    };
    html! {
        <>
            <p>{ "Each picture that is open now, as it stands and in this theme. In an SVG, the text can still be edited." }</p>
            <ul class="keep-list">{ for host.figures(&root).into_iter().map(figure) }</ul>
        </>
    }
}

fn exports(dispatch: &Dispatch) -> Html {
    let export = |title: &str, detail: &'static str, kind: &'static str| {
        let closing = dispatch.clone();
        let run = dispatch.0.reform(move |_| {
            closing.send(Action::Keep(Keep::Show(None)));
            Action::Run(format!("sim export {kind}"))
        });
        item(title, detail.into(), button_for("Export", title, Some(run)))
    };
    html! {
        <>
            <p>{ "Take this cluster to a real Cassandra 5.0." }</p>
            <ul class="keep-list">
                { export("Schema and data", "A script for cqlsh -f, with every table, index, view and live row.", "cql") }
                { export("Compose file", "The same nodes, datacenters, racks and tokens, in Docker.", "compose") }
            </ul>
        </>
    }
}
