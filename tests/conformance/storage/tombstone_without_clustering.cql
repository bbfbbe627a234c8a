-- With no clustering columns, deleting a row deletes its partition.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
DELETE FROM t WHERE k = 1;
nodetool flush ks t
sstabledump ks.t
