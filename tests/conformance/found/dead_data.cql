-- Found by the generator: deleted data that still has an effect.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

-- Within one partition, a filter takes a deleted element of a static collection for a live one.
CREATE TABLE t (k int, c int, m map<text, text> STATIC, s set<int> STATIC, own set<int>, v int, PRIMARY KEY (k, c)) WITH gc_grace_seconds = 100;
INSERT INTO t (k, c, m, s, own, v) VALUES (1, 1, {'a': 'x', 'b': 'y'}, {1, 2}, {1, 2}, 1);
UPDATE t SET m = m - {'b'}, s = s - {2}, own = own - {2} WHERE k = 1 AND c = 1;
SELECT * FROM t WHERE k = 1 AND m CONTAINS KEY 'b' ALLOW FILTERING;
SELECT * FROM t WHERE k = 1 AND m CONTAINS 'y' ALLOW FILTERING;
SELECT * FROM t WHERE k = 1 AND m['b'] = '' ALLOW FILTERING;
SELECT * FROM t WHERE k = 1 AND s CONTAINS 2 ALLOW FILTERING;
SELECT * FROM t WHERE k = 1 AND s CONTAINS 3 ALLOW FILTERING;
SELECT * FROM t WHERE k = 1 AND own CONTAINS 2 ALLOW FILTERING;
SELECT * FROM t WHERE s CONTAINS 2 ALLOW FILTERING;
-- In a scan the coordinator filters again, but such a row has counted towards the limit.
INSERT INTO t (k, c, s) VALUES (2, 1, {2});
SELECT * FROM t WHERE s CONTAINS 2 LIMIT 1 ALLOW FILTERING;
SELECT * FROM t WHERE s CONTAINS 2 LIMIT 2 ALLOW FILTERING;
CREATE INDEX ON t (v);
SELECT * FROM t WHERE k = 1 AND v = 1 AND s CONTAINS 2 ALLOW FILTERING;
CREATE INDEX ON t (KEYS(m));
SELECT * FROM t WHERE k = 1 AND m CONTAINS KEY 'b';
sim wait 200s
SELECT * FROM t WHERE k = 1 AND s CONTAINS 2 ALLOW FILTERING;

-- A tombstone past its grace hides an old write in the base table, but not in a view.
CREATE TABLE base (k int PRIMARY KEY, v int, d decimal) WITH gc_grace_seconds = 100;
CREATE MATERIALIZED VIEW copy AS SELECT * FROM base WHERE k IS NOT NULL PRIMARY KEY (k);
DELETE FROM base WHERE k IN (1, 2);
UPDATE base USING TIMESTAMP 10 SET v = 1 WHERE k = 1;
sim wait 200s
UPDATE base USING TIMESTAMP 10 SET v = 2 WHERE k = 2;
SELECT * FROM base;
SELECT * FROM copy;

-- 1.0 and 1.00 are equal, so a view does not move the row. But they are different partition keys.
CREATE MATERIALIZED VIEW by_d AS SELECT * FROM base WHERE k IS NOT NULL AND d IS NOT NULL PRIMARY KEY (d, k);
INSERT INTO base (k, v, d) VALUES (3, 3, 1.0);
UPDATE base SET d = 1.00 WHERE k = 3;
SELECT * FROM by_d;

-- Dropping one table flushes all the others, to empty the commit log.
CREATE TABLE kept (k int PRIMARY KEY);
INSERT INTO kept (k) VALUES (1);
DROP MATERIALIZED VIEW by_d;
sstabledump ks.kept

-- Under an expired marker, an older collection that is not queried keeps its row only once it is in a file.
CREATE TABLE marked (k int PRIMARY KEY, v int, s set<int>);
UPDATE marked SET s = {1} WHERE k = 1;
INSERT INTO marked (k) VALUES (1) USING TTL 10;
sim wait 20s
SELECT v FROM marked;
nodetool flush ks marked
SELECT v FROM marked;

-- A read of a named row skips such a cell even if the marker is in another file.
INSERT INTO marked (k) VALUES (2) USING TTL 10 AND TIMESTAMP 4000000000000000;
nodetool flush ks marked
sim wait 20s
UPDATE marked SET s = {1} WHERE k = 2;
SELECT v FROM marked WHERE k = 2;
SELECT k, v FROM marked;
SELECT v FROM marked WHERE k = 1;
nodetool flush ks marked
nodetool compact ks marked
SELECT v FROM marked WHERE k = 2;

-- An ALTER that changes nothing does not flush. Each new view does.
CREATE MATERIALIZED VIEW first AS SELECT * FROM kept WHERE k IS NOT NULL PRIMARY KEY (k);
INSERT INTO kept (k) VALUES (2);
ALTER TABLE kept WITH default_time_to_live = 0;
sstabledump ks.kept
CREATE MATERIALIZED VIEW second AS SELECT * FROM kept WHERE k IS NOT NULL PRIMARY KEY (k);
sstabledump ks.kept

-- Under an expired marker, the elements that a query leaves out do not keep the row alive.
CREATE TABLE picked (k int PRIMARY KEY, s set<int>);
UPDATE picked SET s = s + {5} WHERE k = 1;
INSERT INTO picked (k) VALUES (1) USING TTL 150;
sim wait 300s
SELECT s FROM picked;
SELECT s[..3] FROM picked;
SELECT s[4..] FROM picked;
nodetool flush ks picked
SELECT s[3] FROM picked;
SELECT s[3], s[5] FROM picked;
SELECT s[3], s FROM picked;
SELECT s[3] FROM picked WHERE s CONTAINS 5 ALLOW FILTERING;

-- The marker that hides a cell need not be the one that has expired.
UPDATE picked SET s = s + {5} WHERE k = 2;
INSERT INTO picked (k) VALUES (2);
nodetool flush ks picked
INSERT INTO picked (k) VALUES (2) USING TTL 150;
sim wait 300s
SELECT k, s[5] FROM picked;
SELECT k, s[3] FROM picked;
