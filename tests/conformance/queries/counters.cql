-- Counters.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE n (k int, c int, x counter, y counter, s counter static, PRIMARY KEY (k, c));

UPDATE n SET x = 1 WHERE k = 1 AND c = 1;
UPDATE n SET x = null WHERE k = 1 AND c = 1;
UPDATE n SET x = x + null WHERE k = 1 AND c = 1;
UPDATE n SET x = x - null WHERE k = 1 AND c = 1;
UPDATE n SET x = x + 'a' WHERE k = 1 AND c = 1;
UPDATE n SET x = x + 1.5 WHERE k = 1 AND c = 1;
UPDATE n SET x = 1 + x WHERE k = 1 AND c = 1;
UPDATE n SET x = x- -9223372036854775808 WHERE k = 1 AND c = 1;
UPDATE n SET x = x + 1, x = x + 2 WHERE k = 1 AND c = 1;
SELECT * FROM n;
UPDATE n USING TTL 1 SET x = x + 1 WHERE k = 1 AND c = 1;
UPDATE n USING TTL 0 SET x = x + 1 WHERE k = 1 AND c = 1;
UPDATE n USING TIMESTAMP 1 SET x = x + 1 WHERE k = 1 AND c = 1;
UPDATE n SET x = x + 1 WHERE k = 1 AND c = 1 IF x = 1;
UPDATE n SET x = x + 1 WHERE k = 1 AND c = 1 IF EXISTS;
DELETE FROM n USING TIMESTAMP 1 WHERE k = 1;
DELETE FROM n WHERE k = 1 AND c = 1 IF EXISTS;
SELECT * FROM n WHERE x = 3 ALLOW FILTERING;
SELECT * FROM n WHERE x > 1 ALLOW FILTERING;
SELECT * FROM n WHERE x IN (3, 4) ALLOW FILTERING;

UPDATE n SET x = x-5, y = y + 9223372036854775807, s = s + 1 WHERE k = 1 AND c IN (1, 2);
SELECT * FROM n;
UPDATE n SET y += 1 WHERE k = 1 AND c = 2;
UPDATE n SET s- = 3 WHERE k IN (1, 2);
UPDATE n SET x = x + 0 WHERE k = 3 AND c = 1;
SELECT * FROM n;
DELETE y FROM n WHERE k = 1 AND c = 1;
DELETE FROM n WHERE k = 1 AND c = 2;
DELETE FROM n WHERE k = 2;
SELECT * FROM n;
UPDATE n SET x = y + 1 WHERE k = 1 AND c = 1;
BEGIN COUNTER BATCH
  UPDATE n SET x = x + 1 WHERE k = 4 AND c = 1;
  UPDATE n SET x = x + 2 WHERE k = 4 AND c = 1;
  UPDATE n SET x = x + 4 WHERE k = 5 AND c = 1;
APPLY BATCH;
SELECT k, x FROM n;
SELECT sum(x) FROM n;
DELETE FROM n WHERE k = 1 AND c > 0;
SELECT * FROM n WHERE k = 1;
TRUNCATE n;
UPDATE n SET x = x + 1 WHERE k = 4 AND c = 1;
SELECT * FROM n;
