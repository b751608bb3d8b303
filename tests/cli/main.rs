//! Runs the real binary.

mod batches;
mod check;
mod convert;
mod costs;
mod diagonals;
mod distances;
mod drawings;
mod endpoints;
mod errors;
mod generate;
mod images;
mod inspect;
mod manual;
mod maps;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(target_os = "linux")]
mod output_files;
mod path_output;
mod pictures;
mod questions;
mod reading;
#[cfg(unix)]
mod recipes;
mod records;
mod rooms;
#[cfg(target_os = "linux")]
mod shell;
mod solve;
#[cfg(target_os = "linux")]
mod streams;
mod support;
