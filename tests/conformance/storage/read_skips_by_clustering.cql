-- A file whose rows all lie outside the slice is not read.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a');
nodetool flush ks t
INSERT INTO t (k, c, v) VALUES (1, 5, 'b');
nodetool flush ks t
INSERT INTO t (k, c, v) VALUES (1, 9, 'c');
nodetool flush ks t
SELECT * FROM t WHERE k = 1 AND c > 7;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
SELECT * FROM t WHERE k = 1 AND c > 3;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
