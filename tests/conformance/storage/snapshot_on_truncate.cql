-- TRUNCATE takes a snapshot and writes no tombstone.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
TRUNCATE t;
SELECT * FROM t;
sstabledump -e ks.t
nodetool listsnapshots
INSERT INTO t (k, v) VALUES (1, 'older') USING TIMESTAMP 1;
SELECT * FROM t;
