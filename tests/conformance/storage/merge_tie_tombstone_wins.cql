-- At equal timestamps each kind of tombstone beats a value.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a') USING TIMESTAMP 5;
INSERT INTO t (k, c, v) VALUES (1, 2, 'b') USING TIMESTAMP 5;
INSERT INTO t (k, c, v) VALUES (1, 3, 'c') USING TIMESTAMP 5;
INSERT INTO t (k, c, v) VALUES (2, 1, 'd') USING TIMESTAMP 5;
DELETE v FROM t USING TIMESTAMP 5 WHERE k = 1 AND c = 1;
DELETE FROM t USING TIMESTAMP 5 WHERE k = 1 AND c = 2;
DELETE FROM t USING TIMESTAMP 5 WHERE k = 1 AND c > 2;
DELETE FROM t USING TIMESTAMP 5 WHERE k = 2;
SELECT * FROM t;
nodetool flush ks t
sstabledump ks.t
