-- Choosing keys, raw times and one line for each partition.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a') USING TIMESTAMP 1000001;
INSERT INTO t (k, c, v) VALUES (2, 1, 'b') USING TIMESTAMP 2000000;
INSERT INTO t (k, c, v) VALUES (3, 1, 'c') USING TIMESTAMP -5;
nodetool flush ks t
sstabledump ks.t -k 2
sstabledump ks.t -x 2 -x 1 -t
sstabledump ks.t -e -x 3
sstabledump ks.t -k 7
