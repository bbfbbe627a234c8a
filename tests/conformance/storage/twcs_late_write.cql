-- A file's window is that of its newest timestamp.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH compaction = {'class': 'TimeWindowCompactionStrategy'};
INSERT INTO t (k, v) VALUES (1, 'a') USING TIMESTAMP 1600000000000000;
nodetool flush ks t
INSERT INTO t (k, v) VALUES (2, 'b') USING TIMESTAMP 1600000001000000;
INSERT INTO t (k, v) VALUES (3, 'c') USING TIMESTAMP 1700000000000000;
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (4, 'd') USING TIMESTAMP 1600000002000000;
nodetool flush ks t
sstabledump -e ks.t
