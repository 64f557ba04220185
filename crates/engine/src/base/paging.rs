//! Which page of a list was asked for.

use reprise_journal::Window;

use crate::prelude::*;

const DEFAULT_PAGE_SIZE: u32 = 100;

pub(crate) fn window<Key: std::str::FromStr>(paging: &Paging) -> Result<Window<Key>> {
    let limit = paging.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    if !(1..=limits::PAGE_SIZE).contains(&limit) {
        return Err(Error::Invalid(format!("The limit must be from 1 to {}, not {limit}.", limits::PAGE_SIZE)));
    }
    let after = paging.cursor.as_deref().map(str::parse).transpose();
    let stale = |_| Error::Invalid("This cursor is not from this list. Start again from its first page.".to_owned());
    Ok(Window { after: after.map_err(stale)?, limit })
}
