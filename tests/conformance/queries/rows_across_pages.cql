-- Groups, limits and filters over more rows than one page holds.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, a int, b int, s int static, v int, PRIMARY KEY (k, a, b));
UPDATE t SET v = 1 WHERE k IN (1, 2, 3, 4) AND a IN (1, 2, 3) AND b IN (1, 2);
UPDATE t SET s = 1 WHERE k IN (2, 5, 6);
UPDATE t SET v = 2 WHERE k IN (1, 3) AND a = 2 AND b IN (1, 2);
nodetool flush ks
DELETE FROM t WHERE k = 2 AND a < 3;
DELETE FROM t WHERE k = 4;

PAGING 1;
SELECT k, a, sum(v) FROM t GROUP BY k, a LIMIT 7;
SELECT k, a, b FROM t PER PARTITION LIMIT 3;
SELECT DISTINCT k, s FROM t;
SELECT count(*) FROM t;
SELECT k, b FROM t WHERE v = 2 LIMIT 3 ALLOW FILTERING;
SELECT k, a, count(*) FROM t WHERE k IN (1, 2, 5) GROUP BY k, a PER PARTITION LIMIT 2;
SELECT a, b FROM t WHERE k = 1 AND (a, b) < (3, 2) ORDER BY a DESC LIMIT 4;

PAGING 2;
SELECT k, a, sum(v) FROM t GROUP BY k, a LIMIT 7;
SELECT k, a, b FROM t PER PARTITION LIMIT 3;
SELECT DISTINCT k, s FROM t;
SELECT count(*) FROM t;
SELECT k, b FROM t WHERE v = 2 LIMIT 3 ALLOW FILTERING;
SELECT k, a, count(*) FROM t WHERE k IN (1, 2, 5) GROUP BY k, a PER PARTITION LIMIT 2;
SELECT a, b FROM t WHERE k = 1 AND (a, b) < (3, 2) ORDER BY a DESC LIMIT 4;

PAGING 5;
SELECT k, a, sum(v) FROM t GROUP BY k, a LIMIT 7;
SELECT k, a, b FROM t PER PARTITION LIMIT 3;
SELECT DISTINCT k, s FROM t;
SELECT count(*) FROM t;
SELECT k, b FROM t WHERE v = 2 LIMIT 3 ALLOW FILTERING;
SELECT k, a, count(*) FROM t WHERE k IN (1, 2, 5) GROUP BY k, a PER PARTITION LIMIT 2;
SELECT a, b FROM t WHERE k = 1 AND (a, b) < (3, 2) ORDER BY a DESC LIMIT 4;
