-- The snapshot that TRUNCATE takes can be imported again.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (2, 'b');
TRUNCATE t;
INSERT INTO t (k, v) VALUES (3, 'c');
nodetool import ks t snapshots/truncated-*
SELECT * FROM t;
sstabledump -e ks.t
nodetool import ks t snapshots/truncated-*
sstabledump -e ks.t
