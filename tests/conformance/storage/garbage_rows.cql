-- nodetool garbagecollect drops what other files' tombstones hide, a file at a time.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a');
INSERT INTO t (k, c, v) VALUES (1, 2, 'b');
INSERT INTO t (k, c, v) VALUES (1, 3, 'c');
INSERT INTO t (k, c, v) VALUES (1, 4, 'd');
INSERT INTO t (k, c, v) VALUES (2, 1, 'e');
nodetool flush ks t
DELETE FROM t WHERE k = 1 AND c = 1;
DELETE FROM t WHERE k = 1 AND c > 3;
DELETE FROM t WHERE k = 2;
UPDATE t SET v = 'new' WHERE k = 1 AND c = 2;
nodetool flush ks t
nodetool garbagecollect ks t
sstabledump ks.t
