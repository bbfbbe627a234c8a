-- Altering a table, or giving it an index or a view, flushes its memtable.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v int);
nodetool disableautocompaction ks t
INSERT INTO t (k, v) VALUES (1, 1);
ALTER TABLE t WITH comment = 'changed';
sstabledump -e ks.t
INSERT INTO t (k, v) VALUES (2, 2);
CREATE INDEX by_v ON t (v);
INSERT INTO t (k, v) VALUES (3, 3);
DROP INDEX by_v;
INSERT INTO t (k, v) VALUES (4, 4);
CREATE MATERIALIZED VIEW mv AS SELECT * FROM t WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k);
INSERT INTO t (k, v) VALUES (5, 5);
sstabledump ks.t
