//! Functions whose signature follows from their arguments, such as `max` and `map_keys`.

use super::{Action, Aggregate, Function};
use crate::error::{Error, Result};
use crate::ring::Partitioner;
use crate::schema::Table;
use crate::types::CqlType;

#[derive(Clone, Copy)]
pub struct Generic(pub Action);

/// What is known of an argument before the function is.
pub struct Argument {
    pub text: String,
    pub ty: Option<CqlType>,
    /// The number of elements, if it is written as `[..]`.
    pub length: Option<usize>,
    /// In a descending column, Cassandra does not recognise a collection or a vector.
    pub descending: bool,
}

/// What a function asks of its argument: its name in a signature, its name in a refusal, the test.
type Requirement = (&'static str, &'static str, fn(&CqlType) -> bool);

impl Generic {
    /// `receiver` is the type that the result must have. A select clause has none.
    pub fn instantiate(
        self,
        name: &str,
        arguments: &[Argument],
        receiver: Option<&CqlType>,
        table: &Table,
        partitioner: Partitioner,
    ) -> Result<Function> {
        let (parameters, returns) = match self.0 {
            Action::Token => (
                table.partition_key().iter().map(|column| column.ty.clone()).collect(),
                partitioner.token_type(),
            ),
            Action::Similarity(_) => {
                (vec![vector_type(name, arguments, receiver.is_none())?; 2], CqlType::Float)
            }
            _ => {
                let parameter = self.parameter(name, arguments)?;
                if self.0 == Action::ToJson {
                    parameter.check_json_size()?;
                }
                let returns = self.returns(&parameter).or(receiver.cloned()).ok_or_else(|| {
                    Error::invalid(format!(
                        "{name}() cannot be used in the selection clause of a SELECT statement"
                    ))
                })?;
                (vec![parameter], returns)
            }
        };
        Ok(Function { name: name.to_owned(), parameters, returns, action: self.0 })
    }

    fn requirement(self) -> Requirement {
        fn is_sequence(ty: &CqlType) -> bool {
            matches!(ty, CqlType::Set { .. } | CqlType::List { .. })
        }
        match self.0 {
            Action::FromJson => ("text", "an argument of type text", CqlType::is_string),
            Action::MapKeys | Action::MapValues => {
                ("map", "a map argument", |ty| matches!(ty, CqlType::Map { .. }))
            }
            Action::Fold(Aggregate::Count) => ("collection", "a collection argument", CqlType::is_collection),
            Action::Fold(Aggregate::Min | Aggregate::Max) => {
                ("numeric_set_or_list", "a set or list argument", is_sequence)
            }
            Action::Fold(_) => ("numeric_set_or_list", "a numeric set/list argument", |ty| {
                is_sequence(ty) && ty.part_type(0).is_some_and(CqlType::is_number)
            }),
            _ => ("any", "", |_| true),
        }
    }

    fn parameter(self, name: &str, arguments: &[Argument]) -> Result<CqlType> {
        let (signature, wanted, test) = self.requirement();
        let [argument] = arguments else { return Err(wrong_count(name, signature)) };
        let fixed = (self.0 == Action::FromJson).then_some(&CqlType::Text);
        let ty = argument.ty.as_ref().or(fixed).ok_or_else(|| unknown_type(name, signature, argument))?;
        if !test(ty) || argument.descending && ty.is_collection() && signature != "any" {
            return Err(wrong_type(name, wanted, argument, ty));
        }
        Ok(fixed.unwrap_or(ty).clone())
    }

    fn returns(self, parameter: &CqlType) -> Option<CqlType> {
        let part = |index| parameter.part_type(index).cloned();
        match self.0 {
            Action::FromJson => None,
            Action::ToJson => Some(CqlType::Text),
            Action::MapKeys => Some(CqlType::set(part(0)?, true)),
            Action::MapValues => Some(CqlType::list(part(1)?, true)),
            Action::Fold(Aggregate::Count) => Some(CqlType::Int),
            Action::Fold(_) => part(0),
            _ => Some(parameter.clone()),
        }
    }
}

/// The type that both arguments of a similarity share.
fn vector_type(name: &str, arguments: &[Argument], selecting: bool) -> Result<CqlType> {
    const SIGNATURE: &str = "vector<float, n>, vector<float, n>";
    const WANTED: &str = "a float vector argument";
    if arguments.len() != 2 {
        return Err(wrong_count(name, SIGNATURE));
    }
    let mut dimensions = Vec::new();
    for argument in arguments {
        match (&argument.ty, argument.length) {
            (_, Some(_)) if !selecting => {
                return Err(wrong_type(name, WANTED, argument, &CqlType::Float));
            }
            (_, Some(0)) => return Err(Error::invalid("vectors may only have positive dimensions; given 0")),
            (_, Some(length)) => dimensions.push(length as u32),
            (Some(CqlType::Vector { element, dimension }), _)
                if **element == CqlType::Float && !argument.descending =>
            {
                dimensions.push(*dimension);
            }
            (Some(ty), _) => return Err(wrong_type(name, WANTED, argument, ty)),
            (None, None) => {}
        }
    }
    match dimensions[..] {
        [] => Err(unknown_type(name, SIGNATURE, &arguments[0])),
        [a, b] if a != b => Err(Error::invalid("All arguments must have the same vector dimensions")),
        [dimension, ..] => Ok(CqlType::Vector { element: CqlType::Float.into(), dimension }),
    }
}

fn wrong_count(name: &str, signature: &str) -> Error {
    Error::invalid(format!("Invalid number of arguments for function system.{name}({signature})"))
}

fn unknown_type(name: &str, signature: &str, argument: &Argument) -> Error {
    Error::invalid(format!(
        "Cannot infer type of argument {} in call to function system.{name}({signature}): \
         use type casts to disambiguate",
        argument.text
    ))
    .hint("Put the type in parentheses before the value, as in (list<int>)[1, 2].")
}

fn wrong_type(name: &str, wanted: &str, argument: &Argument, ty: &CqlType) -> Error {
    Error::invalid(format!(
        "Function system.{name} requires {wanted}, but found argument {} of type {ty}",
        argument.text
    ))
    .hint(match argument.descending {
        true => "Cassandra does not look inside a column that is sorted DESC.".to_owned(),
        false => format!("{name} takes only {wanted}."),
    })
}
