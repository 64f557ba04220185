//! Reads a pasted list of order numbers. A miss here makes a duplicate, so whatever is unclear is refused.

use crate::prelude::*;

const LONGEST_LIST: usize = 2 * limits::MEGABYTE;
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

pub(super) fn hold_against(text: &str, reviews: &[Review]) -> Result<ListMatch> {
    if text.len() > LONGEST_LIST {
        return Err(Error::TooLarge("The list is longer than the limit of 2 MB.".to_owned()));
    }
    if reviews.iter().map(|review| (&review.workflow, &review.step)).collect::<HashSet<_>>().len() > 1 {
        return Err(Error::Invalid(
            "These reviews are of several steps, and a list can speak for one. Choose the step.".to_owned(),
        ));
    }
    let mut by_name = HashMap::<String, BTreeSet<usize>>::new();
    for (index, review) in reviews.iter().enumerate() {
        let id = review.record.as_deref().and_then(|record| record.rsplit(':').next());
        for name in id.into_iter().chain([review.subject.as_str()]) {
            by_name.entry(bare(name)).or_default().insert(index);
        }
    }
    let named = |cells: &[String]| {
        cells.iter().filter_map(|cell| by_name.get(cell)).flatten().copied().collect::<BTreeSet<_>>()
    };

    let columns = columns(text)?;
    let best = columns.iter().max_by_key(|cells| named(cells).len()).map_or(&[][..], Vec::as_slice);
    let listed = named(best);
    if listed.is_empty() {
        let example = reviews.first().map_or("", |review| &review.subject);
        return Err(Error::Invalid(format!(
            "The list names none of these, such as “{example}”, by its number or its id. If none of them arrived, select \
             them all and answer “They did not happen”."
        )));
    }
    if columns.iter().any(|cells| !named(cells).is_subset(&listed)) {
        return Err(Error::Invalid(
            "Several columns of the list hold such numbers. Paste just one column, or one number on each line."
                .to_owned(),
        ));
    }

    let others =
        best.iter().filter(|cell| cell.contains(|it: char| it.is_ascii_digit()) && !by_name.contains_key(*cell));
    let mut found = ListMatch { other_entries: others.count() as u32, ..ListMatch::default() };
    for (index, review) in reviews.iter().enumerate() {
        let is_one_of_several =
            !review.item.is_empty() || by_name.get(&bare(&review.subject)).is_some_and(|it| it.len() > 1);
        let (list, remark) = match (listed.contains(&index), is_one_of_several) {
            (false, _) => (&mut found.missing, None),
            (true, false) => (&mut found.listed, None),
            (true, true) => (&mut found.unclear, Some("It is listed, but this is only one of the things sent for it.")),
        };
        list.push(ReviewRemark {
            review: review.id,
            subject: review.subject.clone(),
            remark: remark.map(str::to_owned),
        });
    }
    Ok(found)
}

/// One line is one column, whatever parts its entries.
fn columns(text: &str) -> Result<Vec<Vec<String>>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let count = |separator: &char| text.matches(*separator).count();
    let separator = SEPARATORS.into_iter().filter(|it| count(it) > 0).max_by_key(count);
    if !text.contains(['\n', '\r']) {
        let is_between = |letter: char| letter.is_whitespace() || SEPARATORS.contains(&letter);
        return Ok(vec![text.split(is_between).map(bare).collect()]);
    }
    let rows: Vec<Vec<String>> = match separator {
        None => text
            .split(['\n', '\r'])
            .map(|line| line.split_whitespace().map(bare).filter(|it| !it.is_empty()).collect())
            .collect(),
        Some(separator) => {
            let mut reader = csv::ReaderBuilder::new();
            let reader =
                reader.delimiter(separator as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
            let rows = reader.into_records().map(|row| Ok(row?.iter().map(bare).collect())).collect::<csv::Result<_>>();
            rows.map_err(|error| Error::Invalid(format!("The list cannot be read: {error}.")))?
        }
    };
    let mut columns: Vec<Vec<String>> = Vec::new();
    for row in rows {
        columns.resize_with(columns.len().max(row.len()), Vec::new);
        columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell));
    }
    Ok(columns)
}

/// "1042" for “Order #1042”, and for what a spreadsheet or Shopify's API makes of a number.
fn bare(entry: &str) -> String {
    let entry = entry.trim().trim_matches(['"', '\'', '[', ']', '=']).to_lowercase();
    let entry = if entry.starts_with("gid://") { entry.rsplit('/').next().unwrap_or_default() } else { &entry };
    let entry = ["draft order", "order", "customer", "product"].iter().fold(entry, |entry, noun| {
        match entry.strip_prefix(noun) {
            Some(rest) if rest.is_empty() || rest.starts_with([' ', '#']) => rest,
            _ => entry,
        }
    });
    entry.trim().trim_start_matches('#').trim_end_matches(".0").trim_end_matches('.').to_owned()
}
