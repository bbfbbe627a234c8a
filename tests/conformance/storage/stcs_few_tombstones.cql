-- Under tombstone_threshold, a file is left alone.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 60;
UPDATE t SET v = 'a' WHERE k IN (1, 2, 3, 4, 5);
DELETE FROM t WHERE k = 6;
nodetool flush ks t
sim wait 2d
nodetool enableautocompaction ks t
sstabledump -e ks.t
