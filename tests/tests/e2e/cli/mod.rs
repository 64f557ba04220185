//! The `reprise` program, started as a process and judged by what it prints and what reaches the destination.

#[cfg(target_os = "linux")]
mod backup;
mod bad_input;
mod bulk;
mod changing;
#[cfg(target_os = "linux")]
mod cluster;
mod commands;
mod crm;
mod demo;
#[cfg(target_os = "linux")]
mod feeds;
mod jobs;
#[cfg(target_os = "linux")]
mod outages;
#[cfg(target_os = "linux")]
mod power_cuts;
mod privacy;
mod program;
#[cfg(target_os = "linux")]
mod proxy;
mod run;
mod served;
#[cfg(unix)]
mod stopping;
mod team;
