-- A row made by UPDATE has no marker, so every file is read.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
UPDATE t SET v = 'a' WHERE k = 1;
nodetool flush ks t
UPDATE t SET v = 'b' WHERE k = 1;
nodetool flush ks t
SELECT v FROM t WHERE k = 1;
-- varies: (?m)^(?:\d\d%|Min) .*
-- varies: Max +(\S+ +\S+)
-- varies: (?m)^Max .* (\d+) +\d+$
nodetool tablehistograms ks t
