sim cluster --nodes 3
-- What the tools and the system tables say of a healthy ring.
CREATE KEYSPACE two WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 2};
CREATE KEYSPACE three WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
CREATE TABLE two.t (a text, b int, c int, PRIMARY KEY ((a, b), c));

-- Effective ownership sums to the factor times 100%.
-- unordered
nodetool status two
-- unordered
nodetool status three
-- unordered
nodetool status
nodetool ring two
nodetool ring
-- unordered
nodetool describering two
nodetool getendpoints two t x:1
nodetool getendpoints two t y:2
SHOW REPLICAS 0 two
-- unordered
SELECT data_center, rack, release_version, tokens FROM system.peers;
SELECT cluster_name, data_center, rack, partitioner, tokens FROM system.local;
ALTER KEYSPACE two WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3};
ALTER KEYSPACE two WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 4};
ALTER KEYSPACE three WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
