//! A program for each release that uses every public item of it. The test is that it compiles.

#![allow(unused, clippy::all)]

#[rustfmt::skip]
mod v0_1;
