-- Empty values, frozen collections and other unusual keys.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE t (k blob, j text, a int, b text, v int, w blob, PRIMARY KEY ((k, j), a, b)) WITH CLUSTERING ORDER BY (a DESC, b DESC);
INSERT INTO t (k, j, a, b, v, w) VALUES (0x, '', blob_as_int(0x), '', blob_as_int(0x), 0x);
INSERT INTO t (k, j, a, b, v, w) VALUES (0x, '', 1, '', 1, 0x01);
INSERT INTO t (k, j, a, b, v, w) VALUES (0x, '', 1, 'a', 0, null);
INSERT INTO t (k, j, a, b, v, w) VALUES (0x, '', -1, 'a', -1, 0x);

SELECT a, b, v FROM t WHERE k = 0x AND j = '';
SELECT a, b, v FROM t WHERE k = 0x AND j = '' ORDER BY a;
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a = blob_as_int(0x);
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a > blob_as_int(0x);
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a >= blob_as_int(0x);
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a < blob_as_int(0x);
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a <= blob_as_int(0x);
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a < 0;
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a = 1 AND b > '';
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a = 1 AND b <= '';
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a = 1 AND b IN ('', 'a');
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND (a, b) > (1, '');
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND (a, b) <= (1, '');
SELECT a, b, v FROM t WHERE k = 0x AND j = '' AND a IN (blob_as_int(0x), 1);

SELECT a, b, v FROM t WHERE v = blob_as_int(0x) ALLOW FILTERING;
SELECT a, b, v FROM t WHERE v < 0 ALLOW FILTERING;
SELECT a, b, v FROM t WHERE v > blob_as_int(0x) ALLOW FILTERING;
SELECT a, b, v FROM t WHERE w = 0x ALLOW FILTERING;
SELECT a, b, v FROM t WHERE w > 0x ALLOW FILTERING;
SELECT a, b, v FROM t WHERE b = '' ALLOW FILTERING;
SELECT a, b, v FROM t WHERE b > '' ALLOW FILTERING;
SELECT a, b, v FROM t WHERE b < 'a' ALLOW FILTERING;
SELECT a, b, v FROM t WHERE j = '' ALLOW FILTERING;

CREATE INDEX ON t (w);
CREATE INDEX ON t (v) USING 'sai';
CREATE INDEX ON t (b);
SELECT a, b FROM t WHERE w = 0x;
SELECT a, b FROM t WHERE b = '';
SELECT a, b FROM t WHERE v = blob_as_int(0x);
SELECT a, b FROM t WHERE v < 1;
UPDATE t SET v = 2 WHERE k = 0x AND j = '' AND a = blob_as_int(0x) AND b = '' IF v = null;
UPDATE t SET v = 2 WHERE k = 0x AND j = '' AND a = blob_as_int(0x) AND b = '' IF v < 0;
DELETE FROM t WHERE k = 0x AND j = '' AND a = 1 AND b <= '';
SELECT a, b, v FROM t;

CREATE TABLE d (k decimal, c decimal, f double, v int, PRIMARY KEY (k, c, f));
INSERT INTO d (k, c, f, v) VALUES (1.0, 1.0, 0.0, 1);
INSERT INTO d (k, c, f, v) VALUES (1.00, 1.0, 0.0, 2);
INSERT INTO d (k, c, f, v) VALUES (1.0, 1.00, 0.0, 3);
INSERT INTO d (k, c, f, v) VALUES (1.0, 1.0, -0.0, 4);
INSERT INTO d (k, c, f, v) VALUES (1.0, 1.0, NaN, 5);
SELECT k, f, v FROM d;
SELECT v FROM d WHERE k IN (1.0, 1.00);
SELECT v FROM d WHERE k = 1.0 AND c = 1 AND f >= 0;
SELECT v FROM d WHERE k = 1.0 AND c = 1 AND f = NaN;
SELECT v FROM d WHERE k >= 1 AND k <= 1 ALLOW FILTERING;
SELECT count(*) FROM d WHERE k = 1.0 GROUP BY c;

CREATE TABLE f (k frozen<set<int>>, a frozen<list<int>>, b frozen<map<int, int>>, v int, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (a ASC, b DESC);
INSERT INTO f (k, a, b, v) VALUES ({2, 1}, [1], {1: 1}, 1);
INSERT INTO f (k, a, b, v) VALUES ({1, 2}, [1, 2], {0: 0}, 2);
INSERT INTO f (k, a, b, v) VALUES ({}, [], {2: 2}, 3);

SELECT v FROM f WHERE k = {1, 2};
SELECT v FROM f WHERE k = {};
SELECT v FROM f WHERE k IN ({}, {1, 2});
SELECT v FROM f WHERE k CONTAINS 1;
SELECT v FROM f WHERE k CONTAINS 1 ALLOW FILTERING;
SELECT v FROM f WHERE a CONTAINS 2 ALLOW FILTERING;
SELECT v FROM f WHERE b CONTAINS 1 ALLOW FILTERING;
SELECT v FROM f WHERE b CONTAINS KEY 1 ALLOW FILTERING;
SELECT v FROM f WHERE k = {1, 2} AND a > [1];
SELECT v FROM f WHERE k = {1, 2} AND (a, b) >= ([1], {1: 1});
SELECT v FROM f WHERE k = {1, 2} AND a CONTAINS 1 AND b = {0: 0};
SELECT v FROM f WHERE k = {1, 2} AND a CONTAINS 1 AND b = {0: 0} ALLOW FILTERING;
SELECT v FROM f WHERE token(k) = token({2, 1});

CREATE INDEX ON f (full(a));

SELECT v FROM f WHERE a = [1];
SELECT v FROM f WHERE a CONTAINS 1;
SELECT v FROM f WHERE a = [1] AND b = {1: 1};
SELECT v FROM f WHERE k = {1, 2} AND a = [1] AND (b) > ({0: 0}) AND v = 1 ALLOW FILTERING;
SELECT v FROM f WHERE a = [1] AND (b) < ({0: 0}) ALLOW FILTERING;

CREATE TABLE g (k int, c timeuuid, t tuple<int, text>, PRIMARY KEY (k, c, t)) WITH CLUSTERING ORDER BY (c DESC, t ASC);
INSERT INTO g (k, c, t) VALUES (1, min_timeuuid('2024-01-01'), (1, 'a'));
INSERT INTO g (k, c, t) VALUES (1, max_timeuuid('2024-01-01'), (1, null));
INSERT INTO g (k, c, t) VALUES (1, min_timeuuid('2024-02-01'), (null, 'b'));

SELECT t FROM g WHERE k = 1 AND c > max_timeuuid('2024-01-01');
SELECT t FROM g WHERE k = 1 AND c >= min_timeuuid('2024-01-01') AND c < now();
SELECT t FROM g WHERE k = 1 AND c = now();
SELECT t FROM g WHERE t = (1, null) ALLOW FILTERING;
SELECT t FROM g WHERE t < (1, 'a') ALLOW FILTERING;
SELECT t FROM g WHERE t IN ((1, 'a'), (null, 'b')) ALLOW FILTERING;
SELECT t FROM g WHERE k = 1 AND (c, t) > (min_timeuuid('2024-01-01'), (1, 'a'));
SELECT t FROM g WHERE k = 1 AND (t) = (1, 'a');
SELECT t FROM g WHERE k = 1 AND (t) = ((1, 'a')) ALLOW FILTERING;

SELECT DISTINCT k FROM g WHERE token(k) > token(3) AND token(k) < token(2);
SELECT DISTINCT k FROM g WHERE k = 1 AND token(k) > token(3) AND token(k) < token(2);
SELECT count(*) FROM t WHERE j IN ('', 'a') AND token(k, j) > 0 ALLOW FILTERING;
