//! What was assumed about a file, and what real cqlsh would need instead.

#[derive(Clone, Default)]
pub struct Assumed {
    /// Each goes on from "Assumed that", and has what goes on from "Real cqlsh would need".
    facts: Vec<(String, String)>,
    /// Whole sentences on what is read as cqlsh reads it, but may not be meant so. Each has its topic.
    cautions: Vec<(&'static str, String)>,
}

impl Assumed {
    /// Keeps the first fact for each need.
    pub fn add(&mut self, need: &str, fact: impl FnOnce() -> String) {
        if self.facts.iter().all(|(_, known)| known != need) {
            self.facts.push((fact(), need.to_owned()));
        }
    }

    pub fn caution(&mut self, topic: &'static str, sentence: impl FnOnce() -> String) {
        if self.cautions.iter().all(|(known, _)| *known != topic) {
            self.cautions.push((topic, sentence()));
        }
    }

    /// Whether real cqlsh would so far read the file in the same way.
    pub fn is_nothing(&self) -> bool {
        self.facts.is_empty()
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.is_nothing() {
            let (facts, needs): (Vec<&str>, Vec<&str>) =
                self.facts.iter().map(|(fact, need)| (fact.as_str(), need.as_str())).unzip();
            notes.push(format!("Assumed that {}.", listed(&facts)));
            notes.push(format!("Real cqlsh would need {}.", listed(&needs)));
        }
        notes.extend(self.cautions.iter().map(|(_, sentence)| sentence.clone()));
        notes
    }
}

fn listed(items: &[&str]) -> String {
    match items {
        [first, second] => format!("{first} and {second}"),
        [before @ .., last] if !before.is_empty() => format!("{}; and {last}", before.join("; ")),
        _ => items.concat(),
    }
}
