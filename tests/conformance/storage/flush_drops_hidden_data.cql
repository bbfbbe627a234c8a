-- What a tombstone hides in the same memtable never reaches the disk.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a');
INSERT INTO t (k, c, v) VALUES (1, 2, 'b');
INSERT INTO t (k, c, v) VALUES (1, 3, 'c');
INSERT INTO t (k, c, v) VALUES (2, 1, 'd');
DELETE FROM t WHERE k = 1 AND c = 1;
DELETE FROM t WHERE k = 1 AND c > 2;
DELETE FROM t WHERE k = 2;
nodetool flush ks t
sstabledump ks.t
