-- The bounds of a range follow the clustering order.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, d int, v text, PRIMARY KEY (k, c, d)) WITH CLUSTERING ORDER BY (c DESC, d ASC);
UPDATE t SET v = 'x' WHERE k = 1 AND c IN (1, 2, 3, 4) AND d IN (1, 2);
nodetool flush ks t
DELETE FROM t WHERE k = 1 AND c > 3;
DELETE FROM t WHERE k = 1 AND c = 2 AND d >= 2;
DELETE FROM t WHERE k = 1 AND c = 1;
nodetool flush ks t
SELECT * FROM t WHERE k = 1;
SELECT * FROM t WHERE k = 1 ORDER BY c ASC;
nodetool compact ks t
sstabledump ks.t
