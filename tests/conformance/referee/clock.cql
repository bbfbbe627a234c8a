-- The real server's clock follows `sim wait`, so expiry and purging can be recorded.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 'brief') USING TTL 100;
INSERT INTO t (k, c, v) VALUES (1, 2, 'kept');
INSERT INTO t (k, c, v) VALUES (1, 3, 'deleted');
SELECT c, ttl(v), writetime(v), now(), uuid(), toTimestamp(now()) FROM t;
sim wait 40s
SELECT c, ttl(v) FROM t;
nodetool flush ks
DELETE FROM t WHERE k = 1 AND c = 3;
sim wait 70s
SELECT * FROM t;
nodetool flush ks
sstabledump ks.t
sim wait 11d
nodetool compact ks t
sstabledump ks.t
