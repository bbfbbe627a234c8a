-- What a first course types, in its own untidy way, with its usual mistakes.
DESCRIBE KEYSPACES;
SHOW VERSION
SHOW HOST
SELECT cluster_name, release_version, cql_version, data_center, rack FROM system.local;
SELECT * FROM books;
USE library;
CREATE KEYSPACE library;
CREATE KEYSPACE library WITH replication = {'class': 'SimpleStrategy'};
CREATE KEYSPACE campus WITH REPLICATION = { 'class' : 'NetworkTopologyStrategy', 'DC-North' : 1 };
CREATE KEYSPACE campus WITH REPLICATION = { 'class' : 'NetworkTopologyStrategy', 'replication_factor' : '1' } AND DURABLE_WRITES = false;
create keyspace if not exists Library with replication={'class':'SimpleStrategy','replication_factor':3};
ALTER KEYSPACE library WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1} AND durable_writes = true;
SELECT * FROM system_schema.keyspaces WHERE keyspace_name IN ('campus', 'library');
DESCRIBE KEYSPACE campus
use Library;
CREATE TABLE books (
  isbn varchar,   // the key
  title text,     -- a name
  year int,       /* of the first edition */
  price decimal,
  rating float,
  added timestamp,
  PRIMARY KEY (isbn),
);
CREATE COLUMNFAMILY readers (id uuid PRIMARY KEY, name text, born date, active boolean, ip inet, photo blob) WITH comment='People' AND gc_grace_seconds=3600;
CREATE TABLE old (k int PRIMARY KEY) WITH dclocal_read_repair_chance = 0.1 AND read_repair_chance = 0.0;
CREATE TABLE old (k int PRIMARY KEY) WITH compaction = {'class': 'DateTieredCompactionStrategy'};
CREATE TABLE old (k int PRIMARY KEY) WITH compression = {'sstable_compression': 'LZ4Compressor'};
CREATE TABLE old (k int PRIMARY KEY) WITH caching = 'ALL';
CREATE TABLE old (k string PRIMARY KEY);
CREATE TABLE old (k int, v datetime, PRIMARY KEY (k));
CREATE TABLE old (k int, v text);
DESC TABLES
DESCRIBE books;
describe columnfamily library.readers
INSERT INTO books (isbn, title, year, price, rating, added) VALUES ('1', 'Tides', 1999, 12.50, 4.5, '2014-01-29');
INSERT INTO library.books (isbn, title, year, added) VALUES ('2', $$O'Neill's Garden$$, 2004, '2019-03-04 9:05:00.123+0000');
INSERT INTO books (isbn, title, added) VALUES ('3', 'Fog', '2020-10-07 00:06-0800');
INSERT INTO books (isbn, title, added) VALUES ('4', 'Salt', '2020-10-07 10:06:01.123456+0000');
INSERT INTO books (isbn, title, added) VALUES ('5', 'Moss', '2020-10-07T10:06:01');
INSERT INTO books (isbn, title, added) VALUES ('6', 'Rain', '2020-10-07 1:06:01.12-0300');
INSERT INTO books (isbn, title, added) VALUES ('7', 'Snow', '07/10/2020');
INSERT INTO books (isbn, title, added) VALUES ('7', 'Snow', dateOf(now()));
INSERT INTO books (isbn, title, added) VALUES ('7', 'Snow', now());
INSERT INTO books (isbn, title, added) VALUES ('7', 'Snow', toTimeStamp(NOW()));
INSERT INTO books (isbn, title) VALUES ("8", "Dust");
INSERT INTO books (isbn, title) VALUES (8, 'Dust');
INSERT INTO books (title) VALUES ('Dust');
INSERT INTO books (isbn, year) VALUES ('8', '2001');
INSERT INTO books VALUES ('8');
INSERT INTO books JSON '{"isbn": "9", "title": "Wind", "year": 2011, "price": "9.99", "added": "2025-04-29T03:55:08.964Z"}';
INSERT INTO readers (id, name, born, active, ip, photo) VALUES (uuid(), 'Ida', '1990-02-03', TRUE, '10.0.0.1', textAsBlob('x'));
INSERT INTO readers (id, name) VALUES ('5b6962dd-3f90-4c93-8f61-eabfa4a803e2', 'Max');
SELECT * FROM books;
SELECT name, born, active, ip, blobAsText(photo) FROM readers;
SELECT COUNT(*) FROM books;
SELECT count(*) AS total, MAX(year), MIN(year), AVG(year), SUM(price) FROM books LIMIT 3;
SELECT token(isbn), isbn FROM books LIMIT 3;
SELECT isbn, WRITETIME(title), TTL(title) FROM books WHERE isbn = '1';
SELECT writetime(isbn) FROM books;
SELECT unixTimestampOf(now()) FROM books;
SELECT CAST(year AS text), toDate(added) AS day, price * 2 FROM books WHERE isbn = '1';
SELECT JSON isbn, title, price, added FROM books WHERE isbn IN ('1', '9');
SELECT * FROM books WHERE title = 'Fog';
SELECT * FROM books WHERE title = 'Fog' ALLOW FILTERING;
SELECT * FROM books WHERE isbn > '1';
SELECT * FROM books WHERE title LIKE 'F%';
SELECT * FROM books WHERE year = 1999 OR year = 2004;
SELECT * FROM books WHERE year IS NOT NULL;
SELECT * FROM books ORDER BY year DESC;
SELECT DISTINCT year FROM books;
SELECT year, count(*) FROM books GROUP BY year;
SELECT upper(title) FROM books;
SELECT 1 + 1;
CREATE INDEX ON books (title);
CREATE CUSTOM INDEX by_year ON books (year) USING 'StorageAttachedIndex';
CREATE CUSTOM INDEX IF NOT EXISTS ON books (price) USING 'org.apache.cassandra.index.sai.StorageAttachedIndex';
DESC INDEX by_year
SELECT isbn FROM books WHERE title = 'Fog';
SELECT isbn FROM books WHERE year > 2000 AND price < 20;
SELECT isbn FROM books WHERE year > 2000 AND title = 'Wind';
SELECT index_name, kind, options FROM system_schema.indexes WHERE keyspace_name = 'library';
UPDATE books SET year = 2000 WHERE title = 'Fog';
UPDATE books SET year = year + 1 WHERE isbn = '1';
UPDATE books SET isbn = '10' WHERE isbn = '1';
UPDATE books SET year = 2000;
UPDATE books USING TTL 60 SET rating = 3 WHERE isbn = '2';
SELECT ttl(rating) FROM books WHERE isbn = '2';
sim wait 61s
SELECT isbn, rating FROM books WHERE isbn = '2';
INSERT INTO books (isbn, title) VALUES ('1', 'Again') IF NOT EXISTS;
UPDATE books SET title = 'Tides II' WHERE isbn = '1' IF year = 1999;
DELETE rating FROM books WHERE isbn = '1';
DELETE * FROM books WHERE isbn = '1';
DELETE FROM books WHERE year = 1999;
DELETE FROM books WHERE isbn = '3' IF EXISTS;
ALTER TABLE books ADD (genres set<text>, editions list<int>, shops map<text, decimal>);
ALTER TABLE books ALTER year TYPE bigint;
ALTER TABLE books RENAME title TO name;
ALTER TABLE books DROP title;
ALTER TABLE books DROP rating;
UPDATE books SET genres = genres + {'sea', 'history'}, editions = [1999] + editions, shops['north'] = 11.00 WHERE isbn = '1';
UPDATE books SET genres = genres + 'myth' WHERE isbn = '1';
UPDATE books SET genres = ['myth'] WHERE isbn = '1';
UPDATE books SET editions[3] = 2010 WHERE isbn = '1';
EXPAND ON
SELECT * FROM books WHERE isbn = '1';
EXPAND OFF;
CONSISTENCY
CONSISTENCY TWO;
SELECT isbn FROM books WHERE isbn = '1';
consistency any
SELECT isbn FROM books WHERE isbn = '1';
CONSISTENCY LOCAL_QUORUM
SERIAL CONSISTENCY
PAGING
TRACING
TRACING OFF
SELECT column_name, kind, type FROM system_schema.columns WHERE keyspace_name = 'library' AND table_name = 'books';
SELECT table_name, comment, gc_grace_seconds FROM system_schema.tables WHERE keyspace_name = 'library';
DROP INDEX books_title_idx;
TRUNCATE TABLE books;
SELECT * FROM books;
DROP TABLE books;
DROP TABLE books;
DROP KEYSPACE library;
SELECT * FROM readers;
