-- Calls that match no overload, or several. The server lists them in an order that changes with each start.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

CREATE TYPE u (a int, "B" text, c frozen<list<date>>);
CREATE TABLE n (k int, c int, s int STATIC, ty tinyint, si smallint, i int, bi bigint, vi varint, f float, db double, de decimal, t text, a ascii, ts timestamp, d date, ti time, tu timeuuid, uu uuid, du duration, b blob, bo boolean, ip inet, l list<int>, st set<int>, m map<text, int>, fl frozen<list<int>>, fs frozen<set<int>>, fm frozen<map<text, int>>, u u, fu frozen<u>, tp tuple<int, text>, v vector<float, 2>, "Up" int, PRIMARY KEY (k, c));

INSERT INTO n (k, c, s, ty, si, i, bi, vi, f, db, de, t, a, ts, d, ti, tu, uu, du, b, bo, ip, l, st, m, fl, fs, fm, u, fu, tp, v) VALUES (1, 1, 1, 2, 3, 4, 5, 6, 1.5, 2.5, 3.50, 'x', 'y', '2020-01-31 03:04:05.678', '2020-01-31', '01:02:03', d2177dd0-eaa2-11de-a572-001b779c76e3, 3ad02029-6b91-4429-a933-d54146e45028, 1d, 0x01, true, '1.2.3.4', [3, 1], {1, 2, 3}, {'a': 1, 'b': 2}, [3, 1], {1, 2, 3}, {'a': 1, 'b': 2}, {a: 1}, {a: 1}, (1, 'a'), [1, 2]) USING TIMESTAMP 7;
INSERT INTO n (k, c) VALUES (1, 2);

-- varies: signatures: (.*)\)
SELECT toDate(i) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toDate(uu) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toDate(d) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toDate() FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toDate(null) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toTimestamp(ts) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toTimestamp(t) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT to_timestamp(uu) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toUnixTimestamp(t) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT to_unix_timestamp(1) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT toUnixTimestamp('2020-01-01') FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT abs(t) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT round(f, 2) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT sum(t) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT avg(ts) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT avg(t) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT sum(null) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT sum(i, i) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT -t FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT - null FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT floor(f) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(t AS int) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(t AS ascii) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(b AS text) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(du AS text) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(l AS text) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(bi AS timestamp) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(t AS date) FROM n WHERE k = 1 AND c = 1;
-- varies: signatures: (.*)\)
SELECT CAST(d AS bigint) FROM n WHERE k = 1 AND c = 1;

-- varies: signatures: (.*)\)
INSERT INTO n (k, c, t) VALUES (5, 5, toDate(now()));
-- varies: signatures: (.*)\)
INSERT INTO n (k, c, i) VALUES (5, 5, -'a');
-- varies: signatures: (.*)\)
INSERT INTO n (k, c, i) VALUES (5, 5, CAST('1' AS int));
-- varies: signatures: (.*)\)
INSERT INTO n (k, c, i) VALUES (5, 5, CAST(1 AS int));
-- varies: signatures: (.*)\)
INSERT INTO n (k, c, i) VALUES (5, 5, CAST(1 AS text));
-- varies: signatures: (.*)\)
INSERT INTO n (k, c, ts) VALUES (5, 5, toTimestamp(uuid()));
