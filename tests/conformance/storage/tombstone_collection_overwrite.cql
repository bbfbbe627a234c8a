-- Setting a collection first deletes it, one microsecond earlier.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, tags set<int>);
UPDATE t USING TIMESTAMP 10 SET tags = tags + {1} WHERE k = 1;
nodetool flush ks t
UPDATE t USING TIMESTAMP 20 SET tags = {2} WHERE k = 1;
UPDATE t USING TIMESTAMP 20 SET tags = tags + {3} WHERE k = 1;
nodetool flush ks t
sstabledump ks.t
nodetool compact ks t
sstabledump ks.t
sim wait 11d
nodetool compact ks t
sstabledump ks.t
