//! From a type's name to the type, with Cassandra's rules on what may nest in what.

use std::fmt;
use std::rc::Rc;

use super::Schema;
use crate::cql::ast::{QualifiedName, TypeKind, TypeName};
use crate::error::{Error, Result, closest};
use crate::limits;
use crate::types::CqlType;

const FREEZE: &str = "An element of a collection is one cell, so whatever is inside it must be stored as one \
    value. That is what frozen<...> asks for.";
const LONE_COUNTERS: &str = "A counter is kept as one share for each node, so it can only be a whole column.";

/// Types that other databases have, and the nearest that CQL has.
const FOREIGN_TYPES: [(&str, &str); 14] = [
    ("bool", "boolean"),
    ("bytes", "blob"),
    ("char", "text"),
    ("datetime", "timestamp"),
    ("guid", "uuid"),
    ("integer", "int"),
    ("long", "bigint"),
    ("money", "decimal"),
    ("number", "decimal"),
    ("numeric", "decimal"),
    ("real", "float"),
    ("serial", "uuid"),
    ("string", "text"),
    ("varchar2", "text"),
];

impl Schema {
    /// The type that `name` stands for in a statement about `keyspace`.
    pub fn resolve_type(&self, name: &TypeName, keyspace: &str) -> Result<CqlType> {
        Resolver { schema: self, keyspace }.resolve(Written { name, frozen: false })
    }
}

/// A type's name, and whether it lies inside something frozen.
#[derive(Clone, Copy)]
struct Written<'t> {
    name: &'t TypeName<'t>,
    frozen: bool,
}

impl<'t> Written<'t> {
    fn part(self, name: &'t TypeName<'t>) -> Self {
        let frozen = match self.name.kind {
            TypeKind::Tuple(_) => true,
            TypeKind::Vector(..) => false,
            _ => self.frozen,
        };
        Self { name, frozen }
    }

    /// Checks a part of this collection. If the collection is sorted by it, `sorted_as` says how.
    fn check_element(self, name: &TypeName, sorted_as: Option<&str>) -> Result<()> {
        let refuse = |problem: &str| Error::invalid(format!("{problem}: {self}")).at(name.span);
        let loose = |kind: &str| {
            let error = refuse(&format!("Non-frozen {kind} are not allowed inside collections")).hint(FREEZE);
            Err(error.fix("Freeze it", name.span, format!("frozen<{name}>")))
        };
        match (&name.kind, sorted_as) {
            (TypeKind::List(_) | TypeKind::Set(_) | TypeKind::Map(..), _) if !self.frozen => {
                loose("collections")
            }
            (TypeKind::User(_), _) if !self.frozen => loose("UDTs"),
            (TypeKind::Native("counter"), _) => {
                Err(refuse("Counters are not allowed inside collections").hint(LONE_COUNTERS))
            }
            (TypeKind::Native("duration"), Some(place)) => Err(refuse(&format!(
                "Durations are not allowed {place}"
            ))
            .hint("These are kept sorted, and durations have no order: 1mo may be more or less than 30d.")),
            _ => Ok(()),
        }
    }
}

struct Resolver<'s> {
    schema: &'s Schema,
    keyspace: &'s str,
}

impl Resolver<'_> {
    fn resolve(&self, ty: Written) -> Result<CqlType> {
        let (span, frozen) = (ty.name.span, ty.frozen);
        match &ty.name.kind {
            TypeKind::Native(name) => {
                CqlType::native(name).ok_or_else(|| Error::invalid(format!("Unknown type {name}")))
            }
            TypeKind::Custom(class) => native_by_class(class),
            TypeKind::Frozen(name) => self.resolve(Written { name, frozen: true }),
            TypeKind::User(name) => self.user_type(name, frozen),
            TypeKind::List(element) => {
                ty.check_element(element, None)?;
                Ok(CqlType::list(self.resolve(ty.part(element))?, frozen))
            }
            TypeKind::Set(element) => {
                ty.check_element(element, Some("inside sets"))?;
                Ok(CqlType::set(self.resolve(ty.part(element))?, frozen))
            }
            TypeKind::Map(key, value) => {
                ty.check_element(value, None)?;
                ty.check_element(key, Some("as map keys"))?;
                Ok(CqlType::map(self.resolve(ty.part(key))?, self.resolve(ty.part(value))?, frozen))
            }
            TypeKind::Tuple(fields) => {
                let fields = fields.iter().map(|field| match self.resolve(ty.part(field))? {
                    CqlType::Counter => Err(Error::invalid("Counters are not allowed inside tuples")
                        .at(field.span)
                        .hint(LONE_COUNTERS)),
                    field => Ok(field),
                });
                Ok(CqlType::Tuple(fields.collect::<Result<Vec<_>>>()?.into()))
            }
            TypeKind::Vector(element, dimension) => {
                let element = Rc::new(self.resolve(ty.part(element))?);
                match u32::try_from(*dimension) {
                    Ok(dimension @ 1..) => {
                        let vector = CqlType::Vector { element, dimension };
                        limits::VECTOR.check(elements(&vector)).map(|()| vector)
                    }
                    _ => Err(Error::invalid(format!(
                        "vectors may only have positive dimensions; given {dimension}"
                    ))),
                }
            }
        }
        .map_err(|error| error.at(span))
    }

    fn user_type(&self, written: &QualifiedName, frozen: bool) -> Result<CqlType> {
        let (keyspace, name) = (self.keyspace, &written.name);
        if let Some(other) = written.keyspace.as_ref().filter(|other| other.text != keyspace) {
            return Err(Error::invalid(format!(
                "Statement on keyspace {keyspace} cannot refer to a user type in keyspace {other}; user types can \
                 only be used in the keyspace they are defined in"
            )));
        }
        let types = self.schema.keyspace(keyspace).map(|keyspace| &keyspace.types);
        if let Some(definition) = types.and_then(|types| types.get(&**name)) {
            return Ok(CqlType::User { definition: definition.clone(), frozen });
        }
        let error = Error::invalid(format!("Unknown type {keyspace}.{name}"));
        let natives = CqlType::NATIVE.map(|(name, _)| name);
        let known = types.into_iter().flat_map(|types| types.keys().map(String::as_str)).chain(natives);
        let foreign = FOREIGN_TYPES.iter().find(|(foreign, _)| *foreign == name.text).map(|(_, ours)| *ours);
        Err(match foreign.or_else(|| closest(name, known.chain(["varchar"]))) {
            Some(meant) => {
                let meant = crate::cql::quote_name(meant);
                error.hint(format!("Did you mean {meant}?")).fix(format!("Use {meant}"), name.span, meant)
            }
            None => {
                error.hint("It is not a built-in type, and no CREATE TYPE has defined it in this keyspace.")
            }
        })
    }
}

/// The Java class behind each native type, which CQL takes in single quotes.
const CLASSES: &str = "Ascii Long Bytes Boolean CounterColumn SimpleDate Decimal Double Duration Float \
    InetAddress Int32 Short UTF8 Time Timestamp TimeUUID Byte UUID Integer";
const CLASS_PACKAGE: &str = "org.apache.cassandra.db.marshal.";

/// A type as the server's Java code prints it, which some messages show.
pub fn class_name(ty: &CqlType) -> String {
    nested_class_name(ty, false)
}

/// Only the outermost frozen type is marked as such.
fn nested_class_name(ty: &CqlType, is_in_frozen: bool) -> String {
    let class_name = |part: &CqlType| nested_class_name(part, is_in_frozen || !ty.is_multi_cell());
    let (class, parts) = match ty {
        CqlType::List { element, .. } => ("List", class_name(element)),
        CqlType::Set { element, .. } => ("Set", class_name(element)),
        CqlType::Map { key, value, .. } => ("Map", format!("{},{}", class_name(key), class_name(value))),
        CqlType::Tuple(fields) => ("Tuple", fields.iter().map(class_name).collect::<Vec<_>>().join(",")),
        CqlType::Vector { element, dimension } => {
            ("Vector", format!("{} , {dimension}", class_name(element)))
        }
        CqlType::User { definition, .. } => {
            let fields = definition
                .fields
                .iter()
                .map(|(name, ty)| format!(",{}:{}", hex::encode(name), class_name(ty)));
            (
                "User",
                format!(
                    "{},{}{}",
                    definition.keyspace,
                    hex::encode(&definition.name),
                    fields.collect::<String>()
                ),
            )
        }
        native => {
            let class = CLASSES.split(' ').zip(CqlType::NATIVE).find(|(_, (_, ty))| ty == native);
            return format!("{CLASS_PACKAGE}{}Type", class.map_or("", |(class, _)| class));
        }
    };
    let name = format!("{CLASS_PACKAGE}{class}Type({parts})");
    let is_freezable = ty.is_collection() || matches!(ty, CqlType::User { .. });
    if is_freezable && !ty.is_multi_cell() && !is_in_frozen {
        format!("{CLASS_PACKAGE}FrozenType({name})")
    } else {
        name
    }
}

fn native_by_class(class: &str) -> Result<CqlType> {
    let name = class.strip_prefix(CLASS_PACKAGE).unwrap_or(class);
    let mut natives = CLASSES.split(' ').zip(CqlType::NATIVE);
    if let Some((_, (_, ty))) =
        natives.find(|(known, _)| name.trim_end_matches("()").strip_suffix("Type") == Some(known))
    {
        return Ok(ty);
    }
    let is_other_class = |own: &str| {
        own.ends_with("Composite") || matches!(own, "Date" | "Empty" | "LexicalUUID" | "LegacyTimeUUID")
    };
    if name.is_empty() || name.contains('(') || name.strip_suffix("Type").is_some_and(is_other_class) {
        return Err(Error::not_simulated(
            "Custom types are Java classes, which Ringlab does not simulate; use a CQL type.",
        ));
    }
    let package = if class.contains('.') { "" } else { CLASS_PACKAGE };
    let message =
        format!("Error setting type {class}: Unable to find abstract-type class '{package}{class}'");
    Err(Error::syntax(message).hint("The name of a type takes no quotes."))
}

impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = match &self.name.kind {
            TypeKind::Native(name) => return f.write_str(name),
            TypeKind::Custom(class) => return write!(f, "'{class}'"),
            TypeKind::Frozen(name) => return Written { name, frozen: true }.fmt(f),
            TypeKind::Vector(element, size) => return write!(f, "vector<{}, {size}>", self.part(element)),
            TypeKind::Tuple(fields) => {
                let fields: Vec<_> = fields.iter().map(|field| self.part(field).to_string()).collect();
                return write!(f, "tuple<{}>", fields.join(", "));
            }
            TypeKind::User(name) => name.to_string(),
            TypeKind::List(element) => format!("list<{}>", self.part(element)),
            TypeKind::Set(element) => format!("set<{}>", self.part(element)),
            TypeKind::Map(key, value) => format!("map<{}, {}>", self.part(key), self.part(value)),
        };
        if self.frozen { write!(f, "frozen<{plain}>") } else { f.write_str(&plain) }
    }
}

/// How many elements the largest vector in a type has, with those of the vectors inside it.
fn elements(ty: &CqlType) -> u64 {
    let inside = ty.inner_types().map(elements).max().unwrap_or(1);
    if let CqlType::Vector { dimension, .. } = ty {
        inside.saturating_mul((*dimension).into())
    } else {
        inside
    }
}

impl fmt::Display for TypeName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Written { name: self, frozen: false }.fmt(f)
    }
}
