-- Ranges that touch and have one timestamp become one.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
DELETE FROM t USING TIMESTAMP 10 WHERE k = 1 AND c >= 1 AND c < 3;
nodetool flush ks t
DELETE FROM t USING TIMESTAMP 10 WHERE k = 1 AND c >= 3 AND c < 5;
nodetool flush ks t
nodetool compact ks t
sstabledump ks.t
