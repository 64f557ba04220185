//! Email addresses in running text, as a search knows them.

/// Each address in the text, or beginning of one that has reached its `@`.
pub fn all_in(text: &str) -> impl Iterator<Item = &str> {
    let pieces =
        text.split(|letter: char| letter.is_ascii() && !letter.is_alphanumeric() && !"@._%+-'".contains(letter));
    let pieces =
        pieces.flat_map(|piece| piece.split(|letter: char| letter.is_whitespace() || "“”‘’«»…".contains(letter)));
    pieces.map(|piece| piece.trim_matches(['.', '\'', '-'])).filter(|piece| piece.find('@').is_some_and(|at| at > 0))
}

/// Whether the text is one address, typed to its end.
pub fn is_whole(text: &str) -> bool {
    let ending = text.split_once('@').and_then(|(_, domain)| domain.rsplit_once('.'));
    all_in(text).eq([text]) && ending.is_some_and(|(_, ending)| ending.chars().count() > 1)
}
