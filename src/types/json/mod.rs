//! Values to and from JSON. Refusals name the Java class that Cassandra's JSON reader would make.

mod read;

use std::fmt;

use super::floating::java_double;
use super::{CqlType, UserType, calendar, number, parse};
use crate::Bytes;
use crate::limits;

use crate::error::{Error, Result};
use crate::protocol::ErrorKind;

/// A JSON document that keeps the order of its keys and all the digits of its whole numbers.
pub enum Json {
    Null,
    Boolean(bool),
    Integer(String),
    Double(f64),
    Text(String),
    List(Vec<Json>),
    Map(Vec<(String, Json)>),
}

impl Json {
    fn class(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean(_) => "Boolean",
            Self::Integer(digits) if digits.parse::<i32>().is_ok() => "Integer",
            Self::Integer(digits) if digits.parse::<i64>().is_ok() => "Long",
            Self::Integer(_) => "BigInteger",
            Self::Double(_) => "Double",
            Self::Text(_) => "String",
            Self::List(_) => "ArrayList",
            Self::Map(_) => "LinkedHashMap",
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(text) | Self::Text(text) => f.write_str(text),
            Self::Double(value) => f.write_str(&java_double(*value)),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Map(entries) => {
                let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}={value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
        }
    }
}

/// The column or field that a JSON key names: lower-cased, unless it is itself in double quotes.
pub fn json_key_name(key: &str) -> String {
    match key.strip_prefix('"').and_then(|key| key.strip_suffix('"')) {
        Some(exact) => exact.to_owned(),
        None => key.to_lowercase(),
    }
}

/// The JSON key for a column or field: the inverse of [`json_key_name`].
pub fn json_key(name: &str) -> String {
    if name == name.to_lowercase() { json_string(name) } else { json_string(&format!("\"{name}\"")) }
}

/// Whether Cassandra puts this refusal of a JSON value inside a message of its own. It lets a
/// duration's pass as it is.
pub fn is_wrapped(error: &Error) -> bool {
    let is_about_duration =
        error.message.ends_with("to a duration") || error.message.starts_with("Invalid duration");
    error.kind == ErrorKind::Invalid && !is_about_duration
}

fn json_string(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            '\x08' => out.push_str("\\b"),
            '\x0c' => out.push_str("\\f"),
            ..' ' => out.extend(["\\u00", &hex::encode_upper([c as u8])]),
            _ => out.push(c),
        }
    }
    out + "\""
}

impl CqlType {
    /// A key inside a key is quoted again, which doubles its backslashes each time.
    pub fn check_json_size(&self) -> Result<()> {
        fn depth(ty: &CqlType) -> usize {
            let is_key = |index| index == 0 && matches!(ty, CqlType::Map { .. });
            ty.inner_types()
                .enumerate()
                .map(|(index, inner)| depth(inner) + usize::from(is_key(index)))
                .max()
                .unwrap_or(0)
        }
        limits::JSON_KEYS.check(depth(self))
    }

    pub fn to_json(&self, value: &[u8]) -> String {
        match self {
            Self::Text | Self::Ascii => json_string(&self.label(value)),
            Self::Blob => json_string(&self.literal(value)),
            _ if value.is_empty() => if self.is_native() { "\"\"" } else { "null" }.to_owned(),
            Self::Float | Self::Double if !number::floating(value).is_finite() => "null".to_owned(),
            Self::Timestamp => json_string(&calendar::instant_text(number::integer(value), ' ')),
            _ if self.is_number() || *self == Self::Boolean => self.label(value),
            _ if self.is_native() => json_string(&self.label(value)),
            _ => self.parts_to_json(value),
        }
    }

    fn parts_to_json(&self, value: &[u8]) -> String {
        let is_map = matches!(self, Self::Map { .. });
        let brackets = if is_map || matches!(self, Self::User { .. }) { ['{', '}'] } else { ['[', ']'] };
        let name = |field: &str, out: &mut String| out.push_str(&json_key(field));
        let mut out = String::new();
        self.write_parts(&self.all_parts(value), brackets, &name, &mut out, &|ty, part, out| {
            let json = part.map_or("null".to_owned(), |part| ty.to_json(part));
            // A JSON key must be a string, so any other key is wrapped in one.
            let is_key = is_map && !out.ends_with(": ");
            out.push_str(&if is_key && !json.starts_with('"') { json_string(&json) } else { json });
        });
        out
    }

    pub fn from_json(&self, json: &Json) -> Result<Option<Bytes>> {
        match json {
            Json::Null => Ok(None),
            _ if self.is_native() => self.native_from_json(json).map(Some),
            Json::Text(text) => {
                let inner = Json::parse(text);
                let inner = inner.map_err(|error| {
                    Error::invalid(format!("Error decoding JSON string: {}", error.message))
                })?;
                self.parts_from_json(&inner).map(Some)
            }
            _ => self.parts_from_json(json).map(Some),
        }
    }

    fn native_from_json(&self, json: &Json) -> Result<Bytes> {
        let text = json.to_string();
        let invalid = |what: &str| Error::invalid(format!("Value '{text}' is not a valid {what}"));
        match (self, json.class()) {
            (Self::Varint, _) => {
                let number =
                    parse::varint(&text)?.ok_or_else(|| invalid("representation of a varint value"))?;
                Ok(number::varint_bytes(&number))
            }
            (Self::Decimal, _) => number::decimal_bytes(
                &parse::decimal(&text)?.ok_or_else(|| invalid("representation of a decimal value"))?,
            ),
            (Self::Blob, class) => match text.strip_prefix("0x") {
                Some(digits) => self.from_text(digits).map_err(|error| error.message.clone()),
                None if class == "String" => {
                    Err(format!("String representation of blob is missing 0x prefix: {text}"))
                }
                None => Err(cast_failure(json, "java.lang.String")),
            }
            .map_err(|reason| invalid(&format!("blob representation: {reason}"))),
            (_, "String")
            | (Self::Boolean, "Boolean")
            | (Self::Int, "Integer")
            | (Self::Bigint | Self::Counter, "Integer" | "Long")
            | (Self::Timestamp, "Long") => self.from_text(&text),
            (Self::Tinyint | Self::Smallint | Self::Float | Self::Double, _)
                if matches!(json, Json::Integer(_) | Json::Double(_)) =>
            {
                self.from_text(&text)
            }
            _ => Err(self.unexpected(json)),
        }
    }

    fn parts_from_json(&self, json: &Json) -> Result<Bytes> {
        let required = |ty: &Self, json: &Json, what: &str| match ty.from_json(json)? {
            None => Err(Error::invalid(format!("Invalid null {what}"))),
            value => Ok(value),
        };
        let parts: Result<Vec<_>> = match (self, json) {
            (Self::Vector { dimension, .. }, Json::List(items)) if items.len() != *dimension as usize => {
                let size = items.len();
                Err(Error::invalid(format!(
                    "List had incorrect size: expected {dimension} but given {size}; {json}"
                )))
            }
            (Self::List { element, .. } | Self::Vector { element, .. }, Json::List(items)) => {
                items.iter().map(|item| required(element, item, "element in list")).collect()
            }
            (Self::Set { element, .. }, Json::List(items)) => {
                items.iter().map(|item| required(element, item, "element in set")).collect()
            }
            (Self::Map { key, value, .. }, Json::Map(entries)) => entries
                .iter()
                .flat_map(|(name, item)| {
                    [key.from_json(&Json::Text(name.clone())), required(value, item, "value in map")]
                })
                .collect(),
            (Self::Tuple(fields), Json::List(items)) if items.len() != fields.len() => {
                let problem = if items.len() > fields.len() { "contains extra" } else { "is missing" };
                Err(Error::invalid(format!("Tuple {problem} items (expected {}): {json}", fields.len())))
            }
            (Self::Tuple(fields), Json::List(items)) => {
                fields.iter().zip(items).map(|(ty, item)| ty.from_json(item)).collect()
            }
            (Self::User { definition, .. }, Json::Map(entries)) => fields_from_json(definition, entries),
            _ => Err(self.unexpected(json)),
        };
        Ok(self.pack_sorted(&parts?))
    }

    fn unexpected(&self, json: &Json) -> Error {
        let expected = match self {
            Self::Ascii => "an ascii string".to_owned(),
            Self::Text => "a UTF-8 string".to_owned(),
            Self::Int => "an int value".to_owned(),
            Self::Smallint => "a short value".to_owned(),
            Self::Tinyint => "a byte value".to_owned(),
            Self::Timestamp => "a long or a datestring representation of a timestamp value".to_owned(),
            Self::Date | Self::Time => format!("a string representation of a {self} value"),
            Self::Inet => "a string representation of an inet value".to_owned(),
            Self::Uuid | Self::Timeuuid | Self::Duration => format!("a string representation of a {self}"),
            Self::List { .. } | Self::Vector { .. } => "a list".to_owned(),
            Self::Set { .. } => "a list (representing a set)".to_owned(),
            Self::Tuple(_) => "a list representation of a tuple".to_owned(),
            Self::Map { .. } | Self::User { .. } => "a map".to_owned(),
            _ => format!("a {self} value"),
        };
        Error::invalid(format!("Expected {expected}, but got a {}: {json}", json.class()))
    }
}

/// What Java says when a JSON value is not of the class that Cassandra takes it for.
fn cast_failure(json: &Json, wanted: &str) -> String {
    let package = match json.class() {
        "BigInteger" => "math",
        "ArrayList" | "LinkedHashMap" => "util",
        _ => "lang",
    };
    let actual = format!("java.{package}.{}", json.class());
    format!(
        "class {actual} cannot be cast to class {wanted} \
         ({actual} and {wanted} are in module java.base of loader 'bootstrap')"
    )
}

fn fields_from_json(definition: &UserType, entries: &[(String, Json)]) -> Result<Vec<Option<Bytes>>> {
    let mut fields = vec![None; definition.fields.len()];
    for (key, json) in entries {
        let name = json_key_name(key);
        let index = definition.field_index(&name).ok_or_else(|| {
            let ty = &definition.name;
            Error::invalid(format!("Unknown field '{name}' in value of user defined type {ty}"))
        })?;
        fields[index] = definition.fields[index].1.from_json(json)?;
    }
    Ok(fields)
}
