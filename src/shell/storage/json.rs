//! JSON laid out as `sstabledump` lays it out, which puts some objects on one line, or half of one.

pub enum Json {
    /// Already JSON.
    Raw(String),
    /// The first `inline` fields share the opening line. With `usize::MAX`, so does the closing brace.
    Object {
        fields: Vec<(&'static str, Json)>,
        inline: usize,
    },
    Array {
        items: Vec<Json>,
        inline: bool,
    },
}

impl Json {
    pub fn text(text: &str) -> Self {
        Self::Raw(serde_json::Value::from(text).to_string())
    }

    pub fn plain(value: &dyn std::fmt::Display) -> Self {
        Self::Raw(value.to_string())
    }

    pub fn block(fields: Vec<(&'static str, Self)>) -> Self {
        Self::Object { fields, inline: 0 }
    }

    pub fn line(fields: Vec<(&'static str, Self)>) -> Self {
        Self::Object { fields, inline: usize::MAX }
    }

    /// Writes at this depth of indentation, or with `None` without any white space.
    pub fn write(&self, depth: Option<usize>, out: &mut String) {
        let gap = |inline: bool, deeper: usize, out: &mut String| match depth {
            Some(_) if inline => out.push(' '),
            Some(depth) => *out += &format!("\n{}", "  ".repeat(depth + deeper)),
            None => {}
        };
        let inner = depth.map(|depth| depth + 1);
        match self {
            Self::Raw(text) => *out += text,
            Self::Object { fields, inline } => {
                for (number, (name, value)) in fields.iter().enumerate() {
                    out.push(if number == 0 { '{' } else { ',' });
                    gap(number < *inline, 1, out);
                    *out += &format!("\"{name}\"{}", if depth.is_some() { " : " } else { ":" });
                    value.write(inner, out);
                }
                gap(fields.len() < *inline, 0, out);
                out.push('}');
            }
            Self::Array { items, inline } => {
                out.push('[');
                for (number, item) in items.iter().enumerate() {
                    out.extend((number > 0).then_some(','));
                    gap(*inline, 1, out);
                    item.write(inner, out);
                }
                gap(*inline || items.is_empty(), 0, out);
                out.push(']');
            }
        }
    }
}
