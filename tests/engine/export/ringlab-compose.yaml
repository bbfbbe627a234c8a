# The topology of a Ringlab playground, on Apache Cassandra 5.0. Allow each node 1.5 GB of memory.
#
#   export COMPOSE_FILE=ringlab-compose.yaml
#   docker compose up --wait
#   docker compose exec -T node1 cqlsh < ringlab.cql
#   docker compose down --volumes
name: ringlab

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
  CASSANDRA_SEEDS: node1

services:
  node1:
    <<: *node
    ports: ["127.0.0.1:9042:9042"]
    environment:
      <<: *environment
      CASSANDRA_DC: "east"
      CASSANDRA_RACK: "rack1"
      CASSANDRA_NUM_TOKENS: "2"
      JVM_EXTRA_OPTS: >-
        -Dcassandra.config.allow_system_properties=true
        -Dcassandra.settings.commitlog_sync=batch
        -Dcassandra.settings.compaction_throughput=16MiB/s
        -Dcassandra.settings.materialized_views_enabled=true
        -Dcassandra.settings.hinted_handoff_enabled=false
        -Dcassandra.settings.commitlog_sync_period=0ms
        -Dcassandra.partitioner=org.apache.cassandra.dht.Murmur3Partitioner
        -Dcassandra.initial_token=-3662552396959055872,5044031582654955520
  node2:
    <<: *node
    depends_on:
      node1:
        condition: service_healthy
    environment:
      <<: *environment
      CASSANDRA_DC: "east"
      CASSANDRA_RACK: "rack2"
      CASSANDRA_NUM_TOKENS: "2"
      JVM_EXTRA_OPTS: >-
        -Dcassandra.config.allow_system_properties=true
        -Dcassandra.settings.commitlog_sync=batch
        -Dcassandra.settings.compaction_throughput=16MiB/s
        -Dcassandra.settings.materialized_views_enabled=true
        -Dcassandra.settings.hinted_handoff_enabled=false
        -Dcassandra.settings.commitlog_sync_period=0ms
        -Dcassandra.partitioner=org.apache.cassandra.dht.Murmur3Partitioner
        -Dcassandra.initial_token=-8551209792469729280,593349250906062848
  node3:
    <<: *node
    depends_on:
      node2:
        condition: service_healthy
    environment:
      <<: *environment
      CASSANDRA_DC: "no"
      CASSANDRA_RACK: "rack1"
      CASSANDRA_NUM_TOKENS: "2"
      JVM_EXTRA_OPTS: >-
        -Dcassandra.config.allow_system_properties=true
        -Dcassandra.settings.commitlog_sync=batch
        -Dcassandra.settings.compaction_throughput=16MiB/s
        -Dcassandra.settings.materialized_views_enabled=true
        -Dcassandra.settings.hinted_handoff_enabled=false
        -Dcassandra.settings.commitlog_sync_period=0ms
        -Dcassandra.partitioner=org.apache.cassandra.dht.Murmur3Partitioner
        -Dcassandra.initial_token=-7361133590937075712,1724878657282899968
