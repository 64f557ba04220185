//! Every end-to-end test, in one program: linking takes longer than compiling any of its parts.
#![allow(clippy::unwrap_used)]

mod building;
mod changing;
mod cli;
mod editor;
mod engine;
mod flow;
mod live;
mod partners;
mod shopify;
mod simulation;
#[cfg(unix)]
mod transfers;
#[cfg(target_os = "linux")]
mod window;
