-- At equal timestamps the greater unsigned bytes win, cell by cell.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, n int, v text);
INSERT INTO t (k, n, v) VALUES (1, -1, 'a') USING TIMESTAMP 5;
nodetool flush ks t
INSERT INTO t (k, n, v) VALUES (1, 1, 'b') USING TIMESTAMP 5;
SELECT * FROM t;
nodetool flush ks t
nodetool compact ks t
sstabledump ks.t
