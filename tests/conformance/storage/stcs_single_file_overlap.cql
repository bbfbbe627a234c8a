-- A file that overlaps another is left alone, unless unchecked_tombstone_compaction is set.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 60;
INSERT INTO t (k, v) VALUES (5, 'a');
INSERT INTO t (k, v) VALUES (3, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'c');
DELETE FROM t WHERE k IN (2, 3);
nodetool flush ks t
sim wait 2d
nodetool enableautocompaction ks t
sstabledump -e ks.t
ALTER TABLE t WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'unchecked_tombstone_compaction': true};
nodetool enableautocompaction ks t
sstabledump -e ks.t
