-- At equal timestamps a TTL beats none, and a later expiry an earlier.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'z') USING TIMESTAMP 5;
INSERT INTO t (k, v) VALUES (1, 'a') USING TIMESTAMP 5 AND TTL 100;
INSERT INTO t (k, v) VALUES (2, 'a') USING TIMESTAMP 5 AND TTL 200;
INSERT INTO t (k, v) VALUES (2, 'z') USING TIMESTAMP 5 AND TTL 100;
INSERT INTO t (k, v) VALUES (3, 'a') USING TIMESTAMP 5 AND TTL 100;
DELETE v FROM t USING TIMESTAMP 5 WHERE k = 3;
SELECT k, v, ttl(v) FROM t;
nodetool flush ks t
sstabledump ks.t
