-- DROP takes a snapshot, unless the table forbids it.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
CREATE TABLE u (k int PRIMARY KEY) WITH allow_auto_snapshot = false;
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO u (k) VALUES (1);
DROP TABLE t;
DROP TABLE u;
nodetool listsnapshots
CREATE TABLE t (k int PRIMARY KEY, v text);
SELECT * FROM t;
