-- The cells and tombstones that each kind of write leaves in an SSTable.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TYPE ut (x int, y int);
CREATE TABLE t (k int, a int, b int, v int, st int static, s set<int>, m map<int, int>, u ut, PRIMARY KEY (k, a, b));

INSERT INTO t (k, a, b, v, s, u) VALUES (1, 1, 1, null, {1}, {x: 1}) USING TIMESTAMP 100;
INSERT INTO t (k, a, b, m) VALUES (1, 1, 2, null) USING TIMESTAMP 100;
UPDATE t USING TIMESTAMP 100 SET s = s + {1}, m[1] = null, u.y = null WHERE k = 1 AND a = 1 AND b = 3;
UPDATE t USING TIMESTAMP 100 SET s = s-{1}, m = m-{2} WHERE k = 1 AND a = 1 AND b = 4;
DELETE s, v FROM t USING TIMESTAMP 100 WHERE k = 1 AND a = 1 AND b = 5;
DELETE FROM t USING TIMESTAMP 100 WHERE k = 1 AND a = 1 AND b = 6;
DELETE FROM t USING TIMESTAMP 100 WHERE k = 1 AND a = 2;
DELETE FROM t USING TIMESTAMP 100 WHERE k = 1 AND (a, b) > (3, 1) AND a < 5;
INSERT INTO t (k, st) VALUES (2, 1) USING TIMESTAMP 100;
DELETE FROM t USING TIMESTAMP 100 WHERE k = 3;
nodetool flush ks
sstabledump ks.t
