-- The schema and data of a Ringlab playground. To load them: cqlsh -f ringlab.cql
-- Each TTL is the time that was left. Write times will be those of the load.
-- The views need materialized_views_enabled: true in cassandra.yaml.

CREATE KEYSPACE "Export" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '2'}  AND durable_writes = true;

CREATE TYPE "Export".spot (
    x int,
    "Y" double
);

CREATE TYPE "Export".address (
    street text,
    at frozen<spot>,
    phones frozen<list<text>>
);

CREATE TABLE "Export".counts (
    k int,
    c int,
    total counter static,
    down counter,
    up counter,
    PRIMARY KEY (k, c)
) WITH CLUSTERING ORDER BY (c ASC)
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

CREATE TABLE "Export".events (
    p int,
    q text,
    at int,
    owner text static,
    tags set<int> static,
    v text,
    w text,
    PRIMARY KEY ((p, q), at)
) WITH CLUSTERING ORDER BY (at DESC)
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.TimeWindowCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 500000
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

CREATE TABLE "Export".natives (
    k int PRIMARY KEY,
    a ascii,
    bi bigint,
    bl blob,
    bo boolean,
    da date,
    de decimal,
    do double,
    du duration,
    f float,
    ine inet,
    si smallint,
    te text,
    ti time,
    ts timestamp,
    tu timeuuid,
    ty tinyint,
    u uuid,
    v varint
) WITH additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = 'it''s "every" type; -- /* really'
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

CREATE TABLE "Export".nested (
    k frozen<tuple<int, text>>,
    c frozen<set<int>>,
    e vector<float, 3>,
    old frozen<address>,
    t frozen<tuple<int, text, frozen<spot>>>,
    home address,
    l list<int>,
    m map<text, frozen<list<date>>>,
    s set<text>,
    PRIMARY KEY (k, c)
) WITH CLUSTERING ORDER BY (c ASC)
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

CREATE TABLE "Export".people (
    name text PRIMARY KEY,
    age int,
    city text,
    pets map<text, int>
) WITH additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

CREATE CUSTOM INDEX people_age_idx ON "Export".people (age) USING 'sai';

CREATE INDEX people_pets_idx ON "Export".people (keys(pets));

CREATE MATERIALIZED VIEW "Export".by_city AS
    SELECT city, name, age
    FROM "Export".people
    WHERE city IS NOT NULL AND name IS NOT NULL
    PRIMARY KEY (city, name)
 WITH CLUSTERING ORDER BY (name ASC)
    AND additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

CREATE TABLE "Export"."Words" (
    "select" text PRIMARY KEY,
    "a ""b"" c" text,
    inside frozen<list<text>>
) WITH additional_write_policy = '99p'
    AND allow_auto_snapshot = true
    AND bloom_filter_fp_chance = 0.01
    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
    AND cdc = false
    AND comment = ''
    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
    AND memtable = 'default'
    AND crc_check_chance = 1.0
    AND default_time_to_live = 0
    AND extensions = {}
    AND gc_grace_seconds = 864000
    AND incremental_backups = true
    AND max_index_interval = 2048
    AND memtable_flush_period_in_ms = 0
    AND min_index_interval = 128
    AND read_repair = 'BLOCKING'
    AND speculative_retry = '99p';

INSERT INTO "Export"."Words" ("select", "a ""b"" c") VALUES ('marks', '$$ // \ \n ? :x %s {0} ; " “curly” ‘ones’');
INSERT INTO "Export"."Words" ("select", "a ""b"" c") VALUES ('quote', '''); DROP KEYSPACE "Export"; --');
INSERT INTO "Export"."Words" ("select", "a ""b"" c", inside) VALUES (blob_as_text(0x2f2a206f70656e), blob_as_text(0x636c6f7365202a2f), [blob_as_text(0x2f2a20626f7468202a2f), 'it''s']);
INSERT INTO "Export"."Words" ("select", "a ""b"" c", inside) VALUES (blob_as_text(0x610d0a620963), blob_as_text(0x00e280a8), [blob_as_text(0x74776f0a6c696e65733b0a45584954)]);

UPDATE "Export".counts SET total = total + 7 WHERE k = 1;
UPDATE "Export".counts SET up = up + 10, down = down + -9 WHERE k = 1 AND c = 1;
UPDATE "Export".counts SET up = up + 0 WHERE k = 1 AND c = 2;

UPDATE "Export".events USING TTL 499000 SET owner = 'Ada' WHERE p = 1 AND q = 'a';
UPDATE "Export".events USING TTL 69000 SET v = 'no marker' WHERE p = 1 AND q = 'a' AND at = 3;
INSERT INTO "Export".events (p, q, at, v) VALUES (1, 'a', 2, 'for ever') USING TTL 0;
UPDATE "Export".events USING TTL 79000 SET w = 'sooner' WHERE p = 1 AND q = 'a' AND at = 2;
INSERT INTO "Export".events (p, q, at, v) VALUES (1, 'a', 1, 'by default') USING TTL 499000;
UPDATE "Export".events USING TTL 499000 SET owner = 'only statics', tags = {1} WHERE p = 2 AND q = '';

INSERT INTO "Export".natives (k, de, ts, da, f, du, do) VALUES (3, -1E-7, 253402300800000, 2147312043, -0.0, 0s, 4.9E-324);
INSERT INTO "Export".natives (k) VALUES (5);
INSERT INTO "Export".natives (k, a, de, tu, ts, da, f, si, ti, du, te, bo, u, v, do, bl, bi, ty, ine) VALUES (1, 'plain', 1.500, 50554d6e-29bb-11e5-b345-feff819cdc9f, '2027-01-01T12:00:00.123Z', '2027-02-28', 3.4028235E38, -32768, '23:59:59.123456789', 1y2mo3d4h5m6s7ms8us9ns, 'Jürgen 漢字 🦀', true, 123e4567-e89b-12d3-a456-426614174000, 123456789012345678901234567890, 0.1, 0x00ff, -9223372036854775808, -128, '10.0.0.1');
INSERT INTO "Export".natives (k, de, ts, da, f, du, do, bl, ine) VALUES (2, 1E+30, -62135596800001, 0, -Infinity, -3d, NaN, 0x, '0:0:0:0:0:0:0:1');
INSERT INTO "Export".natives (k, ts, te, u, bi) VALUES (4, blob_as_timestamp(0x), '', blob_as_uuid(0x), blob_as_bigint(0x));

INSERT INTO "Export".nested (k, c, s, t, e, old, l, m, home) VALUES ((1, 'a'), {1, 2}, {'', 'b'}, (null, 'b', {x: 1, "Y": null}), [1.0, 2.5, -3.0], {street: null, at: {x: null, "Y": 1.5}, phones: null}, [3, 1, 3], {'x': ['2027-01-01'], 'y': []}, {street: 'Ring', phones: ['1']});
INSERT INTO "Export".nested (k, c) VALUES ((2, null), {});
UPDATE "Export".nested USING TTL 89000 SET s = s + {'goes'} WHERE k = (2, null) AND c = {};
UPDATE "Export".nested SET s = s + {'lasts'} WHERE k = (2, null) AND c = {};
UPDATE "Export".nested SET l = l + [1] WHERE k = (2, null) AND c = {};
UPDATE "Export".nested USING TTL 89000 SET l = l + [2] WHERE k = (2, null) AND c = {};
UPDATE "Export".nested SET l = l + [3] WHERE k = (2, null) AND c = {};
UPDATE "Export".nested USING TTL 89000 SET m = m + {'goes': []} WHERE k = (2, null) AND c = {};
UPDATE "Export".nested SET m = m + {'lasts': []} WHERE k = (2, null) AND c = {};
UPDATE "Export".nested SET home.street = 'lasts' WHERE k = (2, null) AND c = {};
UPDATE "Export".nested USING TTL 89000 SET home.at = {x: 2, "Y": null} WHERE k = (2, null) AND c = {};

INSERT INTO "Export".people (name, city, age) VALUES ('Mia', 'Quito', 41);
INSERT INTO "Export".people (name, city, pets, age) VALUES ('Leon', 'Linz', {'cat': 2}, 30);
