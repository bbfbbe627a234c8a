-- Which of two mistakes in one statement is reported.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE s (k int, a int, s int static, v int, PRIMARY KEY (k, a));
CREATE TABLE n (k text, a int, s int, v int, PRIMARY KEY (k, a));

SELECT z FROM s WHERE k != 1;
SELECT v, z FROM s WHERE k != 1;
SELECT s, z FROM s WHERE k != 1;
SELECT s, v, z FROM s WHERE k != 1;
SELECT ttl(k) FROM s WHERE k != 1;
SELECT nope(v) FROM s WHERE k != 1;
SELECT v, nope(v) FROM s WHERE k != 1;
SELECT v, s, nope(v) FROM s WHERE k != 1;
SELECT (foo)1 FROM s WHERE k != 1;
SELECT text_as_blob(v) FROM s WHERE k != 1;
SELECT cast(v AS blob) FROM s WHERE k != 1;

SELECT z FROM n WHERE k != 1;
SELECT v, z FROM n WHERE k != 1;
SELECT s, z FROM n WHERE k != 1;
SELECT s, v, z FROM n WHERE k != 1;
SELECT ttl(k) FROM n WHERE k != 1;
SELECT nope(v) FROM n WHERE k != 1;
SELECT v, nope(v) FROM n WHERE k != 1;
SELECT v, s, nope(v) FROM n WHERE k != 1;
SELECT (foo)1 FROM n WHERE k != 1;
SELECT text_as_blob(v) FROM n WHERE k != 1;
SELECT cast(v AS blob) FROM n WHERE k != 1;

SELECT z FROM n WHERE y = 1;
SELECT z FROM n WHERE v = 1;
SELECT z FROM n WHERE a = 1;
SELECT v FROM n WHERE k != 1 ORDER BY y;
SELECT ttl(k), z FROM n;
SELECT 1, s FROM s WHERE k = 1 AND a = 1;
SELECT * FROM n WHERE k = '' AND a = null;
SELECT * FROM n WHERE k = '' AND a > 1 AND a < 1;
SELECT * FROM n WHERE k = '' AND token(k) > token('a');
SELECT * FROM n WHERE k = null AND v = null ALLOW FILTERING;
SELECT * FROM n WHERE k IN () AND a = null;
SELECT * FROM n WHERE k IN () AND v = null ALLOW FILTERING;
SELECT * FROM n WHERE token(k) > null AND a = null ALLOW FILTERING;
SELECT * FROM n WHERE k = 'a' LIMIT 0 PER PARTITION LIMIT 1;
SELECT * FROM n ORDER BY v ANN OF [1] DESC;

UPDATE n USING TIMESTAMP 1 SET z = 1 WHERE k = 'a' IF y = 1;
UPDATE n USING TIMESTAMP 1 SET z = 1 WHERE k = 'a' IF EXISTS;
UPDATE n SET z = 1 WHERE x = 1 IF y = 1;
DELETE FROM n USING TIMESTAMP 1 WHERE k = 'a' IF EXISTS;
UPDATE n SET v = 1 WHERE k = '' AND a = null;
UPDATE n SET v = 1 WHERE k IN () AND a = null;
UPDATE n USING TTL -1 SET v = 1 WHERE k IN () AND a = 1;
UPDATE n USING TTL -1 SET v = 1 WHERE k = 'a' AND a IN ();
UPDATE n SET v = 1 WHERE k IN ('a', null) AND a = 1 IF v = 1;
BEGIN BATCH
  INSERT INTO n (k, a) VALUES (null, 1);
  INSERT INTO n (z) VALUES (1);
APPLY BATCH;
BEGIN BATCH USING TIMESTAMP 99999999999999999999
  INSERT INTO n (z) VALUES (1);
APPLY BATCH;
BEGIN BATCH USING TIMESTAMP -9223372036854775808
  INSERT INTO n (k, a) VALUES ('a', 1);
APPLY BATCH;
