-- At equal timestamps and expiry the shorter TTL wins.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'z') USING TIMESTAMP 5 AND TTL 200;
sim wait 100s
INSERT INTO t (k, v) VALUES (1, 'a') USING TIMESTAMP 5 AND TTL 100;
SELECT * FROM t;
nodetool flush ks t
sstabledump ks.t
