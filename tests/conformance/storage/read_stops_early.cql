-- A newer INSERT of every column queried spares the older files.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text, w text);
INSERT INTO t (k, v, w) VALUES (1, 'a', 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'c');
nodetool flush ks t
SELECT v FROM t WHERE k = 1;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
SELECT * FROM t WHERE k = 1;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
