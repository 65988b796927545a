//! The examples, benchmarks and tests that span the workspace.
