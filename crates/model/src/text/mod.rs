//! How values are read from text and written into it.

pub mod address;
pub mod currency;
mod difference;
pub mod spelling;
pub mod words;

pub use difference::*;
