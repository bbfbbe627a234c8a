-- By default neither time nor a count of rows causes a flush.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'a');
INSERT INTO t (k, v) VALUES (2, 'b');
INSERT INTO t (k, v) VALUES (3, 'c');
sim wait 2h
sstabledump -e ks.t
