//! The inside of one node: a column that is always in view, and large pictures that open over the ring.
//!
//! Every function here draws a [`Scene`], which is the engine's latest frame and the events of the step
//! that led to it. The frame decides what is drawn and the events only decide where things come from,
//! so stepping back, skipping ahead and reduced motion all show the same facts. `motion` does the
//! travelling. A button that changes the cluster submits a console command and nothing else.

mod charts;
mod chip;
mod column;
mod comparison;
mod files;
mod links;
mod merge;
mod motion;
mod parts;
mod picture;
mod read;
mod replicas;
mod scene;
mod snapshots;
mod strategy;
mod tombstones;
mod version;

use ringlab_protocol::storage::StorageEvent;
use ringlab_protocol::{Frame, Picture, Timestamp, Watch};
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use self::motion::Motion;
use self::scene::{Action, Scene};
pub use self::scene::{clock_jump, events_here};
use crate::deferred::deferred;
use crate::shared::Shared;
use crate::state::{Playing, Showing};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The state after the step.
    pub frame: Shared<Frame>,
    pub playing: Option<Shared<Playing>>,
    pub watch: Shared<Watch>,
    pub showing: Showing,
    pub now: Timestamp,
    /// An empty element over the ring. A portal into it covers the ring and leaves the caption.
    pub overlay: NodeRef,
    /// Runs console text, and echoes it in the console.
    pub on_run: Callback<String>,
    pub on_show: Callback<Picture>,
    pub on_watch: Callback<Watch>,
    /// Gives the engine a file's name and bytes.
    pub on_file: Callback<(String, Vec<u8>)>,
}

pub struct Inspector {
    send: Callback<Action>,
    workload: usize,
    motion: Motion,
    column: NodeRef,
    picture: NodeRef,
    ghosts: NodeRef,
    /// The button that opened the picture, which gets the focus back.
    opener: Option<HtmlElement>,
    focus_picture: bool,
}

impl Component for Inspector {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self {
            send: context.link().callback(|action| action),
            workload: 0,
            motion: Motion::default(),
            column: NodeRef::default(),
            picture: NodeRef::default(),
            ghosts: NodeRef::default(),
            opener: None,
            focus_picture: false,
        }
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        let props = context.props();
        let mut watch = Watch::clone(&props.watch);
        let follows = matches!(action, Action::Follow(_));
        match action {
            Action::Run(command) => props.on_run.emit(command),
            Action::Upload(name, bytes) => {
                let command = snapshots::upload_command(&props.frame, &name);
                props.on_file.emit((name, bytes));
                props.on_run.emit(command);
            }
            Action::Show(picture) => self.show(props, picture),
            Action::Follow(key) => {
                (watch.key, watch.storage.row_offset) = (key, 0);
            }
            Action::Node(node) => (watch.node, watch.storage.source) = (node, None),
            Action::Open(source, offset) => {
                (watch.storage.source, watch.storage.chip_offset) = (source, offset)
            }
            Action::Rows(offset) => watch.storage.row_offset = offset,
            Action::Workload(index) => self.workload = index,
        }
        if watch != *props.watch {
            props.on_watch.emit(watch);
        }
        if follows {
            self.show(props, Some(Picture::Replicas));
            self.focus_picture = true;
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        if props.playing == old.playing {
            return true;
        }
        let same_picture = old.showing.picture() == props.showing.picture();
        let mut unchanged = Vec::new();
        if (props.frame.node, &props.frame.table) == (old.frame.node, &old.frame.table) {
            unchanged.extend(self.column.cast::<Element>());
            unchanged.extend(self.picture.cast::<Element>().filter(|_| same_picture));
        }
        self.motion.prepare(&unchanged, props.playing.as_ref().map(|playing| playing.millis));
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let scene = Scene::new(props, self);
        let picture = props
            .showing
            .close_up()
            .map(|picture| deferred(|| picture::view(&scene, picture, &self.picture)));
        let column = html! {
            <>
                <div class="inspector" ref={&self.column}>{ column::view(&scene) }</div>
                <div class="ghosts" aria-hidden="true" inert=true ref={&self.ghosts}></div>
            </>
        };
        let (beside, over) = match props.showing.base {
            Picture::Storage => (None, Some(html! { <><div class="side">{ column }</div>{ picture }</> })),
            _ => (Some(column), picture),
        };
        let over = over.zip(props.overlay.cast::<Element>()).map(|(over, host)| create_portal(over, host));
        html! { <>{ beside.unwrap_or_default() }{ over.unwrap_or_default() }</> }
    }

    fn rendered(&mut self, _: &Context<Self>, _first: bool) {
        if let Some(ghosts) = self.ghosts.cast::<Element>() {
            let roots: Vec<Element> =
                [&self.column, &self.picture].into_iter().filter_map(NodeRef::cast).collect();
            self.motion.play(&roots, ghosts);
        }
        if let Some(picture) = self.picture.cast::<HtmlElement>()
            && std::mem::take(&mut self.focus_picture)
        {
            picture.focus().ok();
        }
    }
}

impl Inspector {
    /// Opens or closes a picture at the user's wish, and takes the focus along.
    fn show(&mut self, props: &Props, picture: Option<Picture>) {
        let column = self.column.cast::<Element>();
        let pressed = column.and_then(|column| column.query_selector(":focus").ok().flatten());
        if let Some(pressed) = pressed {
            self.opener = Some(wasm_bindgen::JsCast::unchecked_into(pressed));
        }
        if picture.is_none()
            && let Some(opener) = self.opener.take()
        {
            opener.focus().ok();
        }
        // The views of one picture share their buttons, so the focus stays on those.
        self.focus_picture =
            picture.is_some() && picture.map(picture::title) != props.showing.close_up().map(picture::title);
        props.on_show.emit(picture.unwrap_or(props.showing.base));
    }
}

/// How long the picture of an event takes at normal speed.
pub fn event_millis(event: &StorageEvent) -> u32 {
    match event {
        StorageEvent::Read(report) => 1300 + 450 * report.files.len().min(8) as u32,
        StorageEvent::Merged(_) => 5000,
        StorageEvent::CompactionStarted { .. }
        | StorageEvent::CompactionFinished { .. }
        | StorageEvent::SnapshotTaken { .. }
        | StorageEvent::SnapshotCleared { .. }
        | StorageEvent::Emptied { .. }
        | StorageEvent::Added { .. } => 2600,
        _ => 1700,
    }
}
