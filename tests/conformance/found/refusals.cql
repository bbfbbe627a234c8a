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

-- A function fails only after the whole statement has been checked, and only if its value is needed.
CREATE TYPE point (x int, y text);
CREATE TABLE u (k int, c int, v int, d decimal, m map<smallint, int>, p point, ps list<frozen<point>>, PRIMARY KEY (k, c));
SELECT * FROM u WHERE k = 1 AND c IN (1, 1 % 0) AND c = 2;
SELECT * FROM u WHERE k = 1 % 0 AND v = 1;
SELECT * FROM u WHERE k = 1 AND c = 1 % 0;
UPDATE u SET v = 1 / 0 WHERE k = 1;
UPDATE u SET v = 1 / 0 WHERE k = 1 AND c IN ();
UPDATE u SET v = 1 / 0 WHERE k = 1 AND c = 1 IF EXISTS;
INSERT INTO u (k, c, v) VALUES (1, 1, blob_as_int(0x01));
INSERT INTO u (k, c, v, d) VALUES (1, 1, 1, 0);
SELECT v % d FROM u;
SELECT d % d FROM u;
UPDATE u SET m = m + {32768: 1} WHERE k = 1 AND c = 1;
BEGIN BATCH UPDATE u USING TTL -1 SET v = 1 WHERE k = 1 AND c = 1; DELETE v FROM u WHERE k = 2 AND c = 1 IF EXISTS; APPLY BATCH;

-- A tuple does for a user type, except as the whole value of a column.
INSERT INTO u (k, c, p) VALUES (1, 1, (1, 'a'));
INSERT INTO u (k, c, p) VALUES (1, 1, ('a', 'a'));
INSERT INTO u (k, c, ps) VALUES (1, 1, [(1, 'a'), (2)]);
UPDATE u SET v = 2 WHERE k = 1 AND c = 1 IF p = (1, 'a');
SELECT ps FROM u;

-- In a column that is sorted DESC, Cassandra does not see a collection whose values could be meant.
CREATE TABLE downward (k int, c frozen<list<int>>, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
CREATE INDEX ON downward (c);
UPDATE downward SET c = [] WHERE k = 1 AND c = [] IF c[0] = 1;
CREATE TABLE downward_sets (k int, c frozen<set<int>>, v int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
UPDATE downward_sets SET v = 1 WHERE k = 1 AND c = {} IF c[0] = 1;

-- A vector's index counts as one that could answer =, until that is refused.
CREATE TABLE vectors (a int, b int, c int, s int STATIC, v vector<float, 1>, PRIMARY KEY ((a, b), c));
CREATE INDEX ON vectors (v) USING 'sai';
SELECT s FROM vectors WHERE b = 1 AND c = 1 AND v = [1];
SELECT * FROM vectors WHERE b = 1 AND v = [1];
