//! Reads JSON, and refuses it in the words of Jackson, the library that Cassandra reads it with.
//! Those words reach the user, and no Rust parser reports what they need.

use std::collections::BTreeMap;

use super::Json;

const MAX_DEPTH: usize = 64;
const VALUES: &str = "(JSON String, Number, Array, Object or token 'null', 'true' or 'false')";
const MISMATCH: &str = "databind.exc.MismatchedInputException";

pub struct JsonError {
    class: &'static str,
    /// What is wrong, and where.
    pub message: String,
}

impl std::fmt::Display for JsonError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "com.fasterxml.jackson.{}: {}", self.class, self.message)
    }
}

type Result<T> = std::result::Result<T, JsonError>;

impl Json {
    /// Reads the first value in `text`. As in Cassandra, whatever follows it is ignored.
    pub fn parse(text: &str) -> Result<Self> {
        Reader { text, at: 0 }.document()
    }

    /// Reads an object's entries, or `None` for `null`.
    pub fn parse_object(text: &str) -> Result<Option<Vec<(String, Self)>>> {
        const MAP: &str = "java.util.LinkedHashMap";
        let from = |kind: &str, token: &str| {
            format!(
                "Cannot deserialize value of type `{MAP}<java.lang.Object,java.lang.Object>` \
                 from {kind} value (token `JsonToken.{token}`)"
            )
        };
        let problem = match Self::parse(text)? {
            Self::Map(entries) => return Ok(Some(entries)),
            Self::Null => return Ok(None),
            Self::Boolean(value) => from("Boolean", if value { "VALUE_TRUE" } else { "VALUE_FALSE" }),
            Self::Integer(_) => from("Integer", "VALUE_NUMBER_INT"),
            Self::Double(_) => from("Floating-point", "VALUE_NUMBER_FLOAT"),
            Self::List(_) => from("Array", "START_ARRAY"),
            Self::Text(text) => format!(
                "Cannot construct instance of `{MAP}` (although at least one Creator exists): no \
                 String-argument constructor/factory method to deserialize from String value ('{text}')"
            ),
        };
        Err(Reader { text, at: text.len() - text.trim_ascii_start().len() }.error(MISMATCH, &problem))
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Json> {
        if self.peek().is_none() {
            let message = format!("No content to map due to end-of-input\n at {}", source("line: 1"));
            return Err(JsonError { class: MISMATCH, message });
        }
        match (self.value(0)?, self.text[self.at..].chars().next()) {
            (Json::Integer(_) | Json::Double(_), Some(next)) if !next.is_ascii_whitespace() => {
                Err(self.unexpected("Expected space separating root-level values"))
            }
            (value, _) => Ok(value),
        }
    }

    /// The next character that is not white space.
    fn peek(&mut self) -> Option<char> {
        self.take_while(|c| c.is_ascii_whitespace());
        self.text[self.at..].chars().next()
    }

    fn eat(&mut self, expected: char) -> bool {
        self.peek().is_some() && self.next_is(&[expected])
    }

    /// Steps over the very next character, if it is one of these.
    fn next_is(&mut self, any: &[char]) -> bool {
        let found = self.text[self.at..].starts_with(any);
        self.at += usize::from(found);
        found
    }

    fn take_while(&mut self, test: fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|c| !test(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn value(&mut self, depth: usize) -> Result<Json> {
        match self.peek() {
            Some('[' | '{') if depth >= MAX_DEPTH => {
                Err(self.malformed("Document nesting depth exceeds the maximum allowed"))
            }
            Some('[') => {
                let mut items = Vec::new();
                self.entries(']', "Array", &mut |reader| {
                    reader.value(depth + 1).map(|item| items.push(item))
                })?;
                Ok(Json::List(items))
            }
            Some('{') => {
                // A repeated key keeps its first place and its last value.
                let (mut entries, mut places) = (Vec::new(), BTreeMap::new());
                self.entries('}', "Object", &mut |reader| {
                    let entry = reader.entry(depth + 1)?;
                    match *places.entry(entry.0.clone()).or_insert(entries.len()) {
                        place if place < entries.len() => entries[place] = entry,
                        _ => entries.push(entry),
                    }
                    Ok(())
                })?;
                Ok(Json::Map(entries))
            }
            Some('"') => self.string(": was expecting closing quote for a string value").map(Json::Text),
            Some('-') if self.text[self.at..].starts_with("-In") => self.word(1),
            Some('+' | '-' | '0'..='9') => self.number(),
            Some(c) if c.is_alphabetic() => self.word(0),
            _ => Err(self.unexpected(&format!("expected a valid value {VALUES}"))),
        }
    }

    /// `sign` is the length of what comes before the letters, as in Python's `-Infinity`.
    fn word(&mut self, sign: usize) -> Result<Json> {
        let start = self.at;
        self.at += sign;
        self.take_while(|c| c.is_alphanumeric() || c == '_');
        match &self.text[start..self.at] {
            "null" => Ok(Json::Null),
            word @ ("true" | "false") => Ok(Json::Boolean(word == "true")),
            word @ ("NaN" | "Infinity" | "-Infinity") => Err(self.malformed(&format!(
                "Non-standard token '{word}': enable `JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS` to allow"
            ))),
            word => Err(self.malformed(&format!("Unrecognized token '{word}': was expecting {VALUES}"))),
        }
    }

    fn entries(
        &mut self,
        close: char,
        kind: &str,
        entry: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let start = Reader { ..*self };
        let opening = || start.place();
        self.at += 1;
        let mut first = true;
        while !self.eat(close) {
            match self.peek() {
                None => {
                    return Err(self.ended(&format!(
                        ": expected close marker for {kind} (start marker at {})",
                        opening()
                    )));
                }
                Some(wrong @ (']' | '}')) => {
                    return Err(self.malformed(&format!(
                        "Unexpected close marker '{wrong}': expected '{close}' (for {kind} starting at {})",
                        opening()
                    )));
                }
                _ if !std::mem::take(&mut first) && !self.eat(',') => {
                    return Err(self.unexpected(&format!("was expecting comma to separate {kind} entries")));
                }
                _ => {}
            }
            if self.peek().is_none() {
                return Err(self.malformed(&format!("Unexpected end-of-input within/between {kind} entries")));
            }
            entry(self)?;
        }
        Ok(())
    }

    fn entry(&mut self, depth: usize) -> Result<(String, Json)> {
        if self.peek() != Some('"') {
            return Err(self.unexpected("was expecting double-quote to start field name"));
        }
        let key = self.string(" in field name")?;
        if !self.eat(':') {
            return Err(self.unexpected("was expecting a colon to separate field name and value"));
        }
        Ok((key, self.value(depth)?))
    }

    fn string(&mut self, unclosed: &str) -> Result<String> {
        let mut strings = serde_json::Deserializer::from_str(&self.text[self.at..]).into_iter::<String>();
        let error = match strings.next().transpose() {
            Ok(text) => {
                self.at += strings.byte_offset();
                return Ok(text.unwrap_or_default());
            }
            Err(error) => error,
        };
        if error.is_eof() {
            self.at = self.text.len();
            return Err(self.ended(unclosed));
        }
        // The mistake is where serde_json stopped, unless a control character came first.
        let rest = &self.text[self.at..];
        let stop = if error.line() > 1 { rest.len() } else { error.column().saturating_sub(1) };
        self.at +=
            rest.find(|c| c < ' ').filter(|&at| at <= stop + 1).unwrap_or(rest.floor_char_boundary(stop));
        Err(self.malformed(&match self.text[self.at..].chars().next().unwrap_or_default() {
            control @ ..' ' => format!(
                "Illegal unquoted character ((CTRL-CHAR, code {})): has to be escaped using backslash to be included in string value",
                u32::from(control)
            ),
            other => format!("Unrecognized character escape '{other}' (code {})", u32::from(other)),
        }))
    }

    fn number(&mut self) -> Result<Json> {
        let start = self.at;
        if self.eat('+') {
            let problem = format!(
                "Unexpected character {} in numeric value: JSON spec does not allow numbers to have plus signs: \
                 enable `JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS` to allow",
                describe('+')
            );
            return Err(self.malformed(&problem));
        }
        self.next_is(&['-']);
        let digits = self.digits("expected digit (0-9) to follow minus sign, for valid numeric value")?;
        if digits.len() > 1 && digits.starts_with('0') {
            self.at -= digits.len() - 1;
            return Err(self.malformed("Invalid numeric value: Leading zeroes not allowed"));
        }
        let whole = &self.text[start..self.at];
        if self.next_is(&['.']) {
            self.digits("Decimal point not followed by a digit")?;
        }
        if self.next_is(&['e', 'E']) {
            self.next_is(&['+', '-']);
            self.digits("Exponent indicator not followed by a digit")?;
        }
        Ok(match &self.text[start..self.at] {
            text if text == whole => Json::Integer(text.to_owned()),
            text => Json::Double(text.parse().unwrap_or(f64::NAN)),
        })
    }

    fn digits(&mut self, missing: &str) -> Result<&'a str> {
        match (self.take_while(|c| c.is_ascii_digit()), self.text[self.at..].chars().next()) {
            ("", Some(c)) => {
                self.at -= usize::from(!self.text[..self.at].ends_with('-'));
                Err(self
                    .malformed(&format!("Unexpected character {} in numeric value: {missing}", describe(c))))
            }
            ("", None) => Err(self.ended(" in a Number value")),
            (digits, _) => Ok(digits),
        }
    }

    fn unexpected(&mut self, expectation: &str) -> JsonError {
        const COMMENT: &str = "maybe a (non-standard) comment? (not recognized as one since Feature 'ALLOW_COMMENTS' not enabled for parser)";
        let Some(c) = self.peek() else { return self.ended(" within/between Object entries") };
        self.malformed(&format!(
            "Unexpected character {}: {}",
            describe(c),
            if c == '/' { COMMENT } else { expectation }
        ))
    }

    fn malformed(&self, problem: &str) -> JsonError {
        self.error("core.JsonParseException", problem)
    }

    fn ended(&self, detail: &str) -> JsonError {
        self.error("core.io.JsonEOFException", &format!("Unexpected end-of-input{detail}"))
    }

    fn error(&self, class: &'static str, problem: &str) -> JsonError {
        JsonError { class, message: format!("{problem}\n at {}", self.place()) }
    }

    fn place(&self) -> String {
        let lines = self.text[..self.at].split('\n');
        let column = lines.clone().next_back().unwrap_or_default().encode_utf16().count() + 1;
        source(&format!("line: {}, column: {column}", lines.count()))
    }
}

fn describe(c: char) -> String {
    match u32::from(c) {
        code @ ..256 => format!("('{c}' (code {code}))"),
        code => format!("('{c}' (code {code} / {code:#x}))"),
    }
}

fn source(position: &str) -> String {
    format!("[Source: REDACTED (`StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION` disabled); {position}]")
}
