-- A deleted partition counts for nothing.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, a int, b int, c int, s int static, v int, w int, tags set<int>, PRIMARY KEY (k, a, b, c));
-- A thousand tombstones, so that one more brings a warning with the count.
UPDATE t SET v = null WHERE k = 1 AND a IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
  AND b IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AND c IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
UPDATE t SET v = null WHERE k = 1 AND a = 10 AND b = 0 AND c = 0;
DELETE FROM t WHERE k IN (2, 3, 4);
SELECT * FROM t;
DELETE FROM t WHERE k = 1;
SELECT * FROM t;
