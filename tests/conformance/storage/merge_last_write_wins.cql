-- The higher timestamp wins, whichever arrives first and wherever it lies.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'new') USING TIMESTAMP 20;
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'old') USING TIMESTAMP 10;
SELECT * FROM t;
nodetool flush ks t
sstabledump ks.t
nodetool compact ks t
sstabledump ks.t
