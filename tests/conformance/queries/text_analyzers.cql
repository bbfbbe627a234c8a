-- The options of a storage-attached index on text, and the types that it finds ranges of.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k int PRIMARY KEY, c text, n text, a text, x text, s set<text>, m map<text, text>);
CREATE INDEX ON t (c) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX ON t (n) USING 'sai' WITH OPTIONS = {'normalize': 'true'};
CREATE INDEX ON t (a) USING 'sai' WITH OPTIONS = {'ascii': 'true'};
CREATE INDEX ON t (x) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false', 'normalize': 'true', 'ascii': 'true'};
CREATE INDEX ON t (s) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX ON t (entries(m)) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
INSERT INTO t (k, c, n, a, x, s, m) VALUES (0, 'Café', 'Café', 'Café', 'Café', {'Café'}, {'Key': 'Café'});
INSERT INTO t (k, c, n, a, x, s, m) VALUES (1, 'cafe', 'cafe', 'cafe', 'cafe', {'cafe'}, {'Key': 'cafe'});
INSERT INTO t (k, c, n, a, x, s, m) VALUES (2, 'Café', 'Café', 'Café', 'Café', {'Café'}, {'Key': 'Café'});
INSERT INTO t (k, c, n, a, x, s, m) VALUES (3, 'Straße', 'Straße', 'Straße', 'Straße', {'Straße'}, {'Key': 'Straße'});

SELECT k FROM t WHERE c = 'CAFÉ';
SELECT k FROM t WHERE c = 'Café';
SELECT k FROM t WHERE c = 'Cafe';
SELECT k FROM t WHERE c = 'Café';
SELECT k FROM t WHERE c = 'Strasse';

SELECT k FROM t WHERE n = 'CAFÉ';
SELECT k FROM t WHERE n = 'Café';
SELECT k FROM t WHERE n = 'Cafe';
SELECT k FROM t WHERE n = 'Café';
SELECT k FROM t WHERE n = 'Strasse';

SELECT k FROM t WHERE a = 'CAFÉ';
SELECT k FROM t WHERE a = 'Café';
SELECT k FROM t WHERE a = 'Cafe';
SELECT k FROM t WHERE a = 'Café';
SELECT k FROM t WHERE a = 'Strasse';

SELECT k FROM t WHERE x = 'CAFÉ';
SELECT k FROM t WHERE x = 'Café';
SELECT k FROM t WHERE x = 'Cafe';
SELECT k FROM t WHERE x = 'Café';
SELECT k FROM t WHERE x = 'Strasse';

SELECT k FROM t WHERE s CONTAINS 'CAFE';
SELECT k FROM t WHERE m['Key'] = 'CAFE';
SELECT k FROM t WHERE m['key'] = 'cafe';
SELECT k FROM t WHERE c IN ('CAFE', 'x') ALLOW FILTERING;
SELECT k FROM t WHERE c > 'b' ALLOW FILTERING;
SELECT k FROM t WHERE k = 1 AND c = 'CAFE';
SELECT k FROM t WHERE c = 'CAFE' AND n > 'a' ALLOW FILTERING;

CREATE TABLE r (k int PRIMARY KEY, c_uuid uuid, c_timeuuid timeuuid, c_boolean boolean, c_inet inet, c_decimal decimal, c_varint varint, c_date date, c_timestamp timestamp, c_double double, c_ascii ascii, tu tuple<int, int>);

CREATE INDEX ON r (c_uuid) USING 'sai';
SELECT k FROM r WHERE c_uuid > 123e4567-e89b-12d3-a456-426614174000;
CREATE INDEX ON r (c_timeuuid) USING 'sai';
SELECT k FROM r WHERE c_timeuuid > 123e4567-e89b-12d3-a456-426614174000;
CREATE INDEX ON r (c_boolean) USING 'sai';
SELECT k FROM r WHERE c_boolean > true;
CREATE INDEX ON r (c_inet) USING 'sai';
SELECT k FROM r WHERE c_inet > '10.0.0.1';
CREATE INDEX ON r (c_decimal) USING 'sai';
SELECT k FROM r WHERE c_decimal > 1.5;
CREATE INDEX ON r (c_varint) USING 'sai';
SELECT k FROM r WHERE c_varint > 1;
CREATE INDEX ON r (c_date) USING 'sai';
SELECT k FROM r WHERE c_date > '2024-01-01';
CREATE INDEX ON r (c_timestamp) USING 'sai';
SELECT k FROM r WHERE c_timestamp > '2024-01-01';
CREATE INDEX ON r (c_double) USING 'sai';
SELECT k FROM r WHERE c_double > 1.5;
CREATE INDEX ON r (c_ascii) USING 'sai';
SELECT k FROM r WHERE c_ascii > 'a';
CREATE INDEX ON r (tu) USING 'sai';
SELECT k FROM r WHERE tu > (1, 1);
SELECT k FROM r WHERE tu = (1, 1);
