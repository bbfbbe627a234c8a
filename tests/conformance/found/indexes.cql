-- Found by the generator: where an index changes the answer.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, s, v) VALUES (1, 1, 7, 1);
INSERT INTO t (k, c, v) VALUES (1, 2, 2);
CREATE INDEX ON t (s);
SELECT * FROM t WHERE k = 1 AND s = 7;
SELECT * FROM t WHERE k = 1 AND s = 7 AND c = 1;
SELECT * FROM t WHERE k = 1 AND s = 7 AND c > 1;
SELECT * FROM t WHERE k = 1 AND s = 7 AND c < 2;
SELECT * FROM t WHERE s = 7 AND c = 1 ALLOW FILTERING;
CREATE TABLE u (k int PRIMARY KEY, ip inet, tag text, pair tuple<int, int>);
INSERT INTO u (k, ip, tag, pair) VALUES (1, '192.168.1.1', 'a', (-1, 0));
INSERT INTO u (k, ip, tag, pair) VALUES (2, '2001:db8::1', 'a', (1, 0));
INSERT INTO u (k, ip, tag, pair) VALUES (3, '::1', 'a', (2, 0));
SELECT k FROM u WHERE ip <= '192.168.1.1' ALLOW FILTERING;
SELECT k FROM u WHERE tag = 'a' AND pair < (2, 0) ALLOW FILTERING;
CREATE INDEX ON u (ip) USING 'sai';
CREATE INDEX ON u (tag) USING 'sai';
SELECT k FROM u WHERE ip <= '192.168.1.1';
SELECT k FROM u WHERE ip >= '192.168.1.1';
SELECT k FROM u WHERE tag = 'a' AND pair < (2, 0) ALLOW FILTERING;
SELECT k FROM u WHERE tag = 'a' AND pair >= (2, 0) ALLOW FILTERING;

-- Beside a storage-attached index, CONTAINS finds nothing in a frozen collection.
CREATE TABLE iced (k frozen<list<int>>, c frozen<set<int>>, m frozen<map<text, text>>, v int, PRIMARY KEY (k, c));
INSERT INTO iced (k, c, m, v) VALUES ([1], {1}, {'a': 'b'}, 1);
SELECT * FROM iced WHERE k CONTAINS 1 AND v = 1 ALLOW FILTERING;
CREATE INDEX ON iced (v) USING 'sai';
SELECT * FROM iced WHERE k CONTAINS 1 AND v = 1 ALLOW FILTERING;
SELECT * FROM iced WHERE c CONTAINS 1 AND v = 1 ALLOW FILTERING;
SELECT * FROM iced WHERE m CONTAINS 'b' AND v = 1 ALLOW FILTERING;
SELECT * FROM iced WHERE m CONTAINS KEY 'a' AND v = 1 ALLOW FILTERING;

-- It compares the whole collection with the element, and an empty one has the bytes of 0.
INSERT INTO iced (k, c, v) VALUES ([], {}, 1);
SELECT * FROM iced WHERE c CONTAINS 0 AND v = 1 ALLOW FILTERING;
SELECT * FROM iced WHERE k = [] AND c CONTAINS 0 AND v = 1 ALLOW FILTERING;
SELECT * FROM iced WHERE k CONTAINS 0 AND v = 1 ALLOW FILTERING;

-- The coordinator does not test the rows again if only the key is restricted.
CREATE TABLE peers (k frozen<list<int>>, ip inet, PRIMARY KEY (k, ip));
CREATE INDEX ON peers (ip) USING 'sai';
INSERT INTO peers (k, ip) VALUES ([], '192.168.1.1');
SELECT * FROM peers WHERE ip < '2001:db8::1';
SELECT * FROM peers WHERE ip = '192.168.1.1' AND k CONTAINS 0 ALLOW FILTERING;

-- A row that only the index takes for a match leaves its page short, which ends the scan.
CREATE TABLE hosts (k int, c int, ip inet, PRIMARY KEY (k, c));
CREATE INDEX ON hosts (ip) USING 'sai';
INSERT INTO hosts (k, c, ip) VALUES (1, 1, '::1');
INSERT INTO hosts (k, c, ip) VALUES (1, 2, '192.168.1.1');
INSERT INTO hosts (k, c, ip) VALUES (1, 3, '10.0.0.1');
INSERT INTO hosts (k, c, ip) VALUES (1, 4, '::2');
SELECT * FROM hosts WHERE ip < '2001:db8::1';
SELECT * FROM hosts WHERE ip < '2001:db8::1' LIMIT 2;
SELECT * FROM hosts WHERE k = 1 AND ip < '2001:db8::1';
PAGING 2
SELECT * FROM hosts WHERE ip < '2001:db8::1';
SELECT count(*) FROM hosts WHERE ip < '2001:db8::1';

-- A storage-attached index answers a range of UUIDs only if they are sorted DESC.
CREATE TABLE ids (k int, up uuid, down uuid, PRIMARY KEY (k, up, down)) WITH CLUSTERING ORDER BY (up ASC, down DESC);
CREATE INDEX ON ids (up) USING 'sai';
CREATE INDEX ON ids (down) USING 'sai';
INSERT INTO ids (k, up, down) VALUES (1, 11111111-1111-4111-8111-111111111111, 11111111-1111-4111-8111-111111111111);
INSERT INTO ids (k, up, down) VALUES (2, 33333333-3333-4333-8333-333333333333, 33333333-3333-4333-8333-333333333333);
SELECT k FROM ids WHERE up > 22222222-2222-4222-8222-222222222222;
SELECT k FROM ids WHERE down > 22222222-2222-4222-8222-222222222222;

-- It leaves out an empty text if the column is sorted DESC.
CREATE TABLE blanks (k int, up text, down text, v blob, PRIMARY KEY (k, up, down)) WITH CLUSTERING ORDER BY (up ASC, down DESC);
CREATE INDEX ON blanks (up) USING 'sai';
CREATE INDEX ON blanks (down) USING 'sai';
INSERT INTO blanks (k, up, down) VALUES (1, '', '');
INSERT INTO blanks (k, up, down) VALUES (2, 'a', 'a');
SELECT k FROM blanks WHERE up = '';
SELECT k FROM blanks WHERE down = '';
nodetool flush ks blanks
SELECT k FROM blanks WHERE up = '';
SELECT k FROM blanks WHERE down = '';
SELECT k FROM blanks WHERE down = 'a';
