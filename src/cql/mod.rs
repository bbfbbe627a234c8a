//! CQL's syntax: text in, a syntax tree out.
//!
//! The `lexer` cuts one token at a time, and the `parser` descends the grammar with a function for
//! each rule. The tree borrows from the text, so a statement costs only a few allocations.
//!
//! The parser can note everything that it would have accepted at one chosen spot. That list words a
//! syntax error, and is also what the editor offers as completions.
//!
//! Statements that make functions or triggers, or are about roles or masking, are recognised by
//! their first words and not read any further. Syntax errors are worded by us: Cassandra's come from its
//! parser generator.

pub mod ast;
pub mod curly;
mod diagnose;
mod habits;
mod lexer;
mod parser;
mod split;
mod words;

pub use lexer::{Kind as TokenKind, Token, tokens};
pub use parser::{Expected, Role, unquote};
pub use split::{skip_blank, statement_end};
pub use words::{quote_name, quote_string};

use crate::error::Result;
use crate::limits;
use parser::Parser;

/// Parses one statement. The closing semicolon is optional.
pub fn parse(text: &str) -> Result<ast::Statement<'_>> {
    if text.len() > limits::STATEMENT_WORDS.count() {
        limits::STATEMENT_WORDS.check(tokens(text).count())?;
    }
    let mut parser = Parser::new(text);
    parser.whole_statement().map_err(|error| match parser.stuck_at() {
        Some(found) => diagnose::explain(text, found, &expected_at(text, found.start())),
        None => error,
    })
}

/// All that the grammar allows for the token at `offset`, which may be the end of the text.
pub fn expected_at(text: &str, offset: usize) -> Vec<Expected> {
    Parser::expected_at(text, offset)
}
