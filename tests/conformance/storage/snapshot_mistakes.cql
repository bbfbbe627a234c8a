-- A refused snapshot command changes nothing.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
nodetool snapshot -t one ks
nodetool snapshot -t one ks
nodetool snapshot -t a/b ks
nodetool snapshot -t two --ttl 5s ks
nodetool snapshot -t two nowhere
nodetool snapshot -t two -cf t
nodetool clearsnapshot
nodetool clearsnapshot -t one --all
nodetool clearsnapshot -t absent
nodetool listsnapshots
