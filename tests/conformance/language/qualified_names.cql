-- Mistakes in definitions when no keyspace is in use, or the name has one of its own.
CREATE KEYSPACE "Shop" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE t (k int);
CREATE TABLE t (k int PRIMARY KEY, k int);
CREATE TABLE t (k int PRIMARY KEY) WITH caching = 'ALL';
CREATE TABLE "Shop".t (k int);
CREATE TABLE "Shop".t (k int PRIMARY KEY, k int);
CREATE TABLE "Shop".t (k int PRIMARY KEY, v int PRIMARY KEY);
CREATE TABLE "Shop".t (k int, c int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c ASC, c DESC);
CREATE TABLE "Shop".t (k int PRIMARY KEY) WITH auto_repair = {'full_enabled': 'true'};
CREATE TABLE "Shop".t (k int PRIMARY KEY, v 'MoneyType');
CREATE TABLE "Shop".t (k 'Int32Type()', c int, v 'UTF8Type', PRIMARY KEY (k, c));
CREATE INDEX ON "Shop".t (v) USING 'sai';
CREATE INDEX ON "Shop".t (v) USING 'sai' WITH OPTIONS = {'stemming': 'true'};
CREATE MATERIALIZED VIEW m AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH CLUSTERING ORDER BY (k ASC, k DESC);
CREATE MATERIALIZED VIEW "Shop".m AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k) WITH CLUSTERING ORDER BY (k ASC, k DESC);
CREATE MATERIALIZED VIEW "Shop".m AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (nope, c, k, k);
CREATE TYPE "Shop".price (cents int);
DESCRIBE TYPES;
