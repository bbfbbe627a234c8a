-- An empty memtable makes no file, and nodetool compact does not flush.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool compact ks t
sstabledump -e ks.t
nodetool flush ks t
nodetool flush ks t
sstabledump -e ks.t
