-- SOURCE runs another cqlsh, with a keyspace and a consistency level of its own.
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE ks;
CONSISTENCY QUORUM
SOURCE 'tests/conformance/copy/files/inner.txt'
CONSISTENCY
SELECT * FROM made_inside;
SELECT * FROM other.made_inside;
