//! A console history as the first draft of a lesson.

use std::fmt::Write;

use crate::shell::script::{Dialect, Script};

const MAX_COMMANDS_IN_A_STEP: usize = 6;
/// The commands that only prepare the ground, by their labels.
const GROUNDWORK: [&str; 6] = ["cluster", "set", "create", "use", "alter", "consistency"];

const CHALLENGE: &str = "
<!-- To end in a challenge, fill this in and remove the comment marks around it.

## Your turn

Say what to do.

```goal
Say what must be true
SELECT ...;
=> 1 row
```

```hint
Give a nudge.
```

```solution
INSERT ...;
```
-->
";

/// Each command comes with whether it failed. The leading groundwork becomes the hidden setup, and a
/// step ends where there is something to look at: a SELECT, or a failure.
#[inline(never)]
pub fn draft(history: &[(String, bool)]) -> String {
    let commands = history.iter().filter_map(|(text, failed)| {
        let command = Script::new(text).next()?;
        let end = if command.dialect == Dialect::Cql && !command.terminated { "\n;" } else { "" };
        Some((format!("{}{end}\n", command.text()), command.label(), *failed))
    });
    let commands: Vec<_> = commands.filter(|(_, label, _)| label != "clear").collect();
    let groundwork =
        commands.iter().take_while(|(_, label, failed)| GROUNDWORK.contains(&&**label) && !failed);
    let (setup, rest) = commands.split_at(groundwork.count());

    let mut out = "# My lesson\n\nSay in a sentence what the learner will find out.\n".to_owned();
    if !setup.is_empty() {
        fence(&mut out, "setup", setup);
    }
    let stretches = rest.split_inclusive(|(_, label, failed)| *failed || label == "select");
    for (place, step) in stretches.flat_map(|stretch| stretch.chunks(MAX_COMMANDS_IN_A_STEP)).enumerate() {
        write!(out, "\n## Step {}\n\nSay what to watch for.\n", place + 1).ok();
        fence(&mut out, if step[step.len() - 1].2 { "cql fails" } else { "cql" }, step);
        out.push_str("\nSay what happened, and why.\n");
    }
    out + CHALLENGE
}

fn fence(out: &mut String, info: &str, commands: &[(String, String, bool)]) {
    let body: String = commands.iter().map(|(text, ..)| text.as_str()).collect();
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    write!(out, "\n{fence}{info}\n{body}{fence}\n").ok();
}
