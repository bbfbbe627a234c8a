//! The user's files. They are dropped anywhere on the playground or picked with a button, and
//! `SOURCE` and `COPY` then find them. A CSV file can also become a new table: see `dialog`.

mod dialog;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use ringlab_protocol::{
    Answer, Frame, ImportDraft, ImportPreview, ImportRequest, MAX_FILE_BYTES, MAX_PREVIEW_BYTES, Request,
};
use wasm_bindgen::JsCast;
use web_sys::{Element, File};
use yew::prelude::*;

use crate::deferred::deferred;
use crate::host::Host;
use crate::icon::{self, icon};
use crate::shared::Shared;
use crate::state::Action;
use crate::upload;
use crate::widgets::{Dispatch, button, dismiss, shortened};

const CLIP: &str = "M11.5 5v5.5a3.5 3.5 0 0 1-7 0V4.3a2.3 2.3 0 0 1 4.6 0v6a1.1 1.1 0 0 1-2.2 0V5.5";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub dispatch: Dispatch,
    pub frame: Shared<Frame>,
}

pub struct Given {
    name: String,
    bytes: Vec<u8>,
}

#[derive(Clone)]
pub enum Message {
    Dragging(bool),
    /// With whether they are for Import CSV.
    Chosen(Vec<File>, bool),
    Read(Result<Shared<Given>, String>, bool),
    Dismiss(usize),
    Run(usize),
    Open(Shared<Given>),
    Edit(ImportDraft),
    Previewed(Option<Shared<ImportPreview>>),
    Load,
    Close,
}

/// Import CSV, while it is open.
pub struct Import {
    file: Shared<Given>,
    /// As the user left it, which may be ahead of the preview.
    draft: ImportDraft,
    preview: Option<Shared<ImportPreview>>,
    /// Whether the engine is at work on a preview, and whether the draft has changed since it began.
    asking: bool,
    outdated: bool,
}

#[derive(Default)]
pub struct Files {
    /// The last files that were added, or why one was not.
    added: Vec<Result<Shared<Given>, String>>,
    import: Option<Import>,
    dragging: bool,
    row: NodeRef,
    listeners: Vec<EventListener>,
}

impl Component for Files {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        let root =
            self.row.cast::<Element>().filter(|_| first).and_then(|row| row.closest(".ringlab").ok()?);
        let Some(root) = root else { return };
        // It goes first, because the editor would take a dropped file as text to type.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        for name in ["dragover", "dragleave", "drop"] {
            let link = context.link().clone();
            self.listeners.push(EventListener::new_with_options(&root, name, options, move |event| {
                let carried = event.unchecked_ref::<DragEvent>().data_transfer();
                let Some(carried) = carried.filter(|carried| carried.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                event.stop_propagation();
                link.send_message(match carried.files().filter(|_| name == "drop") {
                    Some(files) => Message::Chosen(upload::listed(&files), false),
                    None => Message::Dragging(name == "dragover"),
                });
            }));
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let dispatch = &context.props().dispatch;
        match message {
            Message::Dragging(dragging) => {
                return std::mem::replace(&mut self.dragging, dragging) != dragging;
            }
            Message::Chosen(files, imports) => {
                (self.dragging, self.added) = (false, Vec::new());
                for file in files {
                    context.link().send_future(async move { Message::Read(read(file).await, imports) });
                }
            }
            Message::Read(Ok(file), true) | Message::Open(file) => {
                let draft = ImportDraft::default();
                self.import = Some(Import { file, draft, preview: None, asking: false, outdated: true });
            }
            Message::Read(file, _) => {
                if let Ok(file) = &file {
                    dispatch.send(Action::AddFile(file.name.clone(), file.bytes.clone()));
                }
                self.added.push(file);
            }
            Message::Dismiss(place) => drop(self.take(place)),
            Message::Run(place) => {
                if let Some(Ok(file)) = self.take(place) {
                    // SOURCE names what is wrong with a file that is not UTF-8.
                    let source = || format!("SOURCE '{}'", file.name.replace('\'', "''"));
                    dispatch.send(Action::Run(
                        str::from_utf8(&file.bytes).map_or_else(|_| source(), str::to_owned),
                    ));
                }
            }
            Message::Edit(draft) => {
                if let Some(import) = &mut self.import {
                    (import.draft, import.outdated) = (draft, true);
                }
            }
            Message::Previewed(preview) => {
                if let Some(import) = &mut self.import {
                    import.asking = false;
                    if let Some(preview) = preview.filter(|_| !import.outdated) {
                        (import.draft, import.preview) = (preview.draft.clone(), Some(preview));
                    }
                }
            }
            Message::Load => {
                let Some(Import { file, preview: Some(preview), .. }) = self.import.take() else {
                    return true;
                };
                self.added.retain(|added| added.as_ref().ok() != Some(&file));
                dispatch.send(Action::AddFile(file.name.clone(), file.bytes.clone()));
                preview
                    .forecast
                    .iter()
                    .for_each(|forecast| dispatch.send(Action::Run(forecast.commands.clone())));
            }
            Message::Close => self.import = None,
        }
        self.ask_for_preview(context);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let send = context.link().callback(|message| message);
        html! {
            <div class="user-files" ref={&self.row}>
                <div class="added" role="status">
                    { for self.added.iter().enumerate().map(|(place, added)| banner(place, added, &send)) }
                </div>
                <div class="file-buttons">
                    { upload::button(icon::TABLE, "Import CSV", false, send.reform(|files| Message::Chosen(files, true))) }
                    { upload::button(CLIP, "Add files", true, send.reform(|files| Message::Chosen(files, false))) }
                </div>
                if self.dragging {
                    <p class="drop-here">{ icon(CLIP) }{ "Drop scripts and CSV files anywhere" }</p>
                }
                if let Some(import) = &self.import {
                    { deferred(|| dialog::view(import, &context.props().frame.cluster, &send)) }
                }
            </div>
        }
    }
}

impl Files {
    fn take(&mut self, place: usize) -> Option<Result<Shared<Given>, String>> {
        (place < self.added.len()).then(|| self.added.remove(place))
    }

    /// A question changes nothing, so it goes straight to the worker. One is asked at a time.
    fn ask_for_preview(&mut self, context: &Context<Self>) {
        let Some(import) = self.import.as_mut().filter(|import| import.outdated && !import.asking) else {
            return;
        };
        (import.asking, import.outdated) = (true, false);
        let mut start = &import.file.bytes[..];
        if let Some(most) = start.get(..MAX_PREVIEW_BYTES) {
            start = &most[..most.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(0)];
        }
        let request = ImportRequest {
            file: import.file.name.clone(),
            start: start.to_vec(),
            draft: import.draft.clone(),
        };
        let Props { host, dispatch, .. } = context.props();
        let (reply, dispatch) = (host.ask(&Request::PreviewImport(request)), dispatch.clone());
        context.link().send_future(async move {
            match reply.await.map(|reply| reply.answer) {
                Ok(Some(Answer::ImportPreview(preview))) => Message::Previewed(Some(Shared::new(*preview))),
                Ok(_) => Message::Previewed(None),
                Err(crash) => {
                    dispatch.send(Action::Crashed(crash));
                    Message::Close
                }
            }
        });
    }
}

async fn read(file: File) -> Result<Shared<Given>, String> {
    let name = file.name();
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(format!("{name} was not added: a file can be at most {} MiB.", MAX_FILE_BYTES >> 20));
    }
    match upload::bytes(&file).await {
        Some(bytes) => Ok(Shared::new(Given { name, bytes })),
        None => Err(format!("The browser could not read {name}. Of a folder, add the files inside.")),
    }
}

fn click(send: &Callback<Message>, message: Message) -> Option<Callback<MouseEvent>> {
    Some(send.reform(move |_| message.clone()))
}

fn banner(place: usize, added: &Result<Shared<Given>, String>, send: &Callback<Message>) -> Html {
    let body = added.as_ref().map(|file| {
        let extension = file.name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_script = ["cql", "sql", "sh", "txt"].contains(&extension.as_str());
        let is_table = ["csv", "tsv", "psv", "tab", "dat", "txt"].contains(&extension.as_str());
        html! {
            <>
                <p>
                    { "Added " }<strong>{ shortened(&file.name, 60) }</strong>
                    { if is_table && !is_script { " for COPY." } else if is_table || !is_script { "." } else { " for SOURCE." } }
                </p>
                { is_script.then(|| button("button small", None, "Run it", click(send, Message::Run(place)))) }
                { is_table.then(|| button("button small", None, "Make a table", click(send, Message::Open(file.clone())))) }
            </>
        }
    });
    html! {
        <div class={classes!("banner", added.is_err().then_some("notice"))}>
            { body.unwrap_or_else(|why| html! { <>{ icon(icon::WARNING) }<p>{ why }</p></> }) }
            { dismiss(send.reform(move |_| Message::Dismiss(place))) }
        </div>
    }
}
