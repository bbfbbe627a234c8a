-- What a visitor does first, after the opening demo and "Insert a row". The engine's functions that this
-- runs are in the page's first download, and all others load on demand.
SELECT * FROM demo.users LIMIT 20;
DELETE FROM users WHERE name = 'Leon';
