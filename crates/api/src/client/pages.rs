//! Reads a list across its pages.

use reprise_model::{Page, Paging, limits};

use super::Result;

/// Joins as many pages as it takes to have `most` entries.
pub async fn up_to<T>(most: u32, page: impl AsyncFn(&Paging) -> Result<Page<T>>) -> Result<Page<T>> {
    let mut list = Page::whole(Vec::new());
    loop {
        let missing = most.saturating_sub(list.items.len() as u32);
        let page = page(&Paging { limit: Some(missing.min(limits::PAGE_SIZE)), cursor: list.next }).await?;
        list.items.extend(page.items);
        list.next = page.next;
        if list.next.is_none() || list.items.len() >= most as usize {
            return Ok(list);
        }
    }
}

pub async fn all<T>(page: impl AsyncFn(&Paging) -> Result<Page<T>>) -> Result<Vec<T>> {
    Ok(up_to(u32::MAX, page).await?.items)
}
