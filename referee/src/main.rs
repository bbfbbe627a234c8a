//! `cargo xtask conformance`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use referee::hunt::{Finding, Hunt};
use referee::{Answer, Cassandra, Player, Remembered, Script, Simulation, answer, generate, recording};

const USAGE: &str = "\
Usage: cargo xtask conformance [TASK] [OPTIONS]

Starts Apache Cassandra 5.0.9 on loopback, and stops it afterwards. Needs JDK 11 or 17, Maven and
Python. A NAME selects the scripts under tests/conformance/ whose paths contain it.

  check [NAME...]    Check that the real server still gives the recorded answers (the default)
  record [NAME...]   Write the real server's answers beside the scripts
  fuzz [FILE...]     Play generated scripts, or else these, on both, and shrink each kind of
                     difference to a short script in target/referee/found/
  compare FILE...    Play any scripts for one node on both, and print every difference
  generate           Print the script of one seed
  start              Start the nodes, say how long that took, and stop them
  serve              Keep one node running, for --attach

  --network N        Put the nodes at 127.N.0.1 and up; N is 0 to 9, by default 1
  --attach           Use the node of `serve` rather than start one
  --nodes N          Only the scripts for N nodes, 1 or 3
  --seed N           The first seed; each further script takes the next. By default 1
  --lopsided         Let each generated script overdo a few things, so that rare ones meet
  --commands N       How many generated commands to compare. By default 5000
  --shrink N         Shrink only the N most frequent kinds of difference. By default 20";

const GENERATED_LENGTH: usize = 250;

struct Options {
    network: u8,
    attach: bool,
    nodes: Option<usize>,
    seed: u64,
    lopsided: bool,
    commands: usize,
    shrink: usize,
}

impl Options {
    fn generate(&self, seed: u64) -> Script {
        let generate = if self.lopsided { generate::lopsided_script } else { generate::script };
        generate(seed, GENERATED_LENGTH)
    }

    fn cluster(&self, nodes: usize) -> Result<Cassandra> {
        if self.attach { Cassandra::attach(self.network) } else { Cassandra::start(self.network, nodes) }
    }

    /// Plays the scripts that `names` select, on a real cluster of the size that each asks for.
    fn play(&self, names: &[String], mut then: impl FnMut(&Script, &[Answer]) -> Result<()>) -> Result<()> {
        let mut scripts = Script::find(names)?;
        scripts.retain(|script| self.nodes.is_none_or(|nodes| nodes == script.nodes()));
        scripts.sort_by_key(Script::nodes);
        let (mut commands, mut refusals) = (0, 0);
        for group in scripts.chunk_by(|a, b| a.nodes() == b.nodes()) {
            let mut cassandra = self.cluster(group[0].nodes())?;
            for script in group {
                let answers = cassandra.play(script)?;
                let refused = answers.iter().filter(|answer| answer.is_refusal()).count();
                println!("{}: {} commands, {refused} refused", script.name, answers.len());
                (commands, refusals) = (commands + answers.len(), refusals + refused);
                then(script, &answers)?;
            }
        }
        println!("{} scripts: {commands} commands, {refusals} refused", scripts.len());
        Ok(())
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let options = Options {
        network: arguments.opt_value_from_str("--network")?.unwrap_or(1),
        attach: arguments.contains("--attach"),
        nodes: arguments.opt_value_from_str("--nodes")?,
        seed: arguments.opt_value_from_str("--seed")?.unwrap_or(1),
        lopsided: arguments.contains("--lopsided"),
        commands: arguments.opt_value_from_str("--commands")?.unwrap_or(5000),
        shrink: arguments.opt_value_from_str("--shrink")?.unwrap_or(20),
    };
    ensure!(options.network <= 9, "--network takes 0 to 9");
    let task = arguments.subcommand()?;
    let names: Vec<_> = arguments.finish().iter().map(|name| name.to_string_lossy().into_owned()).collect();
    if let Some(option) = names.iter().find(|name| name.starts_with('-')) {
        bail!("unknown option {option}\n\n{USAGE}");
    }
    match task.as_deref() {
        None | Some("check") => check(&options, &names),
        Some("record") => options.play(&names, recording::save),
        Some("compare") => compare(&options, &names),
        Some("fuzz") => fuzz(&options, &names),
        Some("generate") => {
            print!("{}", options.generate(options.seed).source());
            Ok(())
        }
        Some("start") => options.cluster(options.nodes.unwrap_or(1)).map(drop),
        Some("serve") => serve(&options),
        Some(other) => bail!("`{other}` is not a task\n\n{USAGE}"),
    }
}

fn check(options: &Options, names: &[String]) -> Result<()> {
    let mut count = 0;
    options.play(names, |script, answers| {
        let differences = recording::compare(script, answers)?;
        print!("{}", differences.concat());
        count += differences.len();
        Ok(())
    })?;
    ensure!(count == 0, "{count} live answers (+) differ from the recordings (-)");
    Ok(())
}

fn read_script(file: &str) -> Result<Script> {
    let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    Script::parse(&name, &xshell::Shell::new()?.read_file(file)?)
}

fn compare(options: &Options, files: &[String]) -> Result<()> {
    let mut real = Remembered::new(|| options.cluster(1));
    let (mut commands, mut different) = (0, 0);
    for file in files {
        let script = read_script(file)?;
        let (expected, actual) = (real.play(&script)?, Simulation::default().play(&script)?);
        for difference in answer::differences(&script, &expected, &actual) {
            println!("{}: {difference}", script.place_of(difference.command));
            different += 1;
        }
        commands += script.commands.len();
    }
    ensure!(different == 0, "Cassandra (-) and Ringlab (+) differ on {different} of {commands} commands");
    println!("Cassandra and Ringlab agree on {commands} commands");
    Ok(())
}

fn fuzz(options: &Options, files: &[String]) -> Result<()> {
    let mut hunt = Hunt::new(|| options.cluster(1));
    let mut seed = options.seed;
    // If the real server fails, what was found until then is still reported.
    let mut played = files.iter().try_for_each(|file| hunt.play(&read_script(file)?));
    while files.is_empty() && hunt.tally.compared < options.commands {
        played = hunt.play(&options.generate(seed));
        if played.is_err() {
            break;
        }
        seed += 1;
        if seed.is_multiple_of(20) {
            eprintln!("{}", hunt.tally);
        }
    }
    let mut causes: Vec<_> = hunt.findings.keys().cloned().collect();
    causes.sort_by_key(|cause| std::cmp::Reverse(hunt.findings[cause].count));
    let sh = xshell::Shell::new()?;
    let folder = referee::root().join("target/referee/found");
    sh.remove_path(&folder)?;
    for (rank, cause) in causes.iter().enumerate() {
        if rank < options.shrink && played.is_ok() {
            hunt.shrink(cause)?;
        }
        let Finding { script, diff, count } = &hunt.findings[cause];
        let file = format!("{}-{}.cql", rank + 1, script.name);
        sh.write_file(folder.join(&file), script.source())?;
        println!("{file} ({} commands), seen {count} times: {diff}", script.commands.len());
    }
    for (bug, Finding { script, diff, count }) in &hunt.set_aside {
        println!("Set aside {count} times, first in {}: {bug}\n{diff}", script.name);
    }
    if files.is_empty() {
        print!("Seeds {} to {}: ", options.seed, seed - 1);
    }
    println!("{}", hunt.tally);
    played?;
    ensure!(
        causes.is_empty(),
        "Cassandra (-) and Ringlab (+) differ; the scripts are in {}",
        folder.display()
    );
    Ok(())
}

fn serve(options: &Options) -> Result<()> {
    let _cassandra = Cassandra::start(options.network, 1)?;
    println!("Cassandra is at 127.{}.0.1 until this process ends", options.network);
    loop {
        std::thread::park();
    }
}
