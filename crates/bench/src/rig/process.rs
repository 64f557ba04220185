//! A server in a process of its own, and what it uses of the machine.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::prelude::*;

pub struct Process {
    child: Child,
    pub address: SocketAddr,
    pub start_took: Duration,
}

impl Process {
    /// Returns once it says that it is listening.
    pub async fn start(command: impl Into<Command>) -> Result<Self> {
        let began = Instant::now();
        let mut child = command.into().stdin(Stdio::null()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let line = BufReader::new(child.stdout.take().context("no output")?).lines().next_line().await?;
        let line = line.context("it ended before it was listening")?;
        Ok(Self {
            child,
            address: line.trim_start_matches("listening on http://").parse()?,
            start_took: began.elapsed(),
        })
    }

    /// With SIGKILL.
    pub async fn kill(&mut self) -> Result<()> {
        ensure!(self.child.try_wait()?.is_none(), "it had ended by itself");
        Ok(self.child.kill().await?)
    }

    pub async fn signal(&self, name: &str) -> Result<()> {
        Ok(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id()?)]).status().await.map(drop)?)
    }

    pub async fn stop(&mut self) -> Result<()> {
        self.signal("TERM").await?;
        ensure!(self.child.wait().await?.success(), "it did not stop in order");
        Ok(())
    }

    pub fn mebibytes(&self) -> Result<f64> {
        self.memory("VmRSS:")
    }

    /// Without the program's own file, which the system can drop and read again.
    pub fn own_mebibytes(&self) -> Result<f64> {
        self.memory("RssAnon:")
    }

    pub fn peak_mebibytes(&self) -> Result<f64> {
        self.memory("VmHWM:")
    }

    /// Without the program's own file, as much of it as is in memory now. Linux keeps no peak of the data alone.
    pub fn peak_own_mebibytes(&self) -> Result<f64> {
        Ok(self.peak_mebibytes()? - self.memory("RssFile:")?)
    }

    pub fn processor_time(&self) -> Result<Duration> {
        let stat = self.read("stat")?;
        let ticks = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(2).map(str::parse::<u64>);
        Ok(Duration::from_millis(10 * ticks.sum::<Result<u64, _>>()?))
    }

    fn memory(&self, field: &str) -> Result<f64> {
        let status = self.read("status")?;
        let line = status.lines().find_map(|line| line.strip_prefix(field)).context("it has ended")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
    }

    fn read(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(format!("/proc/{}/{file}", self.id()?))?)
    }

    fn id(&self) -> Result<u32> {
        self.child.id().context("it has ended")
    }
}
