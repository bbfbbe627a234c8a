-- The check uses the oldest timestamp of the whole memtable, not of the key.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 0;
DELETE FROM t USING TIMESTAMP 20 WHERE k = 1;
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'newer') USING TIMESTAMP 30;
INSERT INTO t (k, v) VALUES (2, 'older') USING TIMESTAMP 10;
sim wait 5s
nodetool compact ks t
sstabledump ks.t
