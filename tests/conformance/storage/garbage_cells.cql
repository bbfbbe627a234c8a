-- With -g CELL it drops overwritten cells too.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text, w text);
INSERT INTO t (k, v, w) VALUES (1, 'a', 'b');
nodetool flush ks t
UPDATE t SET v = 'new' WHERE k = 1;
nodetool flush ks t
nodetool garbagecollect -g CELL ks t
sstabledump ks.t
nodetool garbagecollect -g NEITHER ks t
