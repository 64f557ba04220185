//! A PostgreSQL server of a test's own, in a temporary folder and on a socket in that folder. The tests that start
//! one run on Linux only. The rigs that can be given one are used everywhere.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

pub(crate) const SOCKET: &str = ".s.PGSQL.5432";

pub struct Postgres {
    folder: TempDir,
    settings: &'static str,
}

impl Postgres {
    /// No test cuts the power, so none waits for the disk.
    pub fn start() -> Self {
        Self::start_with("-c fsync=off -c shared_buffers=16MB")
    }

    /// With the server's own settings, under which a commit waits for the disk.
    pub fn durable() -> Self {
        Self::start_with("")
    }

    fn start_with(settings: &'static str) -> Self {
        let server = Self { folder: TempDir::new().unwrap(), settings };
        server.create_data();
        server.start_again();
        server
    }

    /// `initdb` takes longer than most tests do, so what it makes is kept beside the build and copied.
    fn create_data(&self) {
        let version = String::from_utf8(self.run("initdb", &["--version"])).unwrap();
        let kept = env::current_exe().unwrap().with_file_name(version.trim());
        let data = self.folder.path().join("data");
        let copy =
            |from: &Path, to: &Path| assert!(Command::new("cp").arg("-a").args([from, to]).status().unwrap().success());
        if kept.exists() {
            return copy(&kept, &data);
        }
        self.run("initdb", &["--username=reprise", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]);
        let unfinished = TempDir::new_in(kept.parent().unwrap()).unwrap();
        copy(&data, unfinished.path());
        // Another test may have been quicker.
        fs::rename(unfinished.path().join("data"), kept).ok();
    }

    pub fn url(&self) -> String {
        self.url_of("reprise")
    }

    pub fn url_of(&self, role: &str) -> String {
        url_at(self.folder.path(), role)
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join(SOCKET)
    }

    pub fn start_again(&self) {
        let options = format!("-k {} -c listen_addresses= {}", self.folder.path().display(), self.settings);
        self.run("pg_ctl", &["start", "--wait", "--log=log", "-o", &options]);
    }

    pub fn crash(&self) {
        self.run("pg_ctl", &["stop", "--wait", "--mode=immediate"]);
    }

    pub async fn execute(&self, sql: &str) {
        let mut connection = PgConnection::connect(&self.url()).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
    }

    /// Whether the query gives a row.
    pub async fn finds(&self, query: &str) -> bool {
        let mut connection = PgConnection::connect(&self.url()).await.unwrap();
        !sqlx::raw_sql(AssertSqlSafe(query)).fetch_all(&mut connection).await.unwrap().is_empty()
    }

    /// A copy that follows this server through the socket in that folder. From now on every commit waits for it.
    pub async fn synchronous_standby(&self, socket_folder: &Path) -> Self {
        let standby = Self { folder: TempDir::new().unwrap(), settings: self.settings };
        let source = format!("host={} user=reprise", socket_folder.display());
        standby.run(
            "pg_basebackup",
            &["--pgdata=data", "--checkpoint=fast", "--write-recovery-conf", "--dbname", &source],
        );
        standby.start_again();
        self.execute("ALTER SYSTEM SET synchronous_standby_names = '*'").await;
        self.execute("SELECT pg_reload_conf()").await;
        let is_synchronous = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'";
        crate::until("the standby to catch up", async || self.finds(is_synchronous).await.then_some(())).await;
        standby
    }

    pub fn promote(&self) {
        self.run("pg_ctl", &["promote", "--wait"]);
    }

    pub fn dump(&self) -> Vec<u8> {
        self.run("pg_dump", &["--data-only", "--dbname", &self.url()])
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        let output = self.command(program).args(arguments).output().expect("PostgreSQL: run `cargo xtask test`");
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(programs().join(program));
        command.env("PGDATA", self.folder.path().join("data")).current_dir(self.folder.path()).stdin(Stdio::null());
        #[cfg(unix)]
        give_up_root(&mut command, self.folder.path());
        command
    }
}

pub(crate) fn url_at(socket_folder: &Path, role: &str) -> String {
    format!("postgres://{role}@localhost/postgres?host={}", socket_folder.display())
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.command("pg_ctl").args(["stop", "--wait", "--mode=immediate"]).output().ok();
    }
}

/// The server refuses to run as root, or in a folder that is not its own.
#[cfg(unix)]
fn give_up_root(command: &mut Command, folder: &Path) {
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65_534;
    if rustix::process::geteuid().is_root() {
        std::os::unix::fs::chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
}

/// Debian keeps the server's programs off the path.
fn programs() -> PathBuf {
    let versions = Path::new("/usr/lib/postgresql").read_dir().into_iter().flatten().flatten();
    versions
        .map(|version| version.path().join("bin"))
        .filter(|bin| bin.join("initdb").exists())
        .max()
        .unwrap_or_default()
}
