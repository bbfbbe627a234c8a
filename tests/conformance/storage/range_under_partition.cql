-- A newer partition tombstone swallows narrower ones, but not newer data.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
DELETE FROM t USING TIMESTAMP 10 WHERE k = 1 AND c > 5;
DELETE FROM t USING TIMESTAMP 10 WHERE k = 1 AND c = 1;
DELETE FROM t USING TIMESTAMP 30 WHERE k = 1 AND c = 2;
nodetool flush ks t
DELETE FROM t USING TIMESTAMP 20 WHERE k = 1;
INSERT INTO t (k, c, v) VALUES (1, 3, 'after') USING TIMESTAMP 21;
nodetool flush ks t
nodetool compact ks t
sstabledump ks.t
