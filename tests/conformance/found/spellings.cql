-- Found by the generator: values that are equal, but whose bytes are not.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

-- 1.0 and 1.00 name one row. Which is shown depends on the kind of read.
CREATE TABLE spelt (k int, c decimal, v int, s set<int>, PRIMARY KEY (k, c));
UPDATE spelt SET v = 1 WHERE k = 1 AND c = 1.0;
nodetool flush ks spelt
UPDATE spelt SET s = {2} WHERE k = 1 AND c = 1.00;
SELECT * FROM spelt;
SELECT * FROM spelt WHERE k = 1;
SELECT * FROM spelt WHERE k = 1 AND c = 1;
SELECT c, v FROM spelt WHERE k = 1 AND c = 1;

-- And on which of the two copies has another row before it.
UPDATE spelt SET v = 1 WHERE k = 2 AND c IN (0, 1.0);
UPDATE spelt SET v = 1 WHERE k = 3 AND c = 1.0;
nodetool flush ks spelt
UPDATE spelt SET v = 2 WHERE k = 2 AND c = 1.00;
UPDATE spelt SET v = 2 WHERE k = 3 AND c IN (0, 1.00);
SELECT * FROM spelt WHERE token(k) >= token(2);
nodetool flush ks spelt
nodetool compact ks spelt
SELECT * FROM spelt WHERE k IN (2, 3);

-- A legacy index goes by the bytes, and a filter and a storage-attached index by the value.
CREATE TABLE prices (k int PRIMARY KEY, a decimal, b decimal, l list<decimal>, m map<text, decimal>);
INSERT INTO prices (k, a, b, l, m) VALUES (1, 1.50, 1.50, [1.50], {'x': 1.50});
SELECT k FROM prices WHERE a = 1.5 ALLOW FILTERING;
CREATE INDEX ON prices (a);
CREATE INDEX ON prices (b) USING 'sai';
CREATE INDEX ON prices (l);
CREATE INDEX ON prices (ENTRIES(m));
SELECT k FROM prices WHERE a = 1.5;
SELECT k FROM prices WHERE a = 1.50;
SELECT k FROM prices WHERE k = 1 AND a = 1.5;
SELECT k FROM prices WHERE b = 1.5;
SELECT k FROM prices WHERE l CONTAINS 1.5;
SELECT k FROM prices WHERE m['x'] = 1.5;
SELECT k FROM prices WHERE m['x'] = 1.50;
INSERT INTO prices (k, a) VALUES (2, 2.50);
SELECT k FROM prices WHERE a = 2.5;

-- In JSON, an empty string is false.
CREATE TABLE flags (k int PRIMARY KEY, b boolean);
INSERT INTO flags JSON '{"k": 1, "b": ""}';
SELECT * FROM flags;

-- Before a time of day, the numbers of a date need no leading zeros.
CREATE TABLE times (k int, c int, at timestamp, PRIMARY KEY (k, c));
INSERT INTO times (k, c, at) VALUES (1, 0, '2012-10-2 12:10');
INSERT INTO times (k, c, at) VALUES (1, 1, '2012-9-24');
INSERT INTO times (k, c, at) VALUES (1, 2, '2012-9-4T1:2:3+0100');
INSERT INTO times (k, c, at) VALUES (1, 3, '12-1-2 0:0');
INSERT INTO times (k, c, at) VALUES (1, 4, '2012-002-030 10:00');
INSERT INTO times (k, c, at) VALUES (1, 5, '12012-1-1 10:00');
INSERT INTO times (k, c, at) VALUES (1, 6, '+12012-01-01 10:00');
INSERT INTO times (k, c, at) VALUES (1, 7, '-2012-01-01 10:00');
INSERT INTO times (k, c, at) VALUES (1, 8, '0000-01-01 10:00');
INSERT INTO times (k, c, at) VALUES (1, 9, '2012-9-24+0100');
SELECT c, toJson(at) AS at FROM times;

-- A storage-attached index goes by bytes for a varint in a collection, and for any entry of a map.
CREATE TABLE held (k int PRIMARY KEY, s set<varint>, m map<text, decimal>);
CREATE INDEX ON held (s) USING 'sai';
CREATE INDEX ON held (ENTRIES(m)) USING 'sai';
INSERT INTO held (k, s, m) VALUES (1, {128}, {'x': 1.50});
SELECT k FROM held WHERE s CONTAINS 128;
SELECT k FROM held WHERE s CONTAINS 127 + 1;
SELECT k FROM held WHERE m['x'] = 1.50;
SELECT k FROM held WHERE m['x'] = 1.5;

-- In a frozen collection, CONTAINS goes by Java's equals. Removal from a list goes by the bytes.
CREATE TYPE point (x int);
CREATE TABLE iced (k int PRIMARY KEY, l list<decimal>, f frozen<list<decimal>>, m frozen<map<decimal, decimal>>,
  n frozen<set<frozen<list<varint>>>>, p frozen<list<point>>);
INSERT INTO iced (k, l, f, m, n, p) VALUES (1, [1.50, 1.5], [1.50], {1.50: 2.0}, {[128]}, [{x: 1}]);
SELECT k FROM iced WHERE f CONTAINS 1.5 ALLOW FILTERING;
SELECT k FROM iced WHERE f CONTAINS 1.50 ALLOW FILTERING;
SELECT k FROM iced WHERE m CONTAINS 2 ALLOW FILTERING;
SELECT k FROM iced WHERE m CONTAINS KEY 1.5 ALLOW FILTERING;
SELECT k FROM iced WHERE n CONTAINS [127 + 1] ALLOW FILTERING;
UPDATE iced SET l = l + [] WHERE k = 1 IF m CONTAINS KEY 1.5;
UPDATE iced SET l = l + [] WHERE k = 1 IF f CONTAINS 1.50;
UPDATE iced SET l = l - [1.5] WHERE k = 1;
SELECT l FROM iced WHERE l CONTAINS 1.5 ALLOW FILTERING;
SELECT k FROM iced WHERE p CONTAINS {x: 1} ALLOW FILTERING;
ALTER TYPE point ADD y int;
SELECT k FROM iced WHERE p CONTAINS {x: 1} ALLOW FILTERING;
SELECT (tuple<int, point, list<int>>) (1, {x: 2}, [3]) FROM iced;

-- An index takes the key of an entry by its bytes too, and puts a NaN with a minus sign first.
CREATE TABLE entries (k int PRIMARY KEY, m map<decimal, int>, d double);
INSERT INTO entries (k, m, d) VALUES (1, {1.50: 1}, 2);
SELECT k FROM entries WHERE m[1.5] = 1 AND d < 0.0 / 0.0 ALLOW FILTERING;
CREATE INDEX ON entries (ENTRIES(m));
CREATE INDEX ON entries (d) USING 'sai';
SELECT k FROM entries WHERE m[1.5] = 1;
SELECT k FROM entries WHERE m[1.50] = 1;
SELECT k FROM entries WHERE d < 0.0 / 0.0;
SELECT k FROM entries WHERE d < NaN;

-- Only some powers of ten have a logarithm without trailing zeros.
SELECT log10((decimal) 100) AS a, log10((decimal) 1e3) AS b, log10((decimal) 1e4) AS c FROM entries;
SELECT log10((decimal) 1e5) AS a, log10((decimal) 1e10) AS b, log10((decimal) 0.001) AS c FROM entries;
