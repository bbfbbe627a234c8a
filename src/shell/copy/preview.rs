//! What Import CSV shows before it loads. The file is read by the very `COPY` that would load it.

use std::rc::Rc;

use super::draft::{self, Shape};
use super::import::MANY_ROWS;
use super::rows::{self, Rows};
use super::statement::Statement;
use super::{layout, shown};
use crate::cql::{quote_name, quote_string};
use crate::error::{Error, Result};
use crate::protocol::{ImportDraft, ImportForecast, ImportPreview, ImportRequest};
use crate::schema::{ColumnKind, Table, TableId};
use crate::shell::{Session, files};

const ROWS_SHOWN: usize = 5;
/// For a file that comes when no keyspace of the user's is in use.
const KEYSPACE: &str = "imported";
const LONGEST_TABLE_NAME: usize = 48;

#[inline(never)]
pub fn preview(request: ImportRequest, session: &Session) -> ImportPreview {
    let mut preview = ImportPreview { draft: request.draft, ..ImportPreview::default() };
    let filled = files::text(&request.file, &request.start)
        .and_then(|text| fill(&mut preview, &request.file, text, session));
    preview.problem = filled.err().map(|error| match &error.hint {
        Some(hint) => format!("{}. {hint}", error.message),
        None => error.message.clone(),
    });
    preview
}

fn fill(preview: &mut ImportPreview, file: &str, text: &str, session: &Session) -> Result<()> {
    let (draft, shape, schema) = (&mut preview.draft, Shape::of(text)?, session.world.schema());
    let has_header = *draft.has_header.get_or_insert_with(|| shape.looks_headed());
    if draft.columns.is_empty() {
        (draft.columns, draft.partition_key, draft.clustering) =
            (shape.columns(has_header), vec![0], Vec::new());
    }
    let cell = |field: &str| shown(field.trim()).trim_matches('\'').to_owned();
    let cells =
        |record: super::records::Record| record.fields.iter().take(draft.columns.len()).map(cell).collect();
    preview.rows = shape.rows(has_header).take(ROWS_SHOWN).map(cells).collect();

    let in_use = session
        .driver
        .keyspace
        .as_deref()
        .filter(|name| !name.starts_with("system") && schema.keyspace(name).is_some());
    let keyspace = in_use.unwrap_or(KEYSPACE);
    let is_free = |name: &String| schema.table(keyspace, name).is_none();
    let name = draft.table.get_or_insert_with(|| {
        let stem = draft::name_for(
            file.rsplit_once('.').map_or(file, |(stem, _)| stem),
            |c| c.is_ascii_alphanumeric(),
            "rows",
        );
        [stem.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}_{number}")))
            .find(is_free)
            .unwrap_or(stem)
    });
    let name = name.trim().to_lowercase();
    if !(1..=LONGEST_TABLE_NAME).contains(&name.len())
        || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    {
        return Err(Error::shell("A table's name has 1 to 48 letters, digits and underscores."));
    }
    if !is_free(&name) {
        return Err(Error::shell(format!(
            "There is a table {keyspace}.{name} already. Choose another name."
        )));
    }
    let table = Rc::new(table_of(draft, keyspace, &name)?);

    let mut options = vec![format!("HEADER = {has_header}")];
    options.extend((shape.delimiter != b',').then(|| layout::delimiter_option(shape.delimiter)));
    options.extend(draft.options.iter().cloned());
    let names: Vec<_> = draft.columns.iter().map(|(name, _)| quote_name(name)).collect();
    let copy = format!(
        "COPY {table} ({})\n  FROM {} WITH {};",
        names.join(", "),
        quote_string(file),
        options.join(" AND ")
    );

    let mut rows = Rows::open(&Statement::parse(&copy)?, table.clone(), text)?;
    while rows.survey_next() {}
    if let Err(doubt) = rows.settle() {
        preview.choices = doubt.choices.into();
        return Err(Error::shell(doubt.message));
    }
    let primary_key = primary_key(&table);
    let columns = draft.columns.iter().filter_map(|(name, _)| table.column(name));
    let columns: String =
        columns.map(|column| format!("{} {}, ", quote_name(&column.name), column.ty)).collect();
    let mut setup = if in_use.is_some() { String::new() } else { new_keyspace(session) };
    let mut forecast = forecast(rows, session);
    let scale = session.world.settings.size_scale.get();
    if scale > 1 && forecast.kept + forecast.overwritten >= MANY_ROWS {
        setup.push_str("sim set size_scale 1\n");
        forecast.notes.push(format!(
            "With size_scale at {scale}, memtables are made to fill after a few rows. This many get real sizes."
        ));
    }
    let commands = format!("{setup}CREATE TABLE {table} (\n  {columns}PRIMARY KEY {primary_key});\n{copy}");
    preview.forecast = Some(ImportForecast { commands, primary_key, ..forecast });
    Ok(())
}

fn table_of(draft: &ImportDraft, keyspace: &str, name: &str) -> Result<Table> {
    if draft.partition_key.is_empty() {
        return Err(Error::shell("Choose a partition key: it decides which node gets each row."));
    }
    let mut table = Table::new(TableId(0), uuid::Uuid::nil(), keyspace, name);
    let places = (draft.partition_key.iter().map(|place| (*place, ColumnKind::PartitionKey)))
        .chain(draft.clustering.iter().map(|place| (*place, ColumnKind::Clustering)))
        .chain((0..draft.columns.len() as u32).map(|place| (place, ColumnKind::Regular)));
    for (place, kind) in places {
        if let Some((name, ty)) =
            draft.columns.get(place as usize).filter(|(name, _)| table.column(name).is_none())
        {
            let ty = draft::type_at(usize::from(*ty));
            table.add_column(name, if kind == ColumnKind::Regular { ty } else { ty.freeze() }, kind, false);
        }
    }
    Ok(table)
}

fn primary_key(table: &Table) -> String {
    let mut names: Vec<String> =
        table.primary_key().iter().map(|column| quote_name(&column.name).into()).collect();
    if let count @ 2.. = table.partition_key().len() {
        let composite = format!("({})", names[..count].join(", "));
        names.splice(..count, [composite]);
    }
    format!("({})", names.join(", "))
}

fn new_keyspace(session: &Session) -> String {
    let ring = session.world.ring();
    let in_datacenter =
        |name: &str| ring.members().iter().filter(|node| ring.location(**node).datacenter == name).count();
    let factor =
        ring.members().iter().map(|node| in_datacenter(&ring.location(*node).datacenter)).fold(3, usize::min);
    format!(
        "CREATE KEYSPACE IF NOT EXISTS {KEYSPACE} WITH replication =\n  \
         {{'class': 'NetworkTopologyStrategy', 'replication_factor': {factor}}};\nUSE {KEYSPACE};\n"
    )
}

fn forecast(mut rows: Rows, session: &Session) -> ImportForecast {
    let (table, ring, mut forecast) = (rows.table.clone(), session.world.ring(), ImportForecast::default());
    // Each row's partition, primary key and line.
    let mut keys = Vec::new();
    while let Some(row) = rows.next() {
        match row {
            Ok((line, row)) => {
                let parts: Vec<_> = row[..table.partition_key().len()].iter().flatten().cloned().collect();
                let partition = ring.partitioner.key(table.join_key(&parts));
                keys.push((partition, rows::fingerprint(&row[..table.primary_key().len()]), line));
            }
            Err(complaint) => {
                forecast
                    .notes
                    .extend((forecast.unreadable == 0).then(|| format!("The first is {complaint}.")));
                forecast.unreadable += 1;
            }
        }
    }
    forecast.notes.extend(rows.assumed.notes());
    keys.sort_unstable();
    let clashes = keys.windows(2).filter(|pair| pair[0].1 == pair[1].1);
    forecast.clash = clashes.map(|pair| [pair[0].2, pair[1].2]).min_by_key(|[_, later]| *later);
    let read = keys.len() as u64;
    keys.dedup_by_key(|(_, key, _)| *key);
    (forecast.kept, forecast.overwritten) = (keys.len() as u64, read - keys.len() as u64);
    for partition in keys.chunk_by(|a, b| a.0 == b.0) {
        forecast.partitions += 1;
        if partition.len() as u64 > forecast.largest.1 {
            forecast.largest =
                (table.key_label(&partition[0].0, ring.partitioner).text, partition.len() as u64);
        }
    }
    let tokens = &mut keys.iter().map(|(partition, ..)| partition.token);
    forecast.spread = ring.spread(session.world.nodes().len(), tokens);
    forecast
}
