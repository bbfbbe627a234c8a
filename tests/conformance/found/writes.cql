-- Found by the generator: writes that one would not expect to work.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, s int STATIC, n int, d decimal, v text, b boolean, tiny tinyint, big varint, v2 map<int, int>, v3 int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, s, n, d, v, tiny) VALUES (1, 1, 10, 2147483647, 1.50, 'a', 0x7f);

-- With a condition, an update can add to a number or a text. It cannot subtract, or add to a null.
UPDATE t SET n = n + 1, d = d + 1, v = v + 'b', s += 5, v3 = v3 + 1 WHERE k = 1 AND c = 1 IF EXISTS;
UPDATE t SET n = n + 1, n = n + 2 WHERE k = 1 AND c = 1 IF v = 'ab';
UPDATE t SET n = n + 1 WHERE k = 1 AND c = 2 IF n = null;
UPDATE t SET s = s + 1 WHERE k = 1 IF s = 15;
UPDATE t SET s = s + 1 WHERE k = 1 AND c = 1 IF v = 'ab';
UPDATE t SET n = n - 1 WHERE k = 1 AND c = 1 IF EXISTS;
UPDATE t SET n = n + -1 WHERE k = 1 AND c = 1 IF EXISTS;
UPDATE t SET n = n + 'a' WHERE k = 1 AND c = 1 IF EXISTS;
UPDATE t SET b = b + true WHERE k = 1 AND c = 1 IF EXISTS;
BEGIN BATCH UPDATE t SET n = n + 1 WHERE k = 1 AND c = 1; UPDATE t SET b = true WHERE k = 1 AND c = 1 IF EXISTS; APPLY BATCH;
SELECT * FROM t;

-- Conditions are not tested in the order in which they are written.
DELETE FROM t WHERE k = 1 AND c = 1 IF v3 > null AND v2[1] = 1;
DELETE FROM t WHERE k = 1 AND c = 1 IF n > null AND v = 'x';
DELETE FROM t WHERE k = 1 AND c = 1 IF v > null AND n = 0;

-- An int in a varint column keeps its four bytes, and an index files it among the large numbers.
INSERT INTO t (k, c, big) VALUES (2, 1, 1 + 0);
INSERT INTO t (k, c, big) VALUES (2, 2, 1);
CREATE INDEX ON t (big) USING 'sai';
SELECT c FROM t WHERE big <= 1;
SELECT c FROM t WHERE big = 1;
SELECT c FROM t WHERE big >= 1;

CREATE TABLE near (k int PRIMARY KEY, v vector<float, 2>);
CREATE INDEX ON near (v) USING 'sai';
ALTER TABLE near ADD w int;
ALTER TABLE near DROP w;

-- A condition orders the value of a map's entry by the type of the map's keys.
CREATE TABLE entries (k int PRIMARY KEY, a map<text, int>, b map<int, decimal>, c map<int, text>);
INSERT INTO entries (k, a, b, c) VALUES (1, {'x': -1}, {1: 1.0}, {1: 'é'});
UPDATE entries SET a['y'] = 1 WHERE k = 1 IF a['x'] < 1;
UPDATE entries SET a['y'] = 1 WHERE k = 1 IF a['x'] > 1;
UPDATE entries SET a['y'] = 1 WHERE k = 1 IF b[1] = 1.00;
UPDATE entries SET a['y'] = 1 WHERE k = 1 IF c[1] < 'a';

-- Paxos stamps tombstones a microsecond before values, and overrules USING TIMESTAMP.
CREATE TABLE refilled (k int, c int, v int, w int, PRIMARY KEY (k, c));
INSERT INTO refilled (k, c, v) VALUES (1, 1, 1);
BEGIN BATCH DELETE FROM refilled WHERE k = 1; INSERT INTO refilled (k, c, v) VALUES (1, 2, 2) IF NOT EXISTS; APPLY BATCH;
SELECT * FROM refilled;
BEGIN BATCH UPDATE refilled USING TIMESTAMP 10 SET v = 3 WHERE k = 1 AND c = 2; INSERT INTO refilled (k, c, v, w) VALUES (1, 3, 3, null) IF NOT EXISTS; APPLY BATCH;
BEGIN BATCH DELETE FROM refilled WHERE k = 1 AND c = 4; INSERT INTO refilled (k, c) VALUES (1, 4) IF NOT EXISTS; APPLY BATCH;
SELECT * FROM refilled;
nodetool flush ks refilled
sstabledump ks.refilled

-- IS NOT NULL on a column outside a view's key keeps no row out.
CREATE MATERIALIZED VIEW by_c AS SELECT * FROM refilled WHERE k IS NOT NULL AND c IS NOT NULL AND w IS NOT NULL PRIMARY KEY (c, k);
INSERT INTO refilled (k, c) VALUES (2, 2);
SELECT * FROM by_c;

-- An edit of a list by position sees that its statement has just deleted the list.
CREATE TABLE lists (k int PRIMARY KEY, l list<int>);
INSERT INTO lists (k, l) VALUES (1, [1, 2]);
DELETE l, l[0] FROM lists WHERE k = 1;
DELETE l[0], l FROM lists WHERE k = 1;
SELECT * FROM lists;

-- To a tuple's order every date is a null, and to a boolean's nearly every int is false.
CREATE TABLE keyed (k int PRIMARY KEY, t map<frozen<tuple<int, int>>, date>, b map<boolean, int>, f map<float, int>, v int);
INSERT INTO keyed (k, t, b, f) VALUES (1, {(1, 1): '2020-01-01'}, {true: 1}, {1: -1});
UPDATE keyed SET v = 1 WHERE k = 1 IF t[(1, 1)] = '2021-01-01';
UPDATE keyed SET v = 1 WHERE k = 1 IF t[(1, 1)] < '1969-12-31';
UPDATE keyed SET v = 1 WHERE k = 1 IF b[true] = 2;
UPDATE keyed SET v = 1 WHERE k = 1 IF f[1] > 2;

-- In JSON, a key that is a tuple is itself JSON, and only the last value of a repeated key is read.
INSERT INTO keyed JSON '{"k": 2, "t": {"2020-01-01": "2020-01-01"}}';
INSERT INTO keyed JSON '{"k": 2, "b": {"true": "x", "true": 2}}';
SELECT b FROM keyed WHERE k = 2;

-- In a batch with a condition, USING TIMESTAMP does not even order the statements.
BEGIN BATCH UPDATE lists USING TIMESTAMP 11 SET l = [1] + l WHERE k = 2; INSERT INTO lists (k, l) VALUES (2, [2]) IF NOT EXISTS; APPLY BATCH;
SELECT * FROM lists;

-- A batch with conditions reads only the rows that have one, so a list in any other row seems null.
CREATE TABLE queues (k int, c int, s int STATIC, l list<int>, PRIMARY KEY (k, c));
INSERT INTO queues (k, c, l) VALUES (1, 1, [1, 2]);
INSERT INTO queues (k, c, l) VALUES (1, 2, [1, 2]);
BEGIN BATCH INSERT INTO queues (k, c) VALUES (1, 3) IF NOT EXISTS; UPDATE queues SET l[0] = 3 WHERE k = 1 AND c = 2; APPLY BATCH;
BEGIN BATCH INSERT INTO queues (k, c) VALUES (1, 3) IF NOT EXISTS; UPDATE queues SET l = l - [1] WHERE k = 1 AND c = 2; APPLY BATCH;
UPDATE queues SET l[0] = 4 WHERE k = 1 AND c = 1 IF s = null;
UPDATE queues SET l[0] = 4 WHERE k = 1 AND c = 2 IF s = null;
UPDATE queues SET l[1] = 5 WHERE k = 1 AND c = 2 IF EXISTS;
SELECT * FROM queues;
