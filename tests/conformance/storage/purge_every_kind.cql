-- Each kind of tombstone goes when its grace ends.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, s int static, v text, tags set<int>, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 60;
INSERT INTO t (k, c, s, v, tags) VALUES (1, 1, null, null, {1});
DELETE FROM t WHERE k = 1 AND c = 2;
DELETE FROM t WHERE k = 1 AND c > 3;
DELETE FROM t WHERE k = 2;
nodetool flush ks t
sim wait 70s
nodetool compact ks t
sstabledump ks.t
