//! What the user does while a playground is opening is meant for that playground. Opening would undo
//! it, so it waits, and then happens in order.

use super::recovery::Recovery;
use super::{Action, Keep, State, Study};

impl State {
    pub(super) fn is_too_early_for(&self, action: &Action) -> bool {
        match action {
            // The playground that is being read would take the place of theirs.
            Action::OpenLink(_) | Action::Study(Study::Fetched(..)) => self.keeping.reading,
            // A lesson chooses its first picture.
            Action::Show(_) => self.course.is_beginning(),
            Action::Run(_)
            | Action::InsertRow
            | Action::AddFile(..)
            | Action::TogglePause
            | Action::Step
            | Action::Skip
            | Action::ToggleWide
            | Action::Redraw
            | Action::Lab(_)
            | Action::Keep(Keep::Show(Some(_)))
            | Action::Study(Study::Next | Study::Back | Study::Draft) => self.is_opening(),
            _ => false,
        }
    }

    fn is_opening(&self) -> bool {
        let is_blank = self.library.current.key == 0;
        let is_under_way = self.keeping.reading
            || !self.keeping.openings.is_empty()
            || is_blank && self.course.opening.is_some()
            || self.course.is_beginning()
            || self.calls.is_setting_up();
        is_under_way && !matches!(self.recovery, Recovery::Failed)
    }
}
