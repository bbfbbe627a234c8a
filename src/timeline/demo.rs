//! The playground that the page opens on.

use crate::protocol::{Action, Anchor, Caption, Input, Journal, Step, Timestamp};
use crate::settings::Settings;
use crate::shell::script::Script;

/// `size_scale` makes three or four of these rows fill a memtable. The opening rows leave each node
/// a flush or two short of the four SSTables that start a compaction.
const SCRIPT: &str = "
sim cluster --nodes 6
sim set size_scale 22000
CREATE KEYSPACE demo WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
USE demo;
CREATE TABLE users (name text PRIMARY KEY, city text);
CONSISTENCY QUORUM
INSERT INTO users (name, city) VALUES ('Leon', 'Linz');
INSERT INTO users (name, city) VALUES ('Leonie', 'Graz');
INSERT INTO users (name, city) VALUES ('Tobias', 'Oslo');
INSERT INTO users (name, city) VALUES ('Laura', 'Lima');
nodetool -h all flush
INSERT INTO users (name, city) VALUES ('Julia', 'Porto');
INSERT INTO users (name, city) VALUES ('Paul', 'Cork');
INSERT INTO users (name, city) VALUES ('Emma', 'Kyoto');
INSERT INTO users (name, city) VALUES ('Noah', 'Perth');
nodetool -h all flush
INSERT INTO users (name, city) VALUES ('Jonas', 'Accra');
INSERT INTO users (name, city) VALUES ('Mia', 'Quito');
INSERT INTO users (name, city) VALUES ('Elias', 'Pune');
INSERT INTO users (name, city) VALUES ('Ida', 'Oslo');
SELECT * FROM users WHERE name = 'Leon';
";

pub fn journal(seed: u64, start: Timestamp) -> Journal {
    let stock = Settings::default();
    let settings =
        Settings::NAMES.iter().filter_map(|name| Some(((*name).to_owned(), stock.get(name).ok()?)));
    let input = |text: &str| Input { action: Action::Command(text.to_owned()), anchor: Anchor::After(start) };
    Journal {
        seed,
        start,
        settings: settings.collect(),
        inputs: Script::new(SCRIPT).map(|command| input(command.text())).collect(),
    }
}

pub fn empty() -> Journal {
    let crate::shell::Options { seed, start, .. } = Default::default();
    Journal { inputs: Vec::new(), ..journal(seed, start) }
}

pub fn welcome() -> Step {
    let caption = Caption {
        headline: "This is a running Cassandra cluster, simulated in your browser.".to_owned(),
        detail: "Press “Insert a row” and follow the row to its replicas, or type any CQL.".to_owned(),
        why: "Real memtables hold megabytes. Here the size_scale setting makes each byte count as many, so that a \
              few rows are enough to see flushes and compaction."
            .to_owned(),
    };
    Step { events: Vec::new(), caption }
}
