-- What a visitor does in the first minutes, after the opening demo. The engine's functions that this
-- runs are in the page's first download, and all others load on demand.
sim load demo.users --rows 1000
SELECT * FROM demo.users LIMIT 20;
DELETE FROM users WHERE name = 'Leon';
UPDATE users USING TTL 10 SET city = 'Bern' WHERE name = 'Mia';
sim stop node2
CONSISTENCY ONE
SELECT city FROM users WHERE name = 'Leon';
sim start node2
CREATE TABLE notes (author text, n int, body text, PRIMARY KEY (author, n));
INSERT INTO notes (author, n, body) VALUES ('Ida', 1, 'Hello');
DELETE FROM notes WHERE author = 'Ida' AND n = 1;
nodetool -h all flush
nodetool snapshot -t before
sim wait 11d
nodetool compact
SELECT * FROM notes WHERE author = 'Ida';
