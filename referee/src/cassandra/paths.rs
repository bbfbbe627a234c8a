//! Turns the short names that Ringlab's console has for files into the paths that the real tools need.

use anyhow::{Context, Result};

use super::node::Node;

/// The arguments of each call that the command comes to.
pub fn calls(node: &Node, tool: &str, words: &[String]) -> Result<Vec<Vec<String>>> {
    if tool == "nodetool" {
        return Ok(vec![
            (0..words.len()).map(|at| nodetool_word(node, &words[..=at])).collect::<Result<_>>()?,
        ]);
    }
    // An SSTable tool runs once on each file of `KEYSPACE.TABLE`.
    let name = words.iter().enumerate().find_map(|(at, word)| Some((at, word.split_once('.')?)));
    let Some((at, (keyspace, table))) = name else { return Ok(vec![words.to_vec()]) };
    let files = node.sstables(keyspace, table)?;
    Ok(files.into_iter().map(|file| [&[file], &words[..at], &words[at + 1..]].concat()).collect())
}

/// The last of `words`. A folder to import comes after its keyspace and table, and may end in `*`.
fn nodetool_word(node: &Node, words: &[String]) -> Result<String> {
    let word = words.last().context("no words")?;
    let found = match (words, &word.split('/').collect::<Vec<_>>()[..]) {
        ([.., keyspace, table, _], ["snapshots", _] | ["backups"]) => {
            node.in_table_folders(keyspace, table, word)?
        }
        (_, [keyspace, table, file]) => {
            node.in_table_folders(keyspace, table, &format!("{file}-big-Data.db"))?
        }
        _ => Vec::new(),
    };
    Ok(found.last().unwrap_or(word).clone())
}
