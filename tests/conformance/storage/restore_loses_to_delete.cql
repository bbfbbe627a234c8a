-- Restored data keeps its timestamps, so a later tombstone hides it until it is purged.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool snapshot -t before ks
DELETE FROM t WHERE k = 1;
nodetool import --copy-data ks t snapshots/before
SELECT * FROM t;
nodetool flush ks t
sim wait 11d
nodetool compact ks t
nodetool import --copy-data ks t snapshots/before
SELECT * FROM t;
