-- Found by the generator: how cqlsh prints what Python makes of a value.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

-- Sets of sets are ordered by inclusion, and a NaN hides the elements after it from that test.
CREATE TABLE nested_floats (k int PRIMARY KEY, s set<frozen<set<float>>>);
INSERT INTO nested_floats (k, s) VALUES (1, {{}, {2}, {1.5}, {-0.1}, {-0.1, 2}, {NaN, -0.1, 1.5}});
INSERT INTO nested_floats (k, s) VALUES (2, {{NaN}, {NaN, 1}, {1}, {1, 2}});
SELECT * FROM nested_floats;

-- To Python the keys 0 and -0 are equal, so their values decide.
CREATE TABLE zeros (k int PRIMARY KEY, m map<double, text>);
INSERT INTO zeros (k, m) VALUES (1, {-0.0: 'b', 0.0: 'a'});
SELECT * FROM zeros;

CREATE TYPE pair (x int, y text);
CREATE TABLE t (k int, c timeuuid, at timestamp, ip inet, v text, ps frozen<set<frozen<pair>>>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v, ps) VALUES (1, 50554d6e-29bb-11e5-b345-feff819cdc9f, 'a', {{x: 3, y: 'a'}, {x: 3}, {x: 1, y: ''}});
INSERT INTO t (k, c, ps) VALUES (2, 27225c0a-29bb-11e5-b345-feff819cdc9f, {{y: 'b'}, {x: 2}, {x: 1, y: 'c'}});
INSERT INTO t (k, c) VALUES (3, 27275c0a-29bb-11e5-b345-feff819cdc9f);
SELECT v + $$a\b$$ FROM t;
SELECT (k, at), (k, ip) FROM t;
SELECT ps FROM t;
SELECT (frozen<set<frozen<pair>>>) {{x: 1, y: 'a'}} FROM t LIMIT 1;
SELECT k, min(c), max(c), toTimestamp(max(c)) FROM t GROUP BY k;
SELECT JSON max(c) FROM t WHERE k = 1;
SELECT max(c) FROM t WHERE k = 4;
CREATE TABLE down (k int, c timeuuid, l frozen<list<int>>, PRIMARY KEY (k, c, l)) WITH CLUSTERING ORDER BY (c DESC, l DESC);
INSERT INTO down (k, c, l) VALUES (1, 50554d6e-29bb-11e5-b345-feff819cdc9f, [1]);
SELECT max(c), max(l), toJson(l) FROM down WHERE k = 1;
SELECT collection_max(l) FROM down;
SELECT collection_count(l) FROM down;
CREATE TABLE numbers (k int PRIMARY KEY, s set<float>);
INSERT INTO numbers (k, s) VALUES (1, {NaN, -0.1, 2});
INSERT INTO numbers (k, s) VALUES (2, {0.0, -0.0, 1});
SELECT * FROM numbers;
CREATE TYPE "int" (a int);
CREATE TYPE holder (a frozen<"int">);
DESCRIBE TYPE "int";
DESCRIBE TYPE holder;

-- Java prints a large whole float or double with more digits than it needs.
CREATE TABLE large (k int PRIMARY KEY, f float, d double);
INSERT INTO large (k, f, d) VALUES (1, -1431655808, 2e17);
INSERT INTO large (k, f, d) VALUES (2, 2147483647, 9223372036854775807);
INSERT INTO large (k, f, d) VALUES (3, 33554436, 1234567890123456789);
INSERT INTO large (k, f, d) VALUES (4, 1e10, 4611686018427387904);
INSERT INTO large (k, f, d) VALUES (5, 1.23456789e17, 72057594037927945);
INSERT INTO large (k, f, d) VALUES (6, 1e15, 9007199254740994);
INSERT INTO large (k, f, d) VALUES (7, 9223372036854775807, 1e19);
SELECT JSON * FROM large;
