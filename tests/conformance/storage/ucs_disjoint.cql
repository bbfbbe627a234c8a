-- Files that do not overlap are never merged, not even by a major compaction.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH compaction = {'class': 'UnifiedCompactionStrategy'};
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (3, 'c');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (4, 'd');
nodetool flush ks t
-- unordered
sstabledump -e ks.t
nodetool compact ks t
-- unordered
sstabledump -e ks.t
