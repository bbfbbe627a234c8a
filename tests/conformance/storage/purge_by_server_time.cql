-- Grace counts from when the server took the delete, not from its timestamp.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 60;
DELETE FROM t USING TIMESTAMP 1 WHERE k = 1;
DELETE FROM t USING TIMESTAMP 4000000000000000 WHERE k = 2;
nodetool flush ks t
nodetool compact ks t
sstabledump -e ks.t
sim wait 70s
nodetool compact ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (2, 'visible');
SELECT * FROM t;
