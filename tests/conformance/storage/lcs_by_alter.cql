-- Changing the strategy acts on the files already there.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (3, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (2, 'c');
nodetool flush ks t
sstabledump -e ks.t
ALTER TABLE t WITH compaction = {'class': 'LeveledCompactionStrategy'};
nodetool enableautocompaction ks t
sstabledump -e ks.t
