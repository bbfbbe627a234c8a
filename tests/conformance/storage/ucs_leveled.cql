-- L10 merges as soon as two files overlap.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH compaction = {'class': 'UnifiedCompactionStrategy', 'scaling_parameters': 'L10'};
INSERT INTO t (k, v) VALUES (5, 'a');
INSERT INTO t (k, v) VALUES (3, 'a');
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (1, 'b');
INSERT INTO t (k, v) VALUES (4, 'b');
nodetool flush ks t
sstabledump -e ks.t
