sim cluster --nodes 3
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
CREATE KEYSPACE grown WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE missed (k int PRIMARY KEY, v int);
CREATE TABLE partly (k int PRIMARY KEY, v int);
CREATE TABLE timely (k int PRIMARY KEY, v int);
CREATE TABLE late (k int PRIMARY KEY, v int);
CREATE TABLE grown.t (k int PRIMARY KEY, v int);
nodetool -h all disablehandoff
CONSISTENCY ALL
INSERT INTO timely (k, v) VALUES (1, 1);
INSERT INTO late (k, v) VALUES (1, 1);
INSERT INTO grown.t (k, v) VALUES (1, 1);
INSERT INTO grown.t (k, v) VALUES (3, 3);
INSERT INTO grown.t (k, v) VALUES (4, 4);

-- Scenario: changes to the ring that cannot be made are refused.
nodetool -h node2 decommission
nodetool move 3074457345618258602
nodetool removenode 00000000-0000-4000-8000-000000000000

sim stop node3
CONSISTENCY QUORUM
INSERT INTO missed (k, v) VALUES (1, 1);
INSERT INTO partly (k, v) VALUES (1, 1);
INSERT INTO partly (k, v) VALUES (3, 3);
INSERT INTO partly (k, v) VALUES (4, 4);
DELETE FROM timely WHERE k = 1;
DELETE FROM late WHERE k = 1;
sim start node3
nodetool -h all flush

-- Scenario: a repair brings a replica the row that it missed.
-- varies: (?s).+
nodetool repair ks missed
-- Scenario: -pr repairs only the node's own range, which holds key 3.
-- varies: (?s).+
nodetool repair -full -pr ks partly
-- Scenario: a repair within gc_grace_seconds keeps a deleted row dead.
-- varies: (?s).+
nodetool repair -full ks timely
sim wait 11d
nodetool -h all compact ks
-- Scenario: a repair after it brings the row back.
-- varies: (?s).+
nodetool repair -full ks late
CONSISTENCY ALL
SELECT * FROM timely;
SELECT * FROM late;

-- Scenario: raising the replication factor moves no data.
ALTER KEYSPACE grown WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
sim coordinator node3
USE ks;
sim stop node1
sim stop node2
CONSISTENCY ONE
SELECT * FROM grown.t;
SELECT * FROM missed;
SELECT * FROM partly;
