-- min_threshold and max_threshold bound a compaction.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text)
  WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'min_threshold': 2, 'max_threshold': 3};
nodetool getcompactionthreshold ks t
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
sstabledump -e ks.t
