-- Files older than a partition tombstone are not read.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'a');
nodetool flush ks t
INSERT INTO t (k, c, v) VALUES (1, 2, 'b');
nodetool flush ks t
DELETE FROM t WHERE k = 1;
nodetool flush ks t
SELECT * FROM t WHERE k = 1;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
