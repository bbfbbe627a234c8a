-- The consistency levels that each kind of statement refuses.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE p (k int, j int, a int, v int, PRIMARY KEY ((k, j), a));
CREATE TABLE o (k text PRIMARY KEY, v int, l list<int>, s set<int>, m map<int, int>, fl frozen<list<int>>, fm frozen<map<int, int>>, d duration, tu tuple<int, int>);
CREATE TABLE n (k int, c int, x counter, y counter, s counter static, PRIMARY KEY (k, c));

CONSISTENCY ANY;
INSERT INTO o (k) VALUES ('q');
INSERT INTO o (k) VALUES ('q') IF NOT EXISTS;
UPDATE n SET x = x + 1 WHERE k = 1 AND c = 1;
DELETE FROM o WHERE k IN ();
SELECT k FROM o WHERE k = 'q';
SELECT k FROM o WHERE k IN ();
UPDATE o SET l = l-[1] WHERE k = 'q';
SELECT k FROM o WHERE k = 'q' LIMIT 0;
BEGIN BATCH
  INSERT INTO o (k) VALUES ('q');
APPLY BATCH;
SELECT k FROM p;

CONSISTENCY SERIAL;
INSERT INTO o (k) VALUES ('q');
INSERT INTO o (k) VALUES ('q') IF NOT EXISTS;
UPDATE n SET x = x + 1 WHERE k = 1 AND c = 1;
DELETE FROM o WHERE k IN ();
SELECT k FROM o WHERE k = 'q';
SELECT k FROM o WHERE k IN ();
UPDATE o SET l = l-[1] WHERE k = 'q';
SELECT k FROM o WHERE k = 'q' LIMIT 0;
BEGIN BATCH
  INSERT INTO o (k) VALUES ('q');
APPLY BATCH;
SELECT k FROM p;

CONSISTENCY LOCAL_SERIAL;
INSERT INTO o (k) VALUES ('q');
INSERT INTO o (k) VALUES ('q') IF NOT EXISTS;
UPDATE n SET x = x + 1 WHERE k = 1 AND c = 1;
DELETE FROM o WHERE k IN ();
SELECT k FROM o WHERE k = 'q';
SELECT k FROM o WHERE k IN ();
UPDATE o SET l = l-[1] WHERE k = 'q';
SELECT k FROM o WHERE k = 'q' LIMIT 0;
BEGIN BATCH
  INSERT INTO o (k) VALUES ('q');
APPLY BATCH;
SELECT k FROM p;

CONSISTENCY EACH_QUORUM;
INSERT INTO o (k) VALUES ('q');
INSERT INTO o (k) VALUES ('q') IF NOT EXISTS;
UPDATE n SET x = x + 1 WHERE k = 1 AND c = 1;
DELETE FROM o WHERE k IN ();
SELECT k FROM o WHERE k = 'q';
SELECT k FROM o WHERE k IN ();
UPDATE o SET l = l-[1] WHERE k = 'q';
SELECT k FROM o WHERE k = 'q' LIMIT 0;
BEGIN BATCH
  INSERT INTO o (k) VALUES ('q');
APPLY BATCH;
SELECT k FROM p;
