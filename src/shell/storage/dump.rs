//! `sstabledump`: all that a file holds, tombstones and timestamps included.

use super::json::Json;
use super::{Arguments, SsTableFile, Tool, instant, positional};
use crate::Bytes;
use crate::data::{Bound, Cell, Deletion, Life, Marker, Partition, Row, Slice, counter};
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{Seconds, Timestamp};
use crate::ring::{KeyRange, PartitionKey};
use crate::schema::{Column, Table};
use crate::storage::explain::columns_ever;
use crate::storage::fragment::Fragment;
use crate::types::CqlType;

type Fields = Vec<(&'static str, Json)>;

pub fn dump(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    if args.flag(&["-d"]) {
        return Err(Error::not_simulated("sstabledump -d is not simulated")
            .hint("The JSON form shows the same data."));
    }
    let (keys_only, lines, raw_times) = (args.flag(&["-e"]), args.flag(&["-l"]), args.flag(&["-t"]));
    let mut all = |name| std::iter::from_fn(|| args.option(&[name]).transpose()).collect::<Result<Vec<_>>>();
    let (mut included, mut excluded) = (all("-k")?, all("-x")?);
    if keys_only {
        // As in Cassandra, -e lists every key.
        (included, excluded) = Default::default();
    }
    let words = positional(args)?;
    let [word] = words.as_slice() else {
        let hint = "Name a file, such as nb-1-big-Data.db, or KEYSPACE.TABLE for all of a table's files.";
        return Err(Error::shell("You must supply exactly one sstable").hint(hint));
    };
    let (mut text, mut rows) = (String::new(), 0);
    for file in tool.files(word)? {
        let dumper = Dumper { table: file.table, now: tool.cx.now.seconds(), raw_times };
        let mut items = Vec::new();
        for (key, fragment) in chosen(&file, &included, &excluded, tool)? {
            let census = fragment.census(&key, file.table);
            rows += if keys_only { 1 } else { (census.rows + census.tombstones).max(1) };
            limits::DUMP_ROWS.check(rows).map_err(|error| {
                error.hint("Choose partitions with -k KEY, or use sstablemetadata for a summary.")
            })?;
            items.push(if keys_only { dumper.key(&key) } else { dumper.partition(&key, fragment) });
        }
        if lines && !keys_only {
            for item in items {
                item.write(None, &mut text);
                text.push('\n');
            }
        } else {
            let start = text.len();
            Json::Array { items, inline: keys_only }.write(Some(0), &mut text);
            if keys_only && text.len() - start > 3 {
                text.replace_range(text.len() - 2.., "\n]");
            }
            text.push('\n');
        }
    }
    Ok(text)
}

fn chosen<'a>(
    file: &SsTableFile<'a>,
    included: &[String],
    excluded: &[String],
    tool: &Tool,
) -> Result<impl Iterator<Item = (PartitionKey, Fragment<'a>)> + use<'a>> {
    let keys =
        |texts: &[String]| texts.iter().map(|text| tool.key(file.table, text)).collect::<Result<Vec<_>>>();
    let (included, excluded) = (keys(included)?, keys(excluded)?);
    let partitions = file.link.sstable.range(&KeyRange::ALL);
    Ok(partitions
        .filter(move |(key, _)| (included.is_empty() || included.contains(key)) && !excluded.contains(key)))
}

struct Dumper<'a> {
    table: &'a Table,
    now: Seconds,
    raw_times: bool,
}

impl Dumper<'_> {
    fn key(&self, key: &PartitionKey) -> Json {
        let values = self.table.split_key(&key.bytes);
        let items = self
            .table
            .partition_key()
            .iter()
            .zip(&values)
            .map(|(column, value)| Json::text(&column.ty.label(value)));
        Json::Array { items: items.collect(), inline: true }
    }

    fn partition(&self, key: &PartitionKey, fragment: Fragment) -> Json {
        let partition = fragment.slice(key, &Slice::all(), self.table);
        let (start, offsets) =
            if let Fragment::Disk(packed) = fragment { packed.offsets() } else { Default::default() };
        let mut head = vec![("key", self.key(key)), ("position", Json::plain(&start))];
        head.extend(partition.deletion.map(|deletion| self.deletion(deletion)));
        let mut items: Vec<_> =
            partition.static_row.iter().map(|row| self.row("static_block", start, row)).collect();
        let mut markers = self.markers(&partition).into_iter().peekable();
        for (row, offset) in partition.rows.iter().zip(offsets) {
            let earlier = std::iter::from_fn(|| {
                markers.next_if(|(bound, _)| bound.precedes(&row.clustering, self.table))
            });
            items.extend(earlier.map(|(_, marker)| marker));
            items.push(self.row("row", offset, row));
        }
        items.extend(markers.map(|(_, marker)| marker));
        Json::block(vec![
            // The real tool has no schema, and so does not know a view.
            ("table kind", Json::text("REGULAR")),
            ("partition", Json::block(head)),
            ("rows", Json::Array { items, inline: false }),
        ])
    }

    /// A range tombstone is stored as two bounds. Where one ends and the next starts, they share one.
    fn markers<'p>(&self, partition: &'p Partition) -> Vec<(&'p Bound, Json)> {
        let side = |name: &'static str, bound: &Bound, deletion| {
            let inclusive = bound.after == (name == "end");
            let mut fields = vec![("type", Json::text(if inclusive { "inclusive" } else { "exclusive" }))];
            fields.extend(self.clustering(&bound.prefix));
            fields.push(self.deletion(deletion));
            (name, Json::block(fields))
        };
        let mut markers = Vec::new();
        for (number, range) in partition.ranges.iter().enumerate() {
            let (start, end) = (&range.slice.start, &range.slice.end);
            let mut fields =
                vec![("type", Json::text("range_tombstone_bound")), side("start", start, range.deletion)];
            if let Some(earlier) =
                partition.ranges[..number].last().filter(|earlier| earlier.slice.end == *start)
            {
                markers.pop();
                fields[0].1 = Json::text("range_tombstone_boundary");
                fields.push(side("end", start, earlier.deletion));
            }
            markers.push((start, Json::block(fields)));
            markers.push((
                end,
                Json::block(vec![
                    ("type", Json::text("range_tombstone_bound")),
                    side("end", end, range.deletion),
                ]),
            ));
        }
        markers
    }

    fn clustering(&self, values: &[Bytes]) -> Option<(&'static str, Json)> {
        let items =
            self.table.clustering().iter().enumerate().map(|(number, column)| match values.get(number) {
                Some(value) => Json::Raw(column.ty.to_json(value)),
                None => Json::text("*"),
            });
        (!values.is_empty()).then(|| ("clustering", Json::Array { items: items.collect(), inline: true }))
    }

    fn row(&self, kind: &str, position: usize, row: &Row) -> Json {
        let mut fields = vec![("type", Json::text(kind)), ("position", Json::plain(&position))];
        fields.extend(self.clustering(&row.clustering));
        if let Some(marker) = row.marker {
            let mut liveness = vec![("tstamp", self.timestamp(marker.timestamp))];
            liveness.extend(match marker.life {
                // A view cancels a marker with one that has the longest TTL, and has already expired.
                Life::Deleted { at } => self.lifetime(i32::MAX.unsigned_abs(), at, at < self.now),
                life => self.expiry(life),
            });
            fields.push(("liveness_info", Json::line(liveness)));
        }
        fields.extend(row.deletion.map(|deletion| self.deletion(deletion)));
        let mut ordered: Vec<&Column> = Vec::new();
        for column in columns_ever(self.table) {
            let rank = |column: &Column| (column.ty.is_multi_cell(), column.name.clone());
            if !row.cells_of(column.id).is_empty() || row.column_deletion(column.id).is_some() {
                ordered.insert(ordered.partition_point(|other| rank(other) < rank(column)), column);
            }
        }
        let mut items = Vec::new();
        for column in ordered {
            let deletion = row.column_deletion(column.id).map(|deletion| self.deletion(deletion));
            items.extend(
                deletion.map(|deletion| Json::line(vec![("name", Json::text(&column.name)), deletion])),
            );
            items.extend(row.cells_of(column.id).iter().map(|cell| self.cell(column, cell, row.marker)));
        }
        fields.push(("cells", Json::Array { items, inline: false }));
        Json::block(fields)
    }

    /// A cell leaves out the timestamp and TTL that it shares with the row's marker.
    fn cell(&self, column: &Column, cell: &Cell, marker: Option<Marker>) -> Json {
        let mut fields = vec![("name", Json::text(&column.name))];
        let path = cell.path_label(&column.ty).map(|path| vec![Json::text(&path)]);
        fields.extend(path.map(|items| ("path", Json::Array { items, inline: true })));
        fields.push(match (cell.life, cell.value_type(&column.ty)) {
            (Life::Deleted { at }, _) => {
                ("deletion_info", Json::line(vec![("local_delete_time", self.seconds(at))]))
            }
            (_, Some(CqlType::Counter)) => ("value", Json::plain(&counter::total(&cell.value))),
            (_, Some(ty)) => ("value", Json::Raw(ty.to_json(&cell.value))),
            (_, None) => ("value", Json::text("")),
        });
        let inline = if cell.is_tombstone() { fields.len() } else { usize::MAX };
        if marker.is_none_or(|marker| marker.timestamp != cell.timestamp) {
            fields.push(("tstamp", self.timestamp(cell.timestamp)));
        }
        if marker.is_none_or(|marker| marker.life.ttl() != cell.life.ttl()) {
            fields.extend(self.expiry(cell.life));
        }
        Json::Object { fields, inline }
    }

    fn expiry(&self, life: Life) -> Fields {
        let Life::Expiring { ttl, expires } = life else { return Vec::new() };
        self.lifetime(ttl, expires, !life.is_live(self.now))
    }

    fn lifetime(&self, ttl: u32, end: Seconds, is_over: bool) -> Fields {
        vec![
            ("ttl", Json::plain(&ttl)),
            ("expires_at", self.seconds(end)),
            ("expired", Json::plain(&is_over)),
        ]
    }

    fn deletion(&self, deletion: Deletion) -> (&'static str, Json) {
        let fields = vec![
            ("marked_deleted", self.timestamp(deletion.timestamp)),
            ("local_delete_time", self.seconds(deletion.at)),
        ];
        ("deletion_info", Json::line(fields))
    }

    fn timestamp(&self, time: Timestamp) -> Json {
        Json::text(&if self.raw_times { time.0.to_string() } else { instant(time) })
    }

    fn seconds(&self, time: Seconds) -> Json {
        Json::text(&if self.raw_times {
            time.0.to_string()
        } else {
            instant(Timestamp(time.0.saturating_mul(1_000_000)))
        })
    }
}
