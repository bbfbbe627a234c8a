-- Values that are easy to lose on the way through a script.
CREATE KEYSPACE "Export" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
USE "Export";
CREATE TYPE spot (x int, "Y" double);
CREATE TYPE address (street text, at frozen<spot>, phones frozen<list<text>>);

CREATE TABLE natives (
    k int PRIMARY KEY, a ascii, bi bigint, bl blob, bo boolean, da date, de decimal, do double, du duration,
    f float, ine inet, si smallint, te text, ti time, ts timestamp, tu timeuuid, ty tinyint, u uuid, v varint
) WITH comment = 'it''s "every" type; -- /* really';
INSERT INTO natives (k, a, bi, bl, bo, da, de, do, du, f, ine, si, te, ti, ts, tu, ty, u, v) VALUES (
    1, 'plain', -9223372036854775808, 0x00ff, true, '2027-02-28', 1.500, 0.1, 1y2mo3d4h5m6s7ms8us9ns, 3.4028235e38,
    '10.0.0.1', -32768, 'Jürgen 漢字 🦀', '23:59:59.123456789', '2027-01-01 12:00:00.123+0000',
    50554d6e-29bb-11e5-b345-feff819cdc9f, -128, 123e4567-e89b-12d3-a456-426614174000, 123456789012345678901234567890);
INSERT INTO natives (k, da, de, do, du, f, ine, ts, bl) VALUES (2, 0, 1E+30, NaN, -3d, -Infinity, '::1', -62135596800001, 0x);
INSERT INTO natives (k, da, de, do, du, f, ts) VALUES (3, '1500-03-01', -0.0000001, 4.9e-324, 0s, -0.0, 253402300800000);
INSERT INTO natives (k, bi, te, ts, u) VALUES (4, blob_as_bigint(0x), '', '', blob_as_uuid(0x));
INSERT INTO natives (k) VALUES (5);

CREATE TABLE "Words" ("select" text PRIMARY KEY, "a ""b"" c" text, inside frozen<list<text>>);
INSERT INTO "Words" ("select", "a ""b"" c") VALUES ('quote', '''); DROP KEYSPACE "Export"; --');
INSERT INTO "Words" ("select", "a ""b"" c") VALUES ('marks', '$$ // \ \n ? :x %s {0} ; " “curly” ‘ones’');
INSERT INTO "Words" ("select", "a ""b"" c", inside) VALUES ('/* open', 'close */', ['/* both */', 'it''s']);
INSERT INTO "Words" ("select", "a ""b"" c", inside) VALUES (blob_as_text(0x610d0a620963), blob_as_text(0x00e280a8), ['two
lines;
EXIT']);

CREATE TABLE nested (
    k frozen<tuple<int, text>>, c frozen<set<int>>, l list<int>, s set<text>, m map<text, frozen<list<date>>>,
    home address, old frozen<address>, t tuple<int, text, frozen<spot>>, e vector<float, 3>, PRIMARY KEY (k, c));
INSERT INTO nested (k, c, l, s, m, home, old, t, e) VALUES (
    (1, 'a'), {2, 1}, [3, 1, 3], {'b', ''}, {'x': ['2027-01-01'], 'y': []},
    {street: 'Ring', phones: ['1']}, {at: {"Y": 1.5}}, (null, 'b', {x: 1}), [1, 2.5, -3]);
INSERT INTO nested (k, c, l, s, m, home) VALUES ((2, null), {}, [1], {'lasts'}, {'lasts': []}, {street: 'lasts'});
UPDATE nested USING TTL 90000 SET l = l + [2], s = s + {'goes'}, m['goes'] = [], home.at = {x: 2} WHERE k = (2, null) AND c = {};
UPDATE nested SET l = l + [3] WHERE k = (2, null) AND c = {};

CREATE TABLE events (p int, q text, at int, owner text STATIC, tags set<int> STATIC, v text, w text, gone int,
    PRIMARY KEY ((p, q), at)) WITH CLUSTERING ORDER BY (at DESC) AND default_time_to_live = 500000
    AND compaction = {'class': 'TimeWindowCompactionStrategy'};
INSERT INTO events (p, q, at, owner, v, gone) VALUES (1, 'a', 1, 'Ada', 'by default', 1);
INSERT INTO events (p, q, at, v) VALUES (1, 'a', 2, 'for ever') USING TTL 0;
UPDATE events USING TTL 80000 SET w = 'sooner' WHERE p = 1 AND q = 'a' AND at = 2;
UPDATE events USING TTL 70000 SET v = 'no marker' WHERE p = 1 AND q = 'a' AND at = 3;
INSERT INTO events (p, q, at, v) VALUES (1, 'a', 4, 'expired') USING TTL 10;
INSERT INTO events (p, q, at, v) VALUES (1, 'a', 5, 'deleted');
INSERT INTO events (p, q, owner, tags) VALUES (2, '', 'only statics', {1});
nodetool -h all flush
DELETE FROM events WHERE p = 1 AND q = 'a' AND at > 4;
ALTER TABLE events DROP gone;

CREATE TABLE counts (k int, c int, total counter STATIC, up counter, down counter, PRIMARY KEY (k, c));
UPDATE counts SET total = total + 7, up = up + 5, down = down - 9 WHERE k = 1 AND c = 1;
UPDATE counts SET up = up + 5 WHERE k = 1 AND c = 1;
UPDATE counts SET up = up + 0 WHERE k = 1 AND c = 2;

CREATE TABLE people (name text PRIMARY KEY, city text, age int, pets map<text, int>);
CREATE INDEX ON people (KEYS(pets));
CREATE INDEX ON people (age) USING 'sai';
CREATE MATERIALIZED VIEW by_city AS SELECT name, city, age FROM people
    WHERE city IS NOT NULL AND name IS NOT NULL PRIMARY KEY (city, name);
INSERT INTO people (name, city, age, pets) VALUES ('Leon', 'Linz', 30, {'cat': 2});
INSERT INTO people (name, city, age) VALUES ('Mia', 'Quito', 41);
sim wait 1000s
