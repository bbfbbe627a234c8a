//! Materialized views: a second table that the replicas of the first keep in step with it.

use std::rc::Rc;

use super::create_table::{
    already_exists, check_key_type, check_name, check_order_has_no_repeat, key_columns, repeated_key_column,
    unknown_key_column,
};
use super::properties::Properties;
use super::{Edit, Outcome, options, table_names};
use crate::cql::ast::{CreateView, Operator, Property, QualifiedName, Relation, Target, TermKind};
use crate::cql::{quote_name, tokens};
use crate::error::{Error, Result};
use crate::query::java::columns_in_order;
use crate::query::{compact, lookup, views};
use crate::schema::{Column, ColumnKind, Keyspace, Predicate, Table, View, class_name};

pub(super) const UNDELIVERED: &str = "since this value is used to TTL undelivered updates. Setting gc_grace_seconds \
    too low might cause undelivered updates to expire before being replayed.";
const SHARED_EXPIRY: &str = "Data in a materialized view always expire at the same time than the corresponding data \
    in the parent table.";
const EXPERIMENTAL: &str = "Materialized views are experimental and are not recommended for production use.";

impl<'a> Edit<'_, 'a> {
    pub(super) fn create_view(&mut self, create: &CreateView) -> Result<Outcome> {
        let name = &create.name.name;
        let (keyspace, base) = self.base_of(create)?;
        match keyspace.tables.get(&**name) {
            Some(other) if other.view.is_none() => {
                let message = format!(
                    "Cannot create materialized view '{name}' - a table with the same name already exists"
                );
                return Err(Error::invalid(message).at(name.span));
            }
            Some(_) if !self.lenient => return Err(already_exists(keyspace, name)),
            Some(_) => {
                self.cx.warnings.push(EXPERIMENTAL.to_owned());
                return Ok(Outcome::Unchanged);
            }
            None => check_base(base, name).map_err(|error| error.at(create.base.span()))?,
        }
        let selected = selected_columns(create, base)?;
        let properties = Properties(&create.with.properties);
        let mut view = self.new_table(keyspace, name, properties)?;
        add_columns(&mut view, create, &selected)?;
        check_key(create, base, &view)?;
        check_relations(&create.relations, name)?;
        let filter = views::filter(&create.relations, base, self.cx)?;
        check_filter(create, base, &view, &filter)?;
        view.options = options::create(properties)?;
        if view.options.default_time_to_live > 0 {
            return Err(Error::invalid(format!(
                "Cannot set default_time_to_live for a materialized view. {SHARED_EXPIRY}"
            )));
        }
        check_name(&view, name)?;
        let where_clause =
            create.relations.iter().map(views::relation_text).collect::<Vec<_>>().join(" AND ");
        let (base_name, all_columns) = (base.name.clone(), create.selectors.is_empty());
        view.view = Some(View { base: base.id, base_name, all_columns, where_clause, filter });
        self.cx.warnings.push(EXPERIMENTAL.to_owned());
        let note = "A stock Cassandra 5.0 refuses this: materialized_views_enabled is false there, and true in Ringlab.";
        self.cx.notes.push(note.to_owned());
        let mut keyspace = Keyspace::clone(keyspace);
        keyspace.put_table(view);
        self.commit(with_views_marked(keyspace))
    }

    pub(super) fn alter_view(&mut self, name: &QualifiedName, properties: &[Property]) -> Result<Outcome> {
        let (keyspace, old) = match self.find_view(name)? {
            Ok(found) => found,
            Err(missing) => return self.unless_lenient(missing),
        };
        let (mut view, properties) = (Table::clone(old), Properties(properties));
        options::alter(properties, &mut view.options)?;
        if view.options.gc_grace_seconds == 0 {
            return Err(Error::invalid(format!(
                "Cannot alter gc_grace_seconds of a materialized view to 0, {UNDELIVERED}"
            )));
        }
        if view.options.default_time_to_live > 0 {
            return Err(Error::invalid(format!(
                "Forbidden default_time_to_live detected for a materialized view. {SHARED_EXPIRY} default_time_to_live \
                 must be set to zero, see CASSANDRA-12868 for more information"
            )));
        }
        self.commit_table(keyspace, view)
    }

    pub(super) fn drop_view(&mut self, name: &QualifiedName) -> Result<Outcome> {
        let mut keyspace = match self.find_view(name)? {
            Ok((keyspace, _)) => Keyspace::clone(keyspace),
            Err(missing) => return self.unless_lenient(missing),
        };
        keyspace.tables.remove(&*name.name);
        self.commit(with_views_marked(keyspace))
    }

    /// The inner error is the one that `IF EXISTS` forgives.
    fn find_view(&self, name: &QualifiedName) -> Result<Result<(&'a Rc<Keyspace>, &'a Rc<Table>)>> {
        let home = self.home_of_part(name)?;
        Ok(self.find_table(home, &name.name).filter(|(_, table)| table.view.is_some()).ok_or_else(|| {
            let message = format!("Materialized view '{home}.{}' doesn't exist", name.name);
            self.missing(message, name, "materialized views", |keyspace| {
                keyspace
                    .tables
                    .values()
                    .filter(|table| table.view.is_some())
                    .map(|view| view.name.as_str())
                    .collect()
            })
        }))
    }

    fn base_of(&self, create: &CreateView) -> Result<(&'a Rc<Keyspace>, &'a Rc<Table>)> {
        if create.with.compact_storage {
            return Err(Error::syntax("COMPACT STORAGE tables are not allowed starting with version 4.0"));
        }
        check_order_has_no_repeat(&create.with.clustering_order, &format!("view '{}'", create.name))?;
        let home = self.cx.keyspace_of(&create.name)?;
        if create.base.keyspace.as_deref().is_some_and(|other| other != home) {
            let error =
                Error::invalid("Cannot create a materialized view on a table in a different keyspace");
            return Err(error.at(create.base.span()));
        }
        if create.has_markers {
            return Err(Error::invalid(
                "Bind variables are not allowed in CREATE MATERIALIZED VIEW statements",
            ));
        }
        if !self.cx.settings.materialized_views_enabled {
            return Err(Error::invalid("Materialized views are disabled. Enable in cassandra.yaml to use.")
                .hint("To switch them on: sim set materialized_views_enabled true"));
        }
        let base = QualifiedName { keyspace: create.name.keyspace.clone(), name: create.base.name.clone() };
        let keyspace = self.existing_home(&base, "ALTER")?;
        match keyspace.tables.get(&*base.name).filter(|table| table.view.is_none()) {
            Some(table) => Ok((keyspace, table)),
            None => Err(self.missing(
                format!("Base table '{}' doesn't exist", base.name),
                &base,
                "tables",
                table_names,
            )),
        }
    }
}

fn with_views_marked(mut keyspace: Keyspace) -> Keyspace {
    let bases: Vec<_> =
        keyspace.tables.values().filter_map(|table| Some(table.view.as_ref()?.base)).collect();
    for table in keyspace.tables.values_mut().filter(|table| table.has_views != bases.contains(&table.id)) {
        Rc::make_mut(table).has_views ^= true;
    }
    keyspace
}

fn check_base(base: &Table, view: &str) -> Result<()> {
    if base.is_counter() {
        return Err(Error::invalid("Materialized views are not supported on counter tables"));
    }
    if base.options.gc_grace_seconds == 0 {
        let base = &base.name;
        return Err(Error::invalid(format!(
            "Cannot create materialized view '{view}' for base table '{base}' with gc_grace_seconds of 0, {UNDELIVERED}"
        )));
    }
    Ok(())
}

fn selected_columns<'t>(create: &CreateView, base: &'t Table) -> Result<Vec<&'t Column>> {
    const COPIES: &str = "A view holds copies of the base table's columns, under the same names.";
    let mut named = Vec::new();
    for selector in &create.selectors {
        let refuse = |rule: &str| {
            let message = format!(
                "{rule} when defining a materialized view (got {})",
                crate::query::term::text(&selector.term)
            );
            Err(Error::invalid(message).at(selector.term.span).hint(COPIES))
        };
        match (&selector.term.kind, &selector.alias) {
            (_, Some(_)) => return refuse("Cannot use aliases"),
            (TermKind::Column(name), None) => named.push(lookup::column(base, name)?.id),
            _ => return refuse("Can only select columns by name"),
        }
    }
    let selected: Vec<_> =
        base.columns.iter().filter(|column| named.is_empty() || named.contains(&column.id)).collect();
    let statics = selected.iter().filter(|column| compact::stored_kind(column, base) == ColumnKind::Static);
    match columns_in_order(statics, |column| &column.name).first() {
        Some(column) => {
            let message = format!(
                "Cannot include static column '{}' in materialized view '{}'",
                column.name, create.name.name
            );
            Err(Error::invalid(message)
                .hint("It belongs to a whole partition of the base. List the other columns after SELECT."))
        }
        None => Ok(selected),
    }
}

fn add_columns(view: &mut Table, create: &CreateView, selected: &[&Column]) -> Result<()> {
    let (key, order) = (&create.primary_key, &create.with.clustering_order);
    let owner = format!("materialized view '{}'", view.name);
    for (name, kind) in key_columns(key) {
        let Some(column) = selected.iter().find(|column| column.name == name.text) else {
            return Err(
                unknown_key_column(name, &owner).hint("Each column of the view's key must also be selected.")
            );
        };
        if view.column(name).is_some() {
            return Err(repeated_key_column(name, &owner));
        }
        check_key_type(name, &column.ty, &format!("'{}'", class_name(&column.ty)))?;
        let asked = order.iter().find(|order| order.column.text == name.text).map(|order| order.descending);
        let descending = kind == ColumnKind::Clustering && asked.unwrap_or(column.descending);
        view.add_column(name, column.ty.clone(), kind, descending);
    }
    if let Some(first) = order.first()
        && !order.iter().map(|order| &order.column.text).eq(key.clustering.iter().map(|name| &name.text))
    {
        return Err(Error::invalid(
            "Clustering key columns must exactly match columns in CLUSTERING ORDER BY directive",
        )
        .at(first.column.span)
        .hint("For a view, list every clustering column, in the order of its PRIMARY KEY."));
    }
    for column in selected {
        if view.column(&column.name).is_none() {
            view.add_column(&column.name, column.ty.clone(), ColumnKind::Regular, false);
        }
    }
    Ok(())
}

fn names<'c>(columns: impl Iterator<Item = &'c Column>) -> Vec<&'c str> {
    columns.map(|column| column.name.as_str()).collect()
}

/// The names in the order in which Cassandra's messages list them.
fn hashed_names<'c>(columns: impl Iterator<Item = &'c Column>) -> Vec<&'c str> {
    columns_in_order(names(columns), |name| name)
}

fn is_in_key(table: &Table, column: &Column) -> bool {
    table.column(&column.name).is_some_and(Column::is_primary_key)
}

/// A view's key is the base's key in any order, and at most one more column.
fn check_key(create: &CreateView, base: &Table, view: &Table) -> Result<()> {
    let mut missing = names(base.primary_key().iter().filter(|column| !is_in_key(view, column)));
    missing.extend(compact::is_static(base).then_some(compact::HIDDEN_CLUSTERING));
    let missing = missing.join(", ");
    if !missing.is_empty() {
        let (view, base) = (&view.name, &base.name);
        let message = format!(
            "Cannot create materialized view '{view}' without primary key columns {missing} from base table '{base}'"
        );
        return Err(Error::invalid(message)
            .at(create.primary_key.span)
            .hint("Each row of the view must come from exactly one row of the base, so its key includes the base's."));
    }
    let added = hashed_names(
        base.columns.iter().filter(|column| !column.is_primary_key() && is_in_key(view, column)),
    );
    if added.len() > 1 {
        let message = format!(
            "Cannot include more than one non-primary key column in materialized view primary key (got {})",
            added.join(", ")
        );
        return Err(Error::invalid(message).at(create.primary_key.span).hint(
            "A view's row has one timestamp for its key, so it cannot follow two columns that change apart.",
        ));
    }
    Ok(())
}

fn check_relations(relations: &[Relation], view: &str) -> Result<()> {
    for relation in relations {
        let message = match relation.target {
            Target::Token(_) => "Cannot use token relation when defining a materialized view".to_owned(),
            Target::CustomIndex(_) => {
                format!("WHERE clause for materialized view '{view}' cannot contain custom index expressions")
            }
            _ => continue,
        };
        return Err(Error::invalid(message).at(relation.span));
    }
    Ok(())
}

fn check_filter(create: &CreateView, base: &Table, view: &Table, filter: &[Predicate]) -> Result<()> {
    let tests = |column: &Column| {
        filter.iter().filter(|predicate| predicate.columns.contains(&column.id)).collect::<Vec<_>>()
    };
    let loose = hashed_names(
        base.columns.iter().filter(|column| is_in_key(view, column) && tests(column).is_empty()),
    );
    if !loose.is_empty() {
        let message = format!(
            "Primary key columns {} must be restricted with 'IS NOT NULL' or otherwise",
            loose.join(", ")
        );
        let added: Vec<_> = loose.iter().map(|name| format!("{} IS NOT NULL", quote_name(name))).collect();
        let key = create.primary_key.span;
        let clause = format!("{} {} ", if filter.is_empty() { "WHERE" } else { "AND" }, added.join(" AND "));
        return Err(Error::invalid(message)
            .at(key)
            .hint("A key cannot be null, so the view must say that it leaves out such rows.")
            .fix("Add IS NOT NULL", crate::protocol::Span { end: key.start, ..key }, clause));
    }
    let is_filtered =
        |column: &&Column| tests(column).iter().any(|predicate| predicate.operator != Operator::IsNot);
    let filtered =
        names(base.columns.iter().filter(|column| !column.is_primary_key()).filter(is_filtered)).join(",");
    if !filtered.is_empty() {
        let message = format!(
            "Non-primary key columns can only be restricted with 'IS NOT NULL' (got: {filtered} restricted illegally)"
        );
        return Err(Error::invalid(message)
            .hint("A view can filter only on the base table's primary key, which never changes."));
    }
    Ok(())
}

/// Keeps the text of a view's `WHERE` clause in step with a renamed column.
pub(super) fn rename_in_filter(table: &mut Table, from: &str, to: &str) {
    let Some(View { where_clause, .. }) = &mut table.view else { return };
    let (from, text) = (quote_name(from), where_clause.clone());
    let is_column = |end: usize| !text[end..].starts_with(['(', '.', ':']);
    let found: Vec<_> =
        tokens(&text).filter(|token| token.text(&text) == from && is_column(token.end())).collect();
    for token in found.into_iter().rev() {
        where_clause.replace_range(token.start()..token.end(), &quote_name(to));
    }
}
