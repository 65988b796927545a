//! Training that is stopped, and goes on from its checkpoint.

use std::fs;
use std::time::Duration;

use paperlens::{Checkpoints, Corpus, DeviceChoice, Progress, Rater, RaterConfig, RaterKind};

use crate::planted::{Desk, papers, stderr, tiny_settings, trained};

const CHECKPOINT: &str = "model.checkpoint";

/// With dropout, so that a run must also find its place in the noise again.
fn noisy_settings(kind: RaterKind) -> String {
    tiny_settings(kind).replace("dropout = 0", "dropout = 0.3")
}

fn call(kind: &str) -> String {
    format!("train --data corpus.jsonl --out model --config tiny.toml --device cpu --kind {kind}")
}

/// Trains into the file `model`, with a checkpoint after each update.
fn train(desk: &Desk, config: &RaterConfig, report: impl FnMut(Progress)) {
    let (corpus, device) = (Corpus::new("planted", papers()).unwrap(), DeviceChoice::Cpu.open().unwrap());
    let checkpoints = Checkpoints::beside(desk.path("model")).every(Duration::ZERO).resuming();
    let rater = Rater::train_with_checkpoints(&corpus, config, &device, &checkpoints, report).unwrap();
    rater.save(desk.path("model")).unwrap();
}

/// The file as it stood after 0, 1, 2… updates, and at the end.
fn every_checkpoint(desk: &Desk, config: &RaterConfig) -> Vec<Vec<u8>> {
    let mut seen = Vec::new();
    train(desk, config, |_| seen.push(desk.read(CHECKPOINT)));
    seen.extend(fs::read(desk.path(CHECKPOINT)));
    seen
}

#[test]
fn every_kind_goes_on_from_every_step_to_the_same_file() {
    for kind in RaterKind::all() {
        let desk = Desk::new();
        desk.write("tiny.toml", noisy_settings(kind));
        let mut config = RaterConfig::read(desk.path("tiny.toml"), Some(kind)).unwrap();
        (config.train.batch_size, config.train.validate_every) = (40, 2);
        // The stack's networks stop early, and the others run to their last step.
        (config.train.epochs, config.train.patience) =
            if kind == RaterKind::Stacked { (9, 1) } else { (2, 0) };
        let unbroken = trained(&config);
        unbroken.save(desk.path("unbroken")).unwrap();
        let steps: usize = unbroken.record().histories.iter().map(|history| history.steps()).sum();
        assert!(kind != RaterKind::Stacked || steps < 3 * 9 * 2, "{steps}");

        let checkpoints = every_checkpoint(&desk, &config);
        assert_eq!(checkpoints.len(), if steps == 0 { 0 } else { steps + 1 }, "{kind}");
        assert!(desk.read("model") == desk.read("unbroken"), "{kind}");
        for (done, checkpoint) in checkpoints.iter().enumerate() {
            desk.write(CHECKPOINT, checkpoint);
            let mut made = Vec::new();
            train(&desk, &config, |progress| {
                // Networks that were finished are passed over without a write, which would lose the one after.
                assert!(!made.is_empty() || desk.read(CHECKPOINT) == *checkpoint, "{kind} after {done}");
                made.push(progress.step);
            });
            assert_eq!(made, Vec::from_iter(done + 1..=steps), "{kind}");
            assert!(desk.read("model") == desk.read("unbroken"), "{kind} after {done} updates");
        }
    }
}

/// Leaves the checkpoint of an `mhcnn` run after its tenth update, and gives that run's model.
fn interrupted(desk: &Desk, more_settings: &str) -> Vec<u8> {
    desk.write("tiny.toml", more_settings.to_owned() + &noisy_settings(RaterKind::Mhcnn));
    desk.run(&call("mhcnn")).success();
    let config = RaterConfig::read(desk.path("tiny.toml"), Some(RaterKind::Mhcnn)).unwrap();
    let unbroken = desk.read("model");
    desk.write(CHECKPOINT, &every_checkpoint(desk, &config)[10]);
    fs::remove_file(desk.path("model")).unwrap();
    unbroken
}

#[test]
fn another_run_is_refused_with_the_difference() {
    let desk = Desk::new();
    desk.write("vectors.txt", "snails 1 2\n");
    let unbroken = interrupted(&desk, "vectors = \"vectors.txt\"\n");
    let (before, resume) = (desk.read(CHECKPOINT), call("mhcnn") + " --resume");
    let refuses = |call: &str, cause: &str| {
        desk.refuses(call, 1, &["model.checkpoint: ", cause]);
        assert!(desk.read(CHECKPOINT) == before && !desk.path("model").exists());
    };
    refuses(&call("mhcnn"), "add --resume");
    refuses(&format!("{resume} --seed 5"), "cannot be resumed: `seed` was 0 and is now 5\n");
    refuses(&format!("{resume} --round 1"), "`round` was 0 and is now 1");
    refuses(&format!("{resume} --epochs 9"), "`train.epochs` was 6 and is now 9");
    refuses(&format!("{resume} --without title"), "`sections` was [\"title\",");
    refuses(&(call("stacked") + " --resume"), "cannot be resumed: `kind` was `mhcnn` and is now `stacked`\n");
    refuses("train --data corpus.jsonl --out model --kind svm --resume", "is now `svm`");

    let mut relabelled = papers();
    relabelled[0].accepted = Some(false);
    desk.write_papers("other.jsonl", &relabelled);
    refuses(&resume.replace("corpus.jsonl", "other.jsonl"), "the corpus was `planted` (");
    desk.write("vectors.txt", "snails 1 3\n");
    refuses(&resume, "`vectors` was a file with SHA-256 ");

    desk.write("vectors.txt", "snails 1 2\n");
    assert!(stderr(&desk.run(&resume).success()).starts_with("resuming after step 10\n"));
    assert!(desk.read("model") == unbroken && !desk.path(CHECKPOINT).exists());
}

#[test]
fn a_checkpoint_and_a_model_are_not_taken_for_each_other() {
    let desk = Desk::new();
    let (model, resume) = (interrupted(&desk, ""), call("mhcnn") + " --resume");
    desk.refuses("rate corpus.jsonl --model model.checkpoint", 1, &["is for resuming", "not for rating"]);
    desk.write(CHECKPOINT, &desk.read(CHECKPOINT)[..1000]);
    desk.refuses(&resume, 1, &["model.checkpoint: ", "cut short", "delete this file"]);
    desk.write(CHECKPOINT, &model);
    desk.refuses(&resume, 1, &["model.checkpoint: ", "is for rating"]);
    desk.refuses(&call("mhcnn"), 1, &["model.checkpoint: ", "is for rating"]);

    fs::remove_file(desk.path(CHECKPOINT)).unwrap();
    assert!(stderr(&desk.run(&resume).success()).starts_with("warning: model has no checkpoint"));
    assert!(desk.read("model") == model);
}

/// A limit on the size of files fails a write partway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_checkpoint() {
    let desk = Desk::new();
    let unbroken = interrupted(&desk, "");
    let (before, resume) = (desk.read(CHECKPOINT), call("mhcnn") + " --resume --checkpoint-every 0");
    desk.run_after("ulimit -c 0; ulimit -f 4", &resume).interrupted();
    let message = stderr(&desk.run_after("trap '' XFSZ; ulimit -f 4", &resume).code(1));
    assert!(message.contains("error: model.checkpoint: File too large"), "{message}");
    assert!(desk.read(CHECKPOINT) == before);
    assert_eq!(desk.files(), ["corpus.jsonl", CHECKPOINT, "tiny.toml"]);
    desk.run(&resume).success();
    assert!(desk.read("model") == unbroken);
}

#[cfg(target_os = "linux")]
mod signals {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;

    /// Sends the program `signal` once it has validated at `step` or later. False if it finished first.
    fn stop(desk: &Desk, call: &str, step: usize, signal: &str) -> bool {
        // A shell's background job, which this test may be, passes on a deafness to Ctrl-C.
        let mut command = Command::new("env");
        command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_paperlens")]).args(call.split(' '));
        let mut child =
            command.current_dir(desk.path("")).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let step_in = |line: String| line.strip_prefix("step ")?.split('/').next()?.parse::<usize>().ok();
        assert!(lines.any(|line| step_in(line).is_some_and(|reached| reached >= step)), "{call}");
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        child.wait().unwrap().code().is_none() && desk.path(CHECKPOINT).exists()
    }

    #[test]
    fn the_checkpoint_is_not_taken_for_the_model() {
        let desk = Desk::new();
        desk.run(&format!("train --data corpus.jsonl --out {CHECKPOINT} --resume")).code(2);
        assert!(!desk.path(CHECKPOINT).exists());
    }

    #[test]
    fn a_killed_process_resumes_to_the_same_file() {
        // A network makes about 200 updates, so the stack is stopped in each of its three.
        for (kind, epochs, stops) in [("mhcnn", 30, [14, 56, 98]), ("stacked", 40, [28, 252, 434])] {
            let desk = Desk::new();
            desk.write(
                "tiny.toml",
                noisy_settings(kind.parse().unwrap()).replace("[train]", "[train]\npatience = 0"),
            );
            let call = format!("{} --epochs {epochs}", call(kind));
            desk.run(&call.replace("--out model", "--out unbroken")).success();

            let resume = format!("{call} --resume");
            for (step, signal) in stops.into_iter().zip(["KILL", "INT", "KILL"]) {
                let stopped = || stop(&desk, &format!("{resume} --checkpoint-every 0"), step, signal);
                assert!(std::iter::repeat_with(stopped).take(5).any(|stopped| stopped), "{kind} at {step}");
            }
            let notes = stderr(&desk.run(&resume).success());
            let done = notes.strip_prefix("resuming after step ").and_then(|rest| rest.lines().next());
            assert!(done.is_some_and(|done| done.parse::<usize>().unwrap() >= stops[2] - 1), "{notes}");
            assert!(desk.read("model") == desk.read("unbroken"), "{kind}");
            assert!(!desk.path(CHECKPOINT).exists());
        }
    }
}
