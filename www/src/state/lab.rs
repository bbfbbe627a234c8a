//! The modeling lab's inputs, and the engine's latest report on them.

use ringlab_protocol::modeling::{Field, Figures, Question, Report};
use ringlab_protocol::{Playhead, Problem, Request, Status, TableName};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Layout,
    Queries,
    Tables,
    Size,
    Advice,
}

#[derive(Clone)]
pub enum LabAction {
    Toggle,
    Show(Tab),
    /// Studies the typed definitions, or the cluster's tables.
    Typing(bool),
    Definitions(String),
    Pick(TableName),
    Queries(String),
    Figure(Field, String),
    Measure,
}

/// What is typed here stays while the lab is closed.
#[derive(Default)]
pub struct Lab {
    pub open: bool,
    pub tab: Tab,
    pub typing: bool,
    /// `None` until the user changes the example.
    definitions: Option<String>,
    pub queries: Option<String>,
    pub figures: Figures,
    pub report: Option<Box<Report>>,
    pub refusal: Option<Problem>,
    table: Option<TableName>,
    /// The figures that were typed for other tables.
    shelved: Vec<(TableName, Figures)>,
    /// The inputs or the cluster have changed since the last request.
    pub(super) stale: bool,
}

const EXAMPLE: &str = "CREATE TABLE videos (
  channel text, added timestamp, id uuid,
  owner text STATIC, title text, tags set<text>,
  PRIMARY KEY ((channel), added, id)
) WITH CLUSTERING ORDER BY (added DESC, id ASC);";

impl Lab {
    pub fn definitions(&self) -> &str {
        self.definitions.as_deref().unwrap_or(EXAMPLE)
    }

    fn studied(&self) -> Option<TableName> {
        Some(self.report.as_ref()?.study.as_ref()?.layout.table.clone())
    }

    pub(super) fn reduce(&mut self, action: LabAction) {
        self.stale = true;
        match action {
            LabAction::Toggle => self.open = !self.open,
            LabAction::Show(tab) => (self.open, self.tab) = (true, tab),
            LabAction::Typing(typing) => self.typing = typing,
            LabAction::Definitions(text) => (self.definitions, self.figures.measure) = (Some(text), false),
            LabAction::Pick(table) => self.table = Some(table),
            LabAction::Queries(text) => self.queries = Some(text),
            LabAction::Figure(field, text) => self.set_figure(field, text),
            LabAction::Measure => self.figures.measure = true,
        }
    }

    fn set_figure(&mut self, field: Field, text: String) {
        self.figures.measure = false;
        match field {
            Field::Rows => self.figures.rows = text,
            Field::Growth => self.figures.growth = text,
            Field::Column(name) => {
                self.figures.bytes.retain(|(other, _)| *other != name);
                self.figures.bytes.push((name, text));
            }
        }
    }

    /// Figures belong to one table, so each table gets its own back.
    pub(super) fn receive(&mut self, answer: Result<Box<Report>, Problem>) {
        let before = self.studied();
        match answer {
            Ok(report) => (self.report, self.refusal) = (Some(report), None),
            Err(problem) => self.refusal = Some(problem),
        }
        let now = self.studied();
        if now != before {
            let asked = std::mem::take(&mut self.figures);
            if let Some(place) = self.shelved.iter().position(|(table, _)| Some(table) == now.as_ref()) {
                self.figures = self.shelved.swap_remove(place).1;
            }
            self.stale |= asked != self.figures;
            self.shelved.extend(before.map(|table| (table, asked)));
        }
    }

    /// In the middle of a script or a seek, the report would be out of date at once.
    pub(super) fn request(&mut self, playhead: &Playhead) -> Option<Request> {
        let is_passing =
            playhead.status == Status::Seeking || (playhead.backlog && playhead.progress.is_some());
        (self.open && !is_passing && std::mem::take(&mut self.stale)).then(|| {
            Request::Model(Box::new(Question {
                typed: self.typing.then(|| self.definitions().to_owned()),
                table: self.table.clone(),
                queries: self.queries.clone(),
                figures: self.figures.clone(),
            }))
        })
    }
}
