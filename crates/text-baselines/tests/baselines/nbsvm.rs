//! NBSVM against scikit-learn.

use text_baselines::{Error, Nbsvm, NbsvmSettings, Stored};

use crate::fixture::{assert_close, sparse};

const ROWS: [[f64; 3]; 6] =
    [[2., 0., 1.], [1., 1., 0.], [0., 3., 0.], [0., 1., 2.], [1., 0., 3.], [0., 0., 1.]];
const UNSEEN: [(u32, f32); 3] = [(0, 1.0), (1, 2.0), (2, 0.5)];

/// The margins are what `tests/fixtures/nbsvm.py` prints.
#[test]
fn margins_match_scikit_learn_and_survive_storage() {
    let labels = [[1, 0], [1, 1], [0, 1], [0, 0], [1, 0], [0, 1]].map(|row| row.map(|label| label == 1));
    for (beta, expected) in [(1.0, [0.91215, 0.10117]), (0.25, [0.08003, 1.36737])] {
        let mut settings = NbsvmSettings::default();
        (settings.alpha, settings.c, settings.beta) = (0.5, 2.0, beta);
        let model = settings.fit(&sparse(&ROWS), &labels).unwrap();
        assert_close(&model.margins(UNSEEN), &expected, 1e-3, beta);
        let (header, mut arrays) = model.to_parts();
        assert_eq!(Nbsvm::from_parts(header.clone(), arrays.clone()).unwrap(), model);
        arrays.take_nested("1");
        assert!(matches!(Nbsvm::from_parts(header, arrays), Err(Error::Damaged { .. })));
    }
}

#[test]
fn a_label_of_one_class_is_constant() {
    let model = NbsvmSettings::default().fit(&sparse(&ROWS), &[[true, false]; 6]).unwrap();
    assert_eq!(model.margins(UNSEEN), [1.0, -1.0]);
}

#[test]
fn uneven_labels_are_refused() {
    let refusal = |labels: &[&[bool]]| NbsvmSettings::default().fit(&sparse(&ROWS[..2]), labels).unwrap_err();
    assert_eq!(refusal(&[&[true]]), Error::LabelCount { rows: 2, labels: 1 });
    assert_eq!(refusal(&[&[true], &[]]).to_string(), "row 2: it has 0 labels, and the first row 1");
}
