//! The program as a user runs it, one module a command.
#![cfg(feature = "cli")]

mod check;
mod checking;
mod cite;
mod convert;
mod evaluate;
mod fetch;
mod fooling;
mod html;
mod limits;
mod linker;
mod outputs;
mod planted;
mod rate;
mod rater;
mod resume;
mod scores;
mod segment;
mod train;
mod warnings;

use assert_cmd::Command;

fn paperlens() -> Command {
    Command::new(env!("CARGO_BIN_EXE_paperlens"))
}

#[test]
fn a_wrong_call_exits_with_two() {
    paperlens().arg("frobnicate").assert().code(2);
}
