-- The fourth small file starts a compaction.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'c');
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (3, 'd');
nodetool flush ks t
sstabledump -e ks.t
nodetool getsstables ks t 1
