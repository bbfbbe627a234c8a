-- Only INSERT writes a row marker, so only its row outlives its cells.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'inserted');
UPDATE t SET v = 'updated' WHERE k = 2;
nodetool flush ks t
DELETE v FROM t WHERE k IN (1, 2);
SELECT * FROM t;
nodetool flush ks t
sstabledump ks.t
sim wait 11d
nodetool compact ks t
sstabledump ks.t
