-- Without min_sstable_size, a large file does not join small ones.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, a int, b int, c int, v uuid, PRIMARY KEY (k, a, b, c)) WITH compression = {'enabled': false}
  AND compaction = {'class': 'SizeTieredCompactionStrategy', 'min_sstable_size': 1, 'min_threshold': 2};
UPDATE t SET v = uuid() WHERE k = 1 AND a IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AND b IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AND c IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
nodetool flush ks t
INSERT INTO t (k, a, b, c) VALUES (2, 0, 0, 0);
nodetool flush ks t
sstabledump -e ks.t
INSERT INTO t (k, a, b, c) VALUES (3, 0, 0, 0);
nodetool flush ks t
sstabledump -e ks.t
