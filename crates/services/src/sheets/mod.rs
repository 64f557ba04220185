//! Google Sheets, by a service account. An append has no idempotency key: a row carries the step's key in a column of
//! its own, and that column shows whether it is there.

mod account;
mod cell;
mod rows;
mod tab;

use self::account::{Account, ServiceKey};
use self::rows::{AddRow, FindRow, UpdateRow};
use self::tab::{KEY_COLUMN, Tab, spreadsheet_in};
use crate::prelude::*;

pub struct Sheets;

impl ConnectionKind for Sheets {
    type Settings = SheetsConnection;
    const NAME: &str = "google_sheets";
    const LABEL: &str = "Google Sheets";
    const ICON: &str = icons::LuSheet.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Services;
    const GUIDE: &[&str] = &[
        "At console.cloud.google.com, make a project, and enable the Google Sheets API in it.",
        "Under IAM & Admin, then Service Accounts, make an account. Under its Keys, add a JSON key, and give that file here.",
        "Save, and share each spreadsheet with the account's address, as an editor.",
    ];

    fn form() -> Vec<FormField> {
        vec![
            field("account", "Share your spreadsheets with", Control::Shown),
            field("key_file", "Key file (JSON)", Control::Text).secret().required().lines(4),
            api_url(),
        ]
    }

    fn check(sheets: &mut SheetsConnection) -> Result<(), FieldError> {
        let key =
            ServiceKey::read(exposed(&sheets.key_file)).map_err(|message| FieldError::new("key_file", message))?;
        sheets.account = Some(key.client_email);
        check_api_url(&mut sheets.api_url)
    }

    async fn test(world: &World, sheets: &SheetsConnection) -> ConnectionTest {
        verdict(async { Account::of(sheets, TEST_TIMEOUT)?.test(world).await }.await)
    }
}

#[async_trait]
impl Service for Sheets {
    fn connection(&self) -> ConnectionForm {
        Self::described()
    }

    /// One at a time, because a new row moves those below it.
    fn pace(&self) -> Limits {
        Limits { at_once: Some(1), rate: Some(Rate::a_minute(60)) }
    }

    fn actions(&self) -> Vec<Action> {
        let spreadsheet =
            liquid("spreadsheet", "Spreadsheet").required().placeholder("Paste its address from the browser");
        let place = [spreadsheet, picked("tab", "Tab", "tabs").required()];
        let search =
            [picked("column", "Look in the column", "columns").required(), liquid("value", "For the value").required()];
        let cells = |label| field("cells", label, Control::Cells { list: "columns".into() }).required();
        let new_row = cells("The row")
            .hint("Reprise adds a column “Reprise key”, by which it never adds a row twice. You can hide it.");
        let if_missing =
            choice("if_missing", "If there is no such row", &[("fail", "Fail"), ("skip", "Do nothing")]).usual("fail");
        vec![
            Action {
                name: "add_row",
                label: "Add a row",
                description: "At the end of a sheet",
                form: [&place[..], &[new_row]].concat(),
                outputs: &["row"],
                protection: Protection::Lookup,
                only_tells: false,
                card: "Add a row to ‹tab›",
                prepare: AddRow::prepare,
            },
            Action {
                name: "find_row",
                label: "Find a row",
                description: "The first in a sheet that has a value",
                form: [&place[..], &search].concat(),
                outputs: &["found", "cells", "row", "count"],
                protection: Protection::OnlyReads,
                only_tells: false,
                card: "Find the row of ‹tab› whose ‹column› is ‹value›",
                prepare: FindRow::prepare,
            },
            Action {
                name: "update_row",
                label: "Update a row",
                description: "Find the one row of a sheet that has a value, and change its cells",
                form: [&place[..], &search, &[cells("Set"), if_missing]].concat(),
                outputs: &["found", "row"],
                protection: Protection::Upsert,
                only_tells: false,
                card: "Update the row of ‹tab› whose ‹column› is ‹value›",
                prepare: UpdateRow::prepare,
            },
        ]
    }

    async fn options(&self, world: &World, list: &str, form: &Form<'_>) -> Result<Vec<Fact>, Failure> {
        let names = match list {
            "tabs" => Account::chosen(form)?.tabs(world, &spreadsheet_in(form)?).await?,
            _ => Tab::chosen(form)?.top(world, &mut None).await?.likely_names(),
        };
        Ok(names
            .into_iter()
            .filter(|name| name != KEY_COLUMN)
            .map(|name| Fact { label: name.clone(), value: name })
            .collect())
    }
}
