//! Opening, saving, sharing and presenting: what the user asks for, and what is told back.

mod opening;

use std::collections::VecDeque;
use std::mem::Discriminant;

use ringlab_protocol::{Future, Link, Request, Status};

use super::library::{Card, Held, Trouble, Write};
use super::{Effect, State, Wish};
use crate::shared::Shared;
use crate::widgets::shortened;

const FILE_EXTENSION: &str = ".ringlab";
const MAX_NAME_CHARS: usize = 80;

#[derive(Clone)]
pub enum Keep {
    /// Whether the host has a shelf, and the address of the page that links lead to.
    Connected(bool, String),
    /// Opens this tab's last playground, or else the newest, or else the demo.
    Resume,
    /// One of the shelf, by its id.
    Open(u32),
    /// One in memory, by its key.
    Reopen(u32),
    /// A file's name and bytes.
    OpenFile(String, Vec<u8>),
    Rename(String),
    /// Asks whether to delete one, or stops asking.
    Confirm(Option<u32>),
    Delete(u32),
    /// Saves the playground with this key to a file.
    Download(u32),
    /// Saves the journal to a file, without what was abandoned.
    DownloadShared,
    Reset,
    Recover(u32),
    /// Opens a dialog or closes it.
    Show(Option<Panel>),
    EmbedView(usize),
    /// How a copy or a picture came out.
    Status(&'static str),
    Present(bool),
    ToggleConsole,
    Dismiss,
    Failed(String),
    Listed(Vec<Card>),
    Deleted,
    /// The answer to [`Errand::Read`].
    Read(Result<Option<(Card, Vec<u8>)>, Trouble>),
    /// The answer to [`Errand::Write`].
    Written(Result<Option<u32>, Trouble>),
}

/// An effect that needs the browser's storage or clock.
pub enum Errand {
    /// Answer with `Action::Open`.
    Demo,
    List,
    /// Without an id, as for [`Keep::Resume`].
    Read(Option<u32>),
    Write(Write),
    Delete(u32),
    /// A reload should open this one, and no longer the link in the address.
    Bookmark(Option<u32>),
    /// Whether to ask before the tab closes.
    Guard(bool),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Playgrounds,
    Futures,
    Link,
    Embed,
    Picture,
    Export,
    Qr,
}

pub enum Note {
    /// Why something did not open.
    Failed(String),
    /// With the tip that undoes it.
    Reset(u32),
    /// Another tab changed the playground, and this tab's is now saved under this name.
    Copied(String),
    Diverged(u32),
}

#[derive(Default)]
pub struct Keeping {
    pub panel: Option<Panel>,
    pub status: &'static str,
    pub embed_view: usize,
    /// The playground that the user is asked to confirm deleting.
    pub deleting: Option<u32>,
    pub presenting: bool,
    pub presenting_console: bool,
    pub base: String,
    /// Of the moment when the dialog opened.
    pub link: Option<Shared<Link>>,
    pub futures: Vec<Future>,
    pub note: Option<Note>,
    /// What each request that will open a playground is to open.
    pub(super) openings: VecDeque<(Discriminant<Request>, Held)>,
    /// A playground has opened, and is on its way to where it stood.
    arriving: bool,
    /// The shelf has been asked for one.
    pub(super) reading: bool,
    bookmark: Option<u32>,
    guarded: bool,
}

impl State {
    pub(super) fn keep(&mut self, action: Keep) {
        match action {
            Keep::Connected(has_shelf, base) => {
                (self.library.has_shelf, self.keeping.base) = (has_shelf, base);
                self.errand(Errand::List);
            }
            Keep::Resume => self.resume(),
            Keep::Open(id) => {
                let held = self.library.all().find(|held| held.id == Some(id)).map(|held| held.key);
                match held {
                    Some(key) => self.reopen(key),
                    None => self.errand(Errand::Read(Some(id))),
                }
            }
            Keep::Reopen(key) => self.reopen(key),
            Keep::OpenFile(name, bytes) => {
                let name = shortened(name.strip_suffix(FILE_EXTENSION).unwrap_or(&name), MAX_NAME_CHARS);
                let mut held = Held::named(name);
                held.edited = true;
                self.open(held, Request::OpenSaved(bytes));
            }
            Keep::Rename(name) if name.trim().is_empty() => {}
            Keep::Rename(name) => self.keep_scratch(shortened(name.trim(), MAX_NAME_CHARS)),
            Keep::Confirm(id) => self.keeping.deleting = id,
            Keep::Delete(id) => self.errand(Errand::Delete(id)),
            Keep::Deleted => {
                self.library.resting = false;
                self.errand(Errand::List);
            }
            Keep::Download(key) => {
                let file = self.library.all().find(|held| held.key == key);
                let file = file.map(|held| Effect::Download(held.name.clone() + FILE_EXTENSION, held.file()));
                self.effects.extend(file);
            }
            Keep::DownloadShared => {
                self.queue.push_back(Request::SharedFile(self.library.current.name.clone() + FILE_EXTENSION));
            }
            Keep::Reset => self.change_line(Request::Reset),
            Keep::Recover(tip) => self.change_line(Request::Recover(tip)),
            Keep::Show(panel) => self.show_panel(panel),
            Keep::EmbedView(index) => (self.keeping.embed_view, self.keeping.status) = (index, ""),
            Keep::Status(status) => self.keeping.status = status,
            Keep::ToggleConsole => self.keeping.presenting_console ^= true,
            Keep::Present(presenting) => (self.keeping.presenting, self.lab.open) = (presenting, false),
            Keep::Dismiss => self.keeping.note = None,
            Keep::Failed(message) => self.fail(message),
            Keep::Listed(cards) => self.library.cards = cards,
            Keep::Read(Ok(Some((card, bytes)))) => {
                let mut held = Held::named(card.name);
                held.id = Some(card.id);
                self.open(held, Request::OpenSaved(bytes));
            }
            Keep::Read(nothing) => {
                self.library.trouble = nothing.err();
                if self.library.current.key == 0 || self.library.is_scratch() {
                    self.errand(Errand::Demo);
                } else {
                    self.fail("That playground is no longer in this browser's storage.".to_owned());
                }
            }
            Keep::Written(outcome) => {
                let is_listed = |id| self.library.cards.iter().any(|card| card.id == id);
                if self.keeping.panel.is_some() || outcome.as_ref().is_ok_and(|id| !id.is_some_and(is_listed))
                {
                    self.errand(Errand::List);
                }
                self.library.written(outcome);
            }
        }
    }

    fn change_line(&mut self, request: Request) {
        (self.keeping.panel, self.keeping.note) = (None, None);
        self.travel(request, false);
    }

    fn show_panel(&mut self, panel: Option<Panel>) {
        let was_closed = std::mem::replace(&mut self.keeping.panel, panel).is_none();
        (self.keeping.status, self.keeping.deleting) = ("", None);
        match panel {
            Some(Panel::Playgrounds) => self.errand(Errand::List),
            Some(Panel::Link | Panel::Qr) if was_closed => {
                // The link is of the step on screen.
                self.player.paused |= self.playhead.status == Status::Busy || self.playhead.in_past;
                self.player.wish(Wish::Nothing);
                self.keeping.link = None;
                self.queue.push_back(Request::Link { base: self.keeping.base.clone() });
            }
            _ => {}
        }
    }

    fn fail(&mut self, message: String) {
        self.keeping.reading = false;
        (self.keeping.panel, self.keeping.note) = (None, Some(Note::Failed(message)));
    }

    fn errand(&mut self, errand: Errand) {
        self.keeping.reading |= matches!(errand, Errand::Read(_) | Errand::Demo);
        self.effects.push(Effect::Errand(errand));
    }

    /// Runs after every action.
    pub(super) fn save(&mut self) {
        if let Some((write, is_copy)) = self.library.next_write() {
            if is_copy {
                self.keeping.note = Some(Note::Copied(write.name.clone()));
            }
            self.errand(Errand::Write(write));
        }
        let (id, at_risk) = (self.library.current.id, self.library.has_shelf && self.library.is_at_risk());
        if id.is_some() && std::mem::replace(&mut self.keeping.bookmark, id) != id {
            self.errand(Errand::Bookmark(id));
        }
        if std::mem::replace(&mut self.keeping.guarded, at_risk) != at_risk {
            self.errand(Errand::Guard(at_risk));
        }
    }
}
