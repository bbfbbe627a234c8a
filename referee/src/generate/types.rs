//! Random types, and literals of them.

use std::collections::BTreeSet;
use std::fmt;

use super::dice::{Dice, commas};

pub const USER_TYPE: &str = "CREATE TYPE pair (x int, y text);";

const UUIDS: &[&str] = &[
    "50554d6e-29bb-11e5-b345-feff819cdc9f",
    "00000000-29bc-11e5-8080-808080808080",
    "ffffffff-29ba-11e5-7f7f-7f7f7f7f7f7f",
    "50554d6e-29bb-11e5-0345-feff819cdc9f",
    "5b6962dd-3f90-4c93-8f61-eabfa4a803e2",
    "f47ac10b-58cc-4372-a567-0e02b2c3d479",
];

/// Each native type with literals for it. The later ones are edge cases, and a few are invalid.
const NATIVES: &[(&str, &[&str])] = &[
    ("int", &["1", "2", "3", "0", "-1", "10", "2147483647", "-2147483648"]),
    ("text", &["'a'", "'b'", "'Jürgen'", "''", "'B'", "'it''s'", "'日本'", "$$a\\b$$", "'ab'"]),
    ("bigint", &["1", "2", "-5", "0", "4294967296", "9223372036854775807"]),
    ("smallint", &["1", "2", "-3", "0", "32767", "32768"]),
    ("tinyint", &["1", "2", "-3", "0", "127", "-128"]),
    ("varint", &["1", "-129", "128", "0", "123456789012345678901234567890"]),
    ("decimal", &["1.5", "2", "-0.25", "0", "2.50", "1e3", "12345678901234567890.123"]),
    ("float", &["1.5", "2", "-0.1", "0.0", "-0.0", "3.14159265", "1e10", "NaN", "Infinity"]),
    ("double", &["1.5", "2", "-0.1", "0.0", "3.141592653589793", "1e-7", "1e100", "NaN", "-Infinity"]),
    ("boolean", &["true", "false"]),
    ("ascii", &["'a'", "'b'", "'Z'", "''", "'a b'", "'é'"]),
    ("blob", &["0x01", "0xff", "0x0100", "0x", "0xCAFEBABE"]),
    ("uuid", UUIDS),
    ("timeuuid", UUIDS),
    ("inet", &["'10.0.0.1'", "'192.168.1.1'", "'::1'", "'2001:db8::ff00:42:8329'"]),
    ("date", &["'2020-01-01'", "'2020-02-29'", "'1969-12-31'", "2147483648", "'2021-02-29'"]),
    ("time", &["'08:00:00'", "'12:30:45.123'", "'23:59:59.999999999'", "0", "'24:00:00'"]),
    (
        "timestamp",
        &[
            "'2020-01-01'",
            "'2020-01-01 12:30:00+0200'",
            "'1969-07-20T20:17:40.5Z'",
            "0",
            "1600000000123",
            "'2020-06-01 9:05'",
        ],
    ),
    ("duration", &["1h30m", "2d", "1mo", "-5s", "P1Y2M", "1500ms"]),
];

const NUMBERS: [&str; 9] =
    ["int", "bigint", "smallint", "tinyint", "varint", "decimal", "float", "double", "counter"];

#[derive(Clone, PartialEq)]
pub enum Type {
    Native(&'static str),
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    /// [`USER_TYPE`].
    Pair,
    Vector(u32),
    Frozen(Box<Type>),
}

impl Type {
    pub const INT: Self = Self::Native("int");
    pub const TEXT: Self = Self::Native("text");
    pub const COUNTER: Self = Self::Native("counter");

    pub fn native(dice: &Dice) -> Self {
        Self::Native(dice.pick(if dice.percent(dice.lean(40, 10)) { &NATIVES[..2] } else { NATIVES }).0)
    }

    /// A type for a key or an element: it has an order, and is one cell.
    pub fn ordered(dice: &Dice) -> Self {
        Self::ordered_to_depth(dice, dice.lean(u32::MAX, 1))
    }

    fn ordered_to_depth(dice: &Dice, depth: u32) -> Self {
        let candidate = match dice.range(0, dice.lean(19, 5)) {
            0 if depth > 0 => Self::Frozen(Box::new(Self::composite_of(dice, depth - 1))),
            1 => Self::Tuple(vec![Self::native(dice), Self::native(dice)]),
            _ => Self::native(dice),
        };
        if candidate.to_string().contains("duration") {
            Self::ordered_to_depth(dice, depth)
        } else {
            candidate
        }
    }

    pub fn any(dice: &Dice) -> Self {
        match dice.range(0, dice.lean(19, 24)) {
            0..7 => Self::composite(dice),
            7 | 20.. => Self::Frozen(Box::new(Self::composite(dice))),
            8 => Self::Tuple(vec![Self::native(dice), Self::ordered(dice)]),
            9 if dice.percent(50) => Self::Vector(dice.range(1, 3)),
            _ => Self::native(dice),
        }
    }

    fn composite(dice: &Dice) -> Self {
        Self::composite_of(dice, dice.lean(u32::MAX, 1))
    }

    fn composite_of(dice: &Dice, depth: u32) -> Self {
        let element = || Box::new(Self::ordered_to_depth(dice, depth));
        match dice.range(0, dice.lean(6, 8)) {
            0 | 1 => Self::List(element()),
            2 | 3 => Self::Set(element()),
            4 | 5 => Self::Map(element(), element()),
            _ => Self::Pair,
        }
    }

    pub fn thawed(&self) -> &Self {
        if let Self::Frozen(inner) = self { inner } else { self }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Native(name) if NUMBERS.contains(name))
    }

    pub fn literal(&self, dice: &Dice) -> String {
        match self {
            Self::Native("counter") => Self::Native("bigint").literal(dice),
            Self::Native(name) => {
                dice.favour(NATIVES.iter().find(|native| native.0 == *name).map_or(UUIDS, |n| n.1)).into()
            }
            Self::List(element) => format!("[{}]", dice.list(0, 3, || element.literal(dice))),
            Self::Set(element) => format!("{{{}}}", dice.list(0, 3, || element.literal(dice))),
            Self::Map(key, value) => {
                let mut entries: Vec<_> =
                    (0..dice.range(0, 2)).map(|_| (key.literal(dice), value.literal(dice))).collect();
                // Which value a repeated key gets differs from run to run. Sets can be equal yet spelt apart.
                entries.dedup_by(|a, b| a.0 == b.0 || matches!(**key, Self::Frozen(_)));
                format!("{{{}}}", commas(entries.iter().map(|(key, value)| format!("{key}: {value}"))))
            }
            Self::Tuple(parts) => {
                format!("({})", commas(parts.iter().map(|part| part.literal(dice))))
            }
            Self::Pair if dice.percent(20) => format!("{{y: {}}}", Self::TEXT.literal(dice)),
            Self::Pair => {
                format!("{{x: {}, y: {}}}", Self::INT.literal(dice), Self::TEXT.literal_or_null(dice))
            }
            Self::Vector(size) => {
                format!("[{}]", dice.list(*size, *size, || dice.pick(&["1", "0.5", "-2.25"]).into()))
            }
            Self::Frozen(inner) => inner.literal(dice),
        }
    }

    fn literal_or_null(&self, dice: &Dice) -> String {
        if dice.percent(8) { "null".into() } else { self.literal(dice) }
    }

    /// Usually a literal; sometimes a computed value, and after a slip anything at all.
    pub fn term(&self, dice: &Dice) -> String {
        if dice.percent(1) {
            return Self::any(dice).literal_or_null(dice);
        }
        let literal = self.literal(dice);
        match (dice.range(0, dice.lean(59, 19)), self) {
            (0, Self::Native(name)) => format!("({name}) {literal}"),
            (1, Self::Native(name)) => format!("blob_as_{name}({name}_as_blob({literal}))"),
            (2 | 3, _) if self.is_number() => format!("{literal} {} {}", operator(dice), self.literal(dice)),
            (2 | 3, Self::Native("timestamp" | "date")) => format!("{literal} {} 2d", dice.pick(&["+", "-"])),
            _ => literal,
        }
    }

    pub fn json(&self, dice: &Dice) -> String {
        match self {
            Self::Native(_) => {
                let literal = self.literal(dice);
                let is_bare = literal == "true" || (literal.parse::<i32>().is_ok() && dice.percent(80));
                if is_bare { literal } else { format!("\"{}\"", literal.trim_matches(['\'', '$'])) }
            }
            Self::List(element) | Self::Set(element) => {
                format!("[{}]", dice.list(0, 3, || element.json(dice)))
            }
            Self::Map(key, value) => {
                let entry = |_| (key.json(dice).trim_matches('"').to_owned(), value.json(dice));
                let mut entries: Vec<_> = (0..dice.range(0, 2)).map(entry).collect();
                // As in a literal, except that the JSON parser settles a repeat that is spelt alike.
                let letters =
                    |key: &str| key.chars().filter(|c| c.is_alphanumeric()).collect::<BTreeSet<_>>();
                entries.dedup_by(|a, b| {
                    a.0 != b.0 && !matches!(**key, Self::Native(_)) && letters(&a.0) == letters(&b.0)
                });
                format!("{{{}}}", commas(entries.iter().map(|(key, value)| format!("{key:?}: {value}"))))
            }
            Self::Tuple(parts) => format!("[{}]", commas(parts.iter().map(|part| part.json(dice)))),
            Self::Pair => format!(r#"{{"x": {}, "y": {}}}"#, Self::INT.json(dice), Self::TEXT.json(dice)),
            Self::Vector(_) => self.literal(dice),
            Self::Frozen(inner) => inner.json(dice),
        }
    }
}

pub fn is_type_name(word: &str) -> bool {
    NATIVES.iter().any(|(name, _)| word.trim_end_matches([':', ',', '.']) == *name)
}

pub fn operator(dice: &Dice) -> &'static str {
    dice.pick(&["+", "-", "*", "/", "%"])
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Native(name) => f.write_str(name),
            Self::List(element) => write!(f, "list<{element}>"),
            Self::Set(element) => write!(f, "set<{element}>"),
            Self::Map(key, value) => write!(f, "map<{key}, {value}>"),
            Self::Tuple(parts) => write!(f, "tuple<{}>", commas(parts.iter().map(Self::to_string))),
            Self::Pair => f.write_str("pair"),
            Self::Vector(size) => write!(f, "vector<float, {size}>"),
            Self::Frozen(inner) => write!(f, "frozen<{inner}>"),
        }
    }
}
