//! User-defined types.
//!
//! A `CqlType` holds the definitions of the user types inside it. So `ALTER TYPE` rewrites every
//! type and column of the keyspace that uses the old definition.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::create_table::{first_repeat, offer_freezing};
use super::{Edit, IF_NOT_EXISTS_HINT, Outcome, Scope};
use crate::cql::ast::{Alteration, ColumnDefinition, Name, QualifiedName, TypeKind};
use crate::cql::{quote_name, tokens};
use crate::error::{Error, Result};
use crate::limits;
use crate::query::lookup::suggest;
use crate::schema::{Keyspace, Table};
use crate::types::{CqlType, UserType};

impl<'a> Edit<'_, 'a> {
    pub(super) fn create_type(
        &mut self,
        name: &QualifiedName,
        fields: &[ColumnDefinition],
    ) -> Result<Outcome> {
        let (keyspace, name) = (self.existing_home(name, "CREATE")?, &name.name);
        if keyspace.types.contains_key(&**name) {
            let error = Error::invalid(format!("A user type with name '{name}' already exists"));
            return self.unless_lenient(error.at(name.span).hint(IF_NOT_EXISTS_HINT));
        }
        if let Some(field) = first_repeat(&mut fields.iter().map(|field| &field.name)) {
            return Err(
                Error::invalid(format!("Duplicate field name '{field}' in type '{name}'")).at(field.span)
            );
        }
        fields.iter().try_for_each(check_field)?;
        let mut definition =
            UserType { keyspace: keyspace.name.clone(), name: name.to_string(), fields: Vec::new() };
        for field in fields {
            definition
                .fields
                .push((field.name.to_string(), self.schema.resolve_type(&field.ty, &keyspace.name)?));
        }
        self.commit(with_type(keyspace, definition)?)
    }

    pub(super) fn alter_type(&mut self, name: &QualifiedName, alteration: &Alteration) -> Result<Outcome> {
        let home = self.home(name, "ALTER", Scope::AllTables)?;
        let Some((keyspace, old)) = self.find_type(home, &name.name) else {
            return self
                .unless_lenient(self.no_type(format!("Type {home}.{} doesn't exist", name.name), name));
        };
        let mut definition = UserType::clone(old);
        match alteration {
            Alteration::Add { columns, lenient } => {
                columns
                    .iter()
                    .try_for_each(|field| self.add_field(keyspace, &mut definition, field, *lenient))?;
            }
            Alteration::Rename { pairs, lenient } => rename_fields(&mut definition, pairs, *lenient)?,
            _ => {
                return Err(Error::invalid("Altering field types is no longer supported").hint(
                    "SSTables hold the old values as they were written. Add a field of the new type.",
                ));
            }
        }
        self.commit(with_type(keyspace, definition)?)
    }

    pub(super) fn drop_type(&mut self, name: &QualifiedName) -> Result<Outcome> {
        let home = self.home(name, "DROP", Scope::AllTables)?;
        let label = format!("'{home}.{}'", name.name);
        let Some((keyspace, old)) = self.find_type(home, &name.name) else {
            return self.unless_lenient(self.no_type(format!("Type {label} doesn't exist"), name));
        };
        let types = keyspace.types.values().filter(|other| other.fields.iter().any(|(_, ty)| uses(ty, old)));
        let types: Vec<_> = types.map(|other| other.name.as_str()).collect();
        let tables =
            base_tables(keyspace).filter(|table| table.columns.iter().any(|column| uses(&column.ty, old)));
        let tables: Vec<_> = tables.map(|table| table.name.as_str()).collect();
        if let Some((kind, users)) =
            [("user types", types), ("tables", tables)].iter().find(|(_, users)| !users.is_empty())
        {
            let message =
                format!("Cannot drop user type {label} as it is still used by {kind} {}", users.join(", "));
            return Err(Error::invalid(message).at(name.span()).hint("Drop those first."));
        }
        let mut keyspace = Keyspace::clone(keyspace);
        keyspace.types.remove(&old.name);
        self.commit(keyspace)
    }

    fn find_type(&self, keyspace: &str, name: &Name) -> Option<(&'a Rc<Keyspace>, &'a Rc<UserType>)> {
        let keyspace = self.cx.schema.keyspace(keyspace)?;
        Some((keyspace, keyspace.types.get(&**name)?))
    }

    fn no_type(&self, message: String, name: &QualifiedName) -> Error {
        self.missing(message, name, "user types", |keyspace| {
            keyspace.types.keys().map(String::as_str).collect()
        })
    }

    fn add_field(
        &self,
        keyspace: &Keyspace,
        definition: &mut UserType,
        field: &ColumnDefinition,
        lenient: bool,
    ) -> Result<()> {
        let (name, owner) = (&field.name, label(definition));
        check_field(field)?;
        if definition.field_index(name).is_some() {
            let message =
                format!("Cannot add field {name} to type {owner}: a field with name {name} already exists");
            return if lenient { Ok(()) } else { Err(Error::invalid(message).at(name.span)) };
        }
        let ty = self.schema.resolve_type(&field.ty, &keyspace.name)?;
        let refuse = |why: &str| {
            let ty = qualified(&ty, keyspace);
            Error::invalid(format!("Cannot add new field {name} of type {ty} to user type {owner} as {why}"))
                .at(name.span)
        };
        if uses(&ty, definition) {
            return Err(refuse("it would create a circular reference"));
        }
        let views = keyspace.tables.values().filter(|table| table.view.is_some());
        let keyed = base_tables(keyspace)
            .chain(views)
            .filter(|table| table.partition_key().iter().any(|key| uses(&key.ty, definition)));
        let keyed = keyed.map(|table| table.to_string()).collect::<Vec<_>>().join(", ");
        if !keyed.is_empty() {
            return Err(refuse(&format!(
                "the type is being used in partition key by the following tables: {keyed}"
            ))
            .hint("The same key would get different bytes, so a different token and different replicas."));
        }
        definition.fields.push((name.to_string(), ty));
        Ok(())
    }
}

fn base_tables(keyspace: &Keyspace) -> impl Iterator<Item = &Rc<Table>> {
    let tables = keyspace.tables.values().filter(|table| table.view.is_none());
    BTreeMap::from_iter(tables.map(|table| (table.revision, table))).into_values()
}

fn label(definition: &UserType) -> String {
    format!("{}.{}", quote_name(&definition.keyspace), quote_name(&definition.name))
}

/// A type's name, with the keyspace before each user type in it.
fn qualified(ty: &CqlType, keyspace: &Keyspace) -> String {
    let (text, mut qualified) = (ty.to_string(), String::new());
    for token in tokens(&text).map(|token| token.text(&text)) {
        let name = token.trim_matches('"');
        if keyspace.types.contains_key(name) && CqlType::native(token).is_none() {
            qualified.extend([&keyspace.name, "."]);
        }
        qualified.extend([name, if token == "," { " " } else { "" }]);
    }
    qualified
}

fn uses(ty: &CqlType, used: &UserType) -> bool {
    ty.contains(&|part| matches!(part, CqlType::User { definition, .. } if definition.name == used.name))
}

fn check_field(field: &ColumnDefinition) -> Result<()> {
    match field.ty.kind {
        TypeKind::Native("counter") => {
            Err(Error::invalid("A user type cannot contain counters").at(field.ty.span))
        }
        TypeKind::User(_) => {
            let hint = "It is not a built-in type. A user type inside another is stored as one value, so it must be frozen.";
            Err(offer_freezing(
                Error::invalid("A user type cannot contain non-frozen UDTs").hint(hint),
                &field.ty,
            ))
        }
        _ => Ok(()),
    }
}

/// All the renames happen at once, so two fields can swap names.
fn rename_fields(definition: &mut UserType, pairs: &[(Name, Name)], lenient: bool) -> Result<()> {
    let old = definition.clone();
    for (from, to) in pairs {
        match old.field_index(from) {
            Some(index) => definition.fields[index].0 = to.to_string(),
            None if lenient => {}
            None => {
                let known: Vec<_> = old.fields.iter().map(|(name, _)| name.as_str()).collect();
                let error = Error::invalid(format!("Unkown field {from} in user type {}", label(&old)));
                return Err(suggest(error, from, "fields", &known));
            }
        }
    }
    let is_repeated = |to: &&Name| definition.fields.iter().filter(|(name, _)| *name == to.text).count() > 1;
    match pairs.iter().map(|(_, to)| to).find(is_repeated) {
        Some(name) => {
            Err(Error::invalid(format!("Duplicate field name {name} in type {}", old.keyspace)).at(name.span))
        }
        None => Ok(()),
    }
}

/// The keyspace with this definition in the place of any older one.
fn with_type(keyspace: &Keyspace, definition: UserType) -> Result<Keyspace> {
    let (mut keyspace, new) = (keyspace.clone(), Rc::new(definition));
    check_size(&CqlType::User { definition: new.clone(), frozen: true })?;
    if keyspace.types.insert(new.name.clone(), new.clone()).is_none() {
        return Ok(keyspace);
    }
    let update = |ty: &CqlType| {
        let ty = rewrite(ty, &|old, frozen| {
            (old.name == new.name).then(|| CqlType::User { definition: new.clone(), frozen })
        });
        check_size(&ty).map(|()| ty)
    };
    for other in keyspace.types.values_mut() {
        if let CqlType::User { definition, .. } =
            update(&CqlType::User { definition: other.clone(), frozen: true })?
        {
            *other = definition;
        }
    }
    for table in
        keyspace.tables.values_mut().filter(|table| table.columns.iter().any(|column| uses(&column.ty, &new)))
    {
        for column in &mut Rc::make_mut(table).columns {
            column.ty = update(&column.ty)?;
        }
    }
    Ok(keyspace)
}

/// Gives what stands for a user type, frozen or not, or `None` to keep it.
type Substitute<'s> = &'s dyn Fn(&UserType, bool) -> Option<CqlType>;

/// Replaces the user types in `ty`, innermost first.
pub(super) fn rewrite(ty: &CqlType, substitute: Substitute) -> CqlType {
    let part = |ty: &CqlType| rewrite(ty, substitute);
    match ty {
        CqlType::List { element, frozen } => CqlType::list(part(element), *frozen),
        CqlType::Set { element, frozen } => CqlType::set(part(element), *frozen),
        CqlType::Map { key, value, frozen } => CqlType::map(part(key), part(value), *frozen),
        CqlType::Tuple(fields) => CqlType::Tuple(fields.iter().map(part).collect()),
        CqlType::Vector { element, dimension } => {
            CqlType::Vector { element: part(element).into(), dimension: *dimension }
        }
        CqlType::User { definition, frozen } => {
            let mut definition = UserType::clone(definition);
            definition.fields.iter_mut().for_each(|(_, field)| *field = part(field));
            substitute(&definition, *frozen)
                .unwrap_or(CqlType::User { definition: definition.into(), frozen: *frozen })
        }
        native => native.clone(),
    }
}

pub(super) fn check_size(ty: &CqlType) -> Result<()> {
    let parts = std::cell::Cell::new(0);
    let too_many = |_: &CqlType| {
        parts.set(parts.get() + 1);
        parts.get() > limits::TYPE_PARTS.most
    };
    if ty.contains(&too_many) { Err(limits::TYPE_PARTS.error()) } else { Ok(()) }
}
