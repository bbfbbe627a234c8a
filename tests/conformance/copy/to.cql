-- COPY TO, on values that cqlsh writes without loss.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TYPE address (street text, zip int);
CREATE TABLE t (k int, c int, name text, ratio float, precise double, price decimal, ok boolean, day date,
  at timestamp, clock time, uid uuid, raw blob, ip inet, span duration, PRIMARY KEY (k, c));
INSERT INTO t (k, c, name, ratio, precise, price, ok, day, at, clock, uid, raw, ip, span) VALUES (1, 1, 'Lind, Åsa', 1234.56,
  0.1, 12.50, true, '2024-02-29', '2024-03-25 14:30:00.250+0000', '14:30:05', 5b6962dd-3f90-4c93-8f61-eabfa4a803e2,
  0xcafe, '2001:db8::1', 1h30m);
INSERT INTO t (k, c, name, ratio, precise, ok) VALUES (1, 2, 'say "hi"', 100000, -2.5e-7, false);
INSERT INTO t (k, c, name, ratio, precise, price) VALUES (1, 3000000, 'a "b", c|d', NaN, 1e22, -1234567.5);
COPY t TO STDOUT;
COPY t (c, name, ok) TO STDOUT WITH HEADER = true AND DELIMITER = '|' AND NULL = 'none' AND BOOLSTYLE = 'yes,no';
COPY t (c, name) TO STDOUT WITH ESCAPE = '"';
COPY t (c, at) TO STDOUT WITH DATETIMEFORMAT = '%d/%m/%Y %H:%M:%S.%f%z';
COPY t (c, ratio, precise) TO STDOUT WITH FLOATPRECISION = 2 AND DOUBLEPRECISION = 3 AND DECIMALSEP = ',';
COPY t (c, ok) TO STDOUT WITH THOUSANDSSEP = ',';
COPY t (at) TO STDOUT;

CREATE TABLE collections (id int PRIMARY KEY, s set<text>, l list<timestamp>, m map<int, boolean>, t tuple<int, text, date>,
  u frozen<address>, v vector<float, 2>);
INSERT INTO collections (id, s, l, m, t, u, v) VALUES (1, {'b', 'it''s'}, ['2024-01-01'], {2: true, 1: false},
  (1, 'one', '2024-01-02'), {street: 'High St'}, [0.5, 2]);
COPY collections TO STDOUT;

CREATE TABLE keys (k int PRIMARY KEY);
BEGIN BATCH INSERT INTO keys (k) VALUES (1); INSERT INTO keys (k) VALUES (2); INSERT INTO keys (k) VALUES (3); APPLY BATCH;
-- unordered
COPY keys TO STDOUT WITH BEGINTOKEN = '-4069959284402364209' AND ENDTOKEN = '9010454139840013625';
COPY keys TO 'target/referee/keys.csv';
