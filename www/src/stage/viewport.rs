//! The stage's room: it measures itself, unrolls the ring, and keeps what the user's hand is doing.

use gloo_render::{AnimationFrame, request_animation_frame};
use ringlab_protocol::{ClusterEvent, Frame, Picture, Watch, duration_words};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ResizeObserver};
use yew::prelude::*;

use super::geometry::{Point, point};
use super::hand::{Gesture, Hand};
use super::layout::Layout;
use super::picture::{self, Scene};
use super::tokens::{self, Tokens};
use super::{aim, node_bar, places, tabs, tally};
use crate::icon::{self, icon};
use crate::partitioner::Partitioner;
use crate::shared::Shared;
use crate::state::{Action, Playing, UNROLL_MILLIS};
use crate::widgets::{Dispatch, datacenters, prefers_stillness};

/// The sizes of the tabs and the tally, in pixels.
const CORNERS: [Point; 2] = [point(222.0, 38.0), point(176.0, 64.0)];
/// The same on a stage narrower than this, where they lie mostly above the picture.
const NARROW: f64 = 400.0;
const NARROW_CORNERS: [Point; 2] = [point(0.0, 0.0), point(170.0, 16.0)];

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
    Felt(Gesture),
}

#[derive(Default)]
pub struct Viewport {
    element: NodeRef,
    tokens: Vec<[Tokens; 2]>,
    /// In pixels.
    size: Point,
    /// From 0 for a ring to 1 for a line.
    unrolled: f64,
    /// The next frame of the unrolling, and the time of the last.
    unrolling: Option<(AnimationFrame, Option<f64>)>,
    observer: Option<(ResizeObserver, Closure<dyn FnMut()>)>,
    hand: Hand,
    /// The node menu's button, or the slider that takes its place.
    control: NodeRef,
    focus_control: bool,
}

impl Component for Viewport {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { frame, picture, .. } = context.props();
        Self {
            tokens: tokens::by_datacenter(&frame.cluster),
            unrolled: f64::from(*picture == Picture::Unrolled),
            ..Self::default()
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        if let Some(control) = self.control.cast::<HtmlElement>().filter(|_| self.focus_control) {
            control.focus().ok();
        }
        self.focus_control = false;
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
        let Props { frame, picture, .. } = context.props();
        if *frame != old.frame {
            self.tokens = tokens::by_datacenter(&frame.cluster);
        }
        if *picture != old.picture {
            self.unroll(context, None);
        }
        // The next frame of an unrolling draws whatever has changed.
        self.unrolling.is_none()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Some(element) = self.element.cast::<Element>() else { return false };
        match message {
            Message::Resized => {
                self.size = point(element.client_width().into(), element.client_height().into())
            }
            Message::Unroll(time) => self.unroll(context, Some(time)),
            Message::Felt(gesture) => {
                let props = context.props();
                self.focus_control |= matches!(
                    gesture,
                    Gesture::Aim(..) | Gesture::Move | Gesture::Cancel | Gesture::Choose(_)
                );
                let layout = self.layout(props);
                if let Some(command) = self.hand.feel(gesture, &props.frame.cluster, &element, &layout) {
                    props.dispatch.send(Action::Run(command));
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let Props { frame, playing, watch, picture, dispatch } = props;
        let feel = &context.link().callback(Message::Felt);
        let (cluster, playing, hand) = (&frame.cluster, playing.as_deref(), &self.hand);
        let scene =
            Scene { frame, cluster, playing, watch, dispatch, hand, feel, layout: self.layout(props) };

        let cancel = feel.clone();
        let onkeydown = (hand.menu || hand.aim.is_some()).then_some(move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                cancel.emit(Gesture::Cancel);
            }
        });
        let held = |gesture: fn(PointerEvent) -> Gesture| hand.grabbed.map(|_| feel.reform(gesture));
        let sheet = tabs::sheet(&scene, *picture);
        let is_ring = sheet.is_none();
        html! {
            <div class={classes!("viewport", (!is_ring).then_some("sheeted"), self.unrolling.is_some().then_some("unrolling"))} {onkeydown}>
                { tabs::view(*picture, dispatch) }
                <div class="canvas" ref={&self.element} onpointermove={held(Gesture::Drag)}
                    onpointerup={held(|_| Gesture::Release)} onpointercancel={held(|_| Gesture::Cancel)}>
                    if self.size.x > 0.0 && self.size.y > 0.0 { { sheet.unwrap_or_else(|| self.ring(&scene)) } }
                </div>
                if is_ring { { places::racks(&scene) } }
                <div>{ aim::bar(&scene, &self.control) }</div>
                <div>if hand.aim.is_none() && (is_ring || *picture == Picture::Sequence) { { node_bar::view(&scene, &self.control) } }</div>
            </div>
        }
    }
}

impl Viewport {
    /// Moves a frame's worth towards the chosen shape, and asks for another frame until it is there.
    fn unroll(&mut self, context: &Context<Self>, time: Option<f64>) {
        let last = self.unrolling.take().and_then(|(_, last)| last);
        let target = match context.props().picture {
            Picture::Ring => 0.0,
            Picture::Unrolled => 1.0,
            _ => return,
        };
        let still = time.is_none() && prefers_stillness();
        let stride = if still {
            1.0
        } else {
            time.zip(last).map_or(0.0, |(time, last)| (time - last) / f64::from(UNROLL_MILLIS))
        };
        self.unrolled = (self.unrolled - stride).max(target).min(self.unrolled + stride);
        if self.unrolled != target {
            let link = context.link().clone();
            self.unrolling =
                Some((request_animation_frame(move |time| link.send_message(Message::Unroll(time))), time));
        }
    }

    fn layout(&self, props: &Props) -> Layout {
        let cluster = &props.frame.cluster;
        // Text grows with the stage, for a projector, but shrinks only so far.
        let (natural, least) = if datacenters(cluster).len() > 1 { (760.0, 0.72) } else { (600.0, 0.84) };
        // Labels can spread out beside the ring on a wide stage, so there they stay large.
        let least = if self.size.x > self.size.y * 1.6 && self.size.y > 420.0 { least * 1.3 } else { least };
        let scale = (self.size.x.min(self.size.y) / natural).clamp(least, 2.0);
        let rolled = 1.0 - self.unrolled;
        let mut layout = Layout::new(
            cluster,
            &self.tokens,
            self.size * (1.0 / scale),
            rolled * rolled * (3.0 - 2.0 * rolled),
        );
        if let Some((node, stop)) = self.hand.aim {
            layout.foresee(node, Partitioner::named(&cluster.partitioner).position(stop));
        }
        layout
    }

    fn ring(&self, scene: &Scene) -> Html {
        let corners = if self.size.x < NARROW { NARROW_CORNERS } else { CORNERS };
        let corners = corners.map(|corner| corner * (scene.layout.size.x / self.size.x).max(1.0));
        html! {
            <>
                { picture::view(scene, corners) }
                <div>{ tally::view(scene) }</div>
                <div>{ clock_jump(scene) }</div>
                <div>{ places::network(scene) }</div>
            </>
        }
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
