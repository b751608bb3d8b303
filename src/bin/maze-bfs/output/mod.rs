//! Writing results: a command prints to a [`ResultWriter`], whose chunks reach the [`Output`] in
//! input order.

pub(crate) mod animation;
pub(crate) mod batch_status;
pub(crate) mod broken_pipe;
mod destination;
pub(crate) mod format;
pub(crate) mod label;
pub(crate) mod maze_writer;
pub(crate) mod ordered_writer;
pub(crate) mod picture;
mod replacement_file;
mod result_writer;

pub(crate) use destination::{Output, Verbosity};
pub(crate) use result_writer::ResultWriter;
