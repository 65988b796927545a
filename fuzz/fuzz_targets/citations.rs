//! CL-SciSumm's reference XML, citances and answer sheets, and MSRP.
#![no_main]

use paper_corpus::msrp;
use paper_corpus::scisumm::{self, Mode, Reference, Sheet};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sheet = Sheet::read_bytes("T.csv", bytes).map(|read| [read.value]);
    if let Ok(sheets) = &sheet {
        for mode in [Mode::Official, Mode::PerCitance] {
            let total = scisumm::score(sheets, sheets, mode).task1a.total();
            assert_eq!(total.false_positives + total.false_negatives, 0, "a sheet differs from itself");
        }
    }
    let errors = [
        sheet.err(),
        // Anything else goes to the readers that the other targets cover.
        Reference::read_bytes("T.xml", &[b"<PAPER>", bytes, b"</PAPER>"].concat()).err(),
        scisumm::read_citances_bytes("T.txt", bytes).err(),
        scisumm::read_citances_bytes("T.csv", bytes).err(),
        msrp::read_bytes("T.txt", bytes).err(),
    ];
    for error in errors.into_iter().flatten() {
        assert!(error.to_string().starts_with("T."), "the place is not named: {error}");
    }
});
