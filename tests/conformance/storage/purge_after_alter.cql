-- Lowering gc_grace_seconds applies to tombstones already written.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
DELETE FROM t WHERE k = 1;
nodetool flush ks t
sim wait 2m
nodetool compact ks t
sstabledump -e ks.t
ALTER TABLE t WITH gc_grace_seconds = 60;
nodetool compact ks t
sstabledump -e ks.t
