-- What a course on operations types on one node.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE ks.t (k text PRIMARY KEY, v int);
CREATE INDEX by_v ON ks.t (v);
INSERT INTO ks.t (k, v) VALUES ('a', 1);
nodetool version
nodetool status ks
nodetool ring ks
nodetool getendpoints ks t a
nodetool getendpoints ks nope a
nodetool getendpoints ks t
nodetool describering nope
nodetool gettimeout read
nodetool gettimeout write
nodetool gettimeout range
nodetool gettimeout nope
nodetool settimeout write 2500
nodetool gettimeout write
nodetool settimeout write 2000
nodetool getmaxhintwindow
nodetool statushandoff
nodetool listpendinghints
nodetool statusgossip
nodetool statusbinary
nodetool getcompactionthroughput
nodetool flush ks t
nodetool flush nope
nodetool upgradesstables ks
nodetool rebuild_index ks t by_v
nodetool cleanup ks
nodetool cleanup nope
nodetool repair nope
nodetool cfstats ks
nodetool decommission
nodetool removenode status
nodetool repair_admin list
-- varies: DynamicEndPointSnitch: (\w+)
-- unordered
nodetool describecluster
nodetool rebuild_index ks t
nodetool upgradesstables nope
SELECT * FROM system.peers;
SELECT * FROM system.hints;
SELECT * FROM system.schema_keyspaces;
DESCRIBE FUNCTIONS
DESCRIBE AGGREGATES
