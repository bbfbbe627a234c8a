-- nodetool compact --partition takes just the files that hold the key.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'c');
INSERT INTO t (k, v) VALUES (3, 'c');
nodetool flush ks t
nodetool compact --partition 1 ks t
sstabledump -e ks.t
