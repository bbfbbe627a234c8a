-- Incremental backups link each flush made while they are on.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'before');
nodetool flush ks t
nodetool enablebackup
nodetool statusbackup
INSERT INTO t (k, v) VALUES (2, 'during');
nodetool flush ks t
nodetool compact ks t
nodetool disablebackup
INSERT INTO t (k, v) VALUES (3, 'after');
TRUNCATE t;
nodetool import ks t backups
SELECT * FROM t;
