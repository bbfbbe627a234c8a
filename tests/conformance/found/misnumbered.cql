-- Found by the generator: a second storage-attached index misnumbers the rows of an older file.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

-- Row 1 expires between the two indexes, so the second files each later row's value one row early.
CREATE TABLE t (k int, c int, a int, b int, PRIMARY KEY (k, c));
CREATE INDEX ON t (a) USING 'sai';
INSERT INTO t (k, c, a, b) VALUES (1, 0, 0, 0);
INSERT INTO t (k, c, a, b) VALUES (1, 1, 1, 1) USING TTL 10;
INSERT INTO t (k, c, a, b) VALUES (1, 2, 2, 2);
INSERT INTO t (k, c, a, b) VALUES (1, 3, 3, 3);
INSERT INTO t (k, c, a, b) VALUES (1, 4, 4, 3);
nodetool flush ks
sim wait 20s
CREATE INDEX ON t (b) USING 'sai';
SELECT * FROM t WHERE a > 0;
SELECT * FROM t WHERE b = 0;
SELECT * FROM t WHERE b = 2;
SELECT * FROM t WHERE b = 3;
SELECT * FROM t WHERE k = 1 AND b >= 0;
SELECT * FROM t WHERE a = 4 AND b = 3;
UPDATE t SET b = 2 WHERE k = 1 AND c = 2;
SELECT * FROM t WHERE b = 2;
nodetool compact ks
SELECT * FROM t WHERE b = 3;

-- A flush counts a static row that holds only a tombstone, and a later index does not.
CREATE TABLE s (k int, c int, s int STATIC, a int, b int, PRIMARY KEY (k, c));
CREATE INDEX ON s (a) USING 'sai';
INSERT INTO s (k, c, s, a, b) VALUES (1, 1, null, 1, 1);
INSERT INTO s (k, c, s, a, b) VALUES (2, 1, 2, 2, 2);
INSERT INTO s (k, c, a, b) VALUES (2, 2, 3, 3);
INSERT INTO s (k, s) VALUES (3, 3);
nodetool flush ks
CREATE INDEX ON s (b) USING 'sai';
CREATE INDEX ON s (s) USING 'sai';
SELECT * FROM s WHERE b = 1;
SELECT * FROM s WHERE b = 2;
SELECT * FROM s WHERE b = 3;
SELECT * FROM s WHERE s = 2;
SELECT * FROM s WHERE s = 3;

-- The numbering goes with the last index.
DROP INDEX s_a_idx;
DROP INDEX s_b_idx;
DROP INDEX s_s_idx;
CREATE INDEX ON s (b) USING 'sai';
CREATE INDEX ON s (a) USING 'sai';
SELECT * FROM s WHERE a = 3 AND b = 3;
