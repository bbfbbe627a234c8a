-- Found by the generator: which of two mistakes is reported, and in what words.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, s1 int STATIC, s2 int STATIC, pair tuple<text, int>, PRIMARY KEY (k, c));
CREATE MATERIALIZED VIEW mv AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
INSERT INTO t (k, c, pair) VALUES (1, 1, '12:30:45');
INSERT INTO t (k, c, pair) VALUES (1, 1, 0xCAFEBABE);
INSERT INTO t (k, c, pair) VALUES (1, 2, 0x01);
INSERT INTO t (k, c, pair) VALUES (1, 3, 0x00000001610000000400000007);
INSERT INTO t (k, c, pair) VALUES (1, 4, 0x);
SELECT * FROM t WHERE k = 2 AND pair = 0x01 ALLOW FILTERING;
SELECT * FROM t WHERE k = 1 AND c = 3;
BEGIN BATCH USING TIMESTAMP 1 INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS USING TIMESTAMP 1; APPLY BATCH;
CREATE TABLE hits (k int PRIMARY KEY, n counter);
BEGIN COUNTER BATCH USING TIMESTAMP 1 UPDATE hits USING TIMESTAMP 1 SET n += 1 WHERE k = 1; APPLY BATCH;
BEGIN BATCH UPDATE hits USING TTL 1 SET n += 1 WHERE k = 1; APPLY BATCH;
BEGIN COUNTER BATCH UPDATE hits USING TTL 1 SET n += 1 WHERE k = 1; APPLY BATCH;
