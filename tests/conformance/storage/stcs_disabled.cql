-- Files pile up while automatic compaction is off.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
CREATE TABLE u (k int PRIMARY KEY) WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'enabled': false};
nodetool statusautocompaction ks
nodetool disableautocompaction ks t
nodetool statusautocompaction ks
-- unordered
nodetool statusautocompaction -a ks
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (2, 'b');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (3, 'c');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (4, 'd');
nodetool flush ks t
sstabledump -e ks.t
nodetool enableautocompaction ks t
sstabledump -e ks.t
