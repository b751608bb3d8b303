//! Detection: the only code that infers how an input is to be read.
//!
//! It fills in what the options leave open. Each stage lists its candidates and drops those that
//! break an invariant. One survivor is the answer; none or several are an error.
//!
//! | Stage | Chooses | Invariant |
//! |---|---|---|
//! | [`formats`] | The format, by its first lines | |
//! | [`layout`] | The delimiter | Most fields of the sampled rows can be cells |
//! | [`rows`], [`sections`], [`annotations`] | The lines that are rows | Every line is accounted for |
//! | [`margins`] | Margins and cell width | Blank space is dropped only where no path can use it |
//! | [`legend`], [`markers`], [`walls`] | The role of each symbol | Every symbol is accounted for, and every flag takes effect |
//!
//! [`text`] runs the stages for each maze, unless [`dialect_cache`] can reuse the last result. After an
//! error, [`suggestions`] reads the text again with other options.

mod annotations;
mod dialect_cache;
mod formats;
mod histogram;
mod lattice;
mod layout;
pub(super) mod legend;
mod margins;
mod markers;
mod record_keys;
pub(super) mod records;
pub(super) mod rooms;
mod rows;
mod sections;
mod suggestions;
mod table;
pub(super) mod text;
mod walls;
