-- A flush keeps even a tombstone that is past its grace, and an expired value.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 0;
DELETE FROM t WHERE k = 1;
INSERT INTO t (k, v) VALUES (2, 'brief') USING TTL 1;
sim wait 5s
nodetool flush ks t
sstabledump ks.t
nodetool compact ks t
sstabledump ks.t
