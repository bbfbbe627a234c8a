-- Materialized views follow their base table.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, v int, w int, u int, s set<int>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v, w) VALUES (9, 9, 9, 9);
CREATE MATERIALIZED VIEW by_v AS SELECT * FROM t WHERE v IS NOT NULL AND k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (v, k, c);
CREATE MATERIALIZED VIEW by_c AS SELECT k, c, w FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH CLUSTERING ORDER BY (k DESC);
CREATE MATERIALIZED VIEW few AS SELECT k, c, v FROM t WHERE k IN (1, 2) AND c > 1 AND v IS NOT NULL PRIMARY KEY ((k, c), v);

INSERT INTO t (k, c, v, w, s) VALUES (1, 1, 1, 1, {1});
INSERT INTO t (k, c, v) VALUES (1, 2, 1);
INSERT INTO t (k, c) VALUES (2, 2);
SELECT * FROM few;
SELECT * FROM by_v;
SELECT * FROM by_c;

UPDATE t SET v = 2, s = s + {2} WHERE k = 1 AND c = 1;
UPDATE t SET v = 3 WHERE k = 2 AND c = 2;
SELECT * FROM few;
SELECT * FROM by_v;
SELECT * FROM by_c;

UPDATE t SET w = 5, s = {7} WHERE k = 1 AND c = 1;
UPDATE t SET v = 1 WHERE k = 1 AND c = 1;
SELECT * FROM by_v;
SELECT * FROM by_c;

DELETE v FROM t WHERE k = 1 AND c = 1;
UPDATE t SET u = 1 WHERE k = 3 AND c = 3;
SELECT * FROM by_v;
SELECT * FROM by_c;

DELETE u FROM t WHERE k = 3 AND c = 3;
UPDATE t SET v = 1 WHERE k = 1 AND c = 1;
SELECT * FROM by_v;
SELECT * FROM by_c;

DELETE FROM t WHERE k = 1 AND c > 1;
DELETE FROM t WHERE k = 2;
DELETE FROM t WHERE k = 9 AND c = 9;
SELECT * FROM few;
SELECT * FROM by_v;
SELECT * FROM by_c;

UPDATE t USING TTL 20 SET v = 4 WHERE k = 1 AND c = 1;
UPDATE t USING TTL 20 SET u = 1 WHERE k = 4 AND c = 4;
INSERT INTO t (k, c, v) VALUES (5, 5, 5) USING TTL 20;
UPDATE t SET w = 1 WHERE k = 5 AND c = 5;
SELECT * FROM by_v;
SELECT * FROM by_c;

sim wait 30s
SELECT * FROM by_v;
SELECT * FROM by_c;

TRUNCATE t;
SELECT * FROM by_v;
SELECT * FROM by_c;

INSERT INTO t (k, c, v, w) VALUES (1, 1, 1, 1) USING TIMESTAMP 10;
UPDATE t USING TIMESTAMP 5 SET v = 2 WHERE k = 1 AND c = 1;
UPDATE t USING TIMESTAMP 10 SET v = 3 WHERE k = 1 AND c = 1;
UPDATE t USING TIMESTAMP 20 SET w = 2 WHERE k = 1 AND c = 1;
SELECT v, writetime(w) FROM by_v;
SELECT * FROM by_v;
SELECT * FROM by_c;

DELETE FROM t USING TIMESTAMP 15 WHERE k = 1 AND c = 1;
SELECT * FROM by_v;
SELECT * FROM by_c;

UPDATE t USING TIMESTAMP 16 SET v = 1 WHERE k = 1 AND c = 1;
SELECT * FROM by_v;
SELECT * FROM by_c;

BEGIN BATCH
  INSERT INTO t (k, c, v) VALUES (6, 1, 6);
  INSERT INTO t (k, c, v) VALUES (6, 2, 6);
APPLY BATCH;
UPDATE t SET v = 7 WHERE k = 6 AND c = 1 IF v = 6;
SELECT * FROM by_v;
SELECT * FROM by_c;

INSERT INTO by_v (v, k, c) VALUES (1, 1, 1);
INSERT INTO by_v (v) VALUES (1);
UPDATE by_v SET w = 1 WHERE v = 1 AND k = 1 AND c = 1;
DELETE FROM by_v WHERE v = 1;
TRUNCATE by_v;
SELECT * FROM by_v WHERE v IS NOT NULL;
SELECT * FROM by_v WHERE k = 1;
SELECT * FROM by_v WHERE v = 6;
SELECT DISTINCT v FROM by_v;
SELECT count(*) FROM by_v;
SELECT * FROM by_v LIMIT 2;
SELECT u FROM by_c;
