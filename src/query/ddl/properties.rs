//! Reads the `name = value` pairs after `WITH`, and the maps among them.

use std::str::FromStr;

use crate::cql::ast::{Property, PropertyValue, Text};
use crate::error::{Error, Result, closest};
use crate::protocol::Span;
use crate::query::java;
use crate::schema::OptionMap;

#[derive(Clone, Copy)]
pub struct Properties<'p>(pub &'p [Property<'p>]);

impl<'p> Properties<'p> {
    pub fn get(self, name: &str) -> Option<&'p Property<'p>> {
        self.0.iter().find(|property| property.name.text == name)
    }

    /// Refuses a property that is not in `known`. `removed` says what became of an old one.
    pub fn check_names(self, known: &[&str], removed: &[(&str, &str)]) -> Result<()> {
        let unknown = self.0.iter().filter(|property| !known.contains(&&*property.name));
        let Some(property) = unknown.min_by_key(|property| bucket(&property.name, 16)) else { return Ok(()) };
        let name = &property.name;
        let error = Error::syntax(format!("Unknown property '{name}'")).at(name.span);
        Err(match removed.iter().find(|(old, _)| *old == name.text) {
            Some((_, fate)) => error.hint(*fate).fix(format!("Remove {name}"), property.removal, ""),
            None => offer(error, name, known, false),
        })
    }

    pub fn text(self, name: &str) -> Result<Option<&'p Text<'p>>> {
        let text = self.get(name).map(|property| match &property.value {
            PropertyValue::Text(text) => Ok(text),
            PropertyValue::Map(_) => Err(wrong_shape(property, "string")),
        });
        text.transpose()
    }

    pub fn map(self, name: &str) -> Result<Option<SubOptions<'p>>> {
        let map = self.get(name).map(|property| match &property.value {
            PropertyValue::Map(entries) => Ok(SubOptions { entries, span: property.span, asked: Vec::new() }),
            PropertyValue::Text(_) => Err(wrong_shape(property, "map.")),
        });
        map.transpose()
    }

    pub fn boolean(self, name: &str) -> Result<Option<bool>> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        match text.to_ascii_lowercase().as_str() {
            "1" | "true" | "yes" => Ok(Some(true)),
            "0" | "false" | "no" => Ok(Some(false)),
            _ => Err(Error::syntax(format!(
                "Invalid boolean value {text} for '{name}'. Positive values can be '1', 'true' or 'yes'. Negative \
                 values can be '0', 'false' or 'no'."
            ))
            .at(text.span)),
        }
    }

    /// `kind` is the word for `T` in a refusal.
    pub fn number<T: FromStr>(self, name: &str, kind: &str) -> Result<Option<T>> {
        let refuse =
            |text: &Text| Error::syntax(format!("Invalid {kind} value {text} for '{name}'")).at(text.span);
        self.text(name)?.map(|text| text.parse().map_err(|_| refuse(text))).transpose()
    }
}

fn wrong_shape(property: &Property, shape: &str) -> Error {
    Error::syntax(format!("Invalid value for property '{}'. It should be a {shape}", property.name))
        .at(property.span)
}

/// The entries of a map such as `compaction`. It remembers the keys asked for, so the rest are unknown.
pub struct SubOptions<'p> {
    pub entries: &'p [(Text<'p>, Text<'p>)],
    pub span: Span,
    asked: Vec<&'static str>,
}

impl<'p> SubOptions<'p> {
    pub fn empty(span: Span) -> Self {
        Self { entries: &[], span, asked: Vec::new() }
    }

    pub fn get(&mut self, key: &'static str) -> Option<&'p Text<'p>> {
        self.asked.push(key);
        self.entries.iter().find(|(name, _)| name.text == key).map(|(_, value)| value)
    }

    /// A number. `complaint` stands between a bad value and the key in the refusal.
    pub fn number<T: FromStr>(&mut self, key: &'static str, complaint: &str) -> Result<Option<T>> {
        let parsed = self
            .get(key)
            .map(|text| text.parse().map_err(|_| refuse(text, format!("{text} {complaint} {key}"))));
        parsed.transpose()
    }

    /// The keys that nobody asked for, in the order in which Cassandra reports them.
    pub fn unknown(&self) -> Vec<&'p Text<'p>> {
        let mut keys: Vec<&Text> = Vec::new();
        for (key, _) in self.entries.iter().filter(|(key, _)| !self.asked.contains(&&*key.text)) {
            let place = keys.partition_point(|other| self.bucket(other) <= self.bucket(key));
            keys.insert(place, key);
        }
        keys
    }

    /// Where a key lies in a Java map that was sized to hold these entries.
    pub fn bucket(&self, key: &str) -> u32 {
        bucket(key, (self.entries.len() as u32 * 4 / 3 + 1).next_power_of_two())
    }

    /// Refuses the keys that nobody asked for. `message` gets them as a Java list.
    pub fn finish(&self, message: &dyn Fn(&str) -> String) -> Result<()> {
        let unknown = self.unknown();
        let Some(first) = unknown.first() else { return Ok(()) };
        let listed: Vec<&str> = unknown.iter().map(|key| &*key.text).collect();
        Err(self.offer_known(Error::config(message(&format!("[{}]", listed.join(", ")))), first))
    }

    pub fn offer_known(&self, error: Error, key: &Text) -> Error {
        offer(error, key, &self.asked, true)
    }

    pub fn to_map(&self) -> OptionMap {
        self.entries.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    }
}

pub fn refuse(value: &Text, message: String) -> Error {
    Error::config(message).at(value.span)
}

pub fn not_a_number(value: &Text) -> Error {
    super::java_exception(&format!("NumberFormatException: For input string: \"{value}\"")).at(value.span)
}

/// Offers the one of `known` that `written` is a misspelling of, or else lists them.
pub fn offer(error: Error, written: &Text, known: &[&str], is_string: bool) -> Error {
    let error = error.at(written.span);
    match closest(written, known.iter().copied()) {
        Some(meant) => {
            let replacement = if is_string { crate::cql::quote_string(meant) } else { meant.to_owned() };
            error.hint(format!("Did you mean {replacement}?")).fix(
                format!("Use {meant}"),
                written.span,
                replacement,
            )
        }
        None => error.hint(format!("The choices are {}.", known.join(", "))),
    }
}

/// Which of `classes` a name means. Java's package may be left off.
pub fn find_class(
    name: &Text,
    package: &str,
    classes: &[&'static str],
    complaint: &dyn Fn(&str) -> String,
) -> Result<&'static str> {
    let short = name.strip_prefix(package).unwrap_or(name);
    classes.iter().copied().find(|class| *class == short).ok_or_else(|| {
        let full = if name.contains('.') { name.to_string() } else { format!("{package}{name}") };
        offer(Error::config(complaint(&full)), &Text { text: short.into(), span: name.span }, classes, true)
    })
}

/// `true` or `false`, in any case.
pub fn strict_boolean(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

/// Where a key lies in a Java `HashMap`, which decides the order in which Cassandra meets it.
fn bucket(key: &str, capacity: u32) -> u32 {
    java::bucket(java::string_hash(key), capacity)
}
