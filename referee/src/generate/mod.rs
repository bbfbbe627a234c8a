//! Makes a random script from a seed: a schema, then writes, queries, schema changes and storage work.
//!
//! Values come from small pools, so that rows collide and queries find them. Most choices are valid,
//! but at each one the generator may [slip](Dice::slips) and choose from everything. It does not
//! know which statements Cassandra accepts; the real server decides that.
//!
//! It leaves out what has no single right answer: `now()` and `uuid()`, reuse of a deleted counter,
//! a map literal that repeats a key, and approximate (`ANN`) search.

mod dice;
mod schema;
mod select;
mod selector;
mod types;
mod write;

use crate::{Command, Script};
use dice::Dice;
use schema::Table;
pub use types::is_type_name;

const KEYSPACE: &str =
    "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};";

pub const FLUSH: &str = "nodetool flush ks";
pub const COMPACT: &str = "nodetool compact ks";

/// Every script opens with the keyspace, USE, the user type and the table.
pub const SETUP_COMMANDS: usize = 4;

pub fn script(seed: u64, length: usize) -> Script {
    roll(format!("seed-{seed}"), &Dice::fair(seed), length)
}

/// A script that overdoes a few things, and has more of the rare types, values, indexes and expiries.
pub fn lopsided_script(seed: u64, length: usize) -> Script {
    roll(format!("lopsided-{seed}"), &Dice::loaded(seed), length)
}

fn roll(name: String, dice: &Dice, length: usize) -> Script {
    let mut table = Table::random(dice);
    let mut texts =
        vec![KEYSPACE.to_owned(), "USE ks;".to_owned(), types::USER_TYPE.to_owned(), table.create(dice)];
    if dice.percent(25) {
        texts.push(format!("PAGING {}", dice.range(1, 5)));
    }
    texts.extend((0..dice.lean(0, 2)).map(|_| table.change(dice)));
    while texts.len() < length {
        texts.extend(step(dice, &mut table));
    }
    texts.truncate(length);
    Script { name, commands: texts.into_iter().map(Command::new).collect() }
}

fn step(dice: &Dice, table: &mut Table) -> Vec<String> {
    let text = match dice.range(0, dice.lean(999, 1299)) {
        0..340 => write::any(dice, table) + ";",
        340..380 => write::batch(dice, table),
        380..840 => select::any(dice, table),
        840..900 => format!("SELECT * FROM {};", table.readable_name(dice)),
        900..945 => table.change(dice),
        945..953 => schema::describe(dice),
        953..971 => FLUSH.to_owned(),
        971..977 => COMPACT.to_owned(),
        // No sum of these lands on the second in which a TTL ends.
        977..985 => format!("sim wait {}", dice.pick(&["100s", "300s", "1h"])),
        1000..1015 => "sim wait 300s".to_owned(),
        1015.. => select::any(dice, table),
        985..997 => misspell(
            dice,
            &if dice.percent(50) { select::any(dice, table) } else { write::any(dice, table) + ";" },
        ),
        _ => return vec![write::delete(dice, table) + ";", "SELECT * FROM t;".into(), "TRUNCATE t;".into()],
    };
    vec![text]
}

/// Drops or doubles a word.
fn misspell(dice: &Dice, statement: &str) -> String {
    let mut words: Vec<_> = statement.split(' ').collect();
    let at = dice.index(words.len());
    if at > 0 && words[at].bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        if dice.percent(50) {
            words.remove(at);
        } else {
            words.insert(at, words[at]);
        }
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_one_script_which_can_be_saved_and_read_back() {
        for (seed, script) in (0..40).zip([script, lopsided_script].into_iter().cycle()) {
            let source = script(seed, 200).source();
            assert_eq!(source, script(seed, 200).source());
            assert_ne!(source, script(seed + 1, 200).source());
            assert_eq!(Script::parse("saved", &source).unwrap().commands.len(), 200, "seed {seed}");
        }
    }
}
