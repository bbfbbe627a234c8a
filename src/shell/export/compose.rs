//! The topology as a Compose file for the official `cassandra` image.

use crate::cluster::World;
use crate::error::{Error, Result};
use crate::protocol::{NodeId, plural};
use crate::ring::Partitioner;
use crate::settings::Settings;

const PREFACE: &str = r#"# The topology of a Ringlab playground, on Apache Cassandra 5.0. Allow each node 1.5 GB of memory.
#
#   export COMPOSE_FILE=ringlab-compose.yaml
#   docker compose up --wait
#   docker compose exec -T node1 cqlsh < ringlab.cql
#   docker compose down --volumes
"#;

const TOY: &str = "#\n# Cassandra has no toy partitioner, so these nodes choose their own Murmur3 tokens.\n";

const COMMON: &str = r#"name: ringlab

x-node: &node
  image: cassandra:5.0
  healthcheck:
    test: [CMD, cqlsh, -e, SELECT now() FROM system.local]
    interval: 10s
    timeout: 20s
    retries: 60

x-environment: &environment
  CASSANDRA_CLUSTER_NAME: Test Cluster
  CASSANDRA_ENDPOINT_SNITCH: GossipingPropertyFileSnitch
  MAX_HEAP_SIZE: 768M
  HEAP_NEWSIZE: 200M
"#;

pub fn write(world: &World) -> Result<(String, String)> {
    let (ring, settings) = (world.ring(), changed_settings(&world.settings)?);
    let (members, is_toy) = (ring.members(), ring.partitioner == Partitioner::Toy);
    let mut text = [PREFACE, if is_toy { TOY } else { "" }, COMMON].concat();
    text += &format!("  CASSANDRA_SEEDS: {}\n\nservices:\n", members[0]);
    let mut previous: Option<NodeId> = None;
    for &node in members {
        let (location, mut options) = (ring.location(node), settings.clone());
        let tokens: Vec<_> = ring.tokens_of(node).map(|token| ring.partitioner.print(token)).collect();
        if !is_toy {
            options.push(format!("partitioner={}", ring.partitioner.class_name()));
            options.push(format!("initial_token={}", tokens.join(",")));
        }
        // Nodes join a ring one at a time.
        let start = match previous.replace(node) {
            Some(before) => format!("depends_on:\n      {before}:\n        condition: service_healthy"),
            None => r#"ports: ["127.0.0.1:9042:9042"]"#.to_owned(),
        };
        let (datacenter, rack, count) = (plain(&location.datacenter)?, plain(&location.rack)?, tokens.len());
        text += &format!(
            "  {node}:
    <<: *node
    {start}
    environment:
      <<: *environment
      CASSANDRA_DC: \"{datacenter}\"
      CASSANDRA_RACK: \"{rack}\"
      CASSANDRA_NUM_TOKENS: \"{count}\"
      JVM_EXTRA_OPTS: >-
"
        );
        options.iter().for_each(|option| text.extend(["        -Dcassandra.", option, "\n"]));
    }
    let nodes = plural(members.len() as u64, "node");
    Ok((text, format!("{nodes} in {}", plural(ring.datacenters().len() as u64, "datacenter"))))
}

/// Java properties for the settings that differ from those of a stock server.
fn changed_settings(settings: &Settings) -> Result<Vec<String>> {
    let stock = Settings {
        materialized_views_enabled: false,
        size_scale: settings.size_scale,
        ..Settings::default()
    };
    let mut options = vec!["config.allow_system_properties=true".to_owned()];
    for name in Settings::NAMES {
        let (value, unit) = (settings.get(name)?, if *name == "compaction_throughput" { "/s" } else { "" });
        if value != stock.get(name)? {
            options.push(format!("settings.{name}={value}{unit}"));
        }
    }
    // Cassandra refuses a period for a commit log that has none.
    if options.iter().any(|option| option.ends_with("commitlog_sync=batch")) {
        options.retain(|option| !option.contains("commitlog_sync_period"));
        options.push("settings.commitlog_sync_period=0ms".to_owned());
    }
    Ok(options)
}

/// The image's start script passes these names to `sed`, where some characters are commands.
fn plain(name: &str) -> Result<&str> {
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)) {
        return Ok(name);
    }
    Err(Error::shell(format!(
        "The cassandra image cannot take '{name}' as the name of a datacenter or a rack"
    ))
    .hint("Use only ASCII letters, digits, and _ - or a full stop."))
}
