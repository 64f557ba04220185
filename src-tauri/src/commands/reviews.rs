//! Once-only operations, and writes that may or may not have happened.

use reprise_model::*;
use uuid::Uuid;

use super::{Engine, Result};

#[tauri::command]
#[specta::specta]
pub async fn operations(engine: Engine, filter: OperationFilter, paging: Paging) -> Result<Page<Operation>> {
    engine.operations(&filter, &paging).await
}

#[tauri::command]
#[specta::specta]
pub async fn reviews(engine: Engine, filter: ReviewFilter, paging: Paging) -> Result<Page<Review>> {
    engine.reviews(&filter, &paging).await
}

#[tauri::command]
#[specta::specta]
pub async fn answer_review(engine: Engine, id: Uuid, answer: AnswerReview) -> Result<Reviewed> {
    engine.answer_review(id, &answer).await
}

#[tauri::command]
#[specta::specta]
pub async fn correct_review(engine: Engine, id: Uuid, answer: AnswerReview) -> Result<Reviewed> {
    engine.correct_review(id, &answer).await
}
