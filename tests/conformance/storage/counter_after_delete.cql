-- The leader remembers its shard of a deleted counter.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, n counter);
UPDATE t SET n = n + 5 WHERE k IN (1, 2);
nodetool flush ks t
DELETE FROM t WHERE k = 1;
DELETE n FROM t WHERE k = 2;
UPDATE t SET n = n + 1 WHERE k IN (1, 2);
SELECT * FROM t;
TRUNCATE t;
UPDATE t SET n = n + 1 WHERE k = 1;
SELECT * FROM t;
