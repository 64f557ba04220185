//! A step's own rule on whether an answer means that it worked.

use reprise_model::{Extent, Failure, words};
use reprise_steps::Kind;
use reprise_template::Scope;

use super::Rule;
use crate::prelude::*;

pub struct Success {
    rule: Rule,
    otherwise: Extent,
    scope: Scope,
}

impl Success {
    pub const FIELD: &str = "succeeded_when";

    pub fn of(kind: &dyn Kind, scope: &Scope) -> Option<Self> {
        let stated = kind.success_rule()?;
        Some(Self { rule: Rule::of(stated.written)?, otherwise: stated.otherwise, scope: scope.clone() })
    }

    /// Hands the output back if the rule holds. One that cannot be decided does not show that nothing was done.
    pub fn judge(&self, output: Value, show: &dyn Fn(&str) -> String) -> Result<Value, Failure> {
        let (mut scope, output) = (self.scope.clone(), Arc::new(output));
        scope.set("output", output.clone());
        let verdict = self.rule.evaluate(&scope, show);
        // A good answer has no place for an error, so a gap is no fault. But a text has a place for nothing.
        let verdict = match output["body"].as_str().filter(|_| !scope.take_gaps().is_empty()).map(str::trim) {
            Some("") if verdict.as_ref().is_ok_and(|verdict| !verdict.holds) => Err("it is empty".to_owned()),
            None | Some("") => verdict,
            Some(_) => Err("it is not JSON".to_owned()),
        };
        scope.take_gaps();
        drop(scope);
        let status = text_of(&output["status"]);
        match verdict {
            Ok(verdict) if verdict.holds => Ok(Arc::unwrap_or_clone(output)),
            Ok(verdict) => {
                let message = format!(
                    "The answer was {status}, but it did not work: {}. This step's rule is: {}",
                    verdict.because,
                    self.rule.in_words().replace("{{ ", "").replace(" }}", "")
                );
                Err(Failure::permanent(words::sentence(&message)).after_applying(self.otherwise))
            }
            Err(why) => {
                let message =
                    format!("The answer was {status}, and this step's rule cannot tell whether it worked: {why}");
                Err(Failure::permanent(words::sentence(&message)).after_applying(Extent::Maybe))
            }
        }
    }
}
