-- Found by the generator: the order in which a merge meets its inputs decides how a row is spelt.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

-- The bounds of a range tombstone take a turn, as a row does.
CREATE TABLE bounds (k int, c decimal, v int, PRIMARY KEY (k, c));
DELETE FROM bounds WHERE k = 1 AND c < 1;
INSERT INTO bounds (k, c, v) VALUES (1, 2.0, 1);
nodetool flush ks bounds
INSERT INTO bounds (k, c, v) VALUES (1, 2.00, 2);
SELECT * FROM bounds;
SELECT * FROM bounds WHERE k = 1;
SELECT * FROM bounds WHERE k = 1 ORDER BY c DESC;
SELECT * FROM bounds WHERE k = 1 AND c > 1;

-- When an input runs out, as an empty memtable does at once, the last one moves up.
CREATE TABLE ends (k int, c decimal, v int, PRIMARY KEY (k, c));
INSERT INTO ends (k, c, v) VALUES (3, 3.00, 1);
nodetool flush ks ends
INSERT INTO ends (k, c, v) VALUES (3, 3, 2);
nodetool flush ks ends
SELECT * FROM ends;
SELECT * FROM ends WHERE k = 3;
INSERT INTO ends (k, c, v) VALUES (3, 3.0, 3);
SELECT * FROM ends;
INSERT INTO ends (k, c, v) VALUES (1, 0, 4);
SELECT * FROM ends;
nodetool flush ks ends
SELECT * FROM ends;
