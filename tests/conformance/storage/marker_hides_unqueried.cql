-- Under an expired marker, an older cell keeps its row alive only for queries that ask for it.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, w text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v, w) VALUES (1, 1, 'a', 'b');
INSERT INTO t (k, c, v) VALUES (1, 1, 'brief') USING TTL 10;
sim wait 20s
SELECT * FROM t;
SELECT v FROM t;
SELECT k FROM t;
SELECT count(*) FROM t;
nodetool flush ks t
SELECT v FROM t;
SELECT v FROM t WHERE k = 1 AND c = 1;
SELECT w FROM t;
INSERT INTO t (k, c, v, w) VALUES (2, 1, 'a', 'b');
nodetool flush ks t
INSERT INTO t (k, c, v) VALUES (2, 1, 'brief') USING TTL 10;
sim wait 20s
SELECT v FROM t WHERE k = 2;
SELECT v FROM t WHERE k = 2 AND c = 1;
