sim cluster --nodes 3
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
USE ks;
CREATE TABLE t (k int, c int, a int, b int, PRIMARY KEY (k, c));
CREATE TABLE lax (k int PRIMARY KEY, v int) WITH read_repair = 'NONE';
CREATE TABLE scanned (k int PRIMARY KEY, v int);
CREATE TABLE counts (k int PRIMARY KEY, n counter);
nodetool -h all disablehandoff
CONSISTENCY ALL
INSERT INTO t (k, c, a, b) VALUES (1, 1, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (2, 1, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (3, 1, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (3, 2, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (4, 1, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (4, 2, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (4, 3, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (5, 1, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (6, 1, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (7, 1, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (7, 2, 1, 1);
INSERT INTO t (k, c, a, b) VALUES (8, 1, 1, 1);
INSERT INTO lax (k, v) VALUES (1, 1);
INSERT INTO scanned (k, v) VALUES (1, 1);
INSERT INTO scanned (k, v) VALUES (2, 1);
UPDATE counts SET n = n + 1 WHERE k = 1;

-- node3 stays down. node1 takes some writes alone, and then node2 takes others.
sim stop node3
sim stop node2
CONSISTENCY ONE
UPDATE t SET a = 2 WHERE k = 1 AND c = 1;
UPDATE t SET a = 2 WHERE k = 2 AND c = 1;
UPDATE t SET a = 2 WHERE k = 3 AND c IN (1, 2);
DELETE FROM t WHERE k = 4 AND c = 1;
UPDATE t SET a = 2 WHERE k = 5 AND c = 1;
UPDATE t SET a = 2 WHERE k = 6 AND c = 1;
DELETE FROM t WHERE k = 7 AND c < 2;
UPDATE t USING TIMESTAMP 4000000000000000 SET a = 5 WHERE k = 8 AND c = 1;
UPDATE lax SET v = 2 WHERE k = 1;
DELETE FROM scanned WHERE k = 1;
INSERT INTO scanned (k, v) VALUES (3, 3);
UPDATE counts SET n = n + 10 WHERE k = 1;
sim start node2
nodetool -h node2 disablehandoff
sim coordinator node2
USE ks;
sim stop node1

-- Scenario: a read at ONE is stale on a replica that missed the write.
SELECT * FROM t WHERE k = 1;
DELETE FROM t WHERE k = 4 AND c = 2;
UPDATE t SET b = 3 WHERE k = 5 AND c = 1;
UPDATE t USING TIMESTAMP 4000000000000000 SET a = 6 WHERE k = 8 AND c = 1;
UPDATE counts SET n = n + 100 WHERE k = 1;
sim start node1
CONSISTENCY QUORUM

-- Scenario: a quorum read finds the newest value, and repairs the replica that lacked it.
SELECT * FROM t WHERE k = 1;
-- Scenario: with read_repair 'NONE' it finds the value and repairs nothing.
SELECT * FROM lax WHERE k = 1;
-- Scenario: only the rows that were queried are repaired.
SELECT * FROM t WHERE k = 3 AND c = 1;
-- Scenario: a short read, where each replica's first row is deleted on the other.
SELECT * FROM t WHERE k = 4 LIMIT 1;
-- Scenario: two replicas' cells merge into a row that nobody wrote.
SELECT * FROM t WHERE k = 5;
-- Scenario: a filter does not match a value that only the stale replica has.
SELECT * FROM t WHERE k = 6 AND a = 1 ALLOW FILTERING;
-- Scenario: a range tombstone on one replica hides a row on the other.
SELECT * FROM t WHERE k = 7;
-- Scenario: equal timestamps on two replicas go to the greater value.
SELECT * FROM t WHERE k = 8;
-- Scenario: a scan reconciles and repairs too.
SELECT * FROM scanned;
-- Scenario: a counter adds up the shards of both.
SELECT * FROM counts WHERE k = 1;

-- What node2 holds now shows what was repaired. Key 2 was never read.
sim stop node1
CONSISTENCY ONE
SELECT * FROM t WHERE k IN (1, 2, 3, 4, 5, 7, 8);
SELECT * FROM lax;
SELECT * FROM scanned;
SELECT * FROM counts;
