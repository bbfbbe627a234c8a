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
    /// What [`Lab::draft`] gave on an earlier visit.
    Restore(Vec<String>),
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

    /// Returns the draft, if it has changed.
    pub(super) fn reduce(&mut self, action: LabAction) -> Option<Vec<String>> {
        use LabAction::{Definitions, Figure, Queries, Typing};
        let edits = matches!(action, Typing(_) | Definitions(_) | Queries(_) | Figure(..));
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
            LabAction::Restore(draft) => self.restore(draft),
        }
        edits.then(|| self.draft())
    }

    /// All that has been typed, as a name and then its text, over and over. A table's figures follow it.
    fn draft(&self) -> Vec<String> {
        let mut draft = Vec::new();
        let mut add = |name: &str, text: &str| draft.extend([name.to_owned(), text.to_owned()]);
        add("studies", if self.typing { "typed" } else { "cluster" });
        self.definitions.iter().for_each(|text| add("definitions", text));
        self.queries.iter().for_each(|text| add("queries", text));
        let current = self.studied().map(|table| (table, self.figures.clone()));
        for (table, figures) in self.shelved.iter().chain(&current) {
            if *figures != Figures::default() {
                add("table", &table.to_string());
                add("rows", &figures.rows);
                add("growth", &figures.growth);
                figures.bytes.iter().for_each(|(column, text)| add(&format!("bytes {column}"), text));
            }
        }
        draft
    }

    fn restore(&mut self, draft: Vec<String>) {
        let mut draft = draft.into_iter();
        while let Some((name, text)) = draft.next().zip(draft.next()) {
            match (name.as_str(), self.shelved.last_mut()) {
                ("studies", _) => self.typing = text == "typed",
                ("definitions", _) => self.definitions = Some(text),
                ("queries", _) => self.queries = Some(text),
                ("table", _) => {
                    let (keyspace, table) = text.split_once('.').unwrap_or_default();
                    let table = TableName { keyspace: keyspace.to_owned(), table: table.to_owned() };
                    self.shelved.push((table, Figures::default()));
                }
                ("rows", Some((_, figures))) => figures.rows = text,
                ("growth", Some((_, figures))) => figures.growth = text,
                (name, Some((_, figures))) => {
                    figures.bytes.extend(name.strip_prefix("bytes ").map(|column| (column.to_owned(), text)));
                }
                _ => {}
            }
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

#[cfg(test)]
mod tests {
    use super::{Lab, LabAction};

    /// As the first release writes it. Every later one must read it whole.
    const FROZEN: [[&str; 2]; 7] = [
        ["studies", "typed"],
        ["definitions", "CREATE TABLE t (k int PRIMARY KEY, \"a b\" text);"],
        ["queries", "SELECT * FROM t;\n"],
        ["table", "demo.t"],
        ["rows", "40,000"],
        ["growth", "500/day"],
        ["bytes a b", "55"],
    ];

    #[test]
    fn a_draft_of_the_first_format_still_opens() {
        let mut lab = Lab::default();
        lab.reduce(LabAction::Restore(FROZEN.concat().into_iter().map(str::to_owned).collect()));
        assert_eq!(lab.draft(), FROZEN.concat());
    }
}
