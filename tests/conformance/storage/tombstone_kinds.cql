-- Each of the five kinds, on disk.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, s int static, v text, tags set<int>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a');
UPDATE t SET v = null, tags = tags - {7} WHERE k = 1 AND c = 1;
DELETE tags FROM t WHERE k = 1 AND c = 2;
DELETE FROM t WHERE k = 1 AND c = 3;
DELETE FROM t WHERE k = 1 AND c > 4 AND c <= 6;
DELETE s FROM t WHERE k = 1;
DELETE FROM t WHERE k = 2;
nodetool flush ks t
sstabledump ks.t
