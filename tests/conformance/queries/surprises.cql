-- What surprises people who know other databases.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CREATE TABLE posts (author text, at timestamp, tag text, body text, PRIMARY KEY (author, at, tag)) WITH CLUSTERING ORDER BY (at DESC, tag ASC);
INSERT INTO posts (author, at, tag, body) VALUES ('ann', '2024-01-01', 'a', 'first');
INSERT INTO posts (author, at, tag, body) VALUES ('bob', '2024-01-02', 'b', 'second');
INSERT INTO posts (author, at, tag, body) VALUES ('ann', '2024-01-03', 'a', 'third');
INSERT INTO posts (author, at, tag, body) VALUES ('cy', '2024-01-04', 'b', 'fourth');

-- The order holds inside a partition; partitions come in token order.
SELECT * FROM posts;
SELECT * FROM posts ORDER BY at DESC;
SELECT * FROM posts WHERE author = 'ann' ORDER BY body;
SELECT * FROM posts WHERE author IN ('ann', 'bob') ORDER BY at DESC;
PAGING OFF;
SELECT * FROM posts WHERE author IN ('ann', 'bob') ORDER BY at DESC;

-- A range must be the last restriction.
SELECT * FROM posts WHERE author = 'ann' AND at > '2023-01-01' AND tag >= 'a';
SELECT * FROM posts WHERE author = 'ann' AND at > '2023-01-01' AND tag >= 'a' ALLOW FILTERING;

-- INSERT overwrites, and UPDATE inserts.
INSERT INTO posts (author, at, tag, body) VALUES ('bob', '2024-01-02', 'b', 'again');
UPDATE posts SET body = 'new' WHERE author = 'di' AND at = '2024-01-05' AND tag = 'a';
SELECT author, body FROM posts;

-- A row made by UPDATE has no marker, so it goes with its last cell.
DELETE body FROM posts WHERE author IN ('di', 'cy') AND at IN ('2024-01-04', '2024-01-05') AND tag IN ('a', 'b');
SELECT author, body FROM posts;

-- The statements of a batch share a timestamp, and a tombstone wins a tie.
BEGIN BATCH
  DELETE FROM posts WHERE author = 'ed';
  INSERT INTO posts (author, at, tag) VALUES ('ed', 0, 'a');
APPLY BATCH;
SELECT * FROM posts WHERE author = 'ed';

-- A timestamp in milliseconds loses to an earlier one in microseconds.
UPDATE posts USING TIMESTAMP 2900000000000 SET body = 'lost' WHERE author = 'bob' AND at = '2024-01-02' AND tag = 'b';
SELECT body FROM posts WHERE author = 'bob';

-- Paxos works on one partition.
BEGIN BATCH
  INSERT INTO posts (author, at, tag) VALUES ('fay', 0, 'a') IF NOT EXISTS;
  INSERT INTO posts (author, at, tag) VALUES ('gus', 0, 'a') IF NOT EXISTS;
APPLY BATCH;

-- A deleted counter stays deleted.
CREATE TABLE hits (page text PRIMARY KEY, n counter);
UPDATE hits SET n = n + 5 WHERE page = 'a';
DELETE FROM hits WHERE page = 'a';
UPDATE hits SET n = n + 1 WHERE page = 'a';
SELECT * FROM hits;
UPDATE hits SET n = n + 5 WHERE page = 'b';
DELETE n FROM hits WHERE page = 'b';
UPDATE hits SET n = n + 1 WHERE page = 'b';
SELECT * FROM hits;

-- Unquoted names fold to lower case.
CREATE KEYSPACE "Sales_RAW" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE Sales_RAW;
CREATE TABLE "Sales_RAW"."Q" ("Id" int, "N" int, "V" int, PRIMARY KEY ("Id", "N"));
SELECT * FROM Sales_RAW.Q;
USE "Sales_RAW";
SELECT * FROM Q;
SELECT Id FROM "Q";
SELECT * FROM "Q" WHERE "Id" != 1;
SELECT * FROM "Q" WHERE "Id" = 1 AND "Id" = 2;
SELECT * FROM "Q" WHERE "Id" = null;
SELECT * FROM "Q" WHERE "V" LIKE 1;
SELECT * FROM "Q" WHERE "Id" = 1 ORDER BY "V";
SELECT * FROM "Q" WHERE "Zed" = 1;
SELECT * FROM "Q" WHERE ("N", "V") = (1, 1);
SELECT * FROM "Q" WHERE ("N", "N") = (1, 1);
SELECT * FROM "Q" WHERE token("Id") != 1;
UPDATE "Q" SET "V" = "V"+1 WHERE "Id" = 1;
UPDATE "Q" SET "V" = 1 WHERE "Id" = 1;
UPDATE "Q" SET "N" = 1 WHERE "Id" = 1;
UPDATE "Q" SET "V" = 1 WHERE "Id" = 1 AND "N" = 1 AND "V" = 1;
SELECT * FROM "Q" WHERE "Id" = 1 OR "Id" = 2;
