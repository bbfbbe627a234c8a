//! The stage's room: it measures itself, and shows the ring, the line or the trace.

use gloo_render::{AnimationFrame, request_animation_frame};
use ringlab_protocol::{ClusterEvent, Frame, Picture, Watch, duration_words};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::geometry::{Point, point};
use super::layout::Layout;
use super::picture::{self, Scene};
use super::{node_bar, tally, trace};
use crate::icon::{self, icon};
use crate::shared::Shared;
use crate::state::{Action, Playing};
use crate::widgets::{Dispatch, datacenters, media_matches};

const UNROLL_MILLIS: f64 = 1_100.0;
/// The sizes of the tabs and the tally, in pixels.
const CORNERS: [Point; 2] = [point(180.0, 38.0), point(176.0, 64.0)];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub frame: Shared<Frame>,
    pub playing: Option<Shared<Playing>>,
    pub watch: Shared<Watch>,
    pub picture: Picture,
    pub dispatch: Dispatch,
}

pub enum Message {
    Resized,
    /// An animation frame, at this time.
    Unroll(f64),
}

pub struct Viewport {
    element: NodeRef,
    /// In pixels.
    size: Point,
    /// From 0 for a line to 1 for a ring.
    rolled: f64,
    /// The next frame of the unrolling, and the time of the last.
    unrolling: Option<(AnimationFrame, Option<f64>)>,
    observer: Option<(ResizeObserver, Closure<dyn FnMut()>)>,
}

impl Component for Viewport {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (element, size) = Default::default();
        let rolled = if context.props().picture == Picture::Unrolled { 0.0 } else { 1.0 };
        Self { element, size, rolled, unrolling: None, observer: None }
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        let Some(element) = self.element.cast::<Element>().filter(|_| first) else { return };
        let link = context.link().clone();
        let resized = Closure::new(move || link.send_message(Message::Resized));
        self.observer = ResizeObserver::new(resized.as_ref().unchecked_ref()).ok().map(|observer| {
            observer.observe(&element);
            (observer, resized)
        });
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some((observer, _)) = &self.observer {
            observer.disconnect();
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        if context.props().picture != old.picture {
            self.unroll(context, None);
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Resized => {
                let Some(element) = self.element.cast::<Element>() else { return false };
                self.size = point(element.client_width().into(), element.client_height().into());
            }
            Message::Unroll(time) => self.unroll(context, Some(time)),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { frame, picture, dispatch, .. } = context.props();
        let tab = |view, name: &'static str| {
            let onclick = dispatch.click(Action::Show(view));
            html! { <button type="button" aria-pressed={(*picture == view).to_string()} {onclick}>{ name }</button> }
        };
        html! {
            <div class="viewport">
                <div class="tabs" role="group" aria-label="View">
                    { tab(Picture::Ring, "Ring") }{ tab(Picture::Unrolled, "Line") }{ tab(Picture::Sequence, "Trace") }
                </div>
                <div class="canvas" ref={&self.element}>
                    if self.size.x > 0.0 && self.size.y > 0.0 { { self.canvas(context.props()) } }
                </div>
                { node_bar::view(frame, dispatch) }
            </div>
        }
    }
}

impl Viewport {
    /// Moves a frame's worth towards the chosen shape, and asks for another frame until it is there.
    fn unroll(&mut self, context: &Context<Self>, time: Option<f64>) {
        let last = self.unrolling.take().and_then(|(_, last)| last);
        let target = match context.props().picture {
            Picture::Ring => 1.0,
            Picture::Unrolled => 0.0,
            _ => return,
        };
        let still = media_matches("(prefers-reduced-motion: reduce)");
        let stride = if still {
            1.0
        } else {
            time.zip(last).map_or(0.0, |(time, last)| (time - last) / UNROLL_MILLIS)
        };
        self.rolled = (self.rolled - stride).max(target).min(self.rolled + stride);
        if self.rolled != target {
            let link = context.link().clone();
            self.unrolling =
                Some((request_animation_frame(move |time| link.send_message(Message::Unroll(time))), time));
        }
    }

    fn canvas(&self, props: &Props) -> Html {
        let Props { frame, playing, watch, picture, dispatch } = props;
        // Text grows with the stage, for a projector, but shrinks only so far.
        let several_rings = datacenters(&frame.cluster).len() > 1;
        let (natural, least) = if several_rings { (760.0, 0.72) } else { (600.0, 0.84) };
        let scale = (self.size.x.min(self.size.y) / natural).clamp(least, 2.0);
        let size = self.size * (1.0 / scale);
        let bend = self.rolled * self.rolled * (3.0 - 2.0 * self.rolled);
        let (cluster, playing) = (&frame.cluster, playing.as_deref());
        let scene =
            Scene { frame, cluster, playing, watch, dispatch, layout: Layout::new(cluster, size, bend) };
        if *picture == Picture::Sequence {
            return trace::view(cluster.request.as_ref(), size.x);
        }
        let corners = CORNERS.map(|corner| corner * (1.0 / scale.min(1.0)));
        html! { <>{ picture::view(&scene, corners) }{ tally::view(&scene) }<div>{ clock_jump(&scene) }</div></> }
    }
}

fn clock_jump(scene: &Scene) -> Option<Html> {
    let micros = scene.events().find_map(|event| match event {
        ClusterEvent::ClockJumped { micros } => Some(*micros),
        _ => None,
    })?;
    Some(html! {
        <p key={scene.replay_key(true)} class="clock-jump" aria-hidden="true">
            { icon(icon::CLOCK) }{ format!("{} later", duration_words(micros)) }
        </p>
    })
}
