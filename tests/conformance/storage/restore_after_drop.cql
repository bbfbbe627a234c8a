-- A table made again can import the files of the one that was dropped.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text, w text);
INSERT INTO t (k, v, w) VALUES (1, 'a', 'b');
DROP TABLE t;
CREATE TABLE t (k int PRIMARY KEY, u text, w text, v text);
nodetool import --copy-data ks t snapshots/dropped-*
SELECT * FROM t;
