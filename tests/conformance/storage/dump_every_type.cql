-- How sstabledump writes values, paths and composite keys.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TYPE address (street text, zip int);
CREATE TABLE t (k text, j int, c timestamp, d text, s int static, b blob, e double, f frozen<list<int>>,
  l list<int>, m map<text, int>, o boolean, p tuple<int, text>, st set<text>, u address, x inet, y date, z decimal,
  PRIMARY KEY ((k, j), c, d));
INSERT INTO t (k, j, c, d, s, b, e, f, l, m, o, p, st, u, x, y, z)
  VALUES ('a"é', 1, '2020-01-01', 'x', 5, 0xcafe, 1.5, [4, 5], [1, 2], {'a': 1}, true, (1, 'p'), {'q'},
  {street: 's', zip: 3}, '10.0.0.1', '2020-02-03', 1.50) USING TIMESTAMP 1000;
nodetool flush ks t
sstabledump ks.t
sstabledump -e ks.t
