//! Ends each command's help with its examples.

use clap::Command;

const EXAMPLES: &str = include_str!("examples.txt");

pub fn with_examples(program: Command) -> Command {
    program.mut_subcommands(|command| add_examples(command, "reprise"))
}

fn add_examples(command: Command, parent: &str) -> Command {
    let name = format!("{parent} {}", command.get_name());
    let examples: String = examples_of(&name).map(|example| format!("\n  {example}")).collect();
    let before = command.get_after_help().map(|help| format!("{help}\n\n")).unwrap_or_default();
    command.after_help(format!("{before}Examples:{examples}")).mut_subcommands(|command| add_examples(command, &name))
}

fn examples_of(name: &str) -> impl Iterator<Item = &str> {
    EXAMPLES
        .lines()
        .filter(move |line| line.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')))
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::*;
    use crate::Arguments;

    #[test]
    fn every_command_has_an_example() {
        let mut commands = vec![("reprise".to_owned(), Arguments::command())];
        while let Some((name, command)) = commands.pop() {
            assert!(examples_of(&name).next().is_some(), "{name}");
            commands
                .extend(command.get_subcommands().map(|inner| (format!("{name} {}", inner.get_name()), inner.clone())));
        }
    }

    #[test]
    fn every_example_is_understood() {
        let id = uuid::Uuid::nil().to_string();
        for example in EXAMPLES.lines() {
            let words = example
                .split(' ')
                .map(|word| if ["RUN", "JOB", "CAUSE", "REVIEW", "REQUEST"].contains(&word) { &id } else { word });
            Arguments::try_parse_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
        }
    }
}
