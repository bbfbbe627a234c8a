-- Found by the generator: a legacy index loses rows that are there.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

-- The entry for a key column expires with the row's marker, though a cell lives on.
CREATE TABLE visits (k int, c int, v int, w int, PRIMARY KEY (k, c));
CREATE INDEX ON visits (c);
INSERT INTO visits (k, c) VALUES (1, 1) USING TTL 150;
UPDATE visits SET v = 1 WHERE k = 1 AND c = 1;
INSERT INTO visits (k, c) VALUES (2, 1) USING TTL 150;
nodetool flush ks visits
UPDATE visits SET v = 2 WHERE k = 2 AND c = 1;
sim wait 300s
SELECT * FROM visits;
SELECT * FROM visits WHERE c = 1;

-- A write gives it the marker's TTL afresh while the marker is in the memtable, and none afterwards.
INSERT INTO visits (k, c) VALUES (3, 1) USING TTL 150;
sim wait 300s
UPDATE visits SET v = 3 WHERE k = 3 AND c = 1;
UPDATE visits SET v = 4 WHERE k = 1 AND c = 1;
SELECT * FROM visits WHERE c = 1;
sim wait 300s
SELECT * FROM visits WHERE c = 1;

-- A search deletes the entry of a dead row, and an older write does not bring it back.
UPDATE visits USING TIMESTAMP 20 SET v = 1 WHERE k IN (1, 2) AND c IN (2, 3);
DELETE v FROM visits USING TIMESTAMP 30 WHERE k IN (1, 2) AND c IN (2, 3);
SELECT * FROM visits WHERE c = 2;
UPDATE visits USING TIMESTAMP 10 SET w = 1 WHERE k = 1 AND c IN (2, 3);
UPDATE visits USING TIMESTAMP 25 SET w = 1 WHERE k = 2 AND c IN (2, 3);
SELECT * FROM visits WHERE c = 2;
SELECT * FROM visits WHERE c = 3;

-- Building the index again finds them all, until the old TTL has passed once more.
DROP INDEX visits_c_idx;
CREATE INDEX ON visits (c);
SELECT * FROM visits WHERE c = 1;
SELECT * FROM visits WHERE c = 2;
sim wait 300s
SELECT * FROM visits WHERE c = 1;
TRUNCATE visits;
UPDATE visits USING TIMESTAMP 10 SET w = 1 WHERE k = 1 AND c = 1;
SELECT * FROM visits WHERE c = 1;

-- On a static column, it ends the read of one partition with the first page.
CREATE TABLE teams (k int, c int, s int STATIC, PRIMARY KEY (k, c));
CREATE INDEX ON teams (s);
BEGIN BATCH
  INSERT INTO teams (k, c, s) VALUES (1, 1, 7);
  INSERT INTO teams (k, c) VALUES (1, 2);
  INSERT INTO teams (k, c) VALUES (1, 3);
APPLY BATCH;
PAGING 2
SELECT * FROM teams WHERE k = 1 AND s = 7;
SELECT count(*) FROM teams WHERE k = 1 AND s = 7;
SELECT * FROM teams WHERE s = 7;
