//! What happens inside one node's storage engine.
