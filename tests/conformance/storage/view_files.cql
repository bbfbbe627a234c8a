-- What a view stores: built from a base with a range tombstone, then a row that moves and one that goes.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v int, w int, PRIMARY KEY (k, c));
DELETE FROM t WHERE k = 1 AND c > 0;
INSERT INTO t (k, c, v, w) VALUES (1, 1, 1, 1);
INSERT INTO t (k, c, v, w) VALUES (1, 2, 2, 2);
CREATE MATERIALIZED VIEW by_v AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k, c);
nodetool flush ks
UPDATE t SET v = 3 WHERE k = 1 AND c = 1;
DELETE FROM t WHERE k = 1 AND c = 2;
nodetool flush ks
sstabledump ks.by_v
SELECT * FROM by_v;
