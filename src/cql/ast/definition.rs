//! Statements that change the schema.

use super::{Name, Ordering, QualifiedName, Relation, Selector, TypeName};
use crate::protocol::Span;

#[derive(Clone, Debug)]
pub struct Definition<'a> {
    /// `IF NOT EXISTS` after `CREATE`, or `IF EXISTS` after `ALTER` or `DROP`.
    pub lenient: bool,
    pub change: Change<'a>,
}

#[derive(Clone, Debug)]
pub enum Change<'a> {
    CreateKeyspace(Name<'a>, Vec<Property<'a>>),
    AlterKeyspace(Name<'a>, Vec<Property<'a>>),
    DropKeyspace(Name<'a>),
    CreateTable(CreateTable<'a>),
    AlterTable(QualifiedName<'a>, Alteration<'a>),
    DropTable(QualifiedName<'a>),
    CreateType(QualifiedName<'a>, Vec<ColumnDefinition<'a>>),
    AlterType(QualifiedName<'a>, Alteration<'a>),
    DropType(QualifiedName<'a>),
    CreateIndex(CreateIndex<'a>),
    DropIndex(QualifiedName<'a>),
    CreateView(CreateView<'a>),
    AlterView(QualifiedName<'a>, Vec<Property<'a>>),
    DropView(QualifiedName<'a>),
    DropFunction(DropFunction<'a>),
    /// With its table.
    DropTrigger(Name<'a>, QualifiedName<'a>),
}

#[derive(Clone, Debug)]
pub struct DropFunction<'a> {
    pub is_aggregate: bool,
    pub name: QualifiedName<'a>,
    pub arguments: Option<Vec<TypeName<'a>>>,
}

/// One `name = value` after `WITH`.
#[derive(Clone, Debug)]
pub struct Property<'a> {
    pub name: Name<'a>,
    pub value: PropertyValue<'a>,
    pub span: Span,
    /// What to delete to be rid of the property: itself, and a neighbouring `AND` or `WITH`.
    pub removal: Span,
}

#[derive(Clone, Debug)]
pub enum PropertyValue<'a> {
    Text(Text<'a>),
    Map(Vec<(Text<'a>, Text<'a>)>),
}

/// The text of a constant of any kind.
pub type Text<'a> = Name<'a>;

/// A column of a table, or a field of a user type.
#[derive(Clone, Debug)]
pub struct ColumnDefinition<'a> {
    pub name: Name<'a>,
    pub ty: TypeName<'a>,
    pub is_static: bool,
}

#[derive(Clone, Debug)]
pub struct PrimaryKey<'a> {
    pub partition: Vec<Name<'a>>,
    pub clustering: Vec<Name<'a>>,
    pub span: Span,
}

/// Everything after the `WITH` of a new table or view.
#[derive(Clone, Debug, Default)]
pub struct TableProperties<'a> {
    pub properties: Vec<Property<'a>>,
    pub clustering_order: Vec<Ordering<'a>>,
    pub compact_storage: bool,
}

#[derive(Clone, Debug)]
pub struct CreateTable<'a> {
    pub name: QualifiedName<'a>,
    pub columns: Vec<ColumnDefinition<'a>>,
    /// A valid table has exactly one.
    pub primary_keys: Vec<PrimaryKey<'a>>,
    pub with: TableProperties<'a>,
}

/// A change to a table or a user type. `lenient` is the inner `IF [NOT] EXISTS`.
#[derive(Clone, Debug)]
pub enum Alteration<'a> {
    Add {
        columns: Vec<ColumnDefinition<'a>>,
        lenient: bool,
    },
    Drop {
        columns: Vec<Name<'a>>,
        lenient: bool,
        timestamp: Option<i64>,
    },
    Rename {
        pairs: Vec<(Name<'a>, Name<'a>)>,
        lenient: bool,
    },
    /// `ALTER column TYPE type`, which Cassandra parses and refuses.
    Retype(Name<'a>),
    With(Vec<Property<'a>>),
    DropCompactStorage,
}

#[derive(Clone, Debug)]
pub struct CreateIndex<'a> {
    pub name: Option<Name<'a>>,
    pub table: QualifiedName<'a>,
    pub custom: bool,
    pub targets: Vec<(IndexTarget, Name<'a>)>,
    /// The class after `USING`.
    pub class: Option<Text<'a>>,
    pub properties: Vec<Property<'a>>,
}

/// Which part of a column an index covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexTarget {
    /// The bare name of a column.
    Simple,
    Values,
    Keys,
    Entries,
    Full,
}

impl IndexTarget {
    pub fn name(self) -> &'static str {
        match self {
            Self::Simple | Self::Values => "values",
            Self::Keys => "keys",
            Self::Entries => "entries",
            Self::Full => "full",
        }
    }
}

#[derive(Clone, Debug)]
pub struct CreateView<'a> {
    pub name: QualifiedName<'a>,
    /// Empty for `*`.
    pub selectors: Vec<Selector<'a>>,
    pub base: QualifiedName<'a>,
    pub relations: Vec<Relation<'a>>,
    pub has_markers: bool,
    pub primary_key: PrimaryKey<'a>,
    pub with: TableProperties<'a>,
}
