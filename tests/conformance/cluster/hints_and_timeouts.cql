sim cluster --nodes 3
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
CREATE KEYSPACE one WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, v int);
CREATE TABLE graceless (k int PRIMARY KEY, v int) WITH gc_grace_seconds = 0;
CREATE TABLE brief (k int PRIMARY KEY, v int) WITH gc_grace_seconds = 600;
CREATE TABLE one.t (k int PRIMARY KEY, v int);
nodetool -h all enablehandoff
nodetool -h all flush

-- Scenario: a crash that is not yet detected gives timeouts, not Unavailable.
sim crash node3
CONSISTENCY ALL
INSERT INTO t (k, v) VALUES (1, 1);
SELECT * FROM t WHERE k = 1;
-- Scenario: the write that timed out stays on the replicas that took it.
CONSISTENCY QUORUM
SELECT * FROM t WHERE k = 1;
-- Scenario: once the failure detector has convicted the node, the same write is unavailable.
sim wait 40s
CONSISTENCY ALL
INSERT INTO t (k, v) VALUES (2, 2);

-- Scenario: hints reach a replica that was down.
CONSISTENCY QUORUM
INSERT INTO t (k, v) VALUES (3, 3);
-- Scenario: at ANY a hint is enough, and is delivered later.
CONSISTENCY ANY
INSERT INTO one.t (k, v) VALUES (4, 4);
-- Scenario: gc_grace_seconds of 0 kills hints, and a short one lets them expire.
CONSISTENCY QUORUM
INSERT INTO graceless (k, v) VALUES (1, 1);
INSERT INTO brief (k, v) VALUES (1, 1);
sim wait 20m
-- Scenario: past the hint window no more hints are stored, and the older ones stay.
nodetool setmaxhintwindow 1
INSERT INTO t (k, v) VALUES (5, 5);
nodetool setmaxhintwindow 10800000

sim start node3
sim wait 30s
sim coordinator node3
USE ks;
sim stop node1
sim stop node2
CONSISTENCY ONE
SELECT * FROM t;
SELECT * FROM one.t WHERE k = 4;
SELECT * FROM graceless;
SELECT * FROM brief;
