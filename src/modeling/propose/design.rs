//! From one query to the key of a table that answers it.
//!
//! What the query tests with `=` becomes the partition key. What it sorts by, or else takes a range
//! of, comes first in the clustering. The source table's own key follows, to keep its rows apart.

use std::rc::Rc;

use crate::cql::ast::{Name, Operator, Relation, Select, Target, Term, TermKind};
use crate::cql::{self, TokenKind, quote_name};
use crate::error::{Error, Result};
use crate::modeling::bind::member_type;
use crate::modeling::words::listed;
use crate::protocol::Span;
use crate::query::lookup;
use crate::schema::{Column, ColumnId, ColumnKind, Table};
use crate::types::CqlType;

/// Where a column of a copy gets its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feed {
    Column(ColumnId),
    /// Each key or each value of a collection, in a row of its own.
    Member {
        of: ColumnId,
        is_key: bool,
    },
    /// The same in every row.
    Bucket,
}

#[derive(Clone, PartialEq)]
pub struct KeyPart {
    pub name: String,
    pub ty: CqlType,
    pub feed: Feed,
    pub descending: bool,
}

/// A second table for the rows of `source`.
#[derive(Clone)]
pub struct Design {
    pub source: Rc<Table>,
    pub partition: Vec<KeyPart>,
    pub clustering: Vec<KeyPart>,
    /// The source's columns that its queries use.
    pub used: Vec<ColumnId>,
}

/// A query, less the name of its table.
pub struct Rewrite {
    pub head: String,
    pub tail: String,
    pub why: Vec<String>,
}

pub fn spanned(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

fn part_of(column: &Column) -> KeyPart {
    let ty = column.ty.freeze();
    KeyPart { name: column.name.clone(), ty, feed: Feed::Column(column.id), descending: column.descending }
}

pub fn part_names(parts: &[KeyPart]) -> Vec<String> {
    parts.iter().map(|part| quote_name(&part.name).into_owned()).collect()
}

pub fn design(select: &Select, text: &str, source: &Rc<Table>) -> Result<(Design, Rewrite)> {
    refuse_hopeless(select)?;
    let design =
        Design { source: source.clone(), partition: Vec::new(), clustering: Vec::new(), used: Vec::new() };
    let mut draft = Draft { design, text, relations: Vec::new(), why: Vec::new() };
    draft.partition(select)?;
    draft.clustering(select)?;
    draft.note_used(select);
    let tail = draft.tail(select);
    let head = text[..select.table.span().start as usize].to_owned();
    Ok((draft.design, Rewrite { head, tail, why: draft.why }))
}

fn refuse_hopeless(select: &Select) -> Result<()> {
    let refuse = |what: &str, hint: &str, span| {
        Err(Error::shell(format!("No table answers {what} from one partition")).hint(hint).at(span))
    };
    for Relation { target, operator, span, .. } in &select.relations {
        match (target, operator) {
            (Target::Token(_) | Target::CustomIndex(_), _) => {
                return refuse("this condition", "Ask for the rows by their columns.", *span);
            }
            (_, Operator::NotEqual | Operator::IsNot | Operator::Like) => {
                let hint = "A key finds equal values and ranges. Store the answer in a column, and test that with =.";
                return refuse(operator.symbol(), hint, *span);
            }
            _ => {}
        }
    }
    if let Some(nearest) = select.order_by.iter().find(|ordering| ordering.ann_of.is_some()) {
        return refuse("a vector search", "It needs a storage-attached index.", nearest.column.span);
    }
    if select.distinct || select.per_partition_limit.is_some() {
        let hint = "Both speak of the partitions of the table that is asked. Keep a table with one row for each result.";
        return refuse("DISTINCT or PER PARTITION LIMIT", hint, select.span);
    }
    Ok(())
}

struct Draft<'a> {
    design: Design,
    text: &'a str,
    /// The conditions of the rewritten query.
    relations: Vec<String>,
    why: Vec<String>,
}

impl Draft<'_> {
    fn has(&self, feed: Feed) -> bool {
        self.design.partition.iter().chain(&self.design.clustering).any(|part| part.feed == feed)
    }

    fn free_name(&self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            self.design.source.column(name).is_some()
                || self.design.partition.iter().any(|part| part.name == name)
        };
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
    }

    fn key_by(&mut self, part: KeyPart, value: &str) {
        self.relations.push(format!("{} = {value}", quote_name(&part.name)));
        self.design.partition.push(KeyPart { descending: false, ..part });
    }

    fn key_by_member(&mut self, name: &Name, is_key: bool, value: &Term) -> Result<()> {
        let source = self.design.source.clone();
        let column = lookup::column(&source, name)?;
        let ty = member_type(&column.ty, is_key).ok_or_else(|| {
            Error::invalid(format!("{name} is not a {}", if is_key { "map" } else { "collection" }))
                .at(name.span)
        })?;
        let name = match (&column.ty, name.strip_suffix("ies"), name.strip_suffix('s')) {
            (CqlType::Map { .. }, ..) => format!("{name}_{}", if is_key { "key" } else { "value" }),
            (_, Some(stem), _) if !stem.ends_with("mov") => format!("{stem}y"),
            (_, _, Some(stem)) if !stem.is_empty() && !stem.ends_with("se") => stem.to_owned(),
            _ => format!("{name}_item"),
        };
        let feed = Feed::Member { of: column.id, is_key };
        let part = KeyPart { name: self.free_name(&name), ty: ty.freeze(), feed, descending: false };
        self.key_by(part, spanned(self.text, value.span));
        Ok(())
    }

    fn partition(&mut self, select: &Select) -> Result<()> {
        let source = self.design.source.clone();
        let mut others = Vec::new();
        for relation in &select.relations {
            let is_first_member = self.design.unrolled().is_none();
            match (&relation.target, relation.operator) {
                (Target::Column(name), Operator::Equal) => {
                    let part = part_of(lookup::column(&source, name)?);
                    if self.has(part.feed) {
                        return Err(
                            Error::invalid(format!("{name} is tested with = twice")).at(relation.span)
                        );
                    }
                    self.key_by(part, spanned(self.text, relation.value.span));
                }
                (Target::Column(name), Operator::Contains | Operator::ContainsKey) if is_first_member => {
                    self.key_by_member(name, relation.operator == Operator::ContainsKey, &relation.value)?;
                }
                (Target::Element(name, key), Operator::Equal) if is_first_member => {
                    self.key_by_member(name, true, key)?;
                    self.key_by_member(name, false, &relation.value)?;
                }
                _ => others.push(relation),
            }
        }
        if self.design.partition.is_empty() {
            self.partition_without_equality(&mut others)?;
        } else {
            let key = listed(&part_names(&self.design.partition));
            self.why.push(format!("The query gives {key}, so that is the partition key."));
        }
        if let Some(collection) = self.design.unrolled() {
            self.why.push(format!("A row is copied once for each element of {}.", collection.name));
        }
        self.relations.extend(others.iter().map(|relation| spanned(self.text, relation.span).to_owned()));
        Ok(())
    }

    fn partition_without_equality(&mut self, others: &mut Vec<&Relation>) -> Result<()> {
        let source = self.design.source.clone();
        for (place, relation) in others.iter().enumerate() {
            if let (Target::Column(name), Operator::In, TermKind::Tuple(choices)) =
                (&relation.target, relation.operator, &relation.value.kind)
                && let Some(first) = choices.first()
            {
                self.key_by(part_of(lookup::column(&source, name)?), spanned(self.text, first.span));
                self.why.push(format!(
                    "{name} is the partition key. Send this query once for each value of the IN."
                ));
                others.remove(place);
                return Ok(());
            }
        }
        let name = self.free_name("bucket");
        self.why.push(format!(
            "The query gives no value to find a partition by, so every row goes to one partition, {name} 0. That suits \
             a small table only: for a large one make {name} the day or month, and read one at a time."
        ));
        self.key_by(KeyPart { name, ty: CqlType::Int, feed: Feed::Bucket, descending: false }, "0");
        Ok(())
    }

    fn sort_by(&mut self, name: &Name, descending: Option<bool>) -> Result<()> {
        let mut part = part_of(lookup::column(&self.design.source, name)?);
        part.descending = descending.unwrap_or(part.descending);
        if !self.has(part.feed) {
            self.design.clustering.push(part);
        }
        Ok(())
    }

    fn clustering(&mut self, select: &Select) -> Result<()> {
        let source = self.design.source.clone();
        let direction =
            |name: &Name| select.order_by.iter().find(|own| *own.column == **name).map(|own| own.descending);
        for group in &select.group_by {
            for column in mentioned(spanned(self.text, group.span), &source) {
                let name = Name { text: column.name.as_str().into(), span: group.span };
                self.sort_by(&name, direction(&name))?;
            }
        }
        select.order_by.iter().try_for_each(|own| self.sort_by(&own.column, Some(own.descending)))?;
        let reason = if self.design.clustering.is_empty() { "picks among" } else { "wants in order" };
        if self.design.clustering.is_empty() {
            let is_range = |own: &&Relation| own.operator.symbol().starts_with(['<', '>']);
            let lists =
                select.relations.iter().filter(|own| matches!(own.operator, Operator::In | Operator::Equal));
            for relation in lists.chain(select.relations.iter().find(is_range)) {
                match &relation.target {
                    Target::Column(name) => self.sort_by(name, None)?,
                    Target::Columns(names) => names.iter().try_for_each(|name| self.sort_by(name, None))?,
                    _ => {}
                }
            }
        }
        let sorted = self.design.clustering.len();
        if sorted > 0 {
            let columns = listed(&part_names(&self.design.clustering));
            self.why.push(format!("Rows are sorted by {columns}, which the query {reason}."));
        }
        let missing: Vec<_> =
            source.primary_key().iter().map(part_of).filter(|part| !self.has(part.feed)).collect();
        if !missing.is_empty() {
            self.why.push(format!(
                "The key ends in {}, or rows would overwrite each other.",
                listed(&part_names(&missing))
            ));
        }
        self.design.clustering.extend(missing);
        Ok(())
    }

    fn note_used(&mut self, select: &Select) {
        let source = self.design.source.clone();
        let selected = select.selectors.iter().map(|selector| spanned(self.text, selector.term.span));
        let texts = selected.chain(self.relations.iter().map(String::as_str));
        // A table of counters must keep at least one.
        self.design.used = if select.selectors.is_empty() || source.is_counter() {
            source.columns.iter().map(|column| column.id).collect()
        } else {
            texts.flat_map(|text| mentioned(text, &source)).map(|column| column.id).collect()
        };
    }

    /// All that follows the table's name, but for `ALLOW FILTERING`.
    fn tail(&self, select: &Select) -> String {
        let mut tail = format!(" WHERE {}", self.relations.join(" AND "));
        let is_free = |name: &str| self.design.partition.iter().all(|part| part.name != name);
        if !select.group_by.is_empty() {
            let groups = select
                .group_by
                .iter()
                .filter(|term| !matches!(&term.kind, TermKind::Column(name) if !is_free(name)));
            let mut all = part_names(&self.design.partition);
            all.extend(groups.map(|term| spanned(self.text, term.span).to_owned()));
            tail += &format!(" GROUP BY {}", all.join(", "));
        }
        let orders = select.order_by.iter().filter(|own| is_free(&own.column));
        let orders: Vec<_> = orders
            .map(|own| format!("{}{}", quote_name(&own.column), if own.descending { " DESC" } else { "" }))
            .collect();
        if !orders.is_empty() {
            tail += &format!(" ORDER BY {}", orders.join(", "));
        }
        tail.extend(select.limit.iter().map(|limit| format!(" LIMIT {}", spanned(self.text, limit.span))));
        tail
    }
}

/// The columns whose names stand in a piece of CQL.
fn mentioned<'t>(text: &str, table: &'t Table) -> Vec<&'t Column> {
    let column = |token: cql::Token| match token.kind {
        TokenKind::Word => table.column(&token.text(text).to_ascii_lowercase()),
        TokenKind::QuotedName => table.column(&cql::unquote(token.text(text))),
        _ => None,
    };
    cql::tokens(text).filter_map(column).collect()
}

impl Design {
    /// The collection that it has a row for each element of.
    pub fn unrolled(&self) -> Option<&Column> {
        self.partition.iter().find_map(|part| match part.feed {
            Feed::Member { of, .. } => self.source.column_by_id(of),
            _ => None,
        })
    }

    pub fn key(&self) -> impl Iterator<Item = &KeyPart> {
        self.partition.iter().chain(&self.clustering)
    }

    /// Its columns outside the key.
    pub fn others(&self) -> impl Iterator<Item = &Column> {
        let is_other = |id| self.used.contains(&id) && self.key().all(|part| part.feed != Feed::Column(id));
        self.source.columns.iter().filter(move |column| is_other(column.id))
    }

    pub fn definition(&self, name: &str) -> String {
        // A static column stays one only while each partition lies within one of the source's.
        let in_partition =
            |column: &Column| self.partition.iter().any(|part| part.feed == Feed::Column(column.id));
        let keeps_statics =
            !self.clustering.is_empty() && self.source.partition_key().iter().all(in_partition);
        let mut lines: Vec<_> =
            self.key().map(|part| format!("{} {}", quote_name(&part.name), part.ty)).collect();
        lines.extend(self.others().map(|column| {
            let is_static = keeps_statics && column.kind == ColumnKind::Static;
            format!("{} {}{}", quote_name(&column.name), column.ty, if is_static { " STATIC" } else { "" })
        }));
        let mut key = vec![format!("({})", part_names(&self.partition).join(", "))];
        key.extend(part_names(&self.clustering));
        lines.push(format!("PRIMARY KEY ({})", key.join(", ")));

        let mut options = Vec::new();
        if self.clustering.iter().any(|part| part.descending) {
            let order = |part: &KeyPart| {
                format!("{} {}", quote_name(&part.name), if part.descending { "DESC" } else { "ASC" })
            };
            let order: Vec<_> = self.clustering.iter().map(order).collect();
            options.push(format!("CLUSTERING ORDER BY ({})", order.join(", ")));
        }
        let ttl = self.source.options.default_time_to_live;
        options.extend((ttl > 0).then(|| format!("default_time_to_live = {ttl}")));
        let with =
            if options.is_empty() { String::new() } else { format!(" WITH {}", options.join(" AND ")) };
        format!("CREATE TABLE {name} (\n  {}\n){with};", lines.join(",\n  "))
    }
}
