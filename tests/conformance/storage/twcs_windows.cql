-- The newest window waits for four files. A closed one is merged at two.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text)
  WITH compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS', 'compaction_window_size': 1};
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
sstabledump -e ks.t
sim wait 1h
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (3, 'c');
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (4, 'd');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (5, 'e');
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (6, 'f');
nodetool flush ks t
sstabledump -e ks.t
nodetool compact ks t
sstabledump -e ks.t
