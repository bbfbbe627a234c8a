-- The order of each type, as a clustering column.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

CREATE TYPE pair (a int, b text);

CREATE TABLE ints (k int, c int, PRIMARY KEY (k, c));
INSERT INTO ints (k, c) VALUES (0, 1);
INSERT INTO ints (k, c) VALUES (0, -1);
INSERT INTO ints (k, c) VALUES (0, 256);
INSERT INTO ints (k, c) VALUES (0, blobAsInt(0x));
INSERT INTO ints (k, c) VALUES (0, -2147483648);
SELECT c FROM ints;

CREATE TABLE tinyints (k int, c tinyint, PRIMARY KEY (k, c));
INSERT INTO tinyints (k, c) VALUES (0, 1);
INSERT INTO tinyints (k, c) VALUES (0, -1);
INSERT INTO tinyints (k, c) VALUES (0, 127);
SELECT c FROM tinyints;

CREATE TABLE varints (k int, c varint, PRIMARY KEY (k, c));
INSERT INTO varints (k, c) VALUES (0, 255);
INSERT INTO varints (k, c) VALUES (0, -256);
INSERT INTO varints (k, c) VALUES (0, 0);
INSERT INTO varints (k, c) VALUES (0, 99999999999999999999);
INSERT INTO varints (k, c) VALUES (0, -1);
SELECT c FROM varints;

CREATE TABLE decimals (k int, c decimal, PRIMARY KEY (k, c));
INSERT INTO decimals (k, c) VALUES (0, 1.0);
INSERT INTO decimals (k, c) VALUES (0, -1e3);
INSERT INTO decimals (k, c) VALUES (0, 0.5);
INSERT INTO decimals (k, c) VALUES (0, 1e-30);
INSERT INTO decimals (k, c) VALUES (0, 20);
SELECT c FROM decimals;

CREATE TABLE doubles (k int, c double, PRIMARY KEY (k, c));
INSERT INTO doubles (k, c) VALUES (0, NaN);
INSERT INTO doubles (k, c) VALUES (0, 0.0);
INSERT INTO doubles (k, c) VALUES (0, -0.0);
INSERT INTO doubles (k, c) VALUES (0, -Infinity);
INSERT INTO doubles (k, c) VALUES (0, Infinity);
INSERT INTO doubles (k, c) VALUES (0, -1);
INSERT INTO doubles (k, c) VALUES (0, 1e-300);
SELECT c FROM doubles;

CREATE TABLE texts (k int, c text, PRIMARY KEY (k, c));
INSERT INTO texts (k, c) VALUES (0, 'b');
INSERT INTO texts (k, c) VALUES (0, 'B');
INSERT INTO texts (k, c) VALUES (0, '');
INSERT INTO texts (k, c) VALUES (0, 'é');
INSERT INTO texts (k, c) VALUES (0, 'ab');
INSERT INTO texts (k, c) VALUES (0, '😀');
INSERT INTO texts (k, c) VALUES (0, 'ﬁ');
SELECT c FROM texts;

CREATE TABLE blobs (k int, c blob, PRIMARY KEY (k, c));
INSERT INTO blobs (k, c) VALUES (0, 0xff);
INSERT INTO blobs (k, c) VALUES (0, 0x);
INSERT INTO blobs (k, c) VALUES (0, 0x00);
INSERT INTO blobs (k, c) VALUES (0, 0x0000);
INSERT INTO blobs (k, c) VALUES (0, 0x7f);
SELECT c FROM blobs;

CREATE TABLE booleans (k int, c boolean, PRIMARY KEY (k, c));
INSERT INTO booleans (k, c) VALUES (0, true);
INSERT INTO booleans (k, c) VALUES (0, false);
SELECT c FROM booleans;

CREATE TABLE dates (k int, c date, PRIMARY KEY (k, c));
INSERT INTO dates (k, c) VALUES (0, '1969-12-31');
INSERT INTO dates (k, c) VALUES (0, '2020-01-01');
INSERT INTO dates (k, c) VALUES (0, '1970-01-01');
SELECT c FROM dates;

CREATE TABLE timestamps (k int, c timestamp, PRIMARY KEY (k, c));
INSERT INTO timestamps (k, c) VALUES (0, 1);
INSERT INTO timestamps (k, c) VALUES (0, -1);
INSERT INTO timestamps (k, c) VALUES (0, 0);
SELECT c FROM timestamps;

CREATE TABLE inets (k int, c inet, PRIMARY KEY (k, c));
INSERT INTO inets (k, c) VALUES (0, '200.0.0.1');
INSERT INTO inets (k, c) VALUES (0, '::1');
INSERT INTO inets (k, c) VALUES (0, '9.0.0.1');
INSERT INTO inets (k, c) VALUES (0, '10.0.0.1');
SELECT c FROM inets;

CREATE TABLE uuids (k int, c uuid, PRIMARY KEY (k, c));
INSERT INTO uuids (k, c) VALUES (0, ffffffff-0000-1000-8000-000000000000);
INSERT INTO uuids (k, c) VALUES (0, 00000000-0001-1000-8000-000000000000);
INSERT INTO uuids (k, c) VALUES (0, 00000000-0001-1000-7f00-000000000000);
INSERT INTO uuids (k, c) VALUES (0, 00000000-0001-1000-8080-000000000000);
INSERT INTO uuids (k, c) VALUES (0, 00000000-0000-1001-0000-000000000000);
INSERT INTO uuids (k, c) VALUES (0, 00000000-0000-4000-8000-000000000000);
INSERT INTO uuids (k, c) VALUES (0, ffffffff-0000-0000-0000-000000000000);
SELECT c FROM uuids;

CREATE TABLE timeuuids (k int, c timeuuid, PRIMARY KEY (k, c));
INSERT INTO timeuuids (k, c) VALUES (0, ffffffff-0000-1000-8000-000000000000);
INSERT INTO timeuuids (k, c) VALUES (0, 00000000-0001-1000-8000-000000000000);
INSERT INTO timeuuids (k, c) VALUES (0, 00000000-0001-1000-7f00-000000000000);
INSERT INTO timeuuids (k, c) VALUES (0, 00000000-0001-1000-8080-000000000000);
INSERT INTO timeuuids (k, c) VALUES (0, 00000000-0000-1001-0000-000000000000);
SELECT c FROM timeuuids;

CREATE TABLE lists (k int, c frozen<list<int>>, PRIMARY KEY (k, c));
INSERT INTO lists (k, c) VALUES (0, [2]);
INSERT INTO lists (k, c) VALUES (0, [1, 2]);
INSERT INTO lists (k, c) VALUES (0, []);
INSERT INTO lists (k, c) VALUES (0, [1]);
INSERT INTO lists (k, c) VALUES (0, [-1, 5]);
SELECT c FROM lists;

CREATE TABLE sets (k int, c frozen<set<text>>, PRIMARY KEY (k, c));
INSERT INTO sets (k, c) VALUES (0, {'b', 'a'});
INSERT INTO sets (k, c) VALUES (0, {'a', 'b', 'a'});
INSERT INTO sets (k, c) VALUES (0, {});
INSERT INTO sets (k, c) VALUES (0, {'b'});
SELECT c FROM sets;

CREATE TABLE maps (k int, c frozen<map<int, int>>, PRIMARY KEY (k, c));
INSERT INTO maps (k, c) VALUES (0, {1: 2});
INSERT INTO maps (k, c) VALUES (0, {1: 1, 2: 0});
INSERT INTO maps (k, c) VALUES (0, {});
INSERT INTO maps (k, c) VALUES (0, {0: 9});
SELECT c FROM maps;

CREATE TABLE tuples (k int, c tuple<int, text>, PRIMARY KEY (k, c));
INSERT INTO tuples (k, c) VALUES (0, (1, 'b'));
INSERT INTO tuples (k, c) VALUES (0, (1, null));
INSERT INTO tuples (k, c) VALUES (0, (null, 'z'));
INSERT INTO tuples (k, c) VALUES (0, (1, ''));
INSERT INTO tuples (k, c) VALUES (0, (-1, 'a'));
SELECT c FROM tuples;

CREATE TABLE pairs (k int, c frozen<pair>, PRIMARY KEY (k, c));
INSERT INTO pairs (k, c) VALUES (0, {a: 1});
INSERT INTO pairs (k, c) VALUES (0, {b: 'x'});
INSERT INTO pairs (k, c) VALUES (0, {a: 1, b: 'a'});
INSERT INTO pairs (k, c) VALUES (0, {a: 0});
SELECT c FROM pairs;

CREATE TABLE vectors (k int, c vector<float, 2>, PRIMARY KEY (k, c));
INSERT INTO vectors (k, c) VALUES (0, [1, 2]);
INSERT INTO vectors (k, c) VALUES (0, [-1, 5]);
INSERT INTO vectors (k, c) VALUES (0, [1, -2]);
SELECT c FROM vectors;
