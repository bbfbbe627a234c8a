//! CQL values: their types, bytes, order, literals and printed forms.
//!
//! As in Cassandra, a value is nothing but its bytes in the native protocol, and null is `None`.
//! The column's [`CqlType`] says how those bytes compare and print. Zero bytes are a legal value of
//! most types: that "empty" value is not null, and sorts before all others.
//!
//! Custom types, which are Java classes, are left out.

pub mod calendar;
pub mod duration;
mod floating;
mod json;
mod label;
pub mod number;
mod order;
mod pack;
mod parse;
mod print;
mod python_order;
mod sample;
mod temporal;
pub mod timeuuid;
mod validate;
pub mod vint;
mod zone;

use std::fmt;
use std::rc::Rc;

pub use json::{Json, is_wrapped, json_key, json_key_name};
pub use pack::Parts;
pub use print::{print_floating, print_timestamp, python_bytes};

use crate::cql::quote_name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CqlType {
    Ascii,
    Bigint,
    Blob,
    Boolean,
    Counter,
    Date,
    Decimal,
    Double,
    Duration,
    Float,
    Inet,
    Int,
    Smallint,
    Text,
    Time,
    Timestamp,
    Timeuuid,
    Tinyint,
    Uuid,
    Varint,
    List { element: Rc<CqlType>, frozen: bool },
    Set { element: Rc<CqlType>, frozen: bool },
    Map { key: Rc<CqlType>, value: Rc<CqlType>, frozen: bool },
    Tuple(Rc<[CqlType]>),
    User { definition: Rc<UserType>, frozen: bool },
    Vector { element: Rc<CqlType>, dimension: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UserType {
    pub keyspace: String,
    pub name: String,
    pub fields: Vec<(String, CqlType)>,
}

impl UserType {
    /// The position of a field, which is also the path of its cell.
    pub fn field_index(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|(field, _)| field == name)
    }
}

impl CqlType {
    /// The types that take no parameters, under their CQL names.
    pub const NATIVE: [(&'static str, CqlType); 20] = [
        ("ascii", Self::Ascii),
        ("bigint", Self::Bigint),
        ("blob", Self::Blob),
        ("boolean", Self::Boolean),
        ("counter", Self::Counter),
        ("date", Self::Date),
        ("decimal", Self::Decimal),
        ("double", Self::Double),
        ("duration", Self::Duration),
        ("float", Self::Float),
        ("inet", Self::Inet),
        ("int", Self::Int),
        ("smallint", Self::Smallint),
        ("text", Self::Text),
        ("time", Self::Time),
        ("timestamp", Self::Timestamp),
        ("timeuuid", Self::Timeuuid),
        ("tinyint", Self::Tinyint),
        ("uuid", Self::Uuid),
        ("varint", Self::Varint),
    ];

    /// The native type with this lower-case name. `varchar` is another name for `text`.
    pub fn native(name: &str) -> Option<Self> {
        let name = if name == "varchar" { "text" } else { name };
        Self::NATIVE.into_iter().find(|(known, _)| *known == name).map(|(_, ty)| ty)
    }

    pub fn list(element: Self, frozen: bool) -> Self {
        Self::List { element: Rc::new(element), frozen }
    }

    pub fn set(element: Self, frozen: bool) -> Self {
        Self::Set { element: Rc::new(element), frozen }
    }

    pub fn map(key: Self, value: Self, frozen: bool) -> Self {
        Self::Map { key: Rc::new(key), value: Rc::new(value), frozen }
    }

    /// Whether each element or field is stored in a cell of its own.
    pub fn is_multi_cell(&self) -> bool {
        matches!(
            self,
            Self::List { frozen: false, .. }
                | Self::Set { frozen: false, .. }
                | Self::Map { frozen: false, .. }
                | Self::User { frozen: false, .. }
        )
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List { .. } | Self::Set { .. } | Self::Map { .. })
    }

    pub fn is_native(&self) -> bool {
        !self.is_collection() && !matches!(self, Self::Tuple(_) | Self::User { .. } | Self::Vector { .. })
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Self::Ascii | Self::Text)
    }

    pub fn is_integer(&self) -> bool {
        matches!(
            self,
            Self::Tinyint | Self::Smallint | Self::Int | Self::Bigint | Self::Counter | Self::Varint
        )
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || matches!(self, Self::Float | Self::Double | Self::Decimal)
    }

    /// Whether `test` holds for this type or for any type inside it.
    pub fn contains(&self, test: &dyn Fn(&CqlType) -> bool) -> bool {
        test(self) || self.inner_types().any(|ty| ty.contains(test))
    }

    /// Durations have no order, so nothing that holds one can be a key or be compared with `<`.
    /// Cassandra overlooks one inside a vector, a set, or a map's key.
    pub fn holds_duration(&self) -> bool {
        match self {
            Self::Vector { .. } | Self::Set { .. } => false,
            Self::Map { value, .. } => value.holds_duration(),
            _ => *self == Self::Duration || self.inner_types().any(Self::holds_duration),
        }
    }

    pub fn inner_types(&self) -> impl Iterator<Item = &Self> {
        let repeats = self.is_collection() || matches!(self, Self::Vector { .. });
        let count = if repeats { 1 + usize::from(matches!(self, Self::Map { .. })) } else { usize::MAX };
        (0..count).map_while(|index| self.part_type(index))
    }

    /// The same type as one opaque value. Freezing reaches every collection inside it.
    #[must_use]
    pub fn freeze(&self) -> Self {
        match self {
            Self::List { element, .. } => Self::list(element.freeze(), true),
            Self::Set { element, .. } => Self::set(element.freeze(), true),
            Self::Map { key, value, .. } => Self::map(key.freeze(), value.freeze(), true),
            Self::Tuple(fields) => Self::Tuple(fields.iter().map(Self::freeze).collect()),
            Self::User { definition, .. } => Self::User { definition: definition.clone(), frozen: true },
            other => other.clone(),
        }
    }

    /// The size of every value, for the types whose values an SSTable stores without a length.
    /// Cassandra does store one for `tinyint`, `smallint`, `date` and `time`.
    pub fn fixed_length(&self) -> Option<usize> {
        match self {
            Self::Boolean => Some(1),
            Self::Int | Self::Float => Some(4),
            Self::Bigint | Self::Double | Self::Timestamp => Some(8),
            Self::Uuid | Self::Timeuuid => Some(16),
            Self::Vector { element, dimension } => element.fixed_length()?.checked_mul(*dimension as usize),
            _ => None,
        }
    }

    /// The type of a cell's path in a multi-cell column.
    pub fn path_type(&self) -> &CqlType {
        match self {
            Self::List { .. } => &Self::Timeuuid,
            Self::Set { element: key, .. } | Self::Map { key, .. } => key,
            _ => &Self::Smallint,
        }
    }

    /// The type of the part at `index` of what [`unpack`](Self::unpack) returns.
    pub fn part_type(&self, index: usize) -> Option<&CqlType> {
        match self {
            Self::List { element, .. } | Self::Set { element, .. } | Self::Vector { element, .. } => {
                Some(element)
            }
            Self::Map { key, value, .. } => Some(if index.is_multiple_of(2) { key } else { value }),
            Self::Tuple(fields) => fields.get(index),
            Self::User { definition, .. } => definition.fields.get(index).map(|(_, ty)| ty),
            _ => None,
        }
    }
}

impl fmt::Display for CqlType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frozen = !self.is_native() && !self.is_multi_cell() && !matches!(self, Self::Vector { .. });
        f.write_str(if frozen { "frozen<" } else { "" })?;
        match self {
            Self::List { element, .. } => write!(f, "list<{element}>"),
            Self::Set { element, .. } => write!(f, "set<{element}>"),
            Self::Map { key, value, .. } => write!(f, "map<{key}, {value}>"),
            Self::Tuple(fields) => {
                write!(f, "tuple<{}>", fields.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::User { definition, .. } => f.write_str(&quote_name(&definition.name)),
            Self::Vector { element, dimension } => write!(f, "vector<{element}, {dimension}>"),
            _ => f.write_str(Self::NATIVE.iter().find(|(_, ty)| ty == self).map_or("", |(name, _)| name)),
        }?;
        f.write_str(if frozen { ">" } else { "" })
    }
}
