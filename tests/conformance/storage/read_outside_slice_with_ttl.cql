-- A file outside the slice counts as read only if it deletes the partition.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a') USING TTL 1000;
nodetool flush ks t
INSERT INTO t (k, c, v) VALUES (1, 9, 'c');
nodetool flush ks t
SELECT * FROM t WHERE k = 1 AND c > 7;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
