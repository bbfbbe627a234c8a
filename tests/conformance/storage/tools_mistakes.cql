-- Names that do not exist.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text);
nodetool flush nowhere
nodetool flush ks nothing
nodetool compact ks nothing
nodetool import ks t
nodetool import ks t /nowhere
nodetool getsstables ks t
nodetool forcecompact ks t
nodetool compact --user-defined nothing
nodetool statusbackup
