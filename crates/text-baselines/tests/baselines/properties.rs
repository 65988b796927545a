//! What must hold for every kind: shared work, threads, storage and damage change nothing or are refused.

use std::fmt::Debug;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use text_baselines::{Array, Arrays, Kind, Model, Settings, SparseMatrix, Stored, TfIdf, TfIdfSettings};

use crate::fixture::{FIXTURE, sparse, words};

static ROWS: LazyLock<SparseMatrix> = LazyLock::new(|| FIXTURE.text_rows().0);
static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| fit_every_kind(&ROWS, FIXTURE.train_labels()));
static TRIGRAMS: LazyLock<TfIdf> = LazyLock::new(fit_trigrams);

fn fit_every_kind(rows: &SparseMatrix, labels: &[bool]) -> Vec<Model> {
    Kind::ALL.iter().map(|kind| kind.grid(1)[0].fit(rows, labels).unwrap()).collect()
}

fn fit_trigrams() -> TfIdf {
    TfIdfSettings::default().with_max_ngram(3).with_max_features(300).fit(words(&FIXTURE.texts)).unwrap().0
}

fn assert_survives_storage<T: Stored + PartialEq + Debug>(model: &T) {
    let (header, arrays) = model.to_parts();
    let header = serde_json::from_str(&serde_json::to_string(&header).unwrap()).unwrap();
    let mut file = Arrays::default().with_nested("a", arrays).with("ab.weights", vec![f32::NAN]);
    assert_eq!(&T::from_parts(header, file.take_nested("a")).unwrap(), model);
}

fn gives_probabilities(model: &Model, rows: &SparseMatrix) -> bool {
    model.scores(rows).unwrap().iter().all(|score| score.is_finite())
        && model.probabilities(rows).unwrap().iter().all(|p| (0.0..=1.0).contains(p))
}

#[test]
fn a_grid_gives_the_models_of_its_settings() {
    for kind in Kind::ALL {
        let grid = kind.grid(3);
        let alone: Vec<_> =
            grid.iter().map(|settings| settings.fit(&ROWS, FIXTURE.train_labels()).unwrap()).collect();
        assert_eq!(Settings::fit_all(&grid, &ROWS, FIXTURE.train_labels()).unwrap(), alone);
    }
}

#[test]
fn the_seed_decides_the_bags() {
    let scores = |seed| Kind::Bagging.grid(seed)[0].fit(&ROWS, FIXTURE.train_labels()).unwrap().scores(&ROWS);
    assert_ne!(scores(1), scores(2));
}

#[test]
fn threads_change_nothing() {
    let expected = (MODELS.clone(), TRIGRAMS.clone());
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(
            pool.install(|| (fit_every_kind(&ROWS, FIXTURE.train_labels()), fit_trigrams())),
            expected
        );
    }
}

#[test]
fn storage_changes_nothing() {
    MODELS.iter().for_each(assert_survives_storage);
    assert_survives_storage(&*TRIGRAMS);
}

/// One value of one array is overwritten, or the array ends there.
#[derive(Debug, Clone)]
struct Damage {
    array: Index,
    position: Index,
    value: Option<(u32, f32)>,
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        let integer = prop_oneof![0..4_u32, 0..400_u32, Just(u32::MAX)];
        let real = prop::sample::select(vec![0.0, -1.0, 1e-45, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN]);
        (any::<Index>(), any::<Index>(), prop::option::weighted(0.85, (integer, real)))
            .prop_map(|(array, position, value)| Self { array, position, value })
    }

    fn restore<T: Stored>(&self, model: &T) -> Option<T> {
        let (header, arrays) = model.to_parts();
        let mut arrays: Vec<_> = arrays.into_iter().collect();
        match (&mut self.array.get_mut(&mut arrays).1, self.value) {
            (Array::U32(values), Some((value, _))) => *self.position.get_mut(values) = value,
            (Array::F32(values), Some((_, value))) => *self.position.get_mut(values) = value,
            (Array::U32(values), None) => values.truncate(self.position.index(values.len())),
            (Array::F32(values), None) => values.truncate(self.position.index(values.len())),
        }
        T::from_parts(header, arrays.into_iter().collect()).ok()
    }
}

fn extreme_rows() -> impl Strategy<Value = Vec<[f64; 3]>> {
    let value = prop::sample::select(vec![0.0, 0.0, 0.5, 1.0, 1e-44, 1e-20, 1e20, 3e38]);
    prop::collection::vec([value.clone(), value.clone(), value], 2..30)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_model_is_refused_or_still_gives_probabilities(damage in Damage::any()) {
        for model in MODELS.iter().filter_map(|model| damage.restore(model)) {
            prop_assert!(damage.value.is_some() && gives_probabilities(&model, &ROWS), "{:?}", model.settings());
        }
        if let Some(tfidf) = damage.restore(&*TRIGRAMS) {
            prop_assert!(tfidf.transform(words(&FIXTURE.texts[..20])).is_ok());
            prop_assert!((0..300).all(|column| tfidf.term(column).is_some()));
        }
    }

    #[test]
    fn extreme_values_give_storable_models(rows in extreme_rows()) {
        let labels: Vec<bool> = (0..rows.len()).map(|row| row % 3 == 0).collect();
        for model in fit_every_kind(&sparse(&rows), &labels) {
            prop_assert!(gives_probabilities(&model, &sparse(&rows)), "{:?}", model);
            assert_survives_storage(&model);
        }
    }
}
