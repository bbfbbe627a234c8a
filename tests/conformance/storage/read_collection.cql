-- Any older file may add to a collection.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text, tags set<int>);
INSERT INTO t (k, v, tags) VALUES (1, 'a', {1});
nodetool flush ks t
INSERT INTO t (k, v, tags) VALUES (1, 'b', {2});
nodetool flush ks t
SELECT v FROM t WHERE k = 1;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
SELECT tags FROM t WHERE k = 1;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
