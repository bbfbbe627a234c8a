-- Older data in a file outside the compaction keeps a tombstone.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 0;
INSERT INTO t (k, c, v) VALUES (1, 1, 'a');
INSERT INTO t (k, c, v) VALUES (2, 1, 'b');
nodetool flush ks t
DELETE FROM t WHERE k = 1 AND c = 9;
DELETE FROM t WHERE k = 3;
nodetool flush ks t
sim wait 5s
nodetool compact --user-defined ks/t/nb-2
sstabledump ks.t
nodetool compact ks t
sstabledump ks.t
