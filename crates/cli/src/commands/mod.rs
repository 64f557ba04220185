//! A module for each command or group of commands.

pub mod attention;
pub mod backup;
pub mod changing;
pub mod connections;
pub mod demo;
pub mod destinations;
pub mod feeds;
mod from_flow;
pub mod jobs;
pub mod privacy;
pub mod records;
pub mod report;
pub mod reviews;
pub mod run;
pub mod runs;
pub mod serve;
pub mod story;
pub mod team;
pub mod workflows;
