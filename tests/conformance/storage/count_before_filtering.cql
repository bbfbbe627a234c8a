-- Tombstones count even if the filter would refuse their rows.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, a int, b int, c int, s int static, v int, w int, tags set<int>, PRIMARY KEY (k, a, b, c));
-- A thousand tombstones, so that one more brings a warning with the count.
UPDATE t SET v = null WHERE k = 1 AND a IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
  AND b IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AND c IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
UPDATE t SET v = null WHERE k = 1 AND a = 10 AND b = 0 AND c = 0;
INSERT INTO t (k, a, b, c, v, w) VALUES (1, 20, 0, 0, 1, 1);
INSERT INTO t (k, a, b, c, v, w) VALUES (1, 21, 0, 0, 1, 2);
SELECT * FROM t WHERE k = 1 AND w = 2 ALLOW FILTERING;
SELECT a FROM t WHERE k = 1;
SELECT * FROM t PER PARTITION LIMIT 1;
SELECT * FROM t WHERE token(k) > -5000000000000000000 AND token(k) <= 0;
