-- Past 100,000 tombstones a read fails.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, a int, b int, c int, d int, v int, w int, x int, y int, z int, PRIMARY KEY (k, a, b, c, d));
UPDATE t SET v = null, w = null, x = null, y = null, z = null WHERE k = 1
  AND a IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19)
  AND b IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AND c IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AND d IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
SELECT * FROM t WHERE k = 1;
DELETE FROM t WHERE k = 1 AND a = 20 AND b = 0 AND c = 0 AND d = 0;
-- varies: from (\S+)
SELECT * FROM t WHERE k = 1;
SELECT * FROM t WHERE k = 1 AND a > 19;
