-- With only_purge_repaired_tombstones, an unrepaired tombstone stays.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 0
  AND compaction = {'class': 'SizeTieredCompactionStrategy', 'only_purge_repaired_tombstones': true};
DELETE FROM t WHERE k = 1;
nodetool flush ks t
sim wait 5s
nodetool compact ks t
sstabledump ks.t
