sim cluster --nodes 3
CREATE KEYSPACE one WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
CREATE KEYSPACE dc WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3};
CREATE KEYSPACE five WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 5};
CREATE TABLE one.t (k int PRIMARY KEY, v int);
CREATE TABLE dc.t (k int PRIMARY KEY, v int);
CREATE TABLE five.t (k int PRIMARY KEY, v int);
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v int);
CREATE TABLE c (k int PRIMARY KEY, n counter);
nodetool -h all disablehandoff
-- Key 1 belongs to node2, key 3 to node1, and key 4 to node3.
INSERT INTO one.t (k, v) VALUES (1, 1);
INSERT INTO one.t (k, v) VALUES (3, 3);
INSERT INTO one.t (k, v) VALUES (4, 4);

-- Scenario: a factor above the number of nodes makes ALL impossible, and QUORUM need every node.
CONSISTENCY ALL
INSERT INTO five.t (k, v) VALUES (1, 1);
CONSISTENCY QUORUM
INSERT INTO five.t (k, v) VALUES (1, 1);
sim stop node3
SELECT * FROM five.t WHERE k = 1;

-- Scenario: with a factor of 1, one node down takes its keys with it, and every scan that needs them.
CONSISTENCY ONE
SELECT * FROM one.t WHERE k = 1;
SELECT * FROM one.t WHERE k = 4;
SELECT * FROM one.t WHERE k IN (1, 4);
SELECT * FROM one.t;
SELECT * FROM one.t WHERE token(k) <= -3074457345618258603;
INSERT INTO one.t (k, v) VALUES (4, 40);

-- Scenario: an unlogged batch that meets an unavailable partition fails.
BEGIN UNLOGGED BATCH INSERT INTO one.t (k, v) VALUES (4, 41); INSERT INTO one.t (k, v) VALUES (7, 41); APPLY BATCH;

-- Scenario: a logged batch checks all its partitions first, and writes none.
BEGIN BATCH INSERT INTO one.t (k, v) VALUES (3, 30); INSERT INTO one.t (k, v) VALUES (4, 42); APPLY BATCH;
SELECT * FROM one.t WHERE k = 3;

-- Scenario: ANY reports success for a write that no node stores.
CONSISTENCY ANY
INSERT INTO one.t (k, v) VALUES (4, 43);

-- Scenario: two of three replicas meet TWO and the quorums, but not THREE or ALL.
CONSISTENCY TWO
INSERT INTO t (k, v) VALUES (1, 1);
SELECT * FROM t WHERE k = 1;
CONSISTENCY THREE
INSERT INTO t (k, v) VALUES (1, 2);
SELECT * FROM t WHERE k = 1;
CONSISTENCY ALL
DELETE FROM t WHERE k = 1;
SELECT * FROM t;
CONSISTENCY LOCAL_QUORUM
INSERT INTO dc.t (k, v) VALUES (1, 1);
SELECT * FROM dc.t;
CONSISTENCY EACH_QUORUM
UPDATE dc.t SET v = 2 WHERE k = 1;
SELECT * FROM dc.t WHERE k = 1;

-- Scenario: Paxos, a logged batch and a counter all work with one node down.
CONSISTENCY QUORUM
INSERT INTO t (k, v) VALUES (2, 2) IF NOT EXISTS;
BEGIN BATCH INSERT INTO t (k, v) VALUES (5, 5); INSERT INTO t (k, v) VALUES (6, 6); APPLY BATCH;
UPDATE c SET n = n + 1 WHERE k = 1;
CONSISTENCY SERIAL
SELECT * FROM t WHERE k = 2;

-- Scenario: a conditional write that fails at its commit level is decided, and a serial read completes it.
CONSISTENCY ALL
INSERT INTO t (k, v) VALUES (8, 8) IF NOT EXISTS;
CONSISTENCY QUORUM
SELECT * FROM t WHERE k = 8;
CONSISTENCY SERIAL
SELECT * FROM t WHERE k = 8;

-- Scenario: a serial read takes one partition at a time, so it cannot read them side by side.
SELECT * FROM t WHERE k IN (2, 8);
SELECT * FROM t WHERE k IN (2, 8) LIMIT 5;
SELECT * FROM t;

-- Scenario: TRUNCATE needs every node.
CONSISTENCY ONE
TRUNCATE t;

-- Scenario: one of three replicas meets only ONE.
sim stop node2
-- unordered
nodetool status ks
CONSISTENCY QUORUM
INSERT INTO t (k, v) VALUES (9, 9);
SELECT * FROM t WHERE k = 1;
UPDATE c SET n = n + 10 WHERE k = 1;
CONSISTENCY LOCAL_QUORUM
SELECT * FROM dc.t WHERE k = 1;
CONSISTENCY EACH_QUORUM
UPDATE dc.t SET v = 3 WHERE k = 1;
SELECT * FROM dc.t WHERE k = 1;
CONSISTENCY LOCAL_ONE
SELECT * FROM dc.t WHERE k = 1;
UPDATE c SET n = n + 100 WHERE k = 1;

-- Scenario: Paxos needs a quorum even at ONE.
CONSISTENCY ONE
UPDATE t SET v = 20 WHERE k = 2 IF v = 2;
SERIAL CONSISTENCY LOCAL_SERIAL
UPDATE dc.t SET v = 20 WHERE k = 1 IF v = 2;
SERIAL CONSISTENCY SERIAL
CONSISTENCY SERIAL
SELECT * FROM t WHERE k = 2;

-- Scenario: a logged batch needs another node for its log, unless it has one partition.
CONSISTENCY ONE
BEGIN BATCH INSERT INTO t (k, v) VALUES (10, 0); INSERT INTO t (k, v) VALUES (11, 0); APPLY BATCH;
BEGIN BATCH INSERT INTO t (k, v) VALUES (12, 0); UPDATE t SET v = 1 WHERE k = 12; APPLY BATCH;
BEGIN UNLOGGED BATCH INSERT INTO t (k, v) VALUES (13, 0); INSERT INTO t (k, v) VALUES (14, 0); APPLY BATCH;

-- Scenario: what was refused as unavailable left nothing behind.
sim start node2
sim start node3
CONSISTENCY ALL
SELECT * FROM t;
SELECT * FROM c;
SELECT * FROM dc.t;
SELECT * FROM one.t;
