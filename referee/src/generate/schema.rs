//! The random table `t`, and the statements that create, change and describe it.

use super::dice::{Dice, commas};
use super::types::Type;

const OPTIONS: &[&str] = &[
    "gc_grace_seconds = 250",
    "default_time_to_live = 450",
    "default_time_to_live = 0",
    "comment = 'it''s a table'",
    "compaction = {'class': 'LeveledCompactionStrategy'}",
    "compaction = {'class': 'SizeTieredCompactionStrategy', 'min_threshold': 2}",
    "compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS'}",
    "compaction = {'class': 'UnifiedCompactionStrategy', 'scaling_parameters': 'L4'}",
    "caching = {'keys': 'NONE', 'rows_per_partition': 2}",
    "compression = {'enabled': false}",
    "bloom_filter_fp_chance = 0.5",
    "speculative_retry = '50ms'",
    "read_repair = 'NONE'",
];

const BAD_OPTIONS: &[&str] = &[
    "gc_grace_seconds = -1",
    "default_time_to_live = 999999999",
    "bloom_filter_fp_chance = 2",
    "read_repair_chance = 0.1",
    "min_index_interval = 4096",
    "compaction = {'class': 'SizeTieredCompactionStrategy', 'min_threshold': 1}",
    "compaction = {'min_threshold': 2}",
    "caching = {'keys': 'SOME'}",
];

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub ty: Type,
}

/// What the generator believes the table to be. A refused change can make the belief wrong, which
/// only leads to more refusals.
pub struct Table {
    pub partition: Vec<Column>,
    pub clustering: Vec<Column>,
    pub statics: Vec<Column>,
    pub regulars: Vec<Column>,
    pub indexed: Vec<Column>,
    has_view: bool,
}

pub fn names(columns: &[Column]) -> String {
    commas(columns.iter().map(|column| column.name.clone()))
}

fn options(dice: &Dice) -> &'static str {
    dice.pick(if dice.percent(20) { BAD_OPTIONS } else { OPTIONS })
}

impl Table {
    pub fn random(dice: &Dice) -> Self {
        let columns = |prefix: &str, count: u32, ty: &dyn Fn(&Dice) -> Type| -> Vec<Column> {
            (1..=count).map(|n| Column { name: format!("{prefix}{n}"), ty: ty(dice) }).collect()
        };
        let value: &dyn Fn(&Dice) -> Type = if dice.percent(8) { &|_| Type::COUNTER } else { &Type::any };
        let clustering = columns("c", dice.pick(&[0, 1, 1, 2, 2, 3]), &Type::ordered);
        Self {
            partition: columns("p", dice.pick(&[1, 1, 1, 2]), &Type::ordered),
            statics: columns("s", if clustering.is_empty() { 0 } else { dice.pick(&[0, 0, 1, 2]) }, value),
            regulars: columns("v", dice.range(1, 4), value),
            clustering,
            indexed: Vec::new(),
            has_view: false,
        }
    }

    pub fn is_counter(&self) -> bool {
        self.regulars[0].ty == Type::COUNTER
    }

    pub fn key(&self) -> Vec<Column> {
        [&self.partition[..], &self.clustering].concat()
    }

    pub fn values(&self) -> Vec<Column> {
        [&self.statics[..], &self.regulars].concat()
    }

    /// Any column; after a slip, one that does not exist.
    pub fn column(&self, dice: &Dice) -> Column {
        if dice.percent(1) {
            return Column { name: "missing".into(), ty: Type::INT };
        }
        dice.pick(&[self.key(), self.values()].concat())
    }

    /// A column outside the primary key; after a slip, any.
    pub fn value_column(&self, dice: &Dice) -> Column {
        if dice.slips() { self.column(dice) } else { dice.pick(&self.values()) }
    }

    pub fn readable_name(&self, dice: &Dice) -> &'static str {
        if self.has_view && dice.percent(50) { "mv" } else { "t" }
    }

    pub fn create(&self, dice: &Dice) -> String {
        let define = |columns: &[Column], kind: &str| -> String {
            columns.iter().map(|column| format!("{} {}{kind}, ", column.name, column.ty)).collect()
        };
        let columns =
            define(&self.key(), "") + &define(&self.statics, " STATIC") + &define(&self.regulars, "");
        let mut clauses = Vec::new();
        if !self.clustering.is_empty() && dice.percent(45) {
            let order = self.clustering.iter().map(|c| format!("{} {}", c.name, dice.pick(&["ASC", "DESC"])));
            clauses.push(format!("CLUSTERING ORDER BY ({})", commas(order)));
        }
        if !self.is_counter() && dice.percent(40) {
            clauses.push(dice.pick(OPTIONS).into());
        }
        let with = if clauses.is_empty() { "" } else { " WITH " };
        let key = primary_key(&self.partition, &self.clustering);
        format!("CREATE TABLE t ({columns}{key}){with}{};", clauses.join(" AND "))
    }

    pub fn change(&mut self, dice: &Dice) -> String {
        match dice.range(0, dice.lean(19, 24)) {
            0..7 | 23.. => self.create_index(dice),
            7 => format!("DROP INDEX {}t_{}_idx;", dice.pick(&["", "IF EXISTS "]), self.column(dice).name),
            8..11 => self.create_view(dice),
            11 | 12 => self.add_column(dice),
            13 => self.drop_column(dice),
            14 | 15 => format!("ALTER TABLE t WITH {};", options(dice)),
            16 => format!("ALTER TABLE t RENAME {} TO {};", self.column(dice).name, self.column(dice).name),
            17 => other_table(dice),
            18 | 20..23 => {
                let changes =
                    ["ALTER TYPE pair ADD z boolean;", "ALTER TYPE pair ADD x int;", "DROP TABLE u;"];
                dice.pick(&changes).into()
            }
            _ => {
                self.has_view = false;
                "DROP MATERIALIZED VIEW mv;".into()
            }
        }
    }

    fn create_index(&mut self, dice: &Dice) -> String {
        let column = if dice.percent(70) { self.value_column(dice) } else { self.column(dice) };
        let function = match column.ty {
            _ if dice.slips() => dice.pick(&["KEYS", "VALUES", "ENTRIES", "FULL", ""]),
            Type::Map(..) => dice.pick(&["KEYS", "VALUES", "ENTRIES"]),
            Type::Frozen(ref inner) if **inner != Type::Pair => "FULL",
            _ => "",
        };
        let target =
            if function.is_empty() { column.name.clone() } else { format!("{function}({})", column.name) };
        self.indexed.push(column);
        format!("CREATE INDEX ON t ({target}){};", dice.pick(&["", " USING 'sai'"]))
    }

    fn create_view(&mut self, dice: &Dice) -> String {
        let mut key = self.key();
        if dice.percent(70) {
            key.push(self.value_column(dice));
        }
        let turn = dice.index(key.len());
        key.rotate_left(turn);
        if dice.percent(5) && key.len() > 1 {
            key.pop();
        }
        let restrict = |column: &Column| match dice.range(0, 19) {
            0 => format!("{} {} {}", column.name, dice.pick(&["=", ">"]), column.ty.literal(dice)),
            _ => format!("{} IS NOT NULL", column.name),
        };
        let filter = key.iter().map(restrict).collect::<Vec<_>>().join(" AND ");
        let selection = if dice.percent(70) { "*".into() } else { names(&key) };
        self.has_view = self.statics.is_empty();
        let key = primary_key(&key[..1], &key[1..]);
        format!("CREATE MATERIALIZED VIEW mv AS SELECT {selection} FROM t WHERE {filter} {key};")
    }

    fn add_column(&mut self, dice: &Dice) -> String {
        let ty = if self.is_counter() != dice.slips() { Type::COUNTER } else { Type::any(dice) };
        let column = Column { name: format!("v{}", dice.range(2, 6)), ty };
        let text = format!("ALTER TABLE t ADD {} {};", column.name, column.ty);
        if self.regulars.iter().all(|known| known.name != column.name) {
            self.regulars.push(column);
        }
        text
    }

    fn drop_column(&mut self, dice: &Dice) -> String {
        let spare = if self.regulars.len() > 1 && dice.percent(80) { self.regulars.pop() } else { None };
        format!("ALTER TABLE t DROP {};", spare.unwrap_or_else(|| dice.pick(&self.key())).name)
    }
}

pub fn describe(dice: &Dice) -> String {
    let choices = [
        "DESCRIBE TABLE t;",
        "DESCRIBE KEYSPACE ks;",
        "DESCRIBE TYPE pair;",
        "DESCRIBE TABLES;",
        "SELECT * FROM system_schema.columns WHERE keyspace_name = 'ks';",
        "SELECT * FROM system_schema.indexes WHERE keyspace_name = 'ks';",
    ];
    dice.pick(&choices).into()
}

fn primary_key(partition: &[Column], clustering: &[Column]) -> String {
    let clustering: String = clustering.iter().map(|column| format!(", {}", column.name)).collect();
    format!("PRIMARY KEY (({}){clustering})", names(partition))
}

/// A second table, `u`, made without regard for the rules.
fn other_table(dice: &Dice) -> String {
    let ty = || if dice.percent(10) { Type::COUNTER } else { Type::any(dice) };
    let key = dice.pick(&["a", "a, b", "(a, b)", "a, b, c", "a, a", "a, d"]);
    let kind = dice.pick(&["", "", " STATIC"]);
    let with = match dice.range(0, 3) {
        0 => format!(" WITH {}", options(dice)),
        1 => format!(" WITH CLUSTERING ORDER BY ({} DESC)", dice.pick(&["a", "b", "c"])),
        _ => String::new(),
    };
    format!("CREATE TABLE u (a {}, b {}, c {}{kind}, PRIMARY KEY ({key})){with};", ty(), ty(), ty())
}
