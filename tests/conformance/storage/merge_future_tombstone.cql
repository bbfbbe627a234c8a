-- A tombstone from the future hides later writes.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
DELETE FROM t USING TIMESTAMP 4000000000000000 WHERE k = 1;
INSERT INTO t (k, v) VALUES (1, 'unseen');
SELECT * FROM t;
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'unseen');
SELECT * FROM t;
nodetool flush ks t
sstabledump ks.t
nodetool compact ks t
sstabledump ks.t
