//! The `compression` option.

use super::options::java_double;
use super::properties::{SubOptions, find_class, not_a_number, refuse, strict_boolean};
use crate::cql::ast::Text;
use crate::error::{Error, Result};
use crate::query::java;
use crate::schema::{OptionMap, option_map};

const PACKAGE: &str = "org.apache.cassandra.io.compress.";
const CLASSES: [&str; 5] =
    ["LZ4Compressor", "SnappyCompressor", "DeflateCompressor", "ZstdCompressor", "NoopCompressor"];
const CHUNK: &str = "chunk_length_in_kb";
const RATIO: &str = "min_compress_ratio";

/// Checks the sub-options, and returns them as Cassandra stores them.
pub fn read(mut map: SubOptions) -> Result<OptionMap> {
    let enabled = map.get("enabled").map(|text| strict_boolean(text) == Some(true));
    if enabled == Some(false) && map.entries.len() > 1 {
        return Err(Error::config(
            "If the 'enabled' option is set to false no other options must be specified",
        )
        .at(map.span));
    }
    if enabled == Some(false) || map.entries.is_empty() {
        return Ok(option_map(&[("enabled", "false")]));
    }
    let class = class(&mut map)?;
    let mut written = map.to_map();
    written.remove("enabled");
    written.insert("class".to_owned(), format!("{PACKAGE}{class}"));
    let (chunk, ratio) = (map.get(CHUNK), map.get(RATIO));
    match class {
        "LZ4Compressor" => check_lz4(&mut map)?,
        "ZstdCompressor" => check_zstd(&mut map)?,
        _ => {}
    }
    // A number that cannot be read is refused before an unknown option, and one out of range after it.
    let length = chunk.map_or(Ok(16), chunk_length)?;
    let least = ratio.map_or(Ok(0.0), |text| text.parse::<f64>().map_err(|_| not_a_number(text)))?;
    if let Some(key) = java::in_order(map.unknown(), |key| java::string_hash(key)).first() {
        return Err(map.offer_known(Error::config(format!("Unknown compression options {key}")), key));
    }
    match (chunk, ratio) {
        (Some(text), _) if length <= 0 => {
            return Err(refuse(text, format!("Invalid negative or null {CHUNK}")));
        }
        (Some(text), _) if length.count_ones() > 1 => {
            return Err(refuse(text, format!("{CHUNK} must be a power of 2")));
        }
        (_, Some(text)) if least < 0.0 => return Err(refuse(text, format!("Invalid negative {RATIO}"))),
        _ if least == 0.0 => written.remove(RATIO),
        (_, Some(text)) if least < 1.0 => {
            return Err(refuse(text, format!("{RATIO} can either be 0 or greater than or equal to 1")));
        }
        _ => written.insert(RATIO.to_owned(), java_double(least)),
    };
    written.insert(CHUNK.to_owned(), length.to_string());
    Ok(written)
}

fn class(map: &mut SubOptions) -> Result<&'static str> {
    let Some(name) = map.get("class") else {
        let error = Error::config("Missing sub-option 'class' for the 'compression' option.").at(map.span);
        return Err(match map.entries.iter().find(|(key, _)| key.text == "sstable_compression") {
            Some((old, _)) => {
                error.hint("sstable_compression is now called class.").fix("Use class", old.span, "'class'")
            }
            None => error.hint("For example: {'class': 'LZ4Compressor'}, or {'enabled': false}."),
        });
    };
    if name.is_empty() {
        let message = "The 'class' option must not be empty. To disable compression use 'enabled' : false";
        return Err(refuse(name, message.to_owned()));
    }
    find_class(name, PACKAGE, &CLASSES, &|name| format!("Could not create Compression for type {name}"))
}

fn chunk_length(text: &Text) -> Result<i32> {
    let message = match text.parse::<i32>() {
        Err(_) => format!("Invalid value for {CHUNK}"),
        Ok(length) if length > i32::MAX / 1024 => format!("Value of {CHUNK} is too large ({length})"),
        Ok(length) => return Ok(length),
    };
    Err(refuse(text, message))
}

fn check_lz4(map: &mut SubOptions) -> Result<()> {
    const TYPE: &str = "lz4_compressor_type";
    const LEVEL: &str = "lz4_high_compressor_level";
    if let Some(kind) = map.get(TYPE).filter(|kind| kind.text != "high" && kind.text != "fast") {
        let message = format!(
            "Invalid compressor type '{kind}' specified for LZ4 parameter '{TYPE}'. Valid options are [high, fast]."
        );
        return Err(refuse(kind, message));
    }
    match map.get(LEVEL).filter(|level| !matches!(level.parse::<i32>(), Ok(1..=17))) {
        Some(level) => Err(refuse(
            level,
            format!("Invalid value [{level}] for parameter '{LEVEL}'. Value must be between 1 and 17."),
        )),
        None => Ok(()),
    }
}

fn check_zstd(map: &mut SubOptions) -> Result<()> {
    let Some(level) = map.get("compression_level") else { return Ok(()) };
    let thrown = match level.parse::<i32>() {
        Ok(-131_072..=22) => return Ok(()),
        Ok(level) => format!("IllegalArgumentException compression_level={level} is invalid"),
        Err(_) => format!("NumberFormatException For input string: \"{level}\""),
    };
    Err(refuse(level, format!("ZstdCompressor.create() threw an error: java.lang.{thrown}")))
}
