//! CQL values: their types, bytes, order, literals and printed forms.

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CqlType {
    Ascii,
    Bigint,
    Blob,
    Boolean,
    Counter,
    Date,
    Decimal,
    Double,
    Duration,
    Float,
    Inet,
    Int,
    Smallint,
    Text,
    Time,
    Timestamp,
    Timeuuid,
    Tinyint,
    Uuid,
    Varint,
    List { element: Rc<CqlType>, frozen: bool },
    Set { element: Rc<CqlType>, frozen: bool },
    Map { key: Rc<CqlType>, value: Rc<CqlType>, frozen: bool },
    Tuple(Rc<[CqlType]>),
    User { definition: Rc<UserType>, frozen: bool },
    Vector { element: Rc<CqlType>, dimension: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UserType {
    pub keyspace: String,
    pub name: String,
    pub fields: Vec<(String, CqlType)>,
}
