-- A dropped column stays on disk until compaction, and does not come back.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text, w text);
INSERT INTO t (k, v, w) VALUES (1, 'a', 'b');
UPDATE t SET w = 'only' WHERE k = 2;
nodetool flush ks t
ALTER TABLE t DROP w;
SELECT * FROM t;
sstabledump ks.t
ALTER TABLE t ADD w text;
SELECT * FROM t;
nodetool compact ks t
sstabledump ks.t
