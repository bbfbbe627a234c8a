-- Compaction drops hidden data at once, and the tombstone only after gc_grace_seconds.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
nodetool disableautocompaction ks t
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
DELETE FROM t WHERE k = 1;
nodetool flush ks t
nodetool compact ks t
sstabledump ks.t
sim wait 863990s
nodetool compact ks t
sstabledump -e ks.t
sim wait 20s
nodetool compact ks t
sstabledump ks.t
