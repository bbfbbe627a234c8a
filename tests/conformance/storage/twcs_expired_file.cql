-- A file in which all has expired is dropped whole.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH default_time_to_live = 7200 AND gc_grace_seconds = 60
  AND compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS', 'compaction_window_size': 1};
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (3, 'b');
nodetool flush ks t
sim wait 1h
INSERT INTO t (k, v) VALUES (2, 'c');
nodetool flush ks t
sim wait 90m
nodetool enableautocompaction ks t
sstabledump -e ks.t
