-- Only files that have the key count as read.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (5, 'a');
INSERT INTO t (k, v) VALUES (3, 'a');
nodetool flush ks t
UPDATE t SET v = 'b' WHERE k = 1;
nodetool flush ks t
INSERT INTO t (k, v) VALUES (8, 'c');
nodetool flush ks t
SELECT * FROM t WHERE k = 1;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
