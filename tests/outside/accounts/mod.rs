//! Accounts, scopes, OAuth, blocks and deletion.
#![cfg(test)]
