-- With a TTL longer than the grace, a cell can go as soon as it expires.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 10 AND default_time_to_live = 100;
UPDATE t SET v = 'a' WHERE k = 1;
UPDATE t USING TTL 0 SET v = 'b' WHERE k = 2;
nodetool flush ks t
sim wait 95s
nodetool compact ks t
sstabledump ks.t
sim wait 8s
nodetool compact ks t
sstabledump ks.t
