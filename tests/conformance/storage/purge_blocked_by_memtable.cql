-- Older data for the key in the memtable keeps a tombstone.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 0;
DELETE FROM t USING TIMESTAMP 20 WHERE k IN (1, 2, 3);
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'older') USING TIMESTAMP 10;
sim wait 5s
nodetool compact ks t
sstabledump ks.t
SELECT * FROM t;
nodetool flush ks t
nodetool compact ks t
sstabledump ks.t
