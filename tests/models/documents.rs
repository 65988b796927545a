//! The hierarchical model over fields that the user names.
