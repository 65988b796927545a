//! Changes to a file that its checksum does not give away.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::layout::{Layout, Tensor};

/// The files have a few dozen kilobytes, and this is less than any of the sizes that [`numbers`] claims.
const MOST_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone)]
enum Damage {
    /// At the end of a walk down the JSON. Each key is as likely as its neighbour, however much is under it.
    Field(Vec<Index>, Change),
    Remove(Index),
    Swap(Index, Index),
    Reshape(Index, Vec<u64>),
    /// Keeps this share of the rows.
    Shorten(Index, Index),
    /// The same bytes as floats if they were whole numbers, and the other way round.
    Retype(Index),
    /// Sets one value's bits, or every value's.
    Overwrite(Index, Option<Index>, u32),
}

#[derive(Debug, Clone)]
enum Change {
    Set(Value),
    Remove,
    Repeat,
}

fn numbers() -> Vec<Value> {
    let whole = [0, 1, 2, 3, 7, 1 << 25, (1 << 31) - 1, 1 << 32, 1 << 62, u64::MAX].map(Value::from);
    whole.into_iter().chain([json!(-1), json!(0.5), json!(1e-320), json!(1e308), json!(-1e308)]).collect()
}

fn damage() -> impl Strategy<Value = Damage> {
    let index = any::<Index>;
    let others = json!([null, true, false, "", "authors", "lstm", "max", "knn", "stacked", [], [0], {}]);
    let change = prop_oneof![
        5 => select(numbers()).prop_map(Change::Set),
        2 => select(others.as_array().unwrap().clone()).prop_map(Change::Set),
        1 => Just(Change::Remove),
        1 => Just(Change::Repeat),
    ];
    let floats = [f32::MAX, f32::MIN, f32::NAN, f32::INFINITY, -1.0, 1e19].map(f32::to_bits);
    let bits = select([0, 1, 2, 50, 1 << 25, u32::MAX - 1].into_iter().chain(floats).collect::<Vec<_>>());
    let sides = vec(select(vec![0, 1, 3, 1 << 31, 1 << 62]), 0..4);
    prop_oneof![
        14 => (vec(index(), 1..12), change).prop_map(|(walk, change)| Damage::Field(walk, change)),
        1 => index().prop_map(Damage::Remove),
        1 => (index(), index()).prop_map(|(a, b)| Damage::Swap(a, b)),
        1 => (index(), sides).prop_map(|(at, shape)| Damage::Reshape(at, shape)),
        1 => (index(), index()).prop_map(|(at, rows)| Damage::Shorten(at, rows)),
        1 => index().prop_map(Damage::Retype),
        4 => (index(), any::<Option<Index>>(), bits).prop_map(|(at, value, bits)| Damage::Overwrite(at, value, bits)),
    ]
}

impl Damage {
    fn apply(&self, Layout { fields, tensors, .. }: &mut Layout) {
        match self {
            Self::Field(walk, change) => change.apply(fields, walk),
            _ if tensors.is_empty() => {}
            Self::Remove(at) => drop(tensors.remove(at.index(tensors.len()))),
            Self::Swap(a, b) => {
                let name = a.get(tensors).name.clone();
                a.get_mut(tensors).name = std::mem::replace(&mut b.get_mut(tensors).name, name);
            }
            Self::Reshape(at, shape) => {
                let tensor = at.get_mut(tensors);
                tensor.shape.clone_from(shape);
                // Only a small or empty tensor can have the bytes for such a shape.
                let size = shape.iter().fold(4, |size: u64, &side| size.saturating_mul(side));
                tensor.bytes.resize(size.min(108) as usize, 0);
            }
            Self::Shorten(at, share) => {
                let Tensor { shape, bytes, .. } = at.get_mut(tensors);
                if let Some(rows @ 1..) = shape.first_mut() {
                    let kept = share.index((*rows).min(1 << 20) as usize);
                    bytes.truncate(bytes.len() / *rows as usize * kept);
                    *rows = kept as u64;
                }
            }
            Self::Retype(at) => {
                let dtype = &mut at.get_mut(tensors).dtype;
                *dtype = if dtype == "U32" { "F32" } else { "U32" }.to_owned();
            }
            Self::Overwrite(at, value, bits) => match (at.get_mut(tensors).bytes.as_chunks_mut().0, value) {
                (values @ [_, ..], Some(value)) => *value.get_mut(values) = bits.to_le_bytes(),
                (values, _) => values.fill(bits.to_le_bytes()),
            },
        }
    }
}

impl Change {
    fn apply(&self, parent: &mut Value, walk: &[Index]) {
        let mut children: Vec<&mut Value> = match parent {
            Value::Array(items) => items.iter_mut().collect(),
            Value::Object(entries) => entries.values_mut().collect(),
            _ => Vec::new(),
        };
        if children.is_empty() {
            return;
        }
        let at = walk[0].index(children.len());
        let child = children.swap_remove(at);
        if walk.len() > 1 && (child.is_array() || child.is_object()) {
            return self.apply(child, &walk[1..]);
        }
        if let Self::Set(value) = self {
            return child.clone_from(value);
        }
        match (parent, self) {
            (Value::Array(items), Self::Repeat) => items.insert(at, items[at].clone()),
            (Value::Array(items), _) => drop(items.remove(at)),
            (Value::Object(entries), _) => drop(entries.remove(&entries.keys().nth(at).unwrap().clone())),
            _ => {}
        }
    }
}

/// Runs seeded cases on one thread, so that all their memory is counted. `PROPTEST_CASES` asks for more.
pub fn check_bounded<S: Strategy>(
    name: &Path,
    strategy: impl FnOnce() -> S + Send,
    case: impl Fn(S::Value) + Send,
) {
    let config = Config { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() };
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(move || {
        let outcome = TestRunner::new(config).run(&strategy(), |value| {
            let peak = allocation_counter::measure(|| case(value)).bytes_max;
            prop_assert!(peak < MOST_BYTES, "{peak} bytes were allocated");
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{}: {failure}", name.display()));
    });
}

/// The content of the file at `path` after `change`, with a right checksum.
pub fn edited(path: &Path, change: impl FnOnce(&mut Layout)) -> Vec<u8> {
    let mut layout = Layout::of(&std::fs::read(path).unwrap());
    change(&mut layout);
    layout.to_bytes()
}

/// Gives damaged copies of the file at `path` to `open_and_use`, which says whether it took them.
pub fn assert_survives_damage(path: &Path, open_and_use: impl Fn(&Path) -> bool + Sync) {
    let sound = Layout::of(&std::fs::read(path).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let accepts = |layout: &Layout| {
        let copy = folder.path().join("damaged");
        std::fs::write(&copy, layout.to_bytes()).unwrap();
        open_and_use(&copy)
    };
    assert!(accepts(&sound), "{}: the checksum stands in the way", path.display());
    let refusals = AtomicUsize::new(0);
    check_bounded(
        path,
        || vec(damage(), 1..3),
        |damages| {
            let mut layout = sound.clone();
            damages.iter().for_each(|damage| damage.apply(&mut layout));
            refusals.fetch_add(usize::from(!accepts(&layout)), Ordering::Relaxed);
        },
    );
    assert!(refusals.into_inner() > 0, "{}: no damage was noticed", path.display());
}
