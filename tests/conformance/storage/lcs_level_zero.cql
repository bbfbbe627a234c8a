-- Two files in level 0 are merged, and stay there while they are small.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH compaction = {'class': 'LeveledCompactionStrategy'};
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (3, 'b');
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (2, 'c');
nodetool flush ks t
sstabledump -e ks.t
nodetool getsstables -l ks t 1
