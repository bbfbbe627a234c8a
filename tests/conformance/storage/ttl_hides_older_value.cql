-- An expired cell still hides the value that it overwrote.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
INSERT INTO t (k, v) VALUES (1, 'forever');
nodetool flush ks t
UPDATE t USING TTL 10 SET v = 'brief' WHERE k = 1;
nodetool flush ks t
sim wait 20s
SELECT * FROM t;
nodetool compact ks t
SELECT * FROM t;
sstabledump ks.t
