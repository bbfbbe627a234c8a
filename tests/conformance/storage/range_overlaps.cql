-- Overlapping ranges are cut up so that the newest covers each stretch.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
DELETE FROM t USING TIMESTAMP 10 WHERE k = 1 AND c >= 1 AND c <= 9;
DELETE FROM t USING TIMESTAMP 20 WHERE k = 1 AND c > 3 AND c < 6;
nodetool flush ks t
DELETE FROM t USING TIMESTAMP 5 WHERE k = 1 AND c > 7;
INSERT INTO t (k, c, v) VALUES (1, 2, 'a') USING TIMESTAMP 15;
INSERT INTO t (k, c, v) VALUES (1, 4, 'b') USING TIMESTAMP 15;
INSERT INTO t (k, c, v) VALUES (1, 6, 'c') USING TIMESTAMP 15;
SELECT * FROM t;
nodetool flush ks t
nodetool compact ks t
sstabledump ks.t
