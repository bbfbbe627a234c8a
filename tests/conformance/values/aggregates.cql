-- Aggregates keep the type of their column.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

CREATE TYPE u (a int, "B" text, c frozen<list<date>>);
CREATE TABLE n (k int, c int, s int STATIC, ty tinyint, si smallint, i int, bi bigint, vi varint, f float, db double, de decimal, t text, a ascii, ts timestamp, d date, ti time, tu timeuuid, uu uuid, du duration, b blob, bo boolean, ip inet, l list<int>, st set<int>, m map<text, int>, fl frozen<list<int>>, fs frozen<set<int>>, fm frozen<map<text, int>>, u u, fu frozen<u>, tp tuple<int, text>, v vector<float, 2>, "Up" int, PRIMARY KEY (k, c));

INSERT INTO n (k, c, s, ty, si, i, bi, vi, f, db, de, t, a, ts, d, ti, tu, uu, du, b, bo, ip, l, st, m, fl, fs, fm, u, fu, tp, v) VALUES (1, 1, 1, 2, 3, 4, 5, 6, 1.5, 2.5, 3.50, 'x', 'y', '2020-01-31 03:04:05.678', '2020-01-31', '01:02:03', d2177dd0-eaa2-11de-a572-001b779c76e3, 3ad02029-6b91-4429-a933-d54146e45028, 1d, 0x01, true, '1.2.3.4', [3, 1], {1, 2, 3}, {'a': 1, 'b': 2}, [3, 1], {1, 2, 3}, {'a': 1, 'b': 2}, {a: 1}, {a: 1}, (1, 'a'), [1, 2]) USING TIMESTAMP 7;
INSERT INTO n (k, c) VALUES (1, 2);

INSERT INTO n (k, c, ty, si, i, bi, vi, f, db, de, t, ts, l, tu) VALUES (1, 3, 127, 32767, 2147483647, 9223372036854775807, 99999999999999999999, 0.1, 0.1, 1.005, 'a', 0, [9], 00000000-0001-11e0-8000-000000000000);
INSERT INTO n (k, c, ty, si, i, bi, vi, f, db, de, t) VALUES (1, 4, 1, 1, -8, 1, -1, 0.2, 0.2, 2, '');
INSERT INTO n (k, c, i, de, db, f) VALUES (2, 1, 1, 1, 1.7e308, Infinity);
INSERT INTO n (k, c, i, de, db, f) VALUES (2, 2, 2, 2, 1.7e308, 1);
INSERT INTO n (k, s) VALUES (3, 9);

SELECT sum(ty), sum(si), sum(i), sum(bi), sum(vi), sum(f), sum(db), sum(de) FROM n WHERE k = 1;
SELECT avg(ty), avg(si), avg(i), avg(bi), avg(vi), avg(f), avg(db), avg(de) FROM n WHERE k = 1;
SELECT min(ty), min(si), min(i), min(bi), min(vi), min(f), min(db), min(de) FROM n WHERE k = 1;
SELECT max(ty), max(si), max(i), max(bi), max(vi), max(f), max(db), max(de) FROM n WHERE k = 1;
SELECT count(ty), count(si), count(i), count(bi), count(vi), count(f), count(db), count(de) FROM n WHERE k = 1;
SELECT sum(ty), sum(si), sum(i), sum(bi), sum(vi), sum(f), sum(db), sum(de) FROM n WHERE k = 2;
SELECT avg(ty), avg(si), avg(i), avg(bi), avg(vi), avg(f), avg(db), avg(de) FROM n WHERE k = 2;
SELECT min(ty), min(si), min(i), min(bi), min(vi), min(f), min(db), min(de) FROM n WHERE k = 2;
SELECT max(ty), max(si), max(i), max(bi), max(vi), max(f), max(db), max(de) FROM n WHERE k = 2;
SELECT count(ty), count(si), count(i), count(bi), count(vi), count(f), count(db), count(de) FROM n WHERE k = 2;
SELECT sum(ty), sum(si), sum(i), sum(bi), sum(vi), sum(f), sum(db), sum(de) FROM n WHERE k = 77;
SELECT avg(ty), avg(si), avg(i), avg(bi), avg(vi), avg(f), avg(db), avg(de) FROM n WHERE k = 77;
SELECT min(ty), min(si), min(i), min(bi), min(vi), min(f), min(db), min(de) FROM n WHERE k = 77;
SELECT max(ty), max(si), max(i), max(bi), max(vi), max(f), max(db), max(de) FROM n WHERE k = 77;
SELECT count(ty), count(si), count(i), count(bi), count(vi), count(f), count(db), count(de) FROM n WHERE k = 77;

SELECT count(*), count(1), COUNT(i), count(l), count('a'), count(null), system.count(t), count_rows(), count(k), count(s) FROM n WHERE k = 1;
SELECT count(*) AS total, max(i) AS most FROM n WHERE k = 1;
SELECT min(t), max(t), min(ts), max(l), min(m), max(u), max(du), max(tp), max(bo) FROM n WHERE k = 1;
SELECT sum(1), avg(1.5), max(1), min('a') FROM n WHERE k = 1;
SELECT sum(c) + 1, abs(sum(c)), sum(c + 1), c, t, CAST(avg(c) AS double), avg(CAST(c AS double)), max(c) - min(c) FROM n WHERE k = 1;
SELECT [min(c), max(c)], (count(*), c), toJson(sum(c)), min(writetime(i)), sum(collection_count(l)), max(m['a']), max(u).a FROM n WHERE k = 1;
SELECT toJson(sum(db)), toJson(avg(db)), toJson(sum(f)), toJson(avg(f)) FROM n WHERE k = 1;
SELECT max(max(i)) FROM n WHERE k = 1;
SELECT sum(abs(count(*))) FROM n WHERE k = 1;
SELECT count() FROM n WHERE k = 1;
SELECT count(i, i) FROM n WHERE k = 1;
SELECT countRows() FROM n WHERE k = 1;
SELECT max() FROM n WHERE k = 1;
SELECT max(i, i) FROM n WHERE k = 1;
SELECT max(null) FROM n WHERE k = 1;
SELECT sum(zz) FROM n WHERE k = 1;

SELECT count(*), k, i, (int)1, toJson(i), token(k), (i, t), writetime(i) FROM n WHERE k = 77;
SELECT count(*), count(c), count(s), s, max(s) FROM n WHERE k = 3;
SELECT k, count(*), sum(c), c, i FROM n GROUP BY k;
SELECT JSON count(*), max(i), avg(de) FROM n WHERE k = 2;
SELECT * FROM n WHERE k = max(1);
CREATE TABLE hits (k int PRIMARY KEY, c counter);
UPDATE hits SET c = c + 3 WHERE k = 1;
UPDATE hits SET c = c - 10 WHERE k = 2;
SELECT sum(c), avg(c), min(c), max(c), count(c) FROM hits;
SELECT c + 1, -c, c * c, abs(c), CAST(c AS int), CAST(c AS text), CAST(c AS bigint), ttl(c), toJson(c), counterAsBlob(c) FROM hits;
SELECT bigintAsBlob(c) FROM hits;
CREATE TABLE readings (k int, at timestamp, v int, PRIMARY KEY (k, at));
INSERT INTO readings (k, at, v) VALUES (1, '2020-01-01 10:10', 1);
INSERT INTO readings (k, at, v) VALUES (1, '2020-01-01 10:50', 2);
INSERT INTO readings (k, at, v) VALUES (1, '2020-01-02 11:00', 4);
SELECT floor(at, 1h), sum(v) FROM readings WHERE k = 1 GROUP BY k, floor(at, 1h);
SELECT toDate(at), sum(v) FROM readings WHERE k = 1 GROUP BY k, toDate(at);
SELECT sum(v) FROM readings WHERE k = 1 GROUP BY k, toUnixTimestamp(at);
SELECT sum(v) FROM readings WHERE k = 1 GROUP BY k, minTimeuuid(at);
SELECT sum(v) FROM readings WHERE k = 1 GROUP BY k, toDate(floor(at, 1h));
SELECT sum(v) FROM readings WHERE k = 1 GROUP BY k, timestampAsBlob(at);
SELECT sum(v) FROM readings WHERE k = 1 GROUP BY k, count(at);
SELECT sum(v) FROM readings WHERE k = 1 GROUP BY k, at + 1h;
