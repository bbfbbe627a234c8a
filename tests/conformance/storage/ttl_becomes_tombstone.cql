-- An expired cell becomes a tombstone dated at its write; its marker waits longer.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text) WITH gc_grace_seconds = 1000;
INSERT INTO t (k, v) VALUES (1, 'a') USING TTL 100;
nodetool flush ks t
sim wait 200s
nodetool compact ks t
sstabledump ks.t
sim wait 850s
nodetool compact ks t
sstabledump ks.t
sim wait 100s
nodetool compact ks t
sstabledump ks.t
