-- COPY FROM, on files that the command describes rightly.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE scalars (id int PRIMARY KEY, name text, small smallint, big bigint, huge varint, ratio float,
  precise double, price decimal, ok boolean, day date, at timestamp, clock time, uid uuid, tid timeuuid, raw blob, ip inet);
COPY scalars (id, name, small, big, huge, ratio, precise, price, ok, day, at, clock, uid, tid, raw, ip)
  FROM 'tests/conformance/copy/files/scalars.csv' WITH HEADER = TRUE;
SELECT id, name, small, big, huge, ratio, precise, price FROM scalars;
SELECT id, ok, day, at, clock, uid, tid, raw, ip FROM scalars;
SELECT id FROM scalars WHERE uid = 5b6962dd-3f90-4c93-8f61-eabfa4a803e2 ALLOW FILTERING;

CREATE TYPE address (street text, zip int);
CREATE TABLE collections (id int PRIMARY KEY, s set<text>, l list<int>, m map<text, double>, t tuple<int, text>,
  u frozen<address>, v vector<float, 3>, n map<text, frozen<list<int>>>);
COPY ks.collections (id, s, l, m, t, u, v, n) FROM 'tests/conformance/copy/files/collections.csv';
SELECT * FROM collections;

CREATE TABLE options (id int PRIMARY KEY, extra text, price decimal, ok boolean, note text, at timestamp);
COPY options (id, note, price, ok, at) FROM 'tests/conformance/copy/files/options.csv' WITH colour = 'red';
COPY options (id, nope) FROM 'tests/conformance/copy/files/options.csv';
COPY options (price, ok) FROM 'tests/conformance/copy/files/options.csv';
COPY options (id, extra, price, ok, note, at) FROM 'tests/conformance/copy/files/options.csv'
  WITH DELIMITER = '|' AND QUOTE = '^' AND NULL = '-' AND SKIPROWS = 1 AND MAXROWS = 4 AND SKIPCOLS = 'extra'
  AND DECIMALSEP = ',' AND THOUSANDSSEP = '.' AND BOOLSTYLE = 'ja,nein' AND DATETIMEFORMAT = '%d.%m.%Y %H:%M'
  AND TTL = 3600 AND CHUNKSIZE = 100;
SELECT id, extra, price, ok, note, at, ttl(price) FROM options;

CREATE TABLE doubled (id int PRIMARY KEY, body text);
COPY doubled FROM 'tests/conformance/copy/files/doubled.csv' WITH HEADER = 'true' AND ESCAPE = '"';
SELECT * FROM doubled;

CREATE TABLE counters (page text PRIMARY KEY, hits counter);
COPY counters FROM 'tests/conformance/copy/files/counters.csv';
SELECT * FROM counters;

-- Without a list the key comes first, and then all other columns by name.
CREATE TABLE statics (k text, note text, c int, region text STATIC, PRIMARY KEY (k, c));
COPY statics FROM 'tests/conformance/copy/files/statics.csv';
SELECT * FROM statics;
-- unordered
COPY statics TO STDOUT WITH HEADER = true;
