//! The examples, benchmarks and tests that span the workspace.

/// Runs the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
