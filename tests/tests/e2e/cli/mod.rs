//! The `reprise` program, started as a process and judged by what it prints and what reaches the destination.

#[cfg(unix)]
mod backup;
mod bad_input;
mod bulk;
mod changing;
#[cfg(unix)]
mod cluster;
mod commands;
mod crm;
mod demo;
mod feeds;
mod jobs;
#[cfg(target_os = "linux")]
mod outages;
mod privacy;
mod program;
#[cfg(unix)]
mod proxy;
mod run;
#[cfg(unix)]
mod served;
#[cfg(unix)]
mod silent_database;
#[cfg(unix)]
mod stopping;
mod team;
