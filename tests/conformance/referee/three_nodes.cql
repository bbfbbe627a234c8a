sim cluster --nodes 3
-- Replica placement, and what each consistency level needs when nodes are down.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
-- unordered
nodetool status ks
nodetool getendpoints ks t 1
nodetool getendpoints ks t 3
nodetool getendpoints ks t 4
CONSISTENCY ALL
INSERT INTO t (k, v) VALUES (1, 'one');
INSERT INTO t (k, v) VALUES (3, 'three');
INSERT INTO t (k, v) VALUES (4, 'four');
SELECT token(k), k, v FROM t;
sim stop node3
-- unordered
nodetool status ks
SELECT * FROM t WHERE k = 1;
SELECT * FROM t WHERE k = 3;
INSERT INTO t (k, v) VALUES (1, 'uno');
CONSISTENCY QUORUM
SELECT * FROM t;
UPDATE t SET v = 'uno' WHERE k = 1 IF v = 'one';
CONSISTENCY ONE
SELECT * FROM t;
TRUNCATE t;
sim start node3
CONSISTENCY ALL
SELECT * FROM t;
