-- T4 waits for four files that overlap.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH compaction = {'class': 'UnifiedCompactionStrategy'};
INSERT INTO t (k, v) VALUES (5, 'a');
INSERT INTO t (k, v) VALUES (3, 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'b');
INSERT INTO t (k, v) VALUES (4, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (8, 'c');
INSERT INTO t (k, v) VALUES (7, 'c');
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (0, 'd');
INSERT INTO t (k, v) VALUES (6, 'd');
nodetool flush ks t
sstabledump -e ks.t
