//! Starting at login: hidden, on the same data folder and address as now.

use tauri::plugin::TauriPlugin;

use crate::options::Options;
use crate::prelude::*;

/// Each data folder has an entry of its own.
pub fn plugin(options: &Options) -> TauriPlugin<Wry> {
    let name = options.folder_mark().map_or_else(|| "Reprise".to_owned(), |mark| format!("Reprise-{mark}"));
    let flags = options.for_login();
    tauri_plugin_autostart::Builder::new().app_name(name).args(flags.iter().map(|flag| escaped(flag))).build()
}

/// The plugin writes arguments as they are: into XML on macOS, and elsewhere into a line that is split at spaces.
fn escaped(argument: &str) -> String {
    if cfg!(target_os = "macos") {
        argument.replace('&', "&amp;").replace('<', "&lt;")
    } else if argument.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./:".contains(letter)) {
        argument.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", argument.trim_end_matches('\\'))
    } else {
        // A desktop entry is unescaped twice: as a value, then as a command line.
        let quoted = ['\\', '"', '`', '$']
            .iter()
            .fold(argument.to_owned(), |text, &mark| text.replace(mark, &format!("\\{mark}")));
        format!("\"{}\"", quoted.replace('\\', "\\\\").replace('\n', "\\n").replace('%', "%%"))
    }
}
