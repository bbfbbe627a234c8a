-- Each new file takes the next generation.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (2, 'a');
nodetool flush ks t
INSERT INTO t (k, v) VALUES (1, 'b');
nodetool flush ks t
-- unordered
nodetool getsstables ks t 1
nodetool compact ks t
-- unordered
nodetool getsstables ks t 1
nodetool getsstables ks t 9
