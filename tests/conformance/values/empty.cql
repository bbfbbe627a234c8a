-- Zero bytes are a value of most types, and not null.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;

CREATE TYPE u (a int, "B" text, c frozen<list<date>>);
CREATE TABLE n (k int, c int, s int STATIC, ty tinyint, si smallint, i int, bi bigint, vi varint, f float, db double, de decimal, t text, a ascii, ts timestamp, d date, ti time, tu timeuuid, uu uuid, du duration, b blob, bo boolean, ip inet, l list<int>, st set<int>, m map<text, int>, fl frozen<list<int>>, fs frozen<set<int>>, fm frozen<map<text, int>>, u u, fu frozen<u>, tp tuple<int, text>, v vector<float, 2>, "Up" int, PRIMARY KEY (k, c));

INSERT INTO n (k, c, i, bi, vi, f, db, de, t, a, ts, tu, uu, b, bo, ip) VALUES (1, 1, blobAsInt(0x), blobAsBigint(0x), blobAsVarint(0x), blobAsFloat(0x), blobAsDouble(0x), blobAsDecimal(0x), '', '', '', blobAsTimeuuid(0x), blobAsUuid(0x), 0x, blobAsBoolean(0x), '') USING TIMESTAMP 1;

SELECT i, bi, vi, f, db, de, t, a, ts, tu, uu, b, bo, ip FROM n WHERE k = 1;
SELECT toJson(i), toJson(bi), toJson(vi), toJson(f), toJson(de), toJson(t), toJson(ts), toJson(tu), toJson(b), toJson(ip) FROM n WHERE k = 1;
SELECT i + 1, - i, t + 'a', de * 2, ts + 1d FROM n WHERE k = 1;
SELECT abs(i), exp(de), round(f) FROM n WHERE k = 1;
SELECT CAST(i AS text), CAST(i AS bigint), CAST(a AS text), CAST(ts AS date), CAST(bo AS text) FROM n WHERE k = 1;
SELECT toDate(ts), toTimestamp(tu), minTimeuuid(ts), floor(ts, 1h) FROM n WHERE k = 1;
SELECT intAsBlob(i), textAsBlob(t), blobAsText(b), blobAsInt(b), token(i), writetime(i) FROM n WHERE k = 1;
SELECT count(i), min(i), max(t), sum(i), avg(i), sum(de), avg(f) FROM n WHERE k = 1;

INSERT INTO n (k, c, l) VALUES (5, 5, [blobAsInt(0x), 1]);
SELECT l FROM n WHERE k = 5;
INSERT INTO n (k, c, st) VALUES (5, 5, {1, blobAsInt(0x)});
SELECT st FROM n WHERE k = 5;
INSERT INTO n (k, c, m) VALUES (5, 5, {'': blobAsInt(0x)});
SELECT m FROM n WHERE k = 5;
INSERT INTO n (k, c, tp) VALUES (5, 5, (blobAsInt(0x), ''));
SELECT tp FROM n WHERE k = 5;
INSERT INTO n (k, c, u) VALUES (5, 5, {a: blobAsInt(0x), "B": ''});
SELECT u FROM n WHERE k = 5;
INSERT INTO n (k, c, v) VALUES (5, 5, [blobAsFloat(0x), 1]);
