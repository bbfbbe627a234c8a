-- nodetool forcecompact ignores the grace of the keys that it is given.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
DELETE FROM t WHERE k IN (1, 2);
nodetool flush ks t
sim wait 5s
nodetool forcecompact ks t 1
sstabledump ks.t
