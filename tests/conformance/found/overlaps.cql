-- Found by the generator: of two parts of a collection that start alike, only the first is read.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, s set<int> STATIC, e set<int>, m map<int, text>, v int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, s, e, m, v) VALUES (1, 1, {1, 2, 3}, {1, 2, 3}, {1: 'a', 2: 'b', 3: 'c'}, 1);
INSERT INTO t (k, c, e, m, v) VALUES (1, 2, {1, 2, 3}, {1: 'a', 2: 'b', 3: 'c'}, 1);
INSERT INTO t (k, c) VALUES (1, 2);
SELECT c, s[1], s[1..2] FROM t;
SELECT c, s[1], s[1..2] FROM t WHERE v = 1 ALLOW FILTERING;
SELECT e[1], e[1..2], m[..1], m[..3] FROM t;
SELECT e[1..2], e[1], m[1], m[2..3] FROM t;
SELECT m[1], m[1..3], m FROM t;
nodetool flush ks t
SELECT e[1], e[1..2], m[..1], m[..3] FROM t;
SELECT m[1], m[1..3] FROM t WHERE m CONTAINS 'c' ALLOW FILTERING;
