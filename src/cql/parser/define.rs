//! `CREATE`, `ALTER` and `DROP`, and the statements that are not simulated.

use super::{Expected, Parser, Role};
use crate::cql::ast::{
    Alteration, Change, ColumnDefinition, CreateIndex, CreateTable, CreateView, Definition, DropFunction,
    IndexTarget, Name, PrimaryKey,
};
use crate::cql::lexer::Kind;
use crate::cql::words;
use crate::error::{Error, Result};

const FUNCTIONS: &str = "User-defined functions and aggregates run Java, which Ringlab does not simulate; \
    the built-in ones all work, and a stock Cassandra 5.0 has user-defined ones switched off too.";
const TRIGGERS: &str = "Triggers are Java classes installed on each node, which Ringlab does not simulate; \
    use a logged batch or a materialized view to keep a second table in step.";
const ROLES: &str = "Ringlab does not simulate roles, users or permissions; as on a stock Cassandra, \
    nobody logs in and every statement is allowed.";
const MASKING: &str = "Ringlab does not simulate masked columns, which hide values from some roles; \
    a stock Cassandra 5.0 has them switched off too.";

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Create,
    Alter,
    Drop,
}

#[derive(Clone, Copy)]
enum Object {
    Keyspace,
    Table,
    Type,
    View,
    Index { custom: bool },
}

impl<'a> Parser<'a> {
    pub(super) fn definition(&mut self) -> Result<Definition<'a>> {
        let verb = match () {
            () if self.accept("create") => Verb::Create,
            () if self.accept("alter") => Verb::Alter,
            () if self.accept("drop") => Verb::Drop,
            () => return Err(self.other_statement()),
        };
        if verb == Verb::Drop && words::find("function aggregate trigger", self.source()).is_some() {
            return self.drop_java_code();
        }
        let object = self.object(verb)?;
        let lenient = self.phrase(if verb == Verb::Create { "if not exists" } else { "if exists" })?;
        let change = match verb {
            Verb::Create => self.create(object),
            Verb::Alter => self.alter(object),
            Verb::Drop => self.drop(object),
        }?;
        Ok(Definition { lenient, change })
    }

    fn other_statement(&mut self) -> Error {
        const LISTED: &str = "roles users all create alter drop select modify authorize describe execute \
            unmask select_masked";
        let second = self.after(self.token).text(self.text);
        let is_about_roles = self.at_word("grant")
            || self.at_word("revoke")
            || self.at_word("list") && words::find(LISTED, second).is_some()
            || self.at_word("add") && second.eq_ignore_ascii_case("identity");
        if is_about_roles { self.not_simulated(ROLES) } else { self.unexpected() }
    }

    fn not_simulated(&self, message: &str) -> Error {
        Error::not_simulated(message).at(self.token.span)
    }

    fn object(&mut self, verb: Verb) -> Result<Object> {
        let is_any = |list| words::find(list, self.source()).is_some();
        let replaces = verb == Verb::Create && self.at_word("or");
        let is_function =
            is_any("function aggregate") || replaces && self.after(self.token).is_word(self.text, "replace");
        let (is_role, is_trigger) = (is_any("role user identity"), self.at_word("trigger"));
        Ok(match () {
            () if self.accept_table() => Object::Table,
            () if self.accept("keyspace") => Object::Keyspace,
            () if self.accept("type") => Object::Type,
            () if self.phrase("materialized view")? => Object::View,
            () if is_role => return Err(self.not_simulated(ROLES)),
            () if verb == Verb::Alter => return Err(self.unexpected()),
            () if self.accept("index") => Object::Index { custom: false },
            () if verb == Verb::Create && self.phrase("custom index")? => Object::Index { custom: true },
            () if is_function => return Err(self.not_simulated(FUNCTIONS)),
            () if is_trigger => return Err(self.not_simulated(TRIGGERS)),
            () => return Err(self.unexpected()),
        })
    }

    fn create(&mut self, object: Object) -> Result<Change<'a>> {
        Ok(match object {
            Object::Keyspace => {
                Change::CreateKeyspace(self.name(Role::New)?, self.properties(Role::KeyspaceOption)?)
            }
            Object::Table => Change::CreateTable(self.create_table()?),
            Object::Type => {
                let (name, mut fields) = (self.user_type_name(Role::New)?, Vec::new());
                self.definitions(&mut |this| this.field().map(|field| fields.push(field)))?;
                Change::CreateType(name, fields)
            }
            Object::View => Change::CreateView(self.create_view()?),
            Object::Index { custom } => Change::CreateIndex(self.create_index(custom)?),
        })
    }

    fn alter(&mut self, object: Object) -> Result<Change<'a>> {
        Ok(match object {
            Object::Keyspace => {
                Change::AlterKeyspace(self.name(Role::Keyspace)?, self.properties(Role::KeyspaceOption)?)
            }
            Object::Table => Change::AlterTable(self.qualified_name(Role::Table)?, self.table_alteration()?),
            Object::Type => Change::AlterType(self.user_type_name(Role::UserType)?, self.type_alteration()?),
            _ => Change::AlterView(self.qualified_name(Role::View)?, self.properties(Role::TableOption)?),
        })
    }

    fn drop(&mut self, object: Object) -> Result<Change<'a>> {
        Ok(match object {
            Object::Keyspace => Change::DropKeyspace(self.name(Role::Keyspace)?),
            Object::Table => Change::DropTable(self.qualified_name(Role::Table)?),
            Object::Type => Change::DropType(self.user_type_name(Role::UserType)?),
            Object::View => Change::DropView(self.qualified_name(Role::View)?),
            Object::Index { .. } => Change::DropIndex(self.qualified_name(Role::Index)?),
        })
    }

    fn drop_java_code(&mut self) -> Result<Definition<'a>> {
        let (is_trigger, is_aggregate) = (self.at_word("trigger"), self.at_word("aggregate"));
        self.advance();
        let lenient = self.phrase("if exists")?;
        if is_trigger {
            let name = self.name(Role::New)?;
            self.keyword("on")?;
            return Ok(Definition {
                lenient,
                change: Change::DropTrigger(name, self.qualified_name(Role::Table)?),
            });
        }
        let name = self.function_name()?;
        let mut arguments = None;
        if self.eat("(") {
            arguments = Some(if self.at(")") { Vec::new() } else { self.list(Self::type_name)? });
            self.symbol(")")?;
        }
        Ok(Definition {
            lenient,
            change: Change::DropFunction(DropFunction { is_aggregate, name, arguments }),
        })
    }

    /// A list in parentheses. CQL allows spare commas anywhere after its first item.
    fn definitions(&mut self, item: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.symbol("(")?;
        item(self)?;
        while self.eat(",") {
            if !self.at(",") && !self.at(")") {
                item(self)?;
            }
        }
        self.symbol(")")
    }

    fn field(&mut self) -> Result<ColumnDefinition<'a>> {
        Ok(ColumnDefinition { name: self.name(Role::New)?, ty: self.type_name()?, is_static: false })
    }

    fn column_definition(&mut self) -> Result<ColumnDefinition<'a>> {
        let mut column = self.field()?;
        column.is_static = self.accept("static");
        if self.at_word("masked") { Err(self.not_simulated(MASKING)) } else { Ok(column) }
    }

    fn create_table(&mut self) -> Result<CreateTable<'a>> {
        let name = self.qualified_name(Role::New)?;
        let (mut columns, mut primary_keys) = (Vec::new(), Vec::new());
        self.definitions(&mut |this| {
            let start = this.start();
            if this.phrase("primary key")? {
                primary_keys.push(this.primary_key(start)?);
                return Ok(());
            }
            let column = this.column_definition()?;
            let start = this.start();
            if this.phrase("primary key")? {
                let (partition, span) = (vec![column.name.clone()], this.span_from(start));
                primary_keys.push(PrimaryKey { partition, clustering: Vec::new(), span });
            }
            columns.push(column);
            Ok(())
        })?;
        Ok(CreateTable {
            name,
            columns,
            primary_keys,
            with: self.optional_properties(Role::TableOption, true)?,
        })
    }

    fn primary_key(&mut self, start: u32) -> Result<PrimaryKey<'a>> {
        self.symbol("(")?;
        let partition = if self.at("(") { self.columns_in_parentheses()? } else { vec![self.column()?] };
        let clustering = if self.eat(",") { self.list(Self::column)? } else { Vec::new() };
        self.symbol(")")?;
        Ok(PrimaryKey { partition, clustering, span: self.span_from(start) })
    }

    fn create_view(&mut self) -> Result<CreateView<'a>> {
        let name = self.qualified_name(Role::New)?;
        self.require_phrase("as select")?;
        let selectors = self.selectors()?;
        self.keyword("from")?;
        let base = self.qualified_name(Role::Table)?;
        let relations = if self.accept("where") { self.relations()? } else { Vec::new() };
        let start = self.start();
        self.require_phrase("primary key")?;
        let primary_key = self.primary_key(start)?;
        let with = self.optional_properties(Role::TableOption, true)?;
        Ok(CreateView { name, selectors, base, relations, has_markers: self.markers > 0, primary_key, with })
    }

    fn create_index(&mut self, custom: bool) -> Result<CreateIndex<'a>> {
        self.note(Expected::Keywords("on"));
        let name = if self.at_word("on") { None } else { Some(self.name(Role::New)?) };
        self.keyword("on")?;
        let table = self.qualified_name(Role::Table)?;
        self.symbol("(")?;
        let targets = if self.at(")") { Vec::new() } else { self.list(Self::index_target)? };
        self.symbol(")")?;
        let class = self.accept("using").then(|| {
            self.note(Expected::String);
            if self.token.kind == Kind::String { self.constant_text() } else { Err(self.unexpected()) }
        });
        let class = class.transpose()?;
        let properties = self.optional_properties(Role::New, false)?.properties;
        Ok(CreateIndex { name, table, custom, targets, class, properties })
    }

    fn index_target(&mut self) -> Result<(IndexTarget, Name<'a>)> {
        let is_column = self.is_name(self.token) && !self.next_is("(");
        let target = match () {
            () if is_column => return Ok((IndexTarget::Simple, self.column()?)),
            () if self.accept("values") => IndexTarget::Values,
            () if self.accept("keys") => IndexTarget::Keys,
            () if self.accept("entries") => IndexTarget::Entries,
            () if self.accept("full") => IndexTarget::Full,
            () => return Ok((IndexTarget::Simple, self.column()?)),
        };
        self.symbol("(")?;
        let column = self.column()?;
        self.symbol(")")?;
        Ok((target, column))
    }

    fn table_alteration(&mut self) -> Result<Alteration<'a>> {
        if self.accept("add") {
            let lenient = self.phrase("if not exists")?;
            Ok(Alteration::Add { columns: self.one_or_several(Self::column_definition)?, lenient })
        } else if self.accept("drop") {
            if self.after(self.token).is_word(self.text, "storage") && self.phrase("compact storage")? {
                return Ok(Alteration::DropCompactStorage);
            }
            let lenient = self.phrase("if exists")?;
            let columns = self.one_or_several(Self::column)?;
            let timestamp = self.phrase("using timestamp")?.then(|| self.integer()).transpose()?;
            Ok(Alteration::Drop { columns, lenient, timestamp })
        } else if self.accept("rename") {
            self.renames(Role::Column)
        } else if self.accept_unlisted("alter") {
            let lenient = self.phrase("if exists")?;
            let column = self.column()?;
            if self.at_word("masked")
                || self.at_word("drop") && self.after(self.token).is_word(self.text, "masked")
            {
                return Err(self.not_simulated(MASKING));
            }
            if lenient { Err(self.unexpected()) } else { self.retype(column) }
        } else {
            self.properties(Role::TableOption).map(Alteration::With)
        }
    }

    fn type_alteration(&mut self) -> Result<Alteration<'a>> {
        if self.accept("add") {
            let lenient = self.phrase("if not exists")?;
            Ok(Alteration::Add { columns: vec![self.field()?], lenient })
        } else if self.accept_unlisted("alter") {
            let field = self.name(Role::Field)?;
            self.retype(field)
        } else {
            self.keyword("rename")?;
            self.renames(Role::Field)
        }
    }

    fn one_or_several<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if !self.eat("(") {
            return Ok(vec![item(self)?]);
        }
        let items = self.list(item)?;
        self.symbol(")")?;
        Ok(items)
    }

    fn renames(&mut self, role: Role) -> Result<Alteration<'a>> {
        let (lenient, mut pairs) = (self.phrase("if exists")?, Vec::new());
        loop {
            let old = self.name(role)?;
            self.keyword("to")?;
            pairs.push((old, self.name(Role::New)?));
            if !self.accept("and") {
                return Ok(Alteration::Rename { pairs, lenient });
            }
        }
    }

    fn retype(&mut self, name: Name<'a>) -> Result<Alteration<'a>> {
        self.keyword("type")?;
        self.type_name()?;
        Ok(Alteration::Retype(name))
    }
}
