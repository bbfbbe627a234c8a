-- A day-old file that is mostly droppable tombstones is compacted alone.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 60;
INSERT INTO t (k, v) VALUES (1, 'a');
DELETE FROM t WHERE k IN (2, 3);
nodetool flush ks t
sim wait 2h
nodetool enableautocompaction ks t
sstabledump -e ks.t
sim wait 1d
nodetool enableautocompaction ks t
sstabledump -e ks.t
