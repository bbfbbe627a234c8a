-- A snapshot flushes, and keeps what compaction has purged.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 0;
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool snapshot -t before ks
sstabledump -e ks.t
DELETE FROM t WHERE k = 1;
nodetool flush ks t
sim wait 5s
nodetool compact ks t
sstabledump -e ks.t
nodetool listsnapshots
nodetool clearsnapshot -t before
nodetool listsnapshots
