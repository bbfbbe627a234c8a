-- Found by the generator: which mistake is reported, and mistakes that pass unnoticed.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TYPE pair (x int, y text);
CREATE TABLE t (k int, c frozen<set<int>>, s pair STATIC, tags set<text> STATIC, v int, l list<int>, PRIMARY KEY (k, c));

-- A map or user type literal in the select clause counts as a column of every kind that it does not name.
SELECT ttl(s), (pair) {x: 1, y: null} FROM t WHERE k = 1 AND c = {1};
SELECT s, (pair) {x: v} FROM t WHERE k = 1 AND c = {1};
SELECT (pair) {x: k} FROM t WHERE k = 1 AND c = {1};
SELECT (frozen<pair>) {x: 1, y: 'a'}, collection_avg(tags) FROM t WHERE k = 1 AND l = [2] ALLOW FILTERING;
SELECT v, collection_avg(tags) FROM t WHERE k = 1 AND l = [2] ALLOW FILTERING;

-- A null element is refused although there is no row, but only after the limit.
SELECT c[null] FROM t;
SELECT c[null..2] FROM t;
SELECT c[null] FROM t LIMIT 0;

-- The values of JSON are read in the order of a hash table.
CREATE TABLE j (p1 int, c1 smallint, c2 text, c3 ascii, v1 int, PRIMARY KEY (p1, c1, c2, c3));
INSERT INTO j JSON '{"p1": 3, "c1": 32768, "c2": "a", "c3": "é"}';
INSERT INTO j JSON '{"p1": "x", "c1": 1, "c2": "a", "c3": "a", "v1": "y"}';
INSERT INTO j JSON '{"p1": 3, "c1": 1, "c2": "a", "c3": "a", "Upper": 1, "lower": 2}';

-- Only the first vector column is checked for an index.
CREATE TABLE vectors (k int PRIMARY KEY, a vector<float, 1>, b vector<float, 1>);
CREATE INDEX ON vectors (b) USING 'sai';
SELECT * FROM vectors WHERE a = [1] AND b = [1] ALLOW FILTERING;
SELECT * FROM vectors WHERE b = [1] ALLOW FILTERING;

-- A range that a null leaves empty deletes nothing.
CREATE TABLE d (k int, c int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
INSERT INTO d (k, c) VALUES (1, 1);
DELETE FROM d WHERE k = 1 AND c > null AND c < 5;
SELECT * FROM d;

-- A day out of range wraps round.
CREATE TABLE far (k bigint PRIMARY KEY);
INSERT INTO far (k) VALUES (9223372036854775807);
SELECT CAST(k AS date), to_date(k) FROM far;

-- Under a condition, a range of columns is refused only if the condition holds.
BEGIN BATCH DELETE v FROM t WHERE k = 1; UPDATE t SET v = 1 WHERE k = 2 AND c = {1} IF EXISTS; APPLY BATCH;
BEGIN BATCH DELETE v FROM t WHERE k = 1; UPDATE t SET v = 1 WHERE k = 1 AND c = {1} IF EXISTS; APPLY BATCH;
BEGIN BATCH DELETE v FROM t WHERE k = 1; UPDATE t SET v = 1 WHERE k = 1 AND c = {1} IF v = null; APPLY BATCH;

-- A batch works out all its partition keys first, and then takes its statements in turn.
BEGIN BATCH DELETE v FROM t WHERE k = 1; UPDATE t SET v = 1 WHERE k = null AND c = {1}; APPLY BATCH;
BEGIN BATCH UPDATE t SET v = 1 / 0 WHERE k = 1 AND c = {1}; DELETE v FROM t WHERE k = 1; APPLY BATCH;
BEGIN BATCH UPDATE t SET l[0] = 1 WHERE k = 7 AND c = {1}; UPDATE t SET v = 1 WHERE k = 1 AND c = null; APPLY BATCH;
BEGIN BATCH UPDATE t SET l = l - [1] WHERE k = 7 AND c = {1}; UPDATE t SET v = 1 WHERE k = 1 AND c = null; APPLY BATCH;
BEGIN BATCH INSERT INTO d (k, c) VALUES (1, 1); INSERT INTO d (k, c) VALUES (2, 1 / 0) IF NOT EXISTS; APPLY BATCH;
BEGIN BATCH INSERT INTO d (k, c) VALUES (1, 1); INSERT INTO d (k, c) VALUES (1 / 0, 1) IF NOT EXISTS; APPLY BATCH;

-- Bytes for a tinyint or a tuple are checked in the partition key of a write.
CREATE TABLE tiny (a int, b tinyint, v int, PRIMARY KEY ((a, b)));
UPDATE tiny SET v = 1 WHERE a = 1 AND b = 0x;
INSERT INTO tiny (a, b) VALUES (1, 0x0100);
INSERT INTO tiny (a, b) VALUES (1, 0x01);
SELECT * FROM tiny WHERE a = 1 AND b = 0x0100;
SELECT * FROM tiny WHERE a = 1 AND b = 0x01;
CREATE TABLE tuples (k tuple<int, int> PRIMARY KEY);
INSERT INTO tuples (k) VALUES (0x01);
INSERT INTO tuples (k) VALUES (0x0000000401);
INSERT INTO tuples (k) VALUES (0xffffffffffffffff00);
SELECT * FROM tuples WHERE k = 0x01;

-- A descending map is no map, and a position in a frozen list is looked at only if there is a list.
CREATE TABLE iced (k int, c frozen<map<int, int>>, l frozen<list<int>>, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
SELECT * FROM iced WHERE c[1] = 1 ALLOW FILTERING;
UPDATE iced SET l = [1] WHERE k = 1 AND c = {1: 1} IF l[-1] = null;
UPDATE iced SET l = [1] WHERE k = 1 AND c = {1: 1} IF l[-1] = null;

-- A function in GROUP BY is asked for its one column before it is asked to keep the order.
SELECT count(*) FROM tiny GROUP BY token(a, b);
SELECT count(*) FROM tiny GROUP BY a, b, now();

-- A vector search takes no filter on part of the partition key, even with an index.
CREATE TABLE parts (a int, b int, e vector<float, 1>, PRIMARY KEY ((a, b)));
CREATE INDEX ON parts (e) USING 'sai';
CREATE INDEX ON parts (b) USING 'sai';
SELECT a FROM parts WHERE b = 1 ORDER BY e ANN OF [1] LIMIT 1;

-- Two conditions that clash are noticed before a later statement's IN.
CREATE TABLE clashes (k int, c int, v int, PRIMARY KEY (k, c));
BEGIN BATCH
  INSERT INTO clashes (k, c) VALUES (1, 1) IF NOT EXISTS;
  DELETE FROM clashes WHERE k = 1 AND c = 1 IF EXISTS;
  UPDATE clashes SET v = 1 WHERE k = 1 AND c IN (1, 2);
APPLY BATCH;

-- Assignments fail in the order in which they are written.
CREATE TABLE turns (k int PRIMARY KEY, l list<int>, v int);
UPDATE turns SET l[0] = 1, v = 1 % 0 WHERE k = 1;
UPDATE turns SET v = 1 % 0, l[0] = 1 WHERE k = 1;
UPDATE turns SET l[0] = 1 % 0 WHERE k = 1;
BEGIN BATCH UPDATE turns SET l[0] = 1, v = 1 % 0 WHERE k = 1; APPLY BATCH;
UPDATE turns SET l[0] = 1, v = 1 % 0 WHERE k = 1 IF v = null;
INSERT INTO turns (k, l) VALUES (1, [0]);
UPDATE turns SET l[0] = 1, v = 1 % 0 WHERE k = 1;
BEGIN BATCH INSERT INTO turns (k) VALUES (2); UPDATE turns SET l[0] = 1, v = 1 % 0 WHERE k = 1; APPLY BATCH;
SELECT * FROM turns;

-- With no rows to read there is nothing to page, unless a static column is wanted.
CREATE TABLE paged (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c));
SELECT c, v FROM paged WHERE k IN (1, 2) AND c IN () ORDER BY c;
SELECT c, s FROM paged WHERE k IN (1, 2) AND c IN () ORDER BY c;
SELECT * FROM paged WHERE k IN (1, 2) AND c IN () ORDER BY c;
SELECT * FROM paged WHERE k IN (1, 2) AND c > 2 AND c < 1 ORDER BY c;
