# Words in braces are filled in for each node. All else is Cassandra's default.
cluster_name: Test Cluster
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
commitlog_sync: periodic
commitlog_sync_period: 10000ms
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: "{seed}:7000"
listen_address: "{address}"
rpc_address: "{address}"
auto_bootstrap: false
initial_token: "{token}"
materialized_views_enabled: true
# Reads go to replicas in ring order, not to whichever has lately been quickest.
dynamic_snitch: false
# A message's age cannot be judged by a clock that jumps.
internode_timeout: false
