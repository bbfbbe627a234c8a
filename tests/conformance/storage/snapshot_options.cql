-- Tags, tables, TTLs and skipping the flush.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
CREATE TABLE u (k int PRIMARY KEY);
INSERT INTO t (k, v) VALUES (1, 'a');
nodetool snapshot -t unflushed -sf -cf t ks
sstabledump -e ks.t
nodetool snapshot -t brief --ttl 2h -kt ks.t,ks.u
-- unordered
nodetool listsnapshots
nodetool listsnapshots --no-ttl
nodetool clearsnapshot --all -- ks
nodetool listsnapshots
