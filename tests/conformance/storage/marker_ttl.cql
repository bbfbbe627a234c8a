-- A row lives as long as its marker or any cell.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text, w text);
INSERT INTO t (k, v) VALUES (1, 'a') USING TTL 10;
UPDATE t USING TTL 100 SET w = 'b' WHERE k = 1;
INSERT INTO t (k) VALUES (2) USING TTL 100;
UPDATE t USING TTL 10 SET w = 'b' WHERE k = 2;
nodetool flush ks t
sim wait 50s
SELECT * FROM t;
sstabledump ks.t
sim wait 60s
SELECT * FROM t;
